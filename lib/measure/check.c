/* Whether a network can be measured, and whether it belongs to a scan. */
#include "lib/base/error.h"
#include "lib/volume/volume.h"

#include <lumenfit/measure.h>

enum { PROBES = 64, RING = 8, ALONG = 3 };

/* The grey value on an edge's axis less the median of a ring outside its wall. `spread` is how much the ring varies. */
static double contrast_at(const lf_network *network, const lf_volume *volume, const lf_edge *edge, double *spread)
{
    const lf_vertex *a = &network->vertices[edge->from], *b = &network->vertices[edge->to];
    lf_vec from = lf_vec_load(a->position), to = lf_vec_load(b->position), axis = lf_unit(lf_sub(to, from));
    lf_vec u = lf_normal_to(axis), v = lf_cross(axis, u), places[RING + ALONG];
    for (int k = 0; k < RING + ALONG; k++) {
        double t = k < RING ? 0.5 : (k - RING + 0.5) / ALONG, angle = 2 * LF_PI * k / RING;
        lf_vec outward = lf_affine_turn(&volume->to_index, lf_step(lf_scale(u, cos(angle)), v, sin(angle)));
        double reach = k < RING ? 0.65 * (a->radius + b->radius) + 2 / lf_length(outward) : 0;
        places[k] = lf_step(lf_affine_apply(&volume->to_index, lf_between(from, to, t)), outward, reach);
    }
    double greys[RING + ALONG], core = 0;
    lf_volume_interpolate(volume, places, RING + ALONG, 0, 1, greys);
    for (int k = 0; k < ALONG; k++)
        core += greys[RING + k] / ALONG;
    *spread = lf_quantile(greys, RING, 0.75) - lf_quantile(greys, RING, 0.25);
    return core - lf_quantile(greys, RING, 0.5);
}

/* On its own scan nearly every edge stands out from its ring, and the same way. No stored grey value is compared, so a
 * rescaled or resampled copy of the scan serves too. */
static bool shows_network(const lf_network *network, const lf_volume *volume)
{
    int count = 0, brighter = 0, darker = 0;
    for (size_t e = 0; e < network->edge_count; e += network->edge_count / PROBES + 1) {
        const lf_edge *edge = &network->edges[e];
        if (lf_min(network->vertices[edge->from].support, network->vertices[edge->to].support) < 0.5)
            continue;
        double spread, contrast = contrast_at(network, volume, edge, &spread);
        count++;
        brighter += contrast > 0.3 * spread;
        darker += contrast < -0.3 * spread;
    }
    return lf_imax(brighter, darker) >= 0.75 * count;
}

lf_status lf_network_check(const lf_network *network, const lf_volume *volume, lf_error *err)
{
    if (!network->edge_count)
        return LF_FAIL(err, LF_ERR_ARGUMENT,
                       "these are points without radii, not a fitted network; extract one from them first");
    size_t outside = 0;
    for (size_t v = 0; volume && v < network->vertex_count; v++)
        outside += !lf_volume_contains(volume, lf_vec_load(network->vertices[v].position));
    if (4 * outside > network->vertex_count)
        return LF_FAIL(err, LF_ERR_ARGUMENT,
                       "the network is from another scan: %zu of its %zu vertices lie outside this one", outside,
                       network->vertex_count);
    if (volume && !shows_network(network, volume))
        return LF_FAIL(err, LF_ERR_ARGUMENT, "the network is from another scan: this one shows no vessel along it");
    return LF_OK;
}
