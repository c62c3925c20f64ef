#include "lib/measure/pilots.h"

static double edge_length(const lf_network *network, const lf_edge *edge)
{
    const lf_vertex *a = &network->vertices[edge->from], *b = &network->vertices[edge->to];
    return lf_min(a->support, b->support) < 0.5 ? 0 : lf_distance(lf_vec_load(a->position), lf_vec_load(b->position));
}

static lf_station station_on(const lf_network *network, const lf_edge *edge, double t)
{
    const lf_vertex *a = &network->vertices[edge->from], *b = &network->vertices[edge->to];
    lf_station station = {.radius = lf_mix(a->radius, b->radius, t), .lumen = lf_mix(a->lumen, b->lumen, t)};
    lf_vec from = lf_vec_load(a->position), to = lf_vec_load(b->position), tangent = lf_unit(lf_sub(to, from));
    lf_vec_store(lf_between(from, to, t), station.position);
    lf_vec_store(tangent, station.tangent);
    lf_vec_store(lf_normal_to(tangent), station.normal);
    lf_vec_store(lf_cross(tangent, lf_normal_to(tangent)), station.binormal);
    return station;
}

lf_vec lf_pilot_spoke(const lf_station *station, int k)
{
    const double angle = 2 * LF_PI * k / LF_PILOT_RING;
    return lf_step(lf_scale(lf_vec_load(station->normal), cos(angle)), lf_vec_load(station->binormal), sin(angle));
}

/* Reads the axis and a ring outside the wall, a voxel before the station and a voxel after it. */
static lf_pilot probe(const lf_volume *volume, const lf_station *station)
{
    const lf_affine *to_index = &volume->to_index;
    lf_vec centre = lf_affine_apply(to_index, lf_vec_load(station->position)), places[2][LF_PILOT_RING + 1];
    lf_vec along = lf_unit(lf_affine_turn(to_index, lf_vec_load(station->tangent)));
    for (int k = 0; k <= LF_PILOT_RING; k++) {
        lf_vec outward = lf_affine_turn(to_index, lf_pilot_spoke(station, k));
        lf_vec place = lf_step(centre, outward, k < LF_PILOT_RING ? 1.3 * station->radius + 2 / lf_length(outward) : 0);
        places[0][k] = lf_step(place, along, -1);
        places[1][k] = lf_step(place, along, 1);
    }
    double before[LF_PILOT_RING + 1], after[LF_PILOT_RING + 1], changes[LF_PILOT_RING + 1];
    lf_volume_interpolate(volume, places[0], LF_PILOT_RING + 1, 0, 1, before);
    lf_volume_interpolate(volume, places[1], LF_PILOT_RING + 1, 0, 1, after);
    for (int k = 0; k <= LF_PILOT_RING; k++) {
        changes[k] = fabs(after[k] - before[k]);
        before[k] = (before[k] + after[k]) / 2;
    }
    lf_pilot p = {*station, before[LF_PILOT_RING], lf_quantile(before, LF_PILOT_RING, 0.5), 0,
                  1.05 * lf_quantile(changes, LF_PILOT_RING + 1, 0.5)};
    p.spread = lf_quantile(before, LF_PILOT_RING, 0.75) - lf_quantile(before, LF_PILOT_RING, 0.25);
    return p;
}

int lf_send_pilots(const lf_network *network, const lf_volume *volume, lf_pilot *pilots)
{
    double total = 0, passed = 0;
    int count = 0;
    for (size_t e = 0; e < network->edge_count; e++)
        total += edge_length(network, &network->edges[e]);
    for (size_t e = 0; e < network->edge_count; e++) {
        const double length = edge_length(network, &network->edges[e]);
        for (; count < LF_MAX_PILOTS && total * (count + 0.5) / LF_MAX_PILOTS < passed + length; count++) {
            const lf_station station =
                station_on(network, &network->edges[e], (total * (count + 0.5) / LF_MAX_PILOTS - passed) / length);
            pilots[count] = probe(volume, &station);
        }
        passed += length;
    }
    return count;
}
