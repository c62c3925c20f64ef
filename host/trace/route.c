/* In order: what was removed or moved goes; connections are traced; bare points are joined to the inlets, the path with
 * the greatest volume first, so that thin branches fork from thick ones; anchors pin or reroute. */
#include "host/trace/steps.h"

static bool is_loose(const lf_route *r, const lf_point *point)
{
    return !r->placed[point - r->wanted->points.at];
}

/* Gives a loose point that lies along a vessel of the graph its place there. */
static lf_status adopt(const lf_route *r, const lf_point *point, lf_error *err)
{
    if (!is_loose(r, point))
        return LF_OK;
    lf_place place = lf_graph_nearest(r->graph, lf_click_of(r, point));
    if (!lf_in_lumen(place))
        return LF_OK;
    return lf_mark_place(r->graph, place, point->id, lf_click_of(r, point)) ? lf_settle(r, err) : LF_NO_MEMORY(err);
}

static lf_status add_connection(const lf_route *r, const lf_point *from, const lf_point *to, lf_error *err)
{
    if (!r->job->options.straight) {
        LF_TRY(adopt(r, from, err));
        LF_TRY(adopt(r, to, err));
    }
    return lf_trace_connection(r, lf_terminal_of(r, from), lf_terminal_of(r, to), r->job->options.straight, err);
}

/* Those that touch the graph go first, so that it grows as one piece. */
static lf_status add_connections(const lf_route *r, lf_sketch *traced, lf_error *err)
{
    if (traced->connections.count == r->wanted->connections.count)
        return LF_OK;
    for (bool anywhere = false; traced->connections.count < r->wanted->connections.count;) {
        int before = traced->connections.count;
        LF_EACH (const lf_connection, c, r->wanted->connections) {
            if (lf_sketch_find_connection(traced, c->from, c->to) >= 0)
                continue;
            const lf_point *from = lf_sketch_find(r->wanted, c->from), *to = lf_sketch_find(r->wanted, c->to);
            if (is_loose(r, from) && is_loose(r, to) && !anywhere)
                continue;
            anywhere = false;
            LF_TRY(add_connection(r, from, to, err));
            LF_TRY(OR_NO_MEMORY(LF_PUSH(traced->connections, *c)));
            LF_TRY(
                lf_job_report(r->job, "tracing", 0.4 * traced->connections.count / r->wanted->connections.count, err));
        }
        anywhere = traced->connections.count == before;
    }
    return lf_trim(r, err);
}

/* The inlet that is nearest to the start of the tracer's path. */
static const lf_point *inlet_of_path(const lf_route *r)
{
    const lf_point *best = r->wanted->points.at;
    double least = INFINITY;
    LF_EACH (const lf_point, point, r->wanted->points) {
        double distance = lf_distance(lf_click_of(r, point), r->tracer->path.at[0].at);
        if (lf_is_inlet_of(r->wanted, point) && distance < least) {
            least = distance;
            best = point;
        }
    }
    return best;
}

static lf_status join_bare(const lf_route *r, const lf_point *point, lf_error *err)
{
    lf_terminal tail = lf_terminal_of(r, point);
    lf_place place = lf_graph_nearest(r->graph, tail.click);
    if (lf_in_lumen(place))
        return OR_NO_MEMORY(lf_mark_place(r->graph, place, tail.point, tail.click));
    LF_TRY(lf_trace_from_inlets(r->tracer, tail.click, err));
    return OR_NO_MEMORY(
        lf_graft_branch(r->graph, &r->tracer->path, lf_terminal_of(r, inlet_of_path(r)), tail, r->coarseness));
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

static lf_status list_bare(const lf_route *r, bool anchors, pendings *list, lf_error *err)
{
    LF_EACH (const lf_point, point, r->wanted->points)
        if ((point->role == LF_ANCHOR) == anchors && !lf_is_inlet_of(r->wanted, point) && is_loose(r, point))
            LF_TRY(OR_NO_MEMORY(LF_PUSH(*list, (pending){point, 0})));
    for (int p = 0; list->count > 1 && p < list->count; p++) {
        LF_TRY(lf_trace_from_inlets(r->tracer, lf_click_of(r, list->at[p].point), err));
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
    return status == LF_OK && list.count ? lf_settle(r, err) : status;
}

static lf_status join_to_graph(const lf_route *r, lf_terminal tail, lf_error *err)
{
    lf_vectors sources = {0};
    LF_TRY(OR_NO_MEMORY(LF_RESIZE(sources, r->graph->nodes.count)));
    for (int n = 0; n < sources.count; n++)
        sources.at[n] = r->graph->nodes.at[n].at;
    lf_status status = lf_trace_between(r->tracer, sources.at, sources.count, tail.click, err);
    free(sources.at);
    LF_TRY(status);
    return OR_NO_MEMORY(lf_graft_branch(r->graph, &r->tracer->path, (lf_terminal){.node = -1}, tail, r->coarseness));
}

/* An inlet that no outlet chose is joined to the other inlets' vessels or, if there are only inlets, to the first. */
static lf_status add_idle_inlets(const lf_route *r, lf_error *err)
{
    const lf_point *waiting = NULL;
    LF_EACH (const lf_point, point, r->wanted->points) {
        if (!lf_is_inlet_of(r->wanted, point))
            continue;
        LF_TRY(adopt(r, point, err));
        if (!is_loose(r, point))
            continue;
        if (r->graph->links.count)
            LF_TRY(join_to_graph(r, lf_terminal_of(r, point), err));
        else if (waiting)
            LF_TRY(lf_trace_connection(r, lf_terminal_of(r, waiting), lf_terminal_of(r, point), false, err));
        waiting = point;
        LF_TRY(lf_settle(r, err));
    }
    return LF_OK;
}

static lf_status add_anchors(const lf_route *r, lf_error *err)
{
    if (r->graph->links.count == 0) /* there is no branch to steer, so they are ends */
        return add_bare_points(r, true, err);
    LF_EACH (const lf_point, point, r->wanted->points) {
        if (point->role != LF_ANCHOR)
            continue;
        LF_TRY(adopt(r, point, err));
        if (is_loose(r, point))
            LF_TRY(lf_reroute(r, lf_graph_nearest(r->graph, lf_click_of(r, point)).link, point, err));
    }
    return add_bare_points(r, false, err);
}

static lf_status set_inlets(const lf_route *r, lf_error *err)
{
    lf_vectors inlets = {0};
    bool ok = true;
    LF_EACH (const lf_point, point, r->wanted->points)
        if (lf_is_inlet_of(r->wanted, point))
            ok = ok && LF_PUSH(inlets, lf_click_of(r, point));
    lf_status status = ok ? lf_tracer_set_inlets(r->tracer, inlets.at, inlets.count, err) : LF_NO_MEMORY(err);
    free(inlets.at);
    return status;
}

static lf_status run_steps(const lf_route *r, lf_sketch *kept, lf_error *err)
{
    LF_TRY(lf_retire(r, kept, err));
    LF_TRY(add_connections(r, kept, err));
    LF_TRY(set_inlets(r, err));
    LF_TRY(add_bare_points(r, false, err));
    LF_TRY(add_idle_inlets(r, err));
    return add_anchors(r, err);
}

lf_status lf_route_update(lf_route route, lf_error *err)
{
    lf_sketch kept = {0};
    route.placed = calloc((size_t)route.wanted->points.count, sizeof *route.placed);
    lf_status status = route.placed ? run_steps(&route, &kept, err) : LF_NO_MEMORY(err);
    free(route.placed);
    lf_sketch_free(&kept);
    return status;
}
