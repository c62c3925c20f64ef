/* Learning a scan's grey values, noise and blur. The network's own blur will not do for outlines, since its circles
 * took any other shape for blur. */
#include "lib/measure/pilots.h"
#include "lib/measure/plane.h"

static lf_optics first_guess(const lf_network *network, const lf_volume *volume, const lf_pilot *pilots, int count)
{
    const double finest = lf_finest_spacing(volume), blur = network->imaging.blur > 0
                                                                ? lf_min(network->imaging.blur, LF_USUAL_BLUR * finest)
                                                                : 0.7 * finest;
    double rings[LF_MAX_PILOTS], contrasts[LF_MAX_PILOTS], noises[LF_MAX_PILOTS], lumens[LF_MAX_PILOTS];
    /* Interpolation adds a sixth of a voxel's square. */
    lf_optics optics = {volume, .variance = blur * blur + finest * finest / 6, .growth = 0.5,
                        .network_background = network->imaging.background};
    for (int i = 0; i < count; i++) {
        const lf_pilot *p = &pilots[i];
        rings[i] = p->ring;
        const lf_matrix to_blur = lf_whitening(&optics, &p->station);
        contrasts[i] = (p->core - p->ring) / lf_max(1 - exp(-to_blur.uu * to_blur.vv / 2), 0.1);
        noises[i] = p->noise;
        lumens[i] = p->station.lumen - optics.network_background;
    }
    optics.background = lf_quantile(rings, count, 0.5);
    optics.contrast = lf_quantile(contrasts, count, 0.5);
    optics.noise = hypot(lf_quantile(noises, count, 0.5) / optics.contrast, 0.02);
    optics.network_contrast = lf_quantile(lumens, count, 0.5);
    if (optics.network_contrast != 0)
        optics.unevenness =
            fabs((lf_quantile(lumens, count, 0.84) - lf_quantile(lumens, count, 0.16)) / 2 / optics.network_contrast);
    return optics;
}

lf_optics lf_optics_learn(const lf_network *network, const lf_volume *volume)
{
    static const double doubt[LF_OPTICS_TERMS] = {0.05, 0.2, 0.2};
    lf_pilot pilots[LF_MAX_PILOTS];
    const int count = volume ? lf_send_pilots(network, volume, pilots) : 0;
    const lf_imaging *imaging = &network->imaging;
    if (!count)
        return (lf_optics){.volume = volume,
                           .least_change =
                               imaging->blur *
                               lf_max(1.5, 7 * imaging->noise / (fabs(imaging->lumen - imaging->background) + 1e-300))};
    const double voxel = lf_square(lf_finest_spacing(volume));
    lf_optics optics = first_guess(network, volume, pilots, count);
    const double guessed = optics.contrast;
    for (int round = 0; round < 7 && optics.contrast != 0; round++) {
        lf_equations evidence = {{{0}}};
        double change[LF_OPTICS_TERMS];
        for (int t = 0; t < LF_OPTICS_TERMS; t++)
            evidence.row[t][t] = 1 / lf_square(doubt[t]);
        /* Where no vessel is resolved, a thinner and brighter one fits as well, and nothing else holds the contrast. */
        evidence.row[LF_CONTRAST][LF_UNKNOWNS] =
            evidence.row[LF_CONTRAST][LF_CONTRAST] * (guessed / optics.contrast - 1);
        for (int i = 0; i < count; i++)
            lf_section_fit(&optics, &pilots[i].station, &evidence);
        lf_equations_solve(&evidence, LF_OPTICS_TERMS, change);
        optics.contrast *= lf_clamp(1 + change[LF_CONTRAST], 0.8, 1.25);
        optics.variance = lf_max(optics.variance * lf_clamp(1 + change[LF_VARIANCE], 0.5, 2), 0.25 * voxel);
        optics.growth = lf_clamp(optics.growth + change[LF_GROWTH], 0.2, 2);
        if (fabs(change[LF_CONTRAST]) < 0.01 && fabs(change[LF_VARIANCE]) < 0.05)
            break;
    }
    return optics;
}
