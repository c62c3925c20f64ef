/* Taking out of the graph what edits have removed or moved. */
#include "host/trace/steps.h"

static bool is_unchanged(const lf_route *r, const lf_point *point)
{
    const lf_point *now = lf_sketch_find(r->wanted, point->id);
    return now && now->role == point->role && lf_is_inlet_of(r->wanted, now) == lf_is_inlet_of(r->done, point) &&
           lf_distance(lf_vec_load(now->position), lf_vec_load(point->position)) == 0;
}

/* The part of `done` that still holds. A point that has lost all its connections goes too, to come back as a bare one.
 * A bare point that is now connected to an inlet says the same as before. */
static bool find_kept(const lf_route *r, lf_sketch *kept)
{
    LF_EACH (const lf_connection, c, r->wanted->connections) {
        const lf_point *from = lf_sketch_find(r->done, c->from), *to = lf_sketch_find(r->done, c->to);
        if (!from || !to || !is_unchanged(r, from) || !is_unchanged(r, to))
            continue;
        bool was_bare = lf_is_inlet_of(r->done, from) && lf_sketch_degree(r->done, c->to) == 0;
        if ((was_bare || lf_sketch_find_connection(r->done, c->from, c->to) >= 0) && !LF_PUSH(kept->connections, *c))
            return false;
    }
    LF_EACH (const lf_point, point, r->done->points) {
        bool stranded = lf_sketch_degree(r->done, point->id) && !lf_sketch_degree(kept, point->id) &&
                        !lf_is_inlet_of(r->done, point);
        if (is_unchanged(r, point) && !stranded && !LF_PUSH(kept->points, *point))
            return false;
    }
    return true;
}

/* An anchor may have chosen its branch's route, so the stretch is traced again unless the anchor stays on it. */
static lf_status release_anchors(const lf_route *r, const lf_sketch *kept, lf_error *err)
{
    LF_EACH (const lf_point, point, r->done->points) {
        if (point->role != LF_ANCHOR || lf_sketch_find(kept, point->id))
            continue;
        const lf_point *now = lf_sketch_find(r->wanted, point->id);
        lf_place was = lf_graph_nearest(r->graph, lf_click_of(r, point));
        if (was.distance < 1e-6 && !(now && lf_in_lumen(lf_graph_nearest(r->graph, lf_click_of(r, now)))))
            LF_TRY(lf_reroute(r, was.link, NULL, err));
    }
    return LF_OK;
}

lf_status lf_retire(const lf_route *r, lf_sketch *kept, lf_error *err)
{
    LF_TRY(OR_NO_MEMORY(find_kept(r, kept)));
    bool all_kept = kept->points.count == r->done->points.count;
    LF_EACH (const lf_connection, c, r->done->connections)
        all_kept &= lf_sketch_find_connection(kept, c->from, c->to) >= 0;
    if (all_kept)
        return lf_settle(r, err);
    LF_TRY(OR_NO_MEMORY(lf_prune_unneeded(r->graph, r->done, kept)));
    LF_EACH (lf_node, node, r->graph->nodes)
        if (node->point && !lf_sketch_find(kept, node->point))
            node->point = 0;
    LF_TRY(lf_settle(r, err));
    LF_TRY(lf_trim(r, err));
    return release_anchors(r, kept, err);
}
