/* Imaging a scene: partial volumes from 64 points in each voxel, then blur, a gain ramp and noise. */
#include "lib/base/error.h"
#include "lib/phantom/scene.h"
#include "lib/volume/volume.h"

#include <string.h>

#define SPOTS 64
#define MAX_TAPS 41

typedef struct {
    int size[3];
    size_t count;
    lf_vec spacing, spots[SPOTS];
    float *image;
    uint64_t *covered; /* a bit for each spot of each voxel, for the tubes of one grey value */
} canvas;

/* A rank-1 lattice has 64 distinct offsets along each axis, where a 4 x 4 x 4 grid would have 4. */
static void spread_spots(canvas *c)
{
    static const int strides[] = {1, 19, 29};
    for (int s = 0; s < SPOTS; s++)
        for (int k = 0; k < 3; k++)
            c->spots[s].v[k] = ((s * strides[k] % SPOTS + 0.5) / SPOTS - 0.5) * c->spacing.v[k];
}

typedef struct {
    lf_vec a, b;
    double radius[2];
} cone;

static double outside_cone(const cone *piece, lf_vec p)
{
    double t = lf_nearest_on_segment(p, piece->a, piece->b);
    return lf_distance(p, lf_between(piece->a, piece->b, t)) - lf_mix(piece->radius[0], piece->radius[1], t);
}

static void cover_voxel(const canvas *c, const cone *piece, lf_vec centre, uint64_t *covered)
{
    double depth = outside_cone(piece, centre), reach = 0.6 * lf_length(c->spacing);
    if (depth < -reach)
        *covered = UINT64_MAX;
    for (int s = 0; fabs(depth) <= reach && s < SPOTS; s++)
        if (!(*covered >> s & 1) && outside_cone(piece, lf_add(centre, c->spots[s])) < 0)
            *covered |= (uint64_t)1 << s;
}

static void cover_cone(canvas *c, const cone *piece)
{
    int low[3], high[3];
    double radius = lf_max(piece->radius[0], piece->radius[1]);
    for (int k = 0; k < 3; k++) {
        low[k] = lf_imax((int)floor((lf_min(piece->a.v[k], piece->b.v[k]) - radius) / c->spacing.v[k]), 0);
        high[k] = lf_imin((int)ceil((lf_max(piece->a.v[k], piece->b.v[k]) + radius) / c->spacing.v[k]), c->size[k] - 1);
    }
    for (int z = low[2]; z <= high[2]; z++)
        for (int y = low[1]; y <= high[1]; y++)
            for (int x = low[0]; x <= high[0]; x++) {
                uint64_t *covered =
                    &c->covered[((size_t)z * (size_t)c->size[1] + (size_t)y) * (size_t)c->size[0] + (size_t)x];
                if (*covered != UINT64_MAX)
                    cover_voxel(c, piece, lf_xyz(x * c->spacing.x, y * c->spacing.y, z * c->spacing.z), covered);
            }
}

/* Cones with round ends would fill in a narrowing from both sides. This is the radius of the ball that touches the
 * sloping wall instead. */
static double ball_radius(const lf_vessel *tube, int sample)
{
    double radius = tube->radius[sample];
    for (int i = 0; i < tube->count; i++)
        radius = lf_min(radius, hypot(tube->radius[i], (i - sample) * LF_AXIS_STEP));
    return radius;
}

static void cover_tube(canvas *c, const lf_vessel *tube)
{
    int first = 0;
    do {
        int last = lf_imin(first + lf_imax((int)(0.3 * tube->radius[first] / LF_AXIS_STEP), 1), tube->count - 1);
        cover_cone(c, &(cone){tube->at[first], tube->at[last], {ball_radius(tube, first), ball_radius(tube, last)}});
        first = last;
    } while (first < tube->count - 1);
}

static void paint(canvas *c, double grey)
{
    for (size_t v = 0; v < c->count; v++)
        if (c->covered[v]) {
            c->image[v] = (float)lf_mix(c->image[v], grey, (double)__builtin_popcountll(c->covered[v]) / SPOTS);
            c->covered[v] = 0;
        }
}

/* Fat lies where a sum of a few random waves is positive. */
static void lay_patches(canvas *c, lf_scene *scene)
{
    enum { WAVES = 4 };
    lf_vec waves[WAVES];
    for (int w = 0; w < WAVES; w++)
        waves[w] = lf_random_offset(&scene->random, 0.5);
    float *voxel = c->image;
    for (int z = 0; z < c->size[2]; z++)
        for (int y = 0; y < c->size[1]; y++)
            for (int x = 0; x < c->size[0]; x++) {
                double sum = 0;
                for (int w = 0; w < WAVES; w++)
                    sum += sin(w + lf_dot(waves[w], lf_xyz(x * c->spacing.x, y * c->spacing.y, z * c->spacing.z)));
                *voxel++ = sum > 0 ? (float)-scene->patches : 0;
            }
}

/* Blurs `image` into `out` along one axis, whose neighbours are `stride` apart. The border continues outward. */
static void blur_axis(const canvas *c, int axis, size_t stride, double sigma, float *out)
{
    int reach = (int)ceil(4 * sigma), size = c->size[axis];
    double weights[MAX_TAPS], total = 0;
    for (int tap = -reach; tap <= reach; tap++)
        total += weights[tap + reach] = exp(-0.5 * lf_square(tap / sigma));
    memset(out, 0, c->count * sizeof *out);
    for (size_t block = 0; block < c->count; block += stride * (size_t)size)
        for (int tap = -reach; tap <= reach; tap++) {
            float weight = (float)(weights[tap + reach] / total);
            for (int i = 0; i < size; i++) {
                const float *in = c->image + block + stride * (size_t)lf_iclamp(i + tap, 0, size - 1);
                for (size_t v = 0; v < stride; v++)
                    out[block + stride * (size_t)i + v] += weight * in[v];
            }
        }
}

static void draw(canvas *c, lf_scene *scene, float *spare, int16_t *voxels)
{
    spread_spots(c);
    if (scene->patches > 0)
        lay_patches(c, scene);
    for (int t = 0; t < scene->tube_count; t++) {
        cover_tube(c, &scene->tubes[t]);
        if (t + 1 == scene->tube_count || scene->tubes[t + 1].grey != scene->tubes[t].grey)
            paint(c, scene->tubes[t].grey);
    }
    size_t stride = 1;
    for (int axis = 0; scene->imaging.blur > 0 && axis < 3; stride *= (size_t)c->size[axis++]) {
        blur_axis(c, axis, stride, scene->imaging.blur, spare);
        memcpy(c->image, spare, c->count * sizeof *spare);
    }
    for (size_t v = 0; v < c->count; v++) {
        double gain = 1 + scene->imaging.ramp * ((double)(v % (size_t)c->size[0]) / (c->size[0] - 1) - 0.5);
        double noise = scene->imaging.noise > 0 ? scene->imaging.noise * lf_gaussian(&scene->random) : 0;
        voxels[v] = (int16_t)lrint(lf_clamp(1000 * (c->image[v] * gain + noise), INT16_MIN, INT16_MAX));
    }
}

lf_status lf_scene_render(lf_scene *scene, lf_volume **out, lf_error *err)
{
    canvas c = {.spacing = lf_vec_load(scene->imaging.spacing), .count = 1};
    lf_volume_layout layout = {.type = LF_INT16};
    for (int k = 0; k < 3; k++) {
        layout.size[k] = c.size[k] = (int)lround(scene->size.v[k] / c.spacing.v[k]);
        layout.to_world[k][k] = c.spacing.v[k];
        c.count *= (size_t)c.size[k];
    }
    c.image = calloc(c.count, sizeof *c.image);
    c.covered = calloc(c.count, sizeof *c.covered);
    float *spare = malloc(c.count * sizeof *spare);
    int16_t *voxels = calloc(c.count, sizeof *voxels);
    lf_status status =
        c.image && c.covered && spare && voxels ? lf_volume_wrap(&layout, voxels, out, err) : LF_NO_MEMORY(err);
    if (status == LF_OK) {
        draw(&c, scene, spare, voxels);
        (*out)->owned = voxels;
    } else {
        free(voxels);
    }
    free(c.image);
    free(c.covered);
    free(spare);
    return status;
}
