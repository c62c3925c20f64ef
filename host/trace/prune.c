#include "host/trace/prune.h"

#include "host/trace/graft.h"

void lf_ways_free(lf_ways *w)
{
    free(w->distance.at);
    free(w->by_link.at);
    free(w->queue.at);
}

/* Round a loop, a way that passes a point of some other connection is that connection's, so it is the last resort. */
static double toll(const lf_graph *graph, const lf_ways *w, int node)
{
    uint32_t point = graph->nodes.at[node].point;
    return w->sketch && point && lf_sketch_degree(w->sketch, point) ? 1e6 : 0;
}

/* Goes on from the nodes in the queue. Graphs have few loops, so few nodes are visited twice. */
static bool spread_ways(const lf_graph *graph, lf_ways *w)
{
    for (int q = 0; q < w->queue.count; q++)
        for (int node = w->queue.at[q], k = 0; k < lf_degree(graph, node); k++) {
            int link = lf_incident(graph, node, k), next = lf_neighbour(graph, node, k);
            double distance =
                w->distance.at[node] + toll(graph, w, node) + lf_link_length(graph, &graph->links.at[link]);
            if (distance >= w->distance.at[next])
                continue;
            w->distance.at[next] = distance;
            w->by_link.at[next] = link;
            if (!LF_PUSH(w->queue, next))
                return false;
        }
    return true;
}

/* From node `source`, or from the roots if that is -1. */
static bool find_ways(const lf_graph *graph, int source, lf_ways *w)
{
    int count = graph->nodes.count;
    if (!LF_RESIZE(w->distance, count) || !LF_RESIZE(w->by_link, count) || !LF_RESERVE(w->queue, count))
        return false;
    w->queue.count = 0;
    for (int n = 0; n < count; n++) {
        bool is_source = source < 0 ? graph->nodes.at[n].root : n == source;
        w->distance.at[n] = is_source ? 0 : INFINITY;
        w->by_link.at[n] = -1;
        if (is_source)
            w->queue.at[w->queue.count++] = n;
    }
    return spread_ways(graph, w);
}

bool lf_ways_from_roots(const lf_graph *graph, lf_ways *w)
{
    bool ok = find_ways(graph, -1, w);
    for (int n = 0; ok && n < graph->nodes.count; n++)
        if (graph->nodes.at[n].point && w->distance.at[n] == INFINITY) {
            w->distance.at[n] = 0;
            ok = LF_ASSIGN(w->queue, &n, 1) && spread_ways(graph, w);
        }
    return ok;
}

bool lf_way_length(const lf_graph *graph, int from, int to, double *out)
{
    lf_ways w = {0};
    bool ok = find_ways(graph, from, &w);
    *out = ok ? w.distance.at[to] : INFINITY;
    lf_ways_free(&w);
    return ok;
}

static void mark_way(const lf_graph *graph, const lf_ways *w, int node, bool *needed)
{
    for (; node >= 0 && w->by_link.at[node] >= 0; node = lf_other_end(&graph->links.at[w->by_link.at[node]], node))
        needed[w->by_link.at[node]] = true;
}

/* A connection needs the shortest way between its points, and a bare point the shortest way from a root. */
static bool mark_needed(lf_graph *graph, const lf_sketch *sketch, lf_ways *w, bool *needed)
{
    LF_EACH (lf_node, node, graph->nodes)
        node->root = node->root && lf_sketch_find(sketch, node->point);
    if (!find_ways(graph, -1, w))
        return false;
    for (int n = 0; n < graph->nodes.count; n++) {
        uint32_t point = graph->nodes.at[n].point;
        if (point && lf_sketch_find(sketch, point) && lf_sketch_degree(sketch, point) == 0)
            mark_way(graph, w, n, needed);
    }
    LF_EACH (const lf_connection, connection, sketch->connections) {
        int from = lf_graph_find_point(graph, connection->from);
        if (from >= 0 && !find_ways(graph, from, w))
            return false;
        if (from >= 0)
            mark_way(graph, w, lf_graph_find_point(graph, connection->to), needed);
    }
    return true;
}

void lf_prune_link(lf_graph *graph, int link)
{
    graph->nodes.at[graph->links.at[link].from].active = true;
    graph->nodes.at[graph->links.at[link].to].active = true;
    lf_graph_cut(graph, link);
}

bool lf_prune_unneeded(lf_graph *graph, const lf_sketch *before, const lf_sketch *after)
{
    int count = graph->links.count;
    bool *needed = calloc(2 * (size_t)count + 1, sizeof *needed);
    lf_ways w = {.sketch = before};
    bool ok = needed && mark_needed(graph, before, &w, needed) && mark_needed(graph, after, &w, needed + count);
    for (int l = 0; ok && l < count; l++)
        if (needed[l] && !needed[count + l])
            lf_prune_link(graph, l);
    free(needed);
    lf_ways_free(&w);
    return ok && lf_graph_tidy(graph);
}

bool lf_prune_loose(lf_graph *graph)
{
    lf_ways w = {0};
    bool ok = lf_ways_from_roots(graph, &w);
    for (int l = 0; ok && l < graph->links.count; l++)
        if (w.distance.at[graph->links.at[l].from] == INFINITY)
            lf_prune_link(graph, l);
    lf_ways_free(&w);
    return ok && lf_graph_tidy(graph);
}

static bool is_passed_by(const lf_sketch *sketch, uint32_t point)
{
    return lf_sketch_find(sketch, point)->role == LF_WAYPOINT && lf_sketch_degree(sketch, point) >= 2;
}

/* Follows the links from a dead end up to the next furcation, end or point, and returns that node. */
static int follow_stub(lf_graph *graph, int end, bool cutting)
{
    for (int node = end, link = lf_incident(graph, end, 0);;) {
        node = lf_other_end(&graph->links.at[link], node);
        if (cutting)
            lf_prune_link(graph, link);
        if (lf_degree(graph, node) != 2 || graph->nodes.at[node].point)
            return node;
        link = lf_incident(graph, node, lf_incident(graph, node, 0) == link);
    }
}

/* A hint whose neighbours all lie to one side of it is a true end: its stub leads to no furcation. */
static bool is_stub(lf_graph *graph, const lf_sketch *sketch, int node)
{
    uint32_t point = graph->nodes.at[node].point;
    return lf_degree(graph, node) == 1 &&
           (!point || (is_passed_by(sketch, point) && lf_degree(graph, follow_stub(graph, node, false)) > 2));
}

bool lf_prune_stubs(lf_graph *graph, const lf_sketch *sketch)
{
    for (int n = 0; n < graph->nodes.count; n++) {
        if (!is_stub(graph, sketch, n))
            continue;
        lf_node end = graph->nodes.at[n];
        lf_vec base = graph->nodes.at[follow_stub(graph, n, true)].at;
        if (end.point && !lf_mark_place(graph, lf_graph_nearest(graph, base), end.point, end.click))
            return false;
        if (!lf_graph_tidy(graph))
            return false;
        n = -1;
    }
    return true;
}
