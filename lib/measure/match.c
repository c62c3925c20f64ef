/* Comparing the shape's blurred image with the scan, just inside and outside its wall. Where the wall is resolved, that
 * follows it. Where it is not, the same equations weigh the lumen's brightness. */
#include "lib/measure/plane.h"

#include <string.h>

#define STRADDLE 0.7 /* the wall is read so far inside and outside */
#define BEYOND 2.6   /* and its surroundings so far outside */

enum { CORE_SPOTS = LF_MAX_SPOTS - 2 * LF_MAX_RAYS };

/* Gives each ray's spots the background beyond them. Calcium, a side branch or a touching vessel there hides the wall,
 * and blooms over the next rays. */
static void judge_surroundings(const lf_plane *p, const double *beyond, lf_reading *r)
{
    const int rays = p->rays;
    double dark[LF_MAX_RAYS], noise = p->optics->noise, hidden[LF_MAX_RAYS];
    int count = 0;
    for (int k = 0; k < rays; k++) {
        double glare = lf_max(beyond[k], lf_max(r->grey[2 * k], r->grey[2 * k + 1]) - 0.6 * p->lumen);
        hidden[k] = lf_clamp((glare / p->lumen - 0.3 - noise) / 0.25, 0, 1);
        if (beyond[k] < 0.4 * p->lumen)
            dark[count++] = beyond[k];
    }
    const double usual = count ? lf_quantile(dark, count, 0.5) : 0;
    r->seen = r->brightest = 0;
    for (int k = 0; k < rays; k++) {
        const int before = (k + rays - 1) % rays, after = (k + 1) % rays;
        double clear = 1 - lf_max(hidden[k], 0.9 * lf_max(hidden[before], hidden[after]));
        double own = (beyond[before] + 2 * beyond[k] + beyond[after]) / 4 - usual;
        own *= own * own / (own * own + 2 * noise * noise);
        for (int spot = 2 * k; spot < 2 * k + 2; spot++) {
            r->background[spot] = usual + lf_min(own, 0.5 * p->lumen);
            r->variance[spot] = clear > 0 ? (noise * noise + lf_square(0.3 * own)) / (clear * clear) : INFINITY;
        }
        r->seen += clear / rays;
        r->brightest = lf_max(r->brightest, lf_max(beyond[k], lf_max(r->grey[2 * k], r->grey[2 * k + 1])));
    }
    for (int spot = 2 * rays; spot < r->count; spot++) {
        r->background[spot] = usual;
        r->variance[spot] = noise * noise;
    }
}

void lf_read_wall(const lf_plane *p, lf_reading *r)
{
    const double least = lf_plane_half_widths(p).u;
    lf_flat outside[LF_MAX_RAYS] = {{0}};
    double beyond[LF_MAX_RAYS];
    r->count = 2 * p->rays + CORE_SPOTS;
    for (int k = 0; k < p->rays; k++) {
        const lf_ray w = lf_plane_ray(p, k);
        const lf_flat spoke = lf_flat_step(w.at, p->wall->centre, -1);
        /* The image of a lumen narrower than the blur falls most steeply outside its wall. */
        const lf_flat flank = lf_flat_step(w.at, w.outward, lf_max(0, 1.3 - lf_flat_dot(spoke, w.outward)));
        r->spots[2 * k] = lf_flat_step(flank, w.outward, -STRADDLE);
        r->spots[2 * k + 1] = lf_flat_step(flank, w.outward, STRADDLE);
        outside[k] = lf_flat_step(flank, w.outward, BEYOND);
        if (k * CORE_SPOTS % p->rays == 0)
            r->spots[2 * p->rays + k * CORE_SPOTS / p->rays] =
                lf_flat_step(p->wall->centre, spoke, lf_clamp(1 - 2 / least, 0.25, 0.7));
    }
    lf_plane_read(p, r->spots, r->count, r->grey);
    lf_plane_read(p, outside, p->rays, beyond);
    for (int k = 0; k < p->rays; k++) /* past the scan's border, the wall is as good as hidden */
        beyond[k] = lf_plane_has_spot(p, r->spots[2 * k + 1]) ? beyond[k] : p->lumen;
    judge_surroundings(p, beyond, r);
    for (int k = 0; k < r->count && p->calcium.count; k++)
        r->variance[k] += lf_square(0.25 * p->lumen * lf_calcium_bloom(&p->calcium, r->spots[k]));
}

/* The network's lumen value stands unless a resolved core clearly differs from it. */
static double local_lumen(const lf_plane *p, const lf_reading *r, const lf_blurred *model)
{
    double values[CORE_SPOTS];
    for (int i = 0, spot = 2 * p->rays; i < CORE_SPOTS; i++, spot++)
        values[i] = r->background[spot] + (r->grey[spot] - r->background[spot]) / lf_max(model->share[spot], 0.5);
    double difference = (lf_quantile(values, CORE_SPOTS, 0.43) + lf_quantile(values, CORE_SPOTS, 0.57)) / 2 - p->lumen;
    difference *= lf_square(difference) / (lf_square(difference) + lf_square(p->optics->noise));
    return p->lumen * lf_clamp(1 + difference / p->lumen * lf_clamp(lf_plane_half_widths(p).u - 2, 0, 1), 0.4, 2);
}

/* The model's derivatives by the blur's two terms, by differences. */
static void blur_slopes(const lf_plane *p, const lf_reading *r, const lf_blurred *model, double slopes[][LF_MAX_SPOTS])
{
    const double step = 0.05;
    const lf_matrix back = lf_matrix_invert(&p->to_blur);
    for (int term = LF_VARIANCE; term <= LF_GROWTH; term++) {
        lf_optics other = *p->optics;
        other.variance *= term == LF_VARIANCE ? 1 + step : 1;
        other.growth += term == LF_GROWTH ? step : 0;
        const lf_matrix to_blur = lf_whitening(&other, p->station);
        lf_flat spots[LF_MAX_SPOTS];
        lf_wall wall;
        lf_blurred changed;
        for (int k = 0; k < r->count; k++)
            spots[k] = lf_flat_map(&to_blur, lf_flat_map(&back, r->spots[k]));
        lf_contour_wall(&p->shape, p->terms, &to_blur, p->wall->count, &wall);
        lf_wall_blur(&wall, spots, r->count, &changed);
        for (int k = 0; k < r->count; k++)
            slopes[term][k] = (changed.share[k] - model->share[k]) / step;
    }
}

void lf_match_wall(const lf_plane *p, lf_reading *r, bool with_optics, lf_equations *e)
{
    lf_blurred model;
    lf_wall_blur(p->wall, r->spots, r->count, &model);
    double optics[LF_OPTICS_TERMS][LF_MAX_SPOTS], residuals[LF_MAX_SPOTS], sizes[LF_MAX_SPOTS];
    if (with_optics)
        blur_slopes(p, r, &model, optics);
    const double lumen = with_optics ? p->lumen : local_lumen(p, r, &model);
    int shown = 0;
    double squares = 0;
    for (int k = 0; k < r->count; k++) {
        residuals[k] = r->grey[k] - lf_mix(r->background[k], lumen, model.share[k]);
        if (isfinite(r->variance[k]))
            squares += sizes[shown++] = lf_square(residuals[k]);
    }
    r->misfit = sqrt(squares / shown);
    /* Spots closer together than the blur repeat each other. */
    const double novelty = lf_min(1, (1 + sqrt(lf_plane_half_widths(p).u * lf_plane_half_widths(p).v)) * 2.5 / p->rays);
    const double misfit = lf_max(2.2 * lf_quantile(sizes, shown, 0.5) - lf_square(p->optics->noise), 0);
    memset(e, 0, sizeof *e);
    for (int k = 0; k < r->count; k++) {
        double slopes[LF_UNKNOWNS], contrast = lumen - r->background[k], variance = r->variance[k] + misfit;
        for (int t = 0; t < p->terms; t++)
            slopes[t] = contrast * model.slope[t][k];
        for (int t = 0; with_optics && t < LF_OPTICS_TERMS; t++)
            slopes[p->terms + t] = t == LF_CONTRAST ? lumen * model.share[k] : contrast * optics[t][k];
        if (isfinite(variance))
            lf_equations_add(e, p->terms + with_optics * LF_OPTICS_TERMS, slopes, residuals[k],
                             (k < 2 * p->rays ? novelty : novelty / 2) / variance /
                                 lf_square(1 + lf_square(residuals[k]) / (12 * variance)));
    }
}

void lf_add_optics_evidence(const lf_plane *p, lf_reading *r, lf_equations *evidence)
{
    lf_equations e;
    lf_match_wall(p, r, true, &e);
    lf_plane_add_priors(p, 0.03, &e); /* or all sections together would bend the optics to suit the network */
    lf_equations_eliminate(&e, p->terms, p->terms + LF_OPTICS_TERMS);
    for (int i = 0; i < LF_OPTICS_TERMS; i++) {
        for (int j = i; j < LF_OPTICS_TERMS; j++)
            evidence->row[i][j] += pow(r->seen, 4) * e.row[p->terms + i][p->terms + j];
        evidence->row[i][LF_UNKNOWNS] += pow(r->seen, 4) * e.row[p->terms + i][LF_UNKNOWNS];
    }
}
