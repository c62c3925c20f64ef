/* A flood goes round a loop both ways, which leaves two ends that face each other, or one that faces a vessel. */
#include "host/grow/grow.h"
#include "host/trace/steps.h"

#define EVEN 0.7 /* the share of an end's grey value that the way on from it keeps */

/* The place on the graph that lies ahead of an end, no further than a stub would reach. `link` is -1 if there is none.
 */
static lf_place look_ahead(const lf_graph *graph, int end)
{
    const lf_node *node = &graph->nodes.at[end];
    lf_vec heading = lf_unit(lf_sub(node->at, lf_graph_along(graph, end, 0, node->radius + 3)));
    for (int ahead = 2; ahead < 4 * node->radius + 6; ahead += 1 + (int)(node->radius / 2)) {
        lf_place place = lf_graph_nearest(graph, lf_step(node->at, heading, ahead));
        if (place.distance < lf_min(0.9 * ahead, place.radius + 0.3 * ahead))
            return place;
    }
    return (lf_place){.link = -1};
}

/* Whether the grey value keeps up from an end to `goal`, by way of `middle`. */
static bool stays_in_lumen(const lf_route *r, int end, lf_vec middle, lf_vec goal)
{
    const lf_vec corners[] = {r->graph->nodes.at[end].at, middle, goal};
    double own = 0;
    for (int i = 0; i < 4; i++)
        own += lf_image_at(r->image, lf_graph_along(r->graph, end, 0, 1.5 * i)) / 4;
    double least = lf_max(EVEN * lf_min(own, lf_image_at(r->image, goal)) - r->image->noise, 0.4 * own);
    for (int leg = 0; leg < 2; leg++)
        for (int s = 0, steps = (int)lf_distance(corners[leg], corners[leg + 1]) + 1; s < steps; s++)
            if (lf_image_at(r->image, lf_between(corners[leg], corners[leg + 1], (s + 0.5) / steps)) < least)
                return false;
    return true;
}

/* A place that is not much further along the graph than straight ahead would make no loop, but a knot. */
static lf_status join_end(const lf_route *r, int end, lf_error *err)
{
    lf_graph *graph = r->graph;
    lf_place place = look_ahead(graph, end);
    if (place.link < 0)
        return LF_OK;
    int other = place.t < 0.5 ? graph->links.at[place.link].from : graph->links.at[place.link].to;
    lf_node middle = graph->nodes.at[end];
    lf_vec goal = graph->nodes.at[other].at;
    double round, middleness;
    LF_TRY(OR_NO_MEMORY(lf_way_length(graph, end, other, &round)));
    if (round < 2 * lf_distance(middle.at, goal) + 4 * (middle.radius + place.radius))
        return LF_OK;
    lf_bead half = {lf_between(middle.at, goal, 0.5), middle.radius};
    LF_TRY(lf_tracer_find_ridge(r->tracer, &half, &middleness, err));
    middle.at = half.at;
    if (!stays_in_lumen(r, end, middle.at, goal))
        return LF_OK;
    int node = lf_graph_add_node(graph, middle);
    graph->nodes.at[other].active = true;
    return OR_NO_MEMORY(lf_graph_add_link(graph, end, node) && lf_graph_add_link(graph, node, other) &&
                        lf_graph_index(graph));
}

lf_status lf_close_loops(const lf_route *r, lf_error *err)
{
    for (int n = 0, count = r->graph->nodes.count; n < count; n++)
        if (lf_degree(r->graph, n) == 1 && lf_is_grown(r->graph, lf_incident(r->graph, n, 0)))
            LF_TRY(join_end(r, n, err));
    return lf_settle(r, err);
}
