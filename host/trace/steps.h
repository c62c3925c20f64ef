/* The steps that lf_route_update() is made of. Each takes a tidy graph and leaves it tidy. */
#ifndef LF_STEPS_H
#define LF_STEPS_H

#include "host/trace/prune.h"
#include "host/trace/route.h"
#include "lib/base/error.h"

#define OR_NO_MEMORY(condition) ((condition) ? LF_OK : LF_NO_MEMORY(err))

static inline lf_vec lf_click_of(const lf_route *r, const lf_point *point)
{
    return lf_affine_apply(&r->image->world_to_grid, lf_vec_load(point->position));
}

static inline bool lf_is_inlet_of(const lf_sketch *sketch, const lf_point *point)
{
    return lf_is_inlet(sketch->points.at, (size_t)sketch->points.count, point);
}

static inline lf_terminal lf_terminal_of(const lf_route *r, const lf_point *point)
{
    return (lf_terminal){lf_graph_find_point(r->graph, point->id), point->id, lf_click_of(r, point)};
}

/* Tells each node what its point now is, updates `placed` if there is one, and tidies. The graph need not be tidy
 * before. */
lf_status lf_settle(const lf_route *r, lf_error *err);

/* Prunes stubs, and settles. */
lf_status lf_trim(const lf_route *r, lf_error *err);

lf_status lf_trace_connection(const lf_route *r, lf_terminal head, lf_terminal tail, bool straight, lf_error *err);

/* Traces the stretch round a link again, through `via` if that is not NULL. */
lf_status lf_reroute(const lf_route *r, int link, const lf_point *via, lf_error *err);

/* Takes out what was removed or moved. `kept`, which starts empty, receives the part of `done` that still holds. */
lf_status lf_retire(const lf_route *r, lf_sketch *kept, lf_error *err);

#endif
