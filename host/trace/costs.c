#include "host/trace/costs.h"

#include "cl/formulas.h"
#include "lib/base/clock.h"
#include "lib/base/error.h"

#define SNAP_REACH 3 /* voxels */

bool lf_costs_open(lf_costs *costs, lf_scan *scan, lf_job *job)
{
    *costs = (lf_costs){.scan = scan, .job = job};
    size_t total = 1;
    for (int k = 0; k < 3; k++) {
        costs->bricks[k] = (scan->image.size[k] + LF_BRICK - 1) / LF_BRICK;
        total *= (size_t)costs->bricks[k];
    }
    costs->pages = calloc(total, sizeof *costs->pages);
    return costs->pages;
}

void lf_costs_close(lf_costs *costs)
{
    for (int s = 0; s < costs->slabs.count; s++)
        free(costs->slabs.at[s]);
    free(costs->slabs.at);
    free(costs->slots.at);
    free(costs->wanted.at);
    free(costs->pages);
    *costs = (lf_costs){0};
}

double lf_middleness_of(double cost)
{
    return 1 / cbrt(cost) - LF_COST_FLOOR;
}

bool lf_costs_cover(const lf_costs *costs, lf_brick brick)
{
    for (int k = 0; k < 3; k++)
        if (brick.at[k] < 0 || brick.at[k] >= costs->bricks[k])
            return false;
    return true;
}

static int *page_of(const lf_costs *costs, lf_brick brick)
{
    return &costs->pages[(brick.at[2] * costs->bricks[1] + brick.at[1]) * costs->bricks[0] + brick.at[0]];
}

int lf_costs_slot(const lf_costs *costs, lf_brick brick)
{
    return lf_imax(*page_of(costs, brick), 0) - 1;
}

int lf_costs_find(lf_costs *costs, lf_brick brick)
{
    int *page = page_of(costs, brick);
    if (*page == 0) {
        if (LF_PUSH(costs->wanted, brick))
            *page = -1;
        else
            costs->out_of_memory = true;
    }
    return *page > 0 ? *page - 1 : -1;
}

static void close_border(const lf_image *image, lf_brick brick, lf_cost_brick *out)
{
    for (int k = 0; k < 3; k++) {
        int inside = image->size[k] - brick.at[k] * LF_BRICK;
        for (int v = 0; inside < LF_BRICK && v < LF_BRICK_VOXELS; v++)
            if ((v >> 3 * k & 7) >= inside)
                out->cost[v] = INFINITY;
    }
}

/* Computes the last of the wanted bricks, as many as the last slab holds. */
static lf_status compute_batch(lf_costs *costs, lf_error *err)
{
    if (costs->slab_room == 0) {
        lf_cost_brick *slab = lf_alloc_large(LF_MAX_COST_BATCH * sizeof *slab);
        if (!slab || !LF_PUSH(costs->slabs, slab)) {
            free(slab);
            return LF_NO_MEMORY(err);
        }
        costs->slab_room = LF_MAX_COST_BATCH;
    }
    int count = lf_imin(costs->wanted.count, costs->slab_room);
    const lf_brick *bricks = costs->wanted.at + costs->wanted.count - count;
    lf_cost_brick *out = costs->slabs.at[costs->slabs.count - 1] + LF_MAX_COST_BATCH - costs->slab_room;
    if (!LF_RESERVE(costs->slots, costs->slots.count + count))
        return LF_NO_MEMORY(err);
    LF_TRY(costs->scan->backend->trace_cost(costs->scan->backend, bricks, count, out, err));
    for (int b = 0; b < count; b++) {
        close_border(&costs->scan->image, bricks[b], &out[b]);
        costs->slots.at[costs->slots.count++] = &out[b];
        *page_of(costs, bricks[b]) = costs->slots.count;
    }
    costs->wanted.count -= count;
    costs->slab_room -= count;
    costs->job->profile.bricks_traced += (size_t)count;
    return LF_OK;
}

lf_status lf_costs_compute(lf_costs *costs, lf_error *err)
{
    double start = lf_now();
    lf_status status = costs->out_of_memory ? LF_NO_MEMORY(err) : LF_OK;
    costs->out_of_memory = false;
    while (status == LF_OK && costs->wanted.count)
        status = compute_batch(costs, err);
    costs->job->profile.trace_cost += lf_now() - start;
    return status;
}

/* The voxel `offset` from the one that holds `index`, kept inside the volume. */
static lf_voxel voxel_beside(const lf_image *image, lf_vec index, const int offset[3])
{
    lf_voxel voxel;
    for (int k = 0; k < 3; k++)
        voxel.at[k] = lf_iclamp((int)lround(index.v[k]) + offset[k], 0, image->size[k] - 1);
    return voxel;
}

/* Middleness counts only up to a modest value, so that a click in a faint vessel stays there beside a bright one. */
static lf_voxel snap(lf_costs *costs, lf_vec index)
{
    const int side = 2 * SNAP_REACH + 1;
    lf_voxel best = {0};
    double best_score = -INFINITY;
    for (int n = 0; n < side * side * side; n++) {
        lf_voxel voxel =
            voxel_beside(&costs->scan->image, index,
                         (int[]){n % side - SNAP_REACH, n / side % side - SNAP_REACH, n / side / side - SNAP_REACH});
        lf_vec away = lf_sub(lf_xyz(voxel.at[0], voxel.at[1], voxel.at[2]), index);
        double score = -0.02 * lf_dot(away, away);
        if (score + 0.4 < best_score)
            continue;
        score += lf_min(lf_middleness_at(costs, voxel), 0.4);
        if (score > best_score) {
            best_score = score;
            best = voxel;
        }
    }
    return best;
}

lf_status lf_costs_snap(lf_costs *costs, lf_vec position, lf_voxel *out, lf_error *err)
{
    const lf_image *image = &costs->scan->image;
    lf_vec index = lf_affine_turn(&image->grid_to_index, position);
    for (int corner = 0; corner < 8; corner++) {
        int offset[3];
        for (int k = 0; k < 3; k++)
            offset[k] = corner >> k & 1 ? SNAP_REACH : -SNAP_REACH;
        lf_costs_find(costs, lf_brick_of(voxel_beside(image, index, offset)));
    }
    LF_TRY(lf_costs_compute(costs, err));
    *out = snap(costs, index);
    return LF_OK;
}
