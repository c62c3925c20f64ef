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

/* From one end of the link at which a loop's two ways meet, back along that way, a third of the way to the next
 * furcation or point. Gives that node a waypoint, which is connected to the way's inlet. */
static lf_status claim_side(lf_graph *graph, const int *by_link, int node, const lf_image *image, lf_sketch *sketch,
                            uint32_t *point, lf_error *err)
{
    int middle = node, steps = 0;
    for (; by_link[node] >= 0 && lf_degree(graph, node) == 2 && !graph->nodes.at[node].point; steps++) {
        node = lf_other_end(&graph->links.at[by_link[node]], node);
        middle = steps % 3 == 2 ? lf_other_end(&graph->links.at[by_link[middle]], middle) : middle;
    }
    while (by_link[node] >= 0)
        node = lf_other_end(&graph->links.at[by_link[node]], node);
    LF_TRY(claim_node(&graph->nodes.at[middle], LF_WAYPOINT, image, sketch, err));
    *point = graph->nodes.at[middle].point;
    uint32_t inlet = graph->nodes.at[node].point;
    return inlet && inlet != *point ? lf_sketch_connect(sketch, inlet, *point, err) : LF_OK;
}

/* Whether anything on the way from a root to a node has grown. */
static bool is_way_grown(const lf_graph *graph, const int *by_link, int node)
{
    while (by_link[node] >= 0 && !lf_is_grown(graph, by_link[node]))
        node = lf_other_end(&graph->links.at[by_link[node]], node);
    return by_link[node] >= 0;
}

/* Each loop has one link that no shortest way takes. */
static lf_status claim_loops(lf_graph *graph, const int *by_link, const lf_image *image, lf_sketch *sketch,
                             lf_error *err)
{
    for (int l = 0; l < graph->links.count; l++) {
        const lf_link *link = &graph->links.at[l];
        uint32_t from, to;
        if (by_link[link->from] == l || by_link[link->to] == l ||
            !(lf_is_grown(graph, l) || is_way_grown(graph, by_link, link->from) ||
              is_way_grown(graph, by_link, link->to)))
            continue;
        LF_TRY(claim_side(graph, by_link, link->from, image, sketch, &from, err));
        LF_TRY(claim_side(graph, by_link, link->to, image, sketch, &to, err));
        LF_TRY(lf_sketch_connect(sketch, from, to, err));
    }
    return LF_OK;
}

lf_status lf_claim_growth(lf_graph *graph, const lf_image *image, lf_sketch *sketch, lf_error *err)
{
    for (int n = 0; n < graph->nodes.count; n++)
        if (lf_degree(graph, n) == 1)
            LF_TRY(claim_node(&graph->nodes.at[n], LF_OUTLET, image, sketch, err));
    lf_ints by_link = {0};
    lf_status status =
        lf_ways_from_roots(graph, &by_link) ? claim_loops(graph, by_link.at, image, sketch, err) : LF_NO_MEMORY(err);
    free(by_link.at);
    return status;
}
