/* Painting a scene, with partial volumes from 64 points in each voxel. */
#include "lib/base/error.h"
#include "lib/phantom/scanner.h"
#include "lib/volume/volume.h"

#define SPOTS 64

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
    const lf_vessel *cut; /* its tube, if that is cut */
} cone;

static double outside_cone(const cone *piece, lf_vec p)
{
    double t = lf_nearest_on_segment(p, piece->a, piece->b);
    double outside = lf_distance(p, lf_between(piece->a, piece->b, t)) - lf_mix(piece->radius[0], piece->radius[1], t);
    return piece->cut ? lf_max(outside, lf_dot(p, piece->cut->cut) - piece->cut->cut_at) : outside;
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
    const lf_vessel *cut = lf_length(tube->cut) > 0 ? tube : NULL;
    int first = 0;
    do {
        int last = lf_imin(first + lf_imax((int)(0.3 * tube->radius[first] / LF_AXIS_STEP), 1), tube->count - 1);
        cover_cone(c,
                   &(cone){tube->at[first], tube->at[last], {ball_radius(tube, first), ball_radius(tube, last)}, cut});
        first = last;
    } while (first < tube->count - 1);
}

static lf_vec place_of(const canvas *c, size_t voxel)
{
    const size_t row = voxel / (size_t)c->size[0], slice = row / (size_t)c->size[1];
    return lf_xyz((double)(voxel % (size_t)c->size[0]) * c->spacing.x,
                  (double)(row % (size_t)c->size[1]) * c->spacing.y, (double)slice * c->spacing.z);
}

static void paint(canvas *c, const lf_scene *scene, double grey)
{
    for (size_t v = 0; v < c->count; v++)
        if (c->covered[v]) {
            double here = grey == 1 ? lf_scene_brightness(scene, place_of(c, v)) : grey;
            c->image[v] = (float)lf_mix(c->image[v], here, (double)__builtin_popcountll(c->covered[v]) / SPOTS);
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
    for (size_t v = 0; v < c->count; v++) {
        double sum = 0;
        for (int w = 0; w < WAVES; w++)
            sum += sin(w + lf_dot(waves[w], place_of(c, v)));
        c->image[v] = sum > 0 ? (float)-scene->patches : 0;
    }
}

static void draw(canvas *c, lf_scene *scene)
{
    spread_spots(c);
    if (scene->patches > 0)
        lay_patches(c, scene);
    for (int t = 0; t < scene->tube_count; t++) {
        cover_tube(c, &scene->tubes[t]);
        if (t + 1 == scene->tube_count || scene->tubes[t + 1].grey != scene->tubes[t].grey)
            paint(c, scene, scene->tubes[t].grey);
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
    int16_t *voxels = calloc(c.count, sizeof *voxels);
    const bool drawn = c.image && c.covered && voxels;
    if (drawn)
        draw(&c, scene);
    free(c.covered);
    lf_status status = drawn && lf_scanner_acquire(scene, c.size, c.image, voxels) ? LF_OK : LF_NO_MEMORY(err);
    if (status == LF_OK)
        status = lf_volume_adopt(&layout, voxels, out, err);
    else
        free(voxels);
    free(c.image);
    return status;
}
