/* Whether a network can be measured, and whether it belongs to a scan. */
#include "lib/base/error.h"
#include "lib/measure/pilots.h"

/* On a rescaled or resampled copy of its scan, nearly all of a network stands out from its surroundings, and the same
 * way. */
static bool shows_network(const lf_pilot *pilots, int count)
{
    int brighter = 0, darker = 0;
    for (const lf_pilot *p = pilots; p < pilots + count; p++) {
        brighter += p->core - p->ring > 0.3 * p->spread;
        darker += p->ring - p->core > 0.3 * p->spread;
    }
    return lf_imax(brighter, darker) >= 0.75 * count;
}

/* On a look-alike scan, whose vessels lie a voxel off, the wall is too bright on one side and too dark on the other. A
 * neighbour or a flat lumen causes only one of the two. */
static bool is_centred(const lf_volume *volume, const lf_pilot *pilots, int count)
{
    double tilts[LF_MAX_PILOTS], contrasts[LF_MAX_PILOTS], noises[LF_MAX_PILOTS];
    for (int i = 0; i < count; i++) {
        const lf_station *s = &pilots[i].station;
        lf_vec places[LF_PILOT_RING];
        double greys[LF_PILOT_RING];
        for (int k = 0; k < LF_PILOT_RING; k++)
            places[k] =
                lf_affine_apply(&volume->to_index, lf_step(lf_vec_load(s->position), lf_pilot_spoke(s, k), s->radius));
        lf_volume_interpolate(volume, places, LF_PILOT_RING, 0, 1, greys);
        tilts[i] = 0;
        for (int k = 0; k < LF_PILOT_RING; k++) {
            const double beside =
                (greys[(k + LF_PILOT_RING / 4) % LF_PILOT_RING] + greys[(k + 3 * LF_PILOT_RING / 4) % LF_PILOT_RING]) /
                2;
            tilts[i] =
                lf_max(tilts[i], lf_min(greys[k] - beside, beside - greys[(k + LF_PILOT_RING / 2) % LF_PILOT_RING]));
        }
        contrasts[i] = fabs(pilots[i].core - pilots[i].ring);
        noises[i] = pilots[i].noise;
    }
    return lf_quantile(tilts, count, 0.5) <
           0.14 * lf_quantile(contrasts, count, 0.5) + 0.7 * lf_quantile(noises, count, 0.5);
}

lf_status lf_network_check(const lf_network *network, const lf_volume *volume, lf_error *err)
{
    LF_REQUIRE(err, network);
    if (!network->edge_count)
        return LF_FAIL(err, LF_ERR_ARGUMENT,
                       "these are points without radii, not a fitted network; extract one from them first");
    if (!volume || (network->point_count &&
                    network->scan_mark == lf_volume_mark(volume, lf_vec_load(network->points[0].position))))
        return LF_OK;
    size_t outside = 0;
    for (size_t v = 0; v < network->vertex_count; v++)
        outside += !lf_volume_contains(volume, lf_vec_load(network->vertices[v].position));
    if (4 * outside > network->vertex_count)
        return LF_FAIL(err, LF_ERR_ARGUMENT,
                       "the network is from another scan: %zu of its %zu vertices lie outside this one", outside,
                       network->vertex_count);
    lf_pilot pilots[LF_MAX_PILOTS];
    const int count = lf_send_pilots(network, volume, pilots);
    if (!shows_network(pilots, count))
        return LF_FAIL(err, LF_ERR_ARGUMENT, "the network is from another scan: this one shows no vessel along it");
    /* Only lumenfit's own fit is so well centred, and only over some length. */
    if (count && network->scan_mark && network->model == LF_MODEL_DISC && network->edge_count >= 20 &&
        !is_centred(volume, pilots, count))
        return LF_FAIL(err, LF_ERR_ARGUMENT,
                       "the network is from another scan: it lies off the middle of this one's vessels; to use it "
                       "here, give it to an extraction as the points");
    return LF_OK;
}
