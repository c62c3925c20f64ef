/* Masks: the stretches between a survey's sections become cones, and a back end fills the bricks that they reach. */
#include "host/mask.h"

#include "cl/cone.h"
#include "host/backend/backend.h"
#include "lib/base/error.h"
#include "lib/surface/lumen.h"

#include <string.h>

_Static_assert(LF_SPOKES == LF_OUTLINE_POINTS, "a cone holds two sections' outlines");

#define BATCH 512     /* bricks */
#define OVERLAP 1e-3  /* of neighbouring cones, so that rounding leaves no crack */
#define SAMPLES 4     /* along a voxel's shortest side */
#define BRICK_BITS 12 /* for a brick's number along one axis */
#define STRAY 0.01    /* radii, that a cone's wall may lie from a section that it passes over */

/* A cone that reaches into a brick. */
typedef struct {
    int64_t brick;
    int cone;
} visit;

typedef struct {
    lf_vec start;
    lf_cone cone; /* with its own start left at 0 */
} placed_cone;

/* Lengths are in the image's grid frame. */
typedef struct {
    lf_image image;
    lf_sampling sampling;
    LF_ARRAY(placed_cone) cones;
    LF_ARRAY(visit) visits;
    lf_volume_layout layout;
    void *voxels;
} masking;

/* The cells are as near to cubes as their number allows. */
static void plan_samples(const lf_image *image, bool partial, lf_sampling *sampling)
{
    const lf_vec *step = image->index_to_grid.column;
    int n[3] = {0};
    double cell = 0.8 / SAMPLES, reach = 0;
    do {
        cell *= 1.25;
        for (int k = 0; k < 3; k++)
            n[k] = 2 * (int)lf_clamp(round(image->spacing[k] / cell / 2), 1, LF_MAX_SAMPLES);
    } while (n[0] * n[1] * n[2] > LF_MAX_SAMPLES);
    sampling->count = partial ? n[0] * n[1] * n[2] : 0;
    for (int s = 0; s < sampling->count; s++) {
        lf_vec offset = {0};
        for (int k = 0, rest = s; k < 3; rest /= n[k++])
            offset = lf_step(offset, step[k], (rest % n[k] + 0.5) / n[k] - 0.5);
        for (int k = 0; k < 3; k++)
            sampling->offset[k][s] = (float)offset.v[k];
        reach = lf_max(reach, lf_length(offset) + cell / 2);
    }
    sampling->cell = partial ? (float)cell : 0;
    sampling->reach = (float)reach;
    for (int k = 0; k < 9; k++)
        sampling->step[k / 3][k % 3] = (float)step[k % 3].v[k / 3];
}

/* Whether one cone from `a` to `b` is as good as those through the sections between. */
static bool can_span(const lf_station *a, const lf_station *b)
{
    const lf_vec from = lf_outline_centre(a), to = lf_outline_centre(b);
    for (const lf_station *s = a + 1; s < b; s++) {
        const double t = (double)(s - a) / (double)(b - a);
        const double room =
            STRAY * s->section.diameter / 2 - lf_distance(lf_outline_centre(s), lf_between(from, to, t));
        for (int k = 0; k < LF_SPOKES; k++)
            if (fabs(lf_mix(a->section.reach[k], b->section.reach[k], t) - s->section.reach[k]) > room)
                return false;
    }
    return true;
}

static void store(lf_vec a, float out[3])
{
    for (int k = 0; k < 3; k++)
        out[k] = (float)a.v[k];
}

static lf_vec direction_of(const masking *m, const double world[3])
{
    return lf_unit(lf_affine_turn(&m->image.world_to_grid, lf_vec_load(world)));
}

/* A wall that fades over a cell holds the area of a sharp one whose radius squared is a twelfth of a cell's more. */
static float drawn_in(const masking *m, double reach)
{
    return (float)sqrt(lf_max(lf_square(reach / m->image.unit) - lf_square(m->sampling.cell) / 12, 0));
}

/* Makes a station's plane that of one end of a cone which starts at `from`. */
static void set_plane(const masking *m, const lf_station *s, int end, lf_vec from, lf_cone *cone)
{
    const lf_vec outward = lf_scale(direction_of(m, s->tangent), 2 * end - 1);
    store(outward, cone->plane[end]);
    cone->plane[end][3] =
        (float)lf_dot(outward, lf_affine_turn(&m->image.world_to_grid, lf_sub(lf_outline_centre(s), from)));
}

static placed_cone cone_between(const masking *m, const lf_station *a, const lf_station *b, uint32_t label)
{
    const lf_section *ends[2] = {&a->section, &b->section};
    const lf_vec from = lf_outline_centre(a), world = lf_sub(lf_outline_centre(b), from);
    const lf_vec ahead = lf_unit(lf_add(lf_vec_load(a->tangent), lf_vec_load(b->tangent)));
    const lf_vec u = lf_across(lf_add(lf_vec_load(a->normal), lf_vec_load(b->normal)), ahead);
    const lf_vec chord = lf_affine_turn(&m->image.world_to_grid, world);
    const double per_length = b > a ? 1 / (b->distance - a->distance) : 0;
    lf_cone cone = {.slant = (float)(1 / hypot(1, (ends[1]->diameter - ends[0]->diameter) / 2 * per_length)),
                    .per_length = (float)(per_length * m->image.unit),
                    .label = label,
                    .circular = true};
    store(chord, cone.chord);
    store(direction_of(m, u.v), cone.u);
    store(direction_of(m, lf_cross(ahead, u).v), cone.v);
    for (int end = 0; end < 2; end++) {
        set_plane(m, end ? b : a, end, from, &cone);
        cone.flat[end] = LF_FAR;
        cone.mitre[end] = (float)OVERLAP;
        cone.radius[end] = drawn_in(m, ends[end]->diameter / 2);
        for (int k = 0; k <= LF_SPOKES; k++) {
            cone.reach[k][end] = drawn_in(m, ends[end]->reach[k % LF_SPOKES]);
            cone.circular &= fabsf(cone.reach[k][end] - cone.radius[end]) < 1e-4F * cone.radius[end];
        }
    }
    return (placed_cone){lf_affine_apply(&m->image.world_to_grid, from), cone};
}

typedef struct {
    const lf_station *ends[2];
    bool flat[2]; /* no other branch meets it there; otherwise the end is round */
    uint32_t label;
} stretch;

/* A ball is a cone without a length or mitres. Near a flat end, that cuts it off. */
static bool add_ball(masking *m, const stretch *whole, const lf_station *s)
{
    placed_cone ball = cone_between(m, s, s, whole->label);
    for (int end = 0; end < 2; end++) {
        const bool near = fabs(whole->ends[end]->distance - s->distance) < s->section.diameter;
        set_plane(m, whole->ends[end], end, lf_outline_centre(s), &ball.cone);
        ball.cone.mitre[end] = LF_FAR;
        ball.cone.flat[end] = whole->flat[end] && near ? 0 : LF_FAR;
    }
    return LF_PUSH(m->cones, ball);
}

static bool add_course(masking *m, const lf_course *course, const int *degrees, uint32_t label)
{
    const lf_station *last = course->stations + course->station_count - 1;
    const stretch whole = {{course->stations, last}, {degrees[course->from] == 1, degrees[course->to] == 1}, label};
    bool ok = true, kinked = false;
    for (const lf_station *a = course->stations, *b = a + 1; ok && a < last; a = b++) {
        /* The strides grow, so that a long even vessel takes no quadratic time. */
        for (ptrdiff_t stride = 1; stride <= last - b && can_span(a, b + stride); stride = (b - a + 3) / 4)
            b += stride;
        placed_cone next = cone_between(m, a, b, label);
        for (int end = 0; end < 2; end++)
            if ((end ? b : a) == whole.ends[end]) {
                next.cone.mitre[end] = LF_FAR;
                next.cone.flat[end] = whole.flat[end] ? 0 : LF_FAR;
            }
        const bool has_ball = kinked;
        kinked = lf_lumen_kinks(a, b);
        ok = LF_PUSH(m->cones, next) && (!kinked || ((has_ball || add_ball(m, &whole, a)) && add_ball(m, &whole, b)));
    }
    return ok;
}

static lf_vec first_voxel(int64_t brick)
{
    lf_vec index;
    for (int k = 0; k < 3; k++)
        index.v[k] = (double)(LF_BRICK * (brick >> k * BRICK_BITS & ((1 << BRICK_BITS) - 1)));
    return index;
}

/* The radius of the ball round a brick's voxel centres. */
static double brick_radius(const lf_image *image)
{
    double diagonal = 0;
    for (int k = 0; k < 4; k++)
        diagonal = lf_max(diagonal,
                          lf_length(lf_affine_turn(&image->index_to_grid, lf_xyz(k & 1 ? 1 : -1, k & 2 ? 1 : -1, 1))));
    return diagonal * (LF_BRICK - 1) / 2;
}

static bool list_visits(masking *m, int number)
{
    const lf_cone *cone = &m->cones.at[number].cone;
    const lf_affine *to_index = &m->image.grid_to_index;
    const lf_vec start = m->cones.at[number].start, chord = lf_xyz(cone->chord[0], cone->chord[1], cone->chord[2]);
    const lf_vec a = lf_affine_turn(to_index, start), b = lf_affine_turn(to_index, lf_add(start, chord));
    double width = 0;
    for (int k = 0; k < 2 * LF_SPOKES; k++)
        width = lf_max(width, cone->reach[k / 2][k % 2] + m->sampling.cell / cone->slant);
    int64_t low[3], high[3];
    for (int k = 0; k < 3; k++) {
        lf_vec row = lf_xyz(to_index->column[0].v[k], to_index->column[1].v[k], to_index->column[2].v[k]);
        double margin = width * lf_length(row) + 0.5, last = m->image.size[k] - 1;
        low[k] = (int64_t)ceil(lf_clamp(lf_min(a.v[k], b.v[k]) - margin, 0, last)) / LF_BRICK;
        high[k] = (int64_t)lf_clamp(lf_max(a.v[k], b.v[k]) + margin, 0, last) / LF_BRICK;
    }
    double reach = brick_radius(&m->image) + m->sampling.reach;
    for (int64_t z = low[2]; z <= high[2]; z++)
        for (int64_t y = low[1]; y <= high[1]; y++)
            for (int64_t x = low[0]; x <= high[0]; x++) {
                int64_t brick = (z << BRICK_BITS | y) << BRICK_BITS | x;
                lf_vec middle = lf_step(first_voxel(brick), lf_xyz(1, 1, 1), (LF_BRICK - 1) / 2.0);
                lf_vec p = lf_sub(lf_affine_turn(&m->image.index_to_grid, middle), start);
                double aside =
                    lf_distance(p, lf_scale(chord, lf_nearest_on_segment(p, lf_xyz(0, 0, 0), chord))) - width;
                if (lf_max(aside, lf_cone_mitre(cone, p.x, p.y, p.z)) < reach &&
                    !LF_PUSH(m->visits, (visit){brick, number}))
                    return false;
            }
    return true;
}

static int by_brick(const void *first, const void *second)
{
    const visit *a = first, *b = second;
    return a->brick != b->brick ? (a->brick > b->brick) - (a->brick < b->brick) : a->cone - b->cone;
}

static bool plan(masking *m, const lf_network *network, const lf_survey *survey, lf_mask_kind kind)
{
    plan_samples(&m->image, kind == LF_MASK_PARTIAL, &m->sampling);
    uint32_t greatest = 0;
    lf_ints degrees = {0};
    bool ok = lf_lumen_degrees(network, &degrees);
    for (size_t b = 0; ok && b < network->branch_count; b++) {
        uint32_t label = kind == LF_MASK_LABELS ? network->branches[b].id : kind == LF_MASK_BINARY ? 1 : LF_FULL;
        greatest = label > greatest ? label : greatest;
        ok = survey->courses[b].length < OVERLAP * m->image.unit ||
             add_course(m, &survey->courses[b], degrees.at, label);
    }
    free(degrees.at);
    for (int c = 0; ok && c < m->cones.count; c++)
        ok = list_visits(m, c);
    if (!ok)
        return false;
    if (m->visits.count)
        qsort(m->visits.at, (size_t)m->visits.count, sizeof *m->visits.at, by_brick);
    m->layout.type = greatest <= UINT8_MAX ? LF_UINT8 : greatest <= UINT16_MAX ? LF_UINT16 : LF_UINT32;
    m->layout.slope = kind == LF_MASK_PARTIAL ? 1.0 / LF_FULL : 1;
    m->layout.intercept = 0;
    /* Pages that no vessel touches are never mapped. */
    m->voxels = calloc((size_t)lf_voxel_count(&m->layout), lf_voxel_size(m->layout.type));
    return m->voxels;
}

static void store_brick(masking *m, int64_t brick, const lf_mask_brick *filled)
{
    static const unsigned none[LF_BRICK];
    const int64_t *size = m->layout.size;
    lf_vec first = first_voxel(brick);
    for (int run = 0; run < LF_BRICK * LF_BRICK; run++) {
        int64_t x = (int64_t)first.x, y = (int64_t)first.y + run % LF_BRICK, z = (int64_t)first.z + run / LF_BRICK;
        const unsigned *values = filled->value + (ptrdiff_t)run * LF_BRICK;
        if (y >= size[1] || z >= size[2] || memcmp(values, none, sizeof none) == 0)
            continue;
        for (int64_t i = 0, at = (z * size[1] + y) * size[0] + x; i < LF_BRICK && x + i < size[0]; i++, at++)
            if (m->layout.type == LF_UINT8)
                ((uint8_t *)m->voxels)[at] = (uint8_t)values[i];
            else if (m->layout.type == LF_UINT16)
                ((uint16_t *)m->voxels)[at] = (uint16_t)values[i];
            else
                ((uint32_t *)m->voxels)[at] = values[i];
    }
}

/* Each brick gets its own copy of a cone, placed from its first voxel, so that floats are exact enough anywhere. */
static lf_cone cone_for(const masking *m, visit v)
{
    lf_cone cone = m->cones.at[v.cone].cone;
    store(lf_sub(m->cones.at[v.cone].start, lf_affine_turn(&m->image.index_to_grid, first_voxel(v.brick))), cone.start);
    return cone;
}

static lf_status fill(masking *m, lf_backend *backend, lf_error *err)
{
    LF_ARRAY(lf_cone) cones = {0};
    lf_mask_brick *filled = malloc(BATCH * sizeof *filled);
    lf_status status = filled ? LF_OK : LF_NO_MEMORY(err);
    for (int v = 0; status == LF_OK && v < m->visits.count;) {
        int first_cones[BATCH + 1] = {0}, count = 0;
        int64_t bricks[BATCH];
        for (cones.count = 0; count < BATCH && v < m->visits.count; first_cones[++count] = cones.count)
            for (bricks[count] = m->visits.at[v].brick; v < m->visits.count && m->visits.at[v].brick == bricks[count];
                 v++)
                if (!LF_PUSH(cones, cone_for(m, m->visits.at[v])))
                    status = LF_NO_MEMORY(err);
        if (status == LF_OK)
            status = backend->voxelise(backend, &m->sampling, cones.at, first_cones, count, filled, err);
        for (int b = 0; status == LF_OK && b < count; b++)
            store_brick(m, bricks[b], &filled[b]);
    }
    free(cones.at);
    free(filled);
    return status;
}

lf_status lf_voxelise(const lf_network *network, const lf_survey *survey, const lf_volume *grid, lf_mask_kind kind,
                      lf_device *device, lf_volume **out, lf_error *err)
{
    masking m = {.image = lf_image_of(grid), .layout = grid->layout};
    lf_backend *backend = NULL;
    lf_survey *own = NULL;
    lf_status status = lf_lumen_survey(network, &survey, &own, err);
    if (status == LF_OK)
        status = plan(&m, network, survey, kind) ? lf_backend_create(device, NULL, &backend, err) : LF_NO_MEMORY(err);
    if (status == LF_OK)
        status = fill(&m, backend, err);
    if (status == LF_OK)
        status = lf_volume_adopt(&m.layout, m.voxels, out, err);
    else
        free(m.voxels);
    lf_backend_free(backend);
    lf_survey_free(own);
    free(m.cones.at);
    free(m.visits.at);
    return status;
}

lf_status lf_mask_create_with(const lf_network *network, const lf_survey *survey, const lf_volume *scan,
                              lf_mask_kind kind, lf_device *device, lf_volume **out, lf_error *err)
{
    LF_REQUIRE(err, network, scan, device, out);
    if ((unsigned)kind > LF_MASK_LABELS)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "there is no such kind of mask");
    LF_TRY(lf_network_check(network, scan, err));
    return lf_voxelise(network, survey, scan, kind, device, out, err);
}

lf_status lf_mask_create(const lf_network *network, const lf_volume *scan, lf_mask_kind kind, lf_device *device,
                         lf_volume **out, lf_error *err)
{
    LF_REQUIRE(err, network, scan, device, out);
    return lf_mask_create_with(network, NULL, scan, kind, device, out, err);
}
