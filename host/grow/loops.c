/* A flood goes round a loop both ways, which leaves two ends that face each other, or one that faces a vessel. */
#include "host/grow/grow.h"
#include "host/grow/ridge.h"
#include "host/trace/steps.h"

#define EVEN 0.7 /* the share of an end's grey value that the way on from it keeps */

/* What is ahead of an end, as far as it has been followed. */
typedef struct {
    int end;
    double grey; /* at the end */
    lf_path *path;
} lead;

static bool stays_in_lumen(const lf_image *image, const lead *l, lf_vec from, lf_vec to)
{
    double least = lf_max(EVEN * lf_min(l->grey, lf_image_at(image, to)) - image->noise, 0.4 * l->grey);
    for (int s = 1, steps = (int)lf_distance(from, to) + 1; s <= steps; s++)
        if (lf_image_at(image, lf_between(from, to, (double)s / steps)) < least)
            return false;
    return true;
}

/* Follows the ridge from an end, no further than two stubs would reach. `met` receives the place on the graph that it
 * runs into, whose `link` is -1 if there is none. */
static lf_status follow_lead(const lf_route *r, const lead *l, lf_place *met, lf_error *err)
{
    const lf_node *end = &r->graph->nodes.at[l->end]; /* its last voxel or two may hook to one side */
    lf_ridge ridge = {.bead = {end->at, end->radius},
                      .heading = lf_unit(lf_sub(lf_graph_along(r->graph, l->end, 0, 1.5),
                                                lf_graph_along(r->graph, l->end, 0, end->radius + 5)))};
    met->link = -1;
    l->path->count = 0;
    while (lf_distance(ridge.bead.at, end->at) < 6 * end->radius + 10 && l->path->count < 20) {
        lf_vec last = ridge.bead.at;
        lf_ridge straight = ridge;
        straight.bead.at = lf_step(last, ridge.heading, lf_ridge_stride(&ridge));
        LF_TRY(lf_ridge_advance(r->tracer, &ridge, err));
        /* A ridge is lost at the mouth of a wider vessel, where the lumen goes on. */
        if (ridge.lost && stays_in_lumen(r->image, l, last, straight.bead.at))
            ridge = straight;
        if (!stays_in_lumen(r->image, l, last, ridge.bead.at))
            break;
        lf_place place = lf_graph_nearest(r->graph, ridge.bead.at);
        if (place.distance < lf_min(place.radius + 1, 0.9 * lf_distance(ridge.bead.at, end->at))) {
            *met = place;
            break;
        }
        LF_TRY(OR_NO_MEMORY(LF_PUSH(*l->path, ridge.bead)));
    }
    return LF_OK;
}

/* A place that is not much further along the graph than straight ahead would make no loop, but a knot. */
static lf_status join_end(const lf_route *r, int end, lf_error *err)
{
    lf_graph *graph = r->graph;
    lead l = {end, 0, &r->tracer->path};
    for (int i = 0; i < 4; i++)
        l.grey += lf_image_at(r->image, lf_graph_along(graph, end, 0, 1.5 * i)) / 4;
    lf_place met;
    LF_TRY(follow_lead(r, &l, &met, err));
    if (met.link < 0)
        return LF_OK;
    int other = met.t < 0.5 ? graph->links.at[met.link].from : graph->links.at[met.link].to;
    lf_node node = {.at = graph->nodes.at[end].at, .radius = graph->nodes.at[end].radius, .lumen = NAN, .active = true};
    double round;
    LF_TRY(OR_NO_MEMORY(lf_way_length(graph, end, other, &round)));
    if (round < 2 * lf_distance(node.at, graph->nodes.at[other].at) + 4 * (node.radius + met.radius))
        return LF_OK;
    graph->nodes.at[end].active = graph->nodes.at[other].active = true;
    LF_EACH (const lf_bead, bead, *l.path) {
        node.at = bead->at;
        int next = lf_graph_add_node(graph, node);
        LF_TRY(OR_NO_MEMORY(lf_graph_add_link(graph, end, next)));
        end = next;
    }
    return OR_NO_MEMORY(lf_graph_add_link(graph, end, other) && lf_graph_index(graph));
}

lf_status lf_close_loops(const lf_route *r, lf_error *err)
{
    for (int n = 0, count = r->graph->nodes.count; n < count; n++)
        if (lf_degree(r->graph, n) == 1)
            LF_TRY(join_end(r, n, err));
    return lf_settle(r, err);
}
