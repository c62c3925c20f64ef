/* In order: what was removed or moved goes; connections are traced; bare points are joined to the inlets, the path with
 * the greatest volume first, so that thin branches fork from thick ones; anchors pin or reroute. */
#include "host/trace/route.h"

#include "host/trace/prune.h"
#include "lib/base/error.h"

#define OR_NO_MEMORY(condition) ((condition) ? LF_OK : LF_NO_MEMORY(err))

typedef LF_ARRAY(lf_vec) vectors;

static lf_vec click_of(const lf_route *r, const lf_point *point)
{
    return lf_affine_apply(&r->image->world_to_grid, lf_vec_load(point->position));
}

static bool is_inlet(const lf_sketch *sketch, const lf_point *point)
{
    return lf_is_inlet(sketch->points.at, (size_t)sketch->points.count, point);
}

static lf_terminal terminal_of(const lf_route *r, const lf_point *point)
{
    return (lf_terminal){lf_graph_find_point(r->graph, point->id), point->id, click_of(r, point)};
}

static lf_vec position_of(const lf_route *r, lf_terminal terminal)
{
    return terminal.node < 0 ? terminal.click : r->graph->nodes.at[terminal.node].at;
}

/* Tidies, after telling each node what its point now is. */
static lf_status settle(const lf_route *r, lf_error *err)
{
    LF_EACH (lf_node, node, r->graph->nodes) {
        const lf_point *point = node->point ? lf_sketch_find(r->wanted, node->point) : NULL;
        bool pinned = point && point->role == LF_ANCHOR;
        node->active |= pinned != node->pinned;
        node->pinned = pinned;
        node->root = point && is_inlet(r->wanted, point);
        if (point)
            node->click = click_of(r, point);
    }
    return OR_NO_MEMORY(lf_graph_tidy(r->graph));
}

/* ---- Between two terminals ---- */

/* Traces between two points. A path may lie wholly in the lumens of two pieces, and must then still join them. */
static lf_status trace_connection(const lf_route *r, lf_terminal head, lf_terminal tail, bool straight, lf_error *err)
{
    lf_vec from = position_of(r, head), to = position_of(r, tail);
    LF_TRY(straight ? lf_trace_straight(r->tracer, from, to, err) : lf_trace_between(r->tracer, &from, 1, to, err));
    int links = r->graph->links.count;
    bool joined = true;
    if (head.node >= 0 && tail.node >= 0 && !lf_are_joined(r->graph, head.node, tail.node, &joined))
        return LF_NO_MEMORY(err);
    bool ok = lf_graft_between(r->graph, &r->tracer->path, head, tail, !straight, r->coarseness);
    if (ok && !joined && links == r->graph->links.count)
        ok = lf_graft_between(r->graph, &r->tracer->path, head, tail, false, r->coarseness);
    return ok ? settle(r, err) : LF_NO_MEMORY(err);
}

static bool is_fixed(const lf_route *r, int node)
{
    const lf_node *n = &r->graph->nodes.at[node];
    return lf_degree(r->graph, node) != 2 || n->root || n->pinned ||
           (n->point && lf_sketch_degree(r->wanted, n->point));
}

/* Cuts out the stretch round a link, between the nearest fixed nodes, and says where those are. Waypoints on it lose
 * their nodes, and are joined again later. */
static void cut_stretch(const lf_route *r, int link, lf_node ends[2])
{
    lf_graph *graph = r->graph;
    int first = link, last = link;
    while (first > 0 && graph->links.at[first - 1].to == graph->links.at[first].from &&
           !is_fixed(r, graph->links.at[first].from))
        first--;
    while (last + 1 < graph->links.count && graph->links.at[last + 1].from == graph->links.at[last].to &&
           !is_fixed(r, graph->links.at[last].to))
        last++;
    ends[0] = graph->nodes.at[graph->links.at[first].from];
    ends[1] = graph->nodes.at[graph->links.at[last].to];
    for (int l = first; l <= last; l++)
        lf_graph_cut(graph, l);
}

/* The terminal for a node that may have been renumbered or dropped since it was copied. */
static lf_terminal recover(const lf_route *r, const lf_node *copy)
{
    lf_terminal terminal = {-1, copy->point, copy->point ? copy->click : copy->at};
    for (int n = 0; n < r->graph->nodes.count; n++)
        if (lf_distance(r->graph->nodes.at[n].at, copy->at) == 0)
            terminal.node = n;
    return terminal;
}

/* Traces the stretch round a link again, through `via` if that is not NULL. The new links keep the branch's id. */
static lf_status reroute(const lf_route *r, int link, const lf_point *via, lf_error *err)
{
    lf_node ends[2];
    uint32_t branch = r->graph->links.at[link].branch;
    cut_stretch(r, link, ends);
    LF_TRY(settle(r, err));
    LF_TRY(trace_connection(r, recover(r, &ends[0]), via ? terminal_of(r, via) : recover(r, &ends[1]), false, err));
    if (via)
        LF_TRY(trace_connection(r, terminal_of(r, via), recover(r, &ends[1]), false, err));
    lf_place place = lf_graph_nearest(r->graph, ends[1].at);
    if (place.link >= 0 && !r->graph->links.at[place.link].branch)
        r->graph->links.at[place.link].branch = branch;
    return OR_NO_MEMORY(lf_prune_stubs(r->graph, r->wanted));
}

/* ---- What goes ---- */

static bool is_unchanged(const lf_route *r, const lf_point *point)
{
    const lf_point *now = lf_sketch_find(r->wanted, point->id);
    return now && now->role == point->role &&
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
        bool was_bare = is_inlet(r->done, from) && lf_sketch_degree(r->done, c->to) == 0;
        if ((was_bare || lf_sketch_find_connection(r->done, c->from, c->to) >= 0) && !LF_PUSH(kept->connections, *c))
            return false;
    }
    LF_EACH (const lf_point, point, r->done->points) {
        bool stranded =
            lf_sketch_degree(r->done, point->id) && !lf_sketch_degree(kept, point->id) && !is_inlet(r->done, point);
        if (is_unchanged(r, point) && !stranded && !LF_PUSH(kept->points, *point))
            return false;
    }
    return true;
}

/* An anchor may have chosen its branch's route, so the stretch is traced again unless the anchor stays on it. */
static lf_status release_anchors(const lf_route *r, const lf_sketch *kept, const vectors *places, lf_error *err)
{
    int next = 0;
    LF_EACH (const lf_point, point, r->done->points) {
        if (point->role != LF_ANCHOR || lf_sketch_find(kept, point->id))
            continue;
        const lf_point *now = lf_sketch_find(r->wanted, point->id);
        lf_place was = lf_graph_nearest(r->graph, places->at[next++]);
        if (was.distance < 1e-6 && !(now && lf_in_lumen(lf_graph_nearest(r->graph, click_of(r, now)))))
            LF_TRY(reroute(r, was.link, NULL, err));
    }
    return LF_OK;
}

static lf_status retire(const lf_route *r, const lf_sketch *kept, lf_error *err)
{
    if (kept->points.count == r->done->points.count && kept->connections.count >= r->done->connections.count &&
        r->done->connections.count == 0)
        return settle(r, err);
    vectors places = {0};
    bool ok = lf_prune_unneeded(r->graph, r->done, kept);
    LF_EACH (const lf_point, point, r->done->points)
        if (point->role == LF_ANCHOR && !lf_sketch_find(kept, point->id))
            ok = ok && LF_PUSH(places, click_of(r, point));
    LF_EACH (lf_node, node, r->graph->nodes)
        if (node->point && !lf_sketch_find(kept, node->point))
            node->point = 0;
    lf_status status = ok ? settle(r, err) : LF_NO_MEMORY(err);
    if (status == LF_OK)
        status = OR_NO_MEMORY(lf_prune_stubs(r->graph, r->wanted));
    if (status == LF_OK)
        status = release_anchors(r, kept, &places, err);
    free(places.at);
    return status;
}

/* ---- What comes ---- */

/* Those that touch the graph go first, so that it grows as one piece. */
static lf_status add_connections(const lf_route *r, lf_sketch *traced, lf_error *err)
{
    for (bool anywhere = false; traced->connections.count < r->wanted->connections.count;) {
        int before = traced->connections.count;
        LF_EACH (const lf_connection, c, r->wanted->connections) {
            if (lf_sketch_find_connection(traced, c->from, c->to) >= 0)
                continue;
            lf_terminal head = terminal_of(r, lf_sketch_find(r->wanted, c->from)),
                        tail = terminal_of(r, lf_sketch_find(r->wanted, c->to));
            if (head.node < 0 && tail.node < 0 && !anywhere)
                continue;
            anywhere = false;
            LF_TRY(trace_connection(r, head, tail, r->job->options.straight, err));
            LF_TRY(OR_NO_MEMORY(LF_PUSH(traced->connections, *c)));
            LF_TRY(
                lf_job_report(r->job, "tracing", 0.4 * traced->connections.count / r->wanted->connections.count, err));
        }
        anywhere = traced->connections.count == before;
    }
    return OR_NO_MEMORY(lf_prune_stubs(r->graph, r->wanted));
}

/* The inlet that is nearest to the start of the tracer's path. */
static const lf_point *inlet_of_path(const lf_route *r)
{
    const lf_point *best = r->wanted->points.at;
    double least = INFINITY;
    LF_EACH (const lf_point, point, r->wanted->points) {
        double distance = lf_distance(click_of(r, point), r->tracer->path.at[0].at);
        if (is_inlet(r->wanted, point) && distance < least) {
            least = distance;
            best = point;
        }
    }
    return best;
}

/* Whether the point lies along a vessel of the graph. */
static bool lies_along(const lf_route *r, lf_terminal terminal, lf_place *place)
{
    *place = lf_graph_nearest(r->graph, terminal.click);
    return lf_in_lumen(*place);
}

static lf_status join_bare(const lf_route *r, const lf_point *point, lf_error *err)
{
    lf_terminal tail = terminal_of(r, point);
    lf_place place;
    if (lies_along(r, tail, &place))
        return OR_NO_MEMORY(lf_mark_place(r->graph, place, tail.point, tail.click));
    LF_TRY(lf_trace_from_inlets(r->tracer, tail.click, err));
    lf_terminal head = terminal_of(r, inlet_of_path(r));
    if (head.node < 0)
        return OR_NO_MEMORY(lf_graft_between(r->graph, &r->tracer->path, head, tail, false, r->coarseness));
    return OR_NO_MEMORY(lf_graft_branch(r->graph, &r->tracer->path, tail, r->coarseness));
}

typedef struct {
    const lf_point *point;
    double volume; /* of its path, in proportion */
} pending;

typedef LF_ARRAY(pending) pendings;

static int greatest_first(const void *a, const void *b)
{
    const pending *p = a, *q = b;
    return p->volume != q->volume ? (p->volume < q->volume) - (p->volume > q->volume)
                                  : (p->point > q->point) - (p->point < q->point);
}

static bool is_loose(const lf_route *r, const lf_point *point)
{
    return lf_graph_find_point(r->graph, point->id) < 0;
}

static lf_status list_bare(const lf_route *r, bool anchors, pendings *list, lf_error *err)
{
    LF_EACH (const lf_point, point, r->wanted->points)
        if ((point->role == LF_ANCHOR) == anchors && !is_inlet(r->wanted, point) && is_loose(r, point))
            LF_TRY(OR_NO_MEMORY(LF_PUSH(*list, (pending){point, 0})));
    for (int p = 0; list->count > 1 && p < list->count; p++) {
        LF_TRY(lf_trace_from_inlets(r->tracer, click_of(r, list->at[p].point), err));
        for (int i = 1; i < r->tracer->path.count; i++)
            list->at[p].volume += lf_square(r->tracer->path.at[i].radius) *
                                  lf_distance(r->tracer->path.at[i - 1].at, r->tracer->path.at[i].at);
        LF_TRY(lf_job_report(r->job, "tracing", 0.4 * (p + 1) / list->count, err));
    }
    if (list->count > 1)
        qsort(list->at, (size_t)list->count, sizeof *list->at, greatest_first);
    return LF_OK;
}

static lf_status add_bare_points(const lf_route *r, bool anchors, lf_error *err)
{
    pendings list = {0};
    lf_status status = list_bare(r, anchors, &list, err);
    for (int p = 0; status == LF_OK && p < list.count; p++)
        status = join_bare(r, list.at[p].point, err);
    free(list.at);
    return status == LF_OK ? settle(r, err) : status;
}

/* An inlet that no outlet chose is joined to the other inlets' vessels. */
static lf_status add_idle_inlet(const lf_route *r, const lf_point *point, lf_error *err)
{
    lf_terminal tail = terminal_of(r, point);
    lf_place place;
    if (lies_along(r, tail, &place))
        return OR_NO_MEMORY(lf_mark_place(r->graph, place, tail.point, tail.click));
    vectors sources = {0};
    bool ok = true;
    LF_EACH (const lf_node, node, r->graph->nodes)
        ok = ok && LF_PUSH(sources, node->at);
    lf_terminal head = {.node = -1};
    if (ok && sources.count == 0) { /* there are only inlets */
        LF_EACH (const lf_point, other, r->wanted->points)
            if (other != point && is_inlet(r->wanted, other))
                head = terminal_of(r, other);
        ok = LF_PUSH(sources, head.click);
    }
    lf_status status = ok ? lf_trace_between(r->tracer, sources.at, sources.count, tail.click, err) : LF_NO_MEMORY(err);
    free(sources.at);
    LF_TRY(status);
    return OR_NO_MEMORY(head.point ? lf_graft_between(r->graph, &r->tracer->path, head, tail, false, r->coarseness)
                                   : lf_graft_branch(r->graph, &r->tracer->path, tail, r->coarseness));
}

static lf_status add_idle_inlets(const lf_route *r, lf_error *err)
{
    int inlets = 0;
    LF_EACH (const lf_point, point, r->wanted->points)
        inlets += is_inlet(r->wanted, point);
    LF_EACH (const lf_point, point, r->wanted->points)
        if (is_inlet(r->wanted, point) && is_loose(r, point) && (r->graph->links.count || inlets > 1)) {
            LF_TRY(add_idle_inlet(r, point, err));
            LF_TRY(settle(r, err));
        }
    return LF_OK;
}

static lf_status add_anchors(const lf_route *r, lf_error *err)
{
    if (r->graph->links.count == 0) /* there is no branch to steer, so they are ends */
        return add_bare_points(r, true, err);
    LF_EACH (const lf_point, point, r->wanted->points) {
        if (point->role != LF_ANCHOR || !is_loose(r, point))
            continue;
        lf_terminal anchor = terminal_of(r, point);
        lf_place place;
        if (lies_along(r, anchor, &place))
            LF_TRY(OR_NO_MEMORY(lf_mark_place(r->graph, place, anchor.point, anchor.click)));
        else
            LF_TRY(reroute(r, place.link, point, err));
        LF_TRY(settle(r, err));
    }
    return add_bare_points(r, false, err);
}

static lf_status set_inlets(const lf_route *r, lf_error *err)
{
    vectors inlets = {0};
    bool ok = true;
    LF_EACH (const lf_point, point, r->wanted->points)
        if (is_inlet(r->wanted, point))
            ok = ok && LF_PUSH(inlets, click_of(r, point));
    lf_status status = ok ? lf_tracer_set_inlets(r->tracer, inlets.at, inlets.count, err) : LF_NO_MEMORY(err);
    free(inlets.at);
    return status;
}

lf_status lf_route_update(const lf_route *route, lf_error *err)
{
    lf_sketch kept = {0};
    lf_status status = find_kept(route, &kept) ? retire(route, &kept, err) : LF_NO_MEMORY(err);
    if (status == LF_OK)
        status = add_connections(route, &kept, err);
    lf_sketch_free(&kept);
    LF_TRY(status);
    LF_TRY(set_inlets(route, err));
    LF_TRY(add_bare_points(route, false, err));
    LF_TRY(add_idle_inlets(route, err));
    return add_anchors(route, err);
}
