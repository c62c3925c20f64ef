#include "tools/cli/follow.h"

#include "lib/base/error.h"
#include "lib/base/vec.h"
#include "tools/output/nascet.h"

#define STRIDE 3 /* edges over which a direction and a radius are taken, to get clear of a furcation */

static lf_vec place_of(const lf_network *network, uint32_t vertex)
{
    return lf_vec_load(network->vertices[vertex].position);
}

/* The vertex STRIDE edges before or after an edge, or as far as its branch goes. */
static uint32_t stride_from(const lf_network *network, size_t edge, bool onward)
{
    const lf_edge *edges = network->edges;
    for (int step = 1; step < STRIDE; step++)
        if (onward ? edge + 1 < network->edge_count && edges[edge + 1].from == edges[edge].to
                   : edge > 0 && edges[edge - 1].to == edges[edge].from)
            edge = onward ? edge + 1 : edge - 1;
    return onward ? edges[edge].to : edges[edge].from;
}

/* Of the supported edges that lead on, the one that best keeps the direction and the width; `edge_count` if none. */
static size_t best_onward(const lf_network *network, size_t edge)
{
    const uint32_t here = network->edges[edge].to, behind = stride_from(network, edge, false);
    const lf_vec heading = lf_unit(lf_sub(place_of(network, here), place_of(network, behind)));
    size_t best = network->edge_count;
    double most = -INFINITY;
    for (size_t e = 0; e < network->edge_count; e++) {
        if (network->edges[e].from != here || network->vertices[network->edges[e].to].support < 0.5)
            continue;
        const uint32_t ahead = stride_from(network, e, true);
        const double merit = lf_dot(heading, lf_unit(lf_sub(place_of(network, ahead), place_of(network, here)))) -
                             fabs(log(network->vertices[ahead].radius / network->vertices[behind].radius));
        best = merit > most ? e : best;
        most = lf_max(most, merit);
    }
    return best;
}

/* Returns how far the vessel leads on from the point, and sets `end` if that is more than its radius. */
static double walk_on(const lf_network *network, uint32_t id, double reach, double end[3])
{
    size_t edge = 0;
    while (edge < network->edge_count && network->vertices[network->edges[edge].to].point != id)
        edge++;
    if (edge == network->edge_count)
        return 0;
    const double radius = network->vertices[network->edges[edge].to].radius;
    double length = 0;
    while (length < reach && (edge = best_onward(network, edge)) < network->edge_count) {
        length += lf_distance(place_of(network, network->edges[edge].from), place_of(network, network->edges[edge].to));
        lf_vec_store(place_of(network, network->edges[edge].to), end);
    }
    return length > radius ? length : 0;
}

lf_status follow_vessel(lf_extractor *extractor, uint32_t id, double reach, const char *label, double *gained,
                        lf_error *err)
{
    lf_grow_options options = lf_grow_defaults();
    options.reach = reach;
    double end[3];
    uint32_t added;
    LF_TRY(lf_extractor_grow(extractor, &options, err));
    *gained = walk_on(lf_extractor_get_network(extractor), id, reach, end);
    LF_TRY(lf_extractor_undo(extractor, err));
    if (*gained == 0)
        return LF_OK;
    LF_TRY(lf_extractor_add_point(extractor, end, LF_OUTLET, label, &added, err));
    LF_TRY(lf_extractor_update(extractor, err));
    if (furthest_point(lf_extractor_get_network(extractor), id) == added)
        return LF_OK;
    *gained = 0; /* the new point was reached by another way */
    return lf_extractor_undo(extractor, err);
}
