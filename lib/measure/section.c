/* The order of the steps that fit a section. */
#include "lib/measure/plane.h"

#include <string.h>

/* Moves the wall until it settles, and leaves the last reading. */
static void settle(lf_plane *p, lf_reading *r)
{
    lf_equations e;
    for (int step = 0; step < 8; step++) {
        lf_read_wall(p, r);
        lf_match_wall(p, r, false, &e);
        if (p->calcium.count)
            lf_add_calcium_edges(p, &e);
        if (lf_plane_advance(p, &e, 1) < 0.1)
            break;
    }
}

static void find_wall(lf_plane *p, lf_reading *r)
{
    p->terms = LF_RIPPLES;
    lf_plane_place_wall(p);
    if (lf_plane_half_widths(p).u > 1.2)
        lf_approach_wall(p, 8);
    if (lf_plane_half_widths(p).u > LF_RESOLVED && !p->calcium.count && !p->optics->ellipses_only) {
        p->terms = LF_CONTOUR_TERMS;
        lf_plane_place_wall(p);
        if (lf_plane_half_widths(p).u > 3 * LF_RESOLVED)
            lf_approach_wall(p, 3);
    }
    settle(p, r);
}

static bool shows_calcium(const lf_plane *p, const lf_reading *r)
{
    return r->brightest > lf_ceiling(p->optics->unevenness) * lf_max(p->lumen, 1) &&
           2 * (lf_plane_half_widths(p).v + 5) < LF_MAX_PATCH;
}

/* Calcium that bulges into the lumen leaves its wall as it was. What is open is the rest of the outline. */
static void cut_out_calcium(lf_plane *p, const lf_patch *greys)
{
    enum { RAYS = LF_MAX_RAYS / 2, RINGS = 6 };
    const lf_matrix back = lf_matrix_invert(&p->to_blur);
    lf_moments open = {0};
    double whole = 0;
    for (int k = 0; k < RAYS; k++) {
        const lf_ray ray = lf_plane_ray(p, k * p->rays / RAYS);
        const lf_flat spoke = lf_flat_step(ray.at, p->wall->centre, -1);
        for (int ring = 0; ring < RINGS; ring++) {
            const lf_flat spot = lf_flat_step(p->wall->centre, spoke, sqrt((ring + 0.5) / RINGS));
            const double weight = ray.length * lf_flat_dot(spoke, ray.outward);
            double grey;
            lf_plane_read_scan(p, &spot, 1, &grey);
            const double peak = lf_patch_peak(greys, spot, 4);
            whole += weight;
            if (peak < LF_CALCIUM || grey / p->lumen < 0.5 + 0.52 * peak)
                lf_moments_add(&open, lf_flat_map(&back, spot), weight);
        }
    }
    if (open.sum > (1 - 0.1) * whole || open.sum < 0.1 * whole)
        return;
    const double size = p->shape.term[LF_SIZE] + log(open.sum / whole) / 2;
    p->shape = lf_contour_of_moments(&open);
    p->shape.term[LF_SIZE] = size;
}

/* The network may have taken the calcium for lumen, so the search starts afresh from what is left without it. Calcium
 * and lumen are then fitted in turn. */
static void find_wall_by_calcium(lf_plane *p, lf_reading *r)
{
    const double radius = sqrt(p->to_blur.uu * p->to_blur.vv), reach = lf_max(lf_plane_half_widths(p).v, radius);
    lf_patch greys = {2 * lf_imin((int)reach + 6, LF_MAX_PATCH / 2) + 1, {0}};
    for (int row = 0; row < greys.size; row++) {
        lf_flat spots[LF_MAX_PATCH];
        double values[LF_MAX_PATCH];
        for (int i = 0; i < greys.size; i++)
            spots[i] = lf_patch_spot(&greys, row * greys.size + i);
        lf_plane_read(p, spots, greys.size, values);
        for (int i = 0; i < greys.size; i++)
            greys.at[row * greys.size + i] = (float)(values[i] / p->lumen);
    }
    lf_flat middle;
    double size;
    lf_calcium_find(&greys, NULL, &p->calcium);
    if (!p->calcium.count || !lf_calcium_leaves(&p->calcium, &greys, reach + 1, &middle, &size))
        return;
    const lf_matrix back = lf_matrix_invert(&p->to_blur);
    middle = lf_flat_map(&back, middle);
    p->shape = (lf_contour){{middle.u, middle.v, log(size / radius)}};
    p->expected = p->shape;
    find_wall(p, r);
    for (int round = 0; round < 3; round++) {
        lf_calcium_find(&greys, p->wall, &p->calcium);
        memcpy(p->expected.term, p->shape.term, LF_SQUASH * sizeof *p->shape.term);
        settle(p, r);
    }
    cut_out_calcium(p, &greys);
    /* The bloom's own error is as great as the image of a thinner lumen. */
    p->shape.term[LF_SIZE] = lf_max(p->shape.term[LF_SIZE], log(0.65 / radius));
}

lf_fitted lf_section_fit(const lf_optics *optics, const lf_station *station, lf_equations *evidence)
{
    lf_wall wall;
    lf_plane p = {.wall = &wall};
    lf_reading r = {0};
    lf_plane_start(optics, station, &p);
    find_wall(&p, &r);
    const bool spanned = r.seen < 0.9 && lf_plane_half_widths(&p).u > 1 && lf_span_lumen(&p);
    if (spanned && (!optics->ellipses_only || lf_plane_half_widths(&p).u < 2 * LF_RESOLVED))
        find_wall(&p, &r);
    if (shows_calcium(&p, &r) && !evidence)
        find_wall_by_calcium(&p, &r);
    if (evidence)
        lf_add_optics_evidence(&p, &r, evidence);
    return (lf_fitted){p.shape,
                       p.terms > LF_RIPPLES ? LF_SECTION_OUTLINE : LF_SECTION_ELLIPSE,
                       r.seen,
                       r.misfit / p.lumen,
                       p.calcium.count > 0,
                       spanned};
}
