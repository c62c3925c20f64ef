/* Masks: each edge becomes a cone, and a back end fills the bricks that the cones reach. */
#include "host/mask.h"

#include "cl/cone.h"
#include "host/backend/backend.h"
#include "lib/base/error.h"
#include "lib/measure/way.h"

#include <lumenfit/measure.h>
#include <string.h>

#define BATCH 512     /* bricks */
#define OVERLAP 1e-3  /* of neighbouring cones, so that rounding leaves no crack */
#define SAMPLES 4     /* along a voxel's shortest side */
#define BRICK_BITS 12 /* for a brick's number along one axis */

/* A cone that reaches into a brick. */
typedef struct {
    int64_t brick;
    int edge;
} visit;

/* Lengths are in the image's grid frame. */
typedef struct {
    lf_map map;
    lf_image image;
    lf_sampling sampling;
    LF_ARRAY(lf_cone) cones; /* one for each edge, with its start left at 0 */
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

static lf_vec start_of(const masking *m, int leg)
{
    const lf_vertex *vertex = &m->map.network->vertices[lf_leg_start(&m->map, leg)];
    return lf_affine_apply(&m->image.world_to_grid, lf_vec_load(vertex->position));
}

static lf_vec chord(const masking *m, int leg)
{
    return lf_sub(start_of(m, leg ^ 1), start_of(m, leg));
}

/* A wall that fades over a cell holds the area of a sharp one whose radius squared is a twelfth of a cell's more. */
static double radius_at_start(const masking *m, int leg)
{
    double radius = lf_leg_end_radius(&m->map, leg ^ 1) / m->image.unit;
    return sqrt(lf_max(lf_square(radius) - lf_square(m->sampling.cell) / 12, 0));
}

/* The leg that follows, passing over those without a length; or -1, and then whether the vessel ends there. */
static int next_leg(const masking *m, int leg, bool *ends)
{
    int next = leg;
    do {
        *ends = lf_map_degree(&m->map, lf_leg_end(&m->map, next)) == 1;
        next = lf_leg_onward(&m->map, next);
    } while (next >= 0 && next != leg && lf_length(chord(m, next)) < OVERLAP);
    return next;
}

/* An end is flat, a joint is mitred, and a furcation or a joint too sharp for a mitre is round. */
static void finish_end(const masking *m, int edge, int end, lf_cone *cone)
{
    bool ends;
    int leg = 2 * edge + !end, next = next_leg(m, leg, &ends);
    lf_vec out = lf_unit(chord(m, leg)), onward = next < 0 ? lf_scale(out, -1) : lf_unit(chord(m, next));
    lf_vec normal = lf_unit(lf_add(out, onward));
    for (int k = 0; k < 3; k++)
        cone->mitre[end][k] = (float)normal.v[k];
    cone->mitre[end][3] = lf_dot(out, onward) < 0 ? LF_FAR : (float)(end * lf_dot(normal, chord(m, leg)) + OVERLAP);
    cone->flat[end] = end ? (ends ? cone->length : LF_FAR) : (ends ? 0 : -LF_FAR);
}

static lf_cone cone_of(const masking *m, int edge, uint32_t label)
{
    lf_vec along = chord(m, 2 * edge), axis = lf_unit(along);
    double length = lf_length(along), radius = radius_at_start(m, 2 * edge);
    double taper = (radius_at_start(m, 2 * edge + 1) - radius) / lf_max(length, OVERLAP);
    lf_cone cone = {.axis = {(float)axis.x, (float)axis.y, (float)axis.z},
                    .length = (float)length,
                    .radius = (float)radius,
                    .taper = (float)taper,
                    .slant = (float)(1 / hypot(1, taper)),
                    .label = label};
    for (int end = 0; end < 2; end++)
        finish_end(m, edge, end, &cone);
    return cone;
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

static bool list_visits(masking *m, int edge)
{
    const lf_cone *cone = &m->cones.at[edge];
    const lf_affine *to_index = &m->image.grid_to_index;
    lf_vec start = start_of(m, 2 * edge), a = lf_affine_turn(to_index, start);
    lf_vec b = lf_affine_turn(to_index, start_of(m, 2 * edge + 1));
    double width = cone->radius + lf_max(cone->taper, 0) * cone->length + m->sampling.cell / cone->slant;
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
                lf_clearance clearance = lf_cone_clearance(cone, p.x, p.y, p.z);
                if (lf_max(clearance.wall, clearance.mitre) < reach && !LF_PUSH(m->visits, (visit){brick, edge}))
                    return false;
            }
    return true;
}

static int by_brick(const void *first, const void *second)
{
    const visit *a = first, *b = second;
    return a->brick != b->brick ? (a->brick > b->brick) - (a->brick < b->brick) : a->edge - b->edge;
}

static bool plan(masking *m, lf_mask_kind kind)
{
    plan_samples(&m->image, kind == LF_MASK_PARTIAL, &m->sampling);
    uint32_t greatest = 0;
    for (int e = 0; e < (int)m->map.network->edge_count; e++) {
        uint32_t label = kind == LF_MASK_LABELS ? m->map.branch[e] : kind == LF_MASK_BINARY ? 1 : LF_FULL;
        greatest = label > greatest ? label : greatest;
        if (!LF_PUSH(m->cones, cone_of(m, e, label)) || (m->cones.at[e].length >= OVERLAP && !list_visits(m, e)))
            return false;
    }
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
    lf_cone cone = m->cones.at[v.edge];
    lf_vec start = lf_sub(start_of(m, 2 * v.edge), lf_affine_turn(&m->image.index_to_grid, first_voxel(v.brick)));
    for (int k = 0; k < 3; k++)
        cone.start[k] = (float)start.v[k];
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

lf_status lf_voxelise(const lf_network *network, const lf_volume *grid, lf_mask_kind kind, lf_device *device,
                      lf_volume **out, lf_error *err)
{
    masking m = {.image = lf_image_of(grid), .layout = grid->layout};
    lf_backend *backend = NULL;
    lf_status status = lf_map_create(network, &m.map) && plan(&m, kind) ? lf_backend_create(device, NULL, &backend, err)
                                                                        : LF_NO_MEMORY(err);
    if (status == LF_OK)
        status = fill(&m, backend, err);
    if (status == LF_OK)
        status = lf_volume_wrap(&m.layout, m.voxels, out, err);
    if (status == LF_OK)
        (*out)->owned = m.voxels;
    else
        free(m.voxels);
    lf_backend_free(backend);
    lf_map_free(&m.map);
    free(m.cones.at);
    free(m.visits.at);
    return status;
}

lf_status lf_mask_create(const lf_network *network, const lf_volume *scan, lf_mask_kind kind, lf_device *device,
                         lf_volume **out, lf_error *err)
{
    if (!scan || !device || (unsigned)kind > LF_MASK_LABELS)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "a mask needs a scan, a device and one of the three kinds");
    LF_TRY(lf_network_check(network, scan, err));
    return lf_voxelise(network, scan, kind, device, out, err);
}
