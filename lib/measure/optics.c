/* What a scan shows at a few places along a network: whether it is that network's scan, and its grey values, noise and
 * blur. The network's own blur will not do for outlines, since its circles took any other shape for blur. */
#include "lib/base/error.h"
#include "lib/measure/section.h"

enum { MAX_PILOTS = 32, RING = 8 };

typedef struct {
    lf_station station;
    double core, ring;    /* grey values */
    double spread, noise; /* round the ring, and between two rings */
} pilot;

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

/* Reads the axis and a ring outside the wall, a voxel before the station and a voxel after it. */
static pilot probe(const lf_volume *volume, const lf_station *station)
{
    const lf_affine *to_index = &volume->to_index;
    lf_vec centre = lf_affine_apply(to_index, lf_vec_load(station->position)), places[2][RING + 1];
    lf_vec along = lf_unit(lf_affine_turn(to_index, lf_vec_load(station->tangent)));
    for (int k = 0; k <= RING; k++) {
        double angle = 2 * LF_PI * k / RING;
        lf_vec outward = lf_affine_turn(to_index, lf_step(lf_scale(lf_vec_load(station->normal), cos(angle)),
                                                          lf_vec_load(station->binormal), sin(angle)));
        lf_vec place = lf_step(centre, outward, k < RING ? 1.3 * station->radius + 2 / lf_length(outward) : 0);
        places[0][k] = lf_step(place, along, -1);
        places[1][k] = lf_step(place, along, 1);
    }
    double before[RING + 1], after[RING + 1], changes[RING + 1];
    lf_volume_interpolate(volume, places[0], RING + 1, 0, 1, before);
    lf_volume_interpolate(volume, places[1], RING + 1, 0, 1, after);
    for (int k = 0; k <= RING; k++) {
        changes[k] = fabs(after[k] - before[k]);
        before[k] = (before[k] + after[k]) / 2;
    }
    pilot p = {*station, before[RING], lf_quantile(before, RING, 0.5), 0, 1.05 * lf_quantile(changes, RING + 1, 0.5)};
    p.spread = lf_quantile(before, RING, 0.75) - lf_quantile(before, RING, 0.25);
    return p;
}

/* Spreads the pilots evenly over the supported edges, and returns how many there are. */
static int send_pilots(const lf_network *network, const lf_volume *volume, pilot *pilots)
{
    double total = 0, passed = 0;
    int count = 0;
    for (size_t e = 0; e < network->edge_count; e++)
        total += edge_length(network, &network->edges[e]);
    for (size_t e = 0; e < network->edge_count; e++) {
        const double length = edge_length(network, &network->edges[e]);
        for (; count < MAX_PILOTS && total * (count + 0.5) / MAX_PILOTS < passed + length; count++) {
            const lf_station station =
                station_on(network, &network->edges[e], (total * (count + 0.5) / MAX_PILOTS - passed) / length);
            pilots[count] = probe(volume, &station);
        }
        passed += length;
    }
    return count;
}

/* On its own scan nearly all of a network stands out from its surroundings, and the same way. No stored grey value is
 * compared, so a rescaled or resampled copy of the scan serves too. */
static bool shows_network(const lf_network *network, const lf_volume *volume)
{
    pilot pilots[MAX_PILOTS];
    int count = send_pilots(network, volume, pilots), brighter = 0, darker = 0;
    for (const pilot *p = pilots; p < pilots + count; p++) {
        brighter += p->core - p->ring > 0.3 * p->spread;
        darker += p->ring - p->core > 0.3 * p->spread;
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

static lf_optics first_guess(const lf_network *network, const lf_volume *volume, const pilot *pilots, int count)
{
    const double finest = lf_finest_spacing(volume),
                 blur = network->imaging.blur > 0 ? network->imaging.blur : 0.7 * finest;
    double rings[MAX_PILOTS], contrasts[MAX_PILOTS], noises[MAX_PILOTS], lumens[MAX_PILOTS];
    /* Interpolation adds a sixth of a voxel's square. */
    lf_optics optics = {volume, .variance = blur * blur + finest * finest / 6, .growth = 0.5,
                        .network_background = network->imaging.background};
    for (int i = 0; i < count; i++) {
        const pilot *p = &pilots[i];
        rings[i] = p->ring;
        contrasts[i] = (p->core - p->ring) / lf_max(1 - exp(-lf_square(p->station.radius) / 2 / optics.variance), 0.1);
        noises[i] = p->noise;
        lumens[i] = p->station.lumen - optics.network_background;
    }
    optics.background = lf_quantile(rings, count, 0.5);
    optics.contrast = lf_quantile(contrasts, count, 0.5);
    optics.noise = hypot(lf_quantile(noises, count, 0.5) / optics.contrast, 0.02);
    optics.network_contrast = lf_quantile(lumens, count, 0.5);
    return optics;
}

lf_optics lf_optics_learn(const lf_network *network, const lf_volume *volume)
{
    static const double doubt[LF_OPTICS_TERMS] = {0.03, 0.2, 0.2};
    pilot pilots[MAX_PILOTS];
    const int count = volume ? send_pilots(network, volume, pilots) : 0;
    const lf_imaging *imaging = &network->imaging;
    if (!count)
        return (lf_optics){.volume = volume,
                           .least_change =
                               imaging->blur *
                               lf_max(1.5, 7 * imaging->noise / (fabs(imaging->lumen - imaging->background) + 1e-300))};
    const double voxel = lf_square(lf_finest_spacing(volume));
    lf_optics optics = first_guess(network, volume, pilots, count);
    for (int round = 0; round < 5 && optics.contrast != 0; round++) {
        lf_equations evidence = {{{0}}};
        double change[LF_OPTICS_TERMS];
        for (int t = 0; t < LF_OPTICS_TERMS; t++)
            evidence.row[t][t] = 1 / lf_square(doubt[t]);
        for (int i = 0; i < count; i++)
            lf_section_fit(&optics, &pilots[i].station, &evidence);
        lf_equations_solve(&evidence, LF_OPTICS_TERMS, change);
        optics.contrast *= lf_clamp(1 + change[LF_CONTRAST], 0.8, 1.25);
        optics.variance = lf_max(optics.variance * lf_clamp(1 + change[LF_VARIANCE], 0.5, 2), 0.25 * voxel);
        optics.growth = lf_clamp(optics.growth + change[LF_GROWTH], 0.2, 2);
        if (fabs(change[LF_CONTRAST]) < 0.015 && fabs(change[LF_VARIANCE]) < 0.07)
            break;
    }
    optics.least_change = lf_max(0.8 * sqrt(voxel), 7 * optics.noise * sqrt(optics.variance));
    return optics;
}
