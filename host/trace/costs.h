/* The tracing costs of the bricks that fronts have reached. They are computed in batches, and kept for later edits. */
#ifndef LF_COSTS_H
#define LF_COSTS_H

#include "host/scan.h"

typedef struct {
    int at[3];
} lf_voxel;

typedef struct {
    lf_scan *scan;
    lf_job *job;
    int bricks[3];
    int *pages; /* by brick: its slot plus one, -1 while it is among `wanted`, or 0 */
    LF_ARRAY(const lf_cost_brick *) slots;
    LF_ARRAY(lf_cost_brick *) slabs;
    int slab_room; /* bricks left in the last slab */
    LF_ARRAY(lf_brick) wanted;
    bool out_of_memory;
} lf_costs;

/* `costs` needs lf_costs_close() even if memory runs out. */
bool lf_costs_open(lf_costs *costs, lf_scan *scan, lf_job *job);
void lf_costs_close(lf_costs *costs);

static inline lf_brick lf_brick_of(lf_voxel voxel)
{
    return (lf_brick){{voxel.at[0] >> 3, voxel.at[1] >> 3, voxel.at[2] >> 3}};
}

static inline int lf_place_in_brick(lf_voxel voxel)
{
    return (voxel.at[2] & 7) << 6 | (voxel.at[1] & 7) << 3 | (voxel.at[0] & 7);
}

static inline lf_vec lf_voxel_position(const lf_costs *costs, lf_voxel voxel)
{
    return lf_affine_turn(&costs->scan->image.index_to_grid, lf_xyz(voxel.at[0], voxel.at[1], voxel.at[2]));
}

/* As far as it has not levelled off. */
double lf_middleness_of(double cost);

bool lf_costs_cover(const lf_costs *costs, lf_brick brick);

/* The slot of a brick of the volume, or -1 if it has none. */
int lf_costs_slot(const lf_costs *costs, lf_brick brick);

/* The slot of a brick of the volume. If it has none yet, returns -1 and lists it for lf_costs_compute(). Voxels past
 * the border have an infinite cost. */
int lf_costs_find(lf_costs *costs, lf_brick brick);

lf_status lf_costs_compute(lf_costs *costs, lf_error *err);

/* The brick that holds a voxel whose cost has been computed. */
static inline const lf_cost_brick *lf_costs_at(lf_costs *costs, lf_voxel voxel)
{
    return costs->slots.at[lf_costs_find(costs, lf_brick_of(voxel))];
}

static inline double lf_middleness_at(lf_costs *costs, lf_voxel voxel)
{
    return lf_middleness_of(lf_costs_at(costs, voxel)->cost[lf_place_in_brick(voxel)]);
}

/* The voxel at which to start tracing from a position: its own, unless that lies on a wall or just outside. */
lf_status lf_costs_snap(lf_costs *costs, lf_vec position, lf_voxel *out, lf_error *err);

#endif
