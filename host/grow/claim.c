/* What has grown is given the points and connections that a user would have given for it, so that later edits need not
 * know the difference. */
#include "host/grow/grow.h"
#include "host/trace/steps.h"

#include <string.h>

static lf_status claim_node(lf_node *node, lf_role role, const lf_image *image, lf_sketch *sketch, lf_error *err)
{
    if (node->point)
        return LF_OK;
    node->click = lf_image_inside(image, node->at);
    LF_TRY(lf_sketch_add(sketch, lf_affine_apply(&image->grid_to_world, node->click).v, role, NULL, err));
    node->point = sketch->last_id;
    return LF_OK;
}

typedef struct {
    lf_graph *graph;
    const lf_image *image;
    lf_sketch *sketch;
    lf_ways ways;
} claim;

static int step_back(const claim *c, int node)
{
    return lf_other_end(&c->graph->links.at[c->ways.by_link.at[node]], node);
}

/* The first node on the way back from `node` that is no further than `distance` from the root. */
static int back_to(const claim *c, int node, double distance)
{
    while (c->ways.by_link.at[node] >= 0 && c->ways.distance.at[node] > distance)
        node = step_back(c, node);
    return node;
}

/* A link that no shortest way takes closes a loop. If any of that has grown, it gets three waypoints, at its quarters
 * from where the ways part. Tracing between such near points cannot find it cheaper to go round the other side. */
static lf_status claim_loop(const claim *c, int link, lf_error *err)
{
    const double *distance = c->ways.distance.at;
    const int from = c->graph->links.at[link].from, to = c->graph->links.at[link].to;
    bool grown = lf_is_grown(c->graph, link);
    int a = from, b = to;
    while (a != b && distance[a] + distance[b] > 0) {
        int *further = distance[a] > distance[b] ? &a : &b;
        grown |= lf_is_grown(c->graph, c->ways.by_link.at[*further]);
        *further = step_back(c, *further);
    }
    double half = (distance[a] + distance[from]) / 2;
    const int stops[] = {back_to(c, a, 0), back_to(c, from, half), from, back_to(c, to, half), back_to(c, b, 0)};
    lf_node *nodes = c->graph->nodes.at;
    for (int s = 1; grown && s < LF_COUNT(stops); s++) {
        LF_TRY(claim_node(&nodes[stops[s]], LF_WAYPOINT, c->image, c->sketch, err));
        if (stops[s] != stops[s - 1])
            LF_TRY(lf_sketch_connect(c->sketch, nodes[stops[s - 1]].point, nodes[stops[s]].point, err));
    }
    return LF_OK;
}

/* Widths are compared a little way off, where a furcation no longer adds to them. */
static int widest_way_on(const lf_graph *graph, int node, int came_by, const bool *passed)
{
    int best = -1;
    double widest = 0;
    for (int k = 0; k < lf_degree(graph, node); k++) {
        double radii = 0;
        int count = 0;
        for (int at = node, link = lf_incident(graph, node, k); link != came_by && count < 12; count++) {
            at = lf_other_end(&graph->links.at[link], at);
            radii += graph->nodes.at[at].radius;
            link = lf_degree(graph, at) == 2 ? lf_incident(graph, at, lf_incident(graph, at, 0) == link) : came_by;
        }
        if (count > 0 && !passed[lf_neighbour(graph, node, k)] && radii / count > widest) {
            widest = radii / count;
            best = lf_incident(graph, node, k);
        }
    }
    return best;
}

/* Follows the widest way from a node's link number `k`. Returns its end, or -1 if it only comes round in a loop. */
static int follow_widest(const lf_graph *graph, int node, int k, bool *passed, double *width)
{
    memset(passed, 0, (size_t)graph->nodes.count * sizeof *passed);
    double length = 0, volume = 0;
    for (int link = lf_incident(graph, node, k); link >= 0; link = widest_way_on(graph, node, link, passed)) {
        passed[node] = true;
        node = lf_other_end(&graph->links.at[link], node);
        const double step = lf_link_length(graph, &graph->links.at[link]);
        length += step;
        volume += step * lf_square(graph->nodes.at[node].radius);
    }
    *width = volume / (length + 1e-9);
    return lf_degree(graph, node) == 1 ? node : -1;
}

/* A click in the middle of a vessel is no end. Blood comes from the end of the widest way back from it. */
static lf_status move_inlet(const claim *c, int click, lf_error *err)
{
    lf_graph *graph = c->graph;
    bool *passed = calloc((size_t)graph->nodes.count, sizeof *passed);
    LF_TRY(OR_NO_MEMORY(passed));
    int inlet = -1;
    double widest = 0, width;
    for (int k = 0; k < lf_degree(graph, click); k++) {
        const int end = follow_widest(graph, click, k, passed, &width);
        if (end >= 0 && !graph->nodes.at[end].point && width > widest) {
            widest = width;
            inlet = end;
        }
    }
    free(passed);
    if (inlet < 0)
        return LF_OK;
    lf_point *point = lf_sketch_find(c->sketch, graph->nodes.at[click].point);
    point->role = point->role == LF_ANCHOR ? LF_ANCHOR : LF_WAYPOINT;
    graph->nodes.at[click].root = false;
    graph->nodes.at[inlet].root = true;
    LF_TRY(claim_node(&graph->nodes.at[inlet], LF_INLET, c->image, c->sketch, err));
    return OR_NO_MEMORY(lf_graph_tidy(graph));
}

lf_status lf_claim_growth(lf_graph *graph, const lf_image *image, lf_sketch *sketch, lf_error *err)
{
    claim c = {.graph = graph, .image = image, .sketch = sketch};
    const int click = sketch->points.count == 1 ? lf_graph_find_point(graph, sketch->points.at->id) : -1;
    if (click >= 0 && lf_degree(graph, click) > 1)
        LF_TRY(move_inlet(&c, click, err));
    lf_status status = OR_NO_MEMORY(lf_ways_from_roots(graph, &c.ways));
    for (int n = 0; status == LF_OK && n < graph->nodes.count; n++)
        if (lf_degree(graph, n) == 1)
            status = claim_node(&graph->nodes.at[n], LF_OUTLET, image, sketch, err);
    for (int l = 0; status == LF_OK && l < graph->links.count; l++)
        if (c.ways.by_link.at[graph->links.at[l].from] != l && c.ways.by_link.at[graph->links.at[l].to] != l)
            status = claim_loop(&c, l, err);
    lf_ways_free(&c.ways);
    return status;
}
