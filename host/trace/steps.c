#include "host/trace/steps.h"

#include <string.h>

static lf_vec position_of(const lf_route *r, lf_terminal terminal)
{
    return terminal.node < 0 ? terminal.click : r->graph->nodes.at[terminal.node].at;
}

lf_status lf_settle(const lf_route *r, lf_error *err)
{
    LF_EACH (lf_node, node, r->graph->nodes) {
        const lf_point *point = node->point ? lf_sketch_find(r->wanted, node->point) : NULL;
        bool pinned = point && point->role == LF_ANCHOR;
        node->active |= pinned != node->pinned;
        node->pinned = pinned;
        node->root = point && lf_is_inlet_of(r->wanted, point);
        if (point)
            node->click = lf_click_of(r, point);
    }
    LF_TRY(OR_NO_MEMORY(lf_graph_tidy(r->graph)));
    if (!r->placed)
        return LF_OK;
    memset(r->placed, 0, (size_t)r->wanted->points.count * sizeof *r->placed);
    LF_EACH (const lf_node, node, r->graph->nodes) {
        const lf_point *point = node->point ? lf_sketch_find(r->wanted, node->point) : NULL;
        if (point)
            r->placed[point - r->wanted->points.at] = true;
    }
    return LF_OK;
}

lf_status lf_trim(const lf_route *r, lf_error *err)
{
    return lf_prune_stubs(r->graph, r->wanted) ? lf_settle(r, err) : LF_NO_MEMORY(err);
}

/* Whether both terminals are on the graph, in different pieces of it. */
static lf_status are_apart(const lf_route *r, lf_terminal head, lf_terminal tail, bool *apart, lf_error *err)
{
    double length = 0;
    bool ok = head.node < 0 || tail.node < 0 || lf_way_length(r->graph, head.node, tail.node, &length);
    *apart = length == INFINITY;
    return OR_NO_MEMORY(ok);
}

/* A path may lie wholly in the lumens of two pieces, and must then still join them. */
lf_status lf_trace_connection(const lf_route *r, lf_terminal head, lf_terminal tail, bool straight, lf_error *err)
{
    lf_vec from = position_of(r, head), to = position_of(r, tail);
    LF_TRY(straight ? lf_trace_straight(r->tracer, from, to, err) : lf_trace_between(r->tracer, &from, 1, to, err));
    int links = r->graph->links.count;
    bool apart;
    LF_TRY(are_apart(r, head, tail, &apart, err));
    bool ok = lf_graft_between(r->graph, &r->tracer->path, head, tail, !straight, r->coarseness);
    if (ok && apart && links == r->graph->links.count)
        ok = lf_graft_between(r->graph, &r->tracer->path, head, tail, false, r->coarseness);
    return ok ? lf_settle(r, err) : LF_NO_MEMORY(err);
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

/* The new links keep the branch's id. */
lf_status lf_reroute(const lf_route *r, int link, const lf_point *via, lf_error *err)
{
    lf_node ends[2];
    uint32_t branch = r->graph->links.at[link].branch;
    cut_stretch(r, link, ends);
    LF_TRY(lf_settle(r, err));
    LF_TRY(
        lf_trace_connection(r, recover(r, &ends[0]), via ? lf_terminal_of(r, via) : recover(r, &ends[1]), false, err));
    if (via)
        LF_TRY(lf_trace_connection(r, lf_terminal_of(r, via), recover(r, &ends[1]), false, err));
    lf_terminal head = recover(r, &ends[0]), tail = recover(r, &ends[1]);
    bool apart;
    LF_TRY(are_apart(r, head, tail, &apart, err));
    if (apart) /* `via` lay on the far piece */
        LF_TRY(lf_trace_connection(r, head, tail, false, err));
    lf_place place = lf_graph_nearest(r->graph, ends[1].at);
    if (place.link >= 0 && !r->graph->links.at[place.link].branch)
        r->graph->links.at[place.link].branch = branch;
    return lf_trim(r, err);
}
