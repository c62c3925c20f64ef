/* Each line of sight takes the depths of the vessel that is nearest to it, and of those that are nearly as near. */
#include "lib/picture/slab.h"

#include "lib/base/array.h"

#define CELL 6 /* voxels between knots, over which the slab fades from one depth to another */

/* A place on the network: across the view in millimetres, and the knots along it that hold the vessel. */
typedef struct {
    float across[2], radius;
    int near, far;
} bead;

typedef struct {
    const lf_volume *volume;
    const int *low;
    int axis, sides[2]; /* the scan's axes along the view and across it */
    double voxel, spacing[3];
    lf_slab *slab;
    LF_ARRAY(bead) beads;
} threading;

/* The slab stops short of a wide vessel's wall, which may lie on bone. Calcium that one view loses so, another shows.
 */
static bool add_bead(threading *t, lf_vec world, double radius)
{
    const lf_vec at = lf_sub(lf_affine_apply(&t->volume->to_index, world), lf_xyz(t->low[0], t->low[1], t->low[2]));
    const double half = (0.75 * radius + 1.5 * t->voxel) / t->spacing[t->axis], last = t->slab->size[t->axis] - 1;
    return LF_PUSH(t->beads, (bead){{(float)(at.v[t->sides[0]] * t->spacing[t->sides[0]]),
                                     (float)(at.v[t->sides[1]] * t->spacing[t->sides[1]])},
                                    (float)radius,
                                    (int)lf_clamp(round(at.v[t->axis] - half), 0, last),
                                    (int)lf_clamp(round(at.v[t->axis] + half), 0, last)});
}

static bool thread_beads(threading *t, const lf_network *network)
{
    lf_vec last = {.x = INFINITY};
    for (const lf_edge *edge = network->edges; edge < network->edges + network->edge_count; edge++) {
        const lf_vertex *a = &network->vertices[edge->from], *b = &network->vertices[edge->to];
        const lf_vec from = lf_vec_load(a->position), to = lf_vec_load(b->position);
        const int pieces = (int)lf_clamp(lf_distance(from, to) / t->voxel, 1, LF_MAX_AXIS_VOXELS);
        for (int i = 0; i <= pieces; i++) {
            const double share = (double)i / pieces, radius = lf_mix(a->radius, b->radius, share);
            const lf_vec at = lf_between(from, to, share);
            if (lf_distance(last, at) > 0.5 * radius + 2 * t->voxel && !add_bead(t, last = at, radius))
                return false;
        }
    }
    return true;
}

/* With a lead of a cell's diagonal, the four knots round any pixel share some depth, so that no seam shows; and all
 * four hold a vessel that passes between them. */
static void fill_sight(const threading *t, const int knot[2], float *gaps)
{
    const lf_slab *slab = t->slab;
    const size_t steps[3] = {1, (size_t)slab->size[0], (size_t)slab->size[0] * (size_t)slab->size[1]};
    float cell[2], least = INFINITY;
    for (int k = 0; k < 2; k++)
        cell[k] = (float)(slab->stride[t->sides[k]] * t->spacing[t->sides[k]]);
    for (int b = 0; b < t->beads.count; b++) {
        const bead *it = &t->beads.at[b];
        const float x = it->across[0] - (float)knot[0] * cell[0], y = it->across[1] - (float)knot[1] * cell[1];
        gaps[b] = sqrtf(x * x + y * y) - it->radius;
        least = gaps[b] < least ? gaps[b] : least;
    }
    const float limit = fmaxf(least, 0) + hypotf(cell[0], cell[1]);
    uint8_t *sight = slab->inside + (size_t)knot[0] * steps[t->sides[0]] + (size_t)knot[1] * steps[t->sides[1]];
    for (int b = 0; b < t->beads.count; b++)
        for (int depth = t->beads.at[b].near; gaps[b] <= limit && depth <= t->beads.at[b].far; depth++)
            sight[(size_t)depth * steps[t->axis]] = 1;
}

bool lf_slab_create(const lf_network *network, const lf_volume *volume, const int low[3], const int size[3], int axis,
                    lf_slab *slab)
{
    threading t = {volume, low, axis, {axis == 0, 2 - (axis == 2)}, .slab = slab};
    for (int k = 0; k < 3; k++)
        t.spacing[k] = 1 / lf_per_millimetre(volume, k);
    t.voxel = cbrt(t.spacing[0] * t.spacing[1] * t.spacing[2]);
    for (int k = 0; k < 3; k++) {
        slab->stride[k] = k == axis ? 1 : (int)lf_clamp(round(CELL * t.voxel / t.spacing[k]), 1, size[k]);
        slab->size[k] = (size[k] - 1) / slab->stride[k] + 2;
    }
    slab->inside = calloc((size_t)slab->size[0] * (size_t)slab->size[1], (size_t)slab->size[2]);
    float *gaps = slab->inside && thread_beads(&t, network) ? calloc((size_t)t.beads.count + 1, sizeof *gaps) : NULL;
    const bool ok = gaps;
    for (int j = 0; ok && j < slab->size[t.sides[1]]; j++)
        for (int i = 0; i < slab->size[t.sides[0]]; i++)
            fill_sight(&t, (const int[]){i, j}, gaps);
    free(gaps);
    free(t.beads.at);
    return ok;
}

void lf_slab_weigh_row(const lf_slab *slab, int y, int z, float *restrict weights)
{
    const ptrdiff_t count = slab->size[0], layer = count * slab->size[1];
    const uint8_t *a = slab->inside + z / slab->stride[2] * layer + y / slab->stride[1] * count, *b = a + layer;
    const float s = (float)(y % slab->stride[1]) / (float)slab->stride[1],
                t = (float)(z % slab->stride[2]) / (float)slab->stride[2];
    for (ptrdiff_t x = 0; x < count; x++)
        weights[x] = (1 - t) * ((1 - s) * (float)a[x] + s * (float)a[x + count]) +
                     t * ((1 - s) * (float)b[x] + s * (float)b[x + count]);
}
