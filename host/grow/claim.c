/* What has grown is given the points and connections that a user would have given for it, so that later edits need not
 * know the difference. */
#include "host/grow/grow.h"
#include "host/trace/steps.h"

static lf_status claim_node(lf_node *node, lf_role role, const lf_image *image, lf_sketch *sketch, lf_error *err)
{
    if (node->point)
        return LF_OK;
    lf_vec index = lf_affine_turn(&image->grid_to_index, node->at);
    for (int k = 0; k < 3; k++)
        index.v[k] = lf_clamp(index.v[k], 0, image->size[k] - 1);
    node->click = lf_affine_turn(&image->index_to_grid, index);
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

lf_status lf_claim_growth(lf_graph *graph, const lf_image *image, lf_sketch *sketch, lf_error *err)
{
    claim c = {.graph = graph, .image = image, .sketch = sketch};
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
