/* Least-cost paths over the 26 neighbours of each voxel. A front keeps what it has found, so that a later search from
 * the same sources carries on from there. */
#ifndef LF_FRONT_H
#define LF_FRONT_H

#include "host/trace/costs.h"

typedef struct lf_front_brick lf_front_brick;

/* A zeroed front is empty. */
typedef struct {
    LF_ARRAY(lf_front_brick *) slabs;
    int brick_count;
    lf_ints by_slot;         /* for each slot of the costs, the front's brick plus one, or 0 */
    LF_ARRAY(uint64_t) heap; /* a distance's bits above a voxel's number */
    LF_ARRAY(uint64_t) held; /* entries that wait for a neighbouring brick's costs */
    int64_t expanded;        /* voxels so far */
    float patience;          /* the distance up to which the front goes on without them */
} lf_front;

typedef struct {
    lf_vec at;
    double radius;
} lf_bead;

typedef LF_ARRAY(lf_bead) lf_path;

void lf_front_clear(lf_front *front); /* keeps the memory */
void lf_front_free(lf_front *front);

/* Adds a source to a front that has not yet been searched. Its costs must be known, as they are after snapping. */
bool lf_front_seed(lf_front *front, lf_costs *costs, lf_voxel source);

/* The cheapest path from any source of `from` to one of `to`, which is new, in the grid frame. `from` takes `share`
 * steps for each of the other's, which pays if it is to be used again. After a failure both must be cleared.
 * Fronts that have filled their allowance without meeting are joined by a straight line. */
lf_status lf_front_connect(lf_front *from, lf_front *to, int share, lf_costs *costs, lf_path *path, lf_error *err);

/* A front's reaching a voxel. It may do so again, at the same cost or a lower one. */
typedef struct {
    lf_voxel voxel, from;
    float cost; /* of the way, which is 0 at a source */
    lf_bead bead;
    double middleness;
} lf_arrival;

/* Says whether the front goes on from a voxel. */
typedef struct {
    bool (*admit)(void *context, const lf_arrival *arrival);
    void *context;
} lf_gate;

/* Spreads a front for as long as the gate lets it. */
lf_status lf_front_spread(lf_front *front, lf_costs *costs, lf_gate gate, lf_error *err);

#endif
