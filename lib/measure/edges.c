/* Finding the wall along rays, which is rough but reaches far. */
#include "lib/measure/plane.h"

/* How far along a ray the grey value falls to `level`, or NaN if it meets calcium or the scan's border first. */
static double march(const lf_plane *p, const lf_ray *r, double level, double reach, double step)
{
    double grey, last;
    lf_plane_read(p, &r->at, 1, &grey);
    const double direction = grey > level ? step : -step;
    for (int i = 1; (i - 1) * step < reach && grey < 1.4 * p->lumen; i++) {
        const lf_flat spot = lf_flat_step(r->at, r->outward, i * direction);
        if (!lf_plane_has_spot(p, spot))
            break;
        last = grey;
        lf_plane_read(p, &spot, 1, &grey);
        if ((grey > level) != (last > level))
            return direction * (i - (level - grey) / (last - grey));
    }
    return NAN;
}

/* Says that the wall lies so far along a ray. */
static void add_offset(const lf_plane *p, const lf_ray *r, double offset, double weight, lf_equations *e)
{
    double slopes[LF_CONTOUR_TERMS];
    for (int t = 0; t < p->terms; t++)
        slopes[t] = p->wall->swept[r->point][t] / r->length;
    lf_equations_add(e, p->terms, slopes, offset, weight);
}

void lf_approach_wall(lf_plane *p, int steps)
{
    double middle;
    lf_plane_read(p, &p->wall->centre, 1, &middle);
    const double level = lf_clamp(middle, 0.6 * p->lumen, 1.1 * p->lumen) / 2;
    for (int step = 0; step < steps; step++) {
        const double size = sqrt(lf_plane_half_widths(p).u * lf_plane_half_widths(p).v);
        double offsets[LF_MAX_RAYS], sizes[LF_MAX_RAYS];
        int found = 0;
        for (int k = 0; k < p->rays; k++) {
            const lf_ray r = lf_plane_ray(p, k);
            offsets[k] = march(p, &r, level, size, lf_max(1, size / 8));
            if (!isnan(offsets[k]))
                sizes[found++] = fabs(offsets[k]);
        }
        const double usual = found ? lf_quantile(sizes, found, 0.6) : 0;
        if (usual < 0.4 && (!found || lf_quantile(sizes, found, 0.8) < 0.6))
            return;
        lf_equations e = {{{0}}};
        for (int k = 0; k < p->rays; k++) {
            const lf_ray r = lf_plane_ray(p, k);
            if (!isnan(offsets[k]))
                add_offset(p, &r, offsets[k], 16 / lf_square(1 + lf_square(offsets[k] / (2 * usual + 0.5))), &e);
        }
        lf_plane_advance(p, &e, size / 2);
    }
}

static double cross(lf_flat a, lf_flat b)
{
    return a.u * b.v - a.v * b.u;
}

/* How far the deepest corner of an anticlockwise polygon lies within a chord between corners on either side of it. */
static double deepest_notch(const lf_flat *corners, int count)
{
    double deepest = 0;
    for (int k = 0; k < count; k++)
        for (int before = 1; before <= count / 6; before++)
            for (int after = 1; after <= count / 6; after++) {
                const lf_flat from = corners[(k + count - before) % count],
                              chord = lf_flat_step(corners[(k + after) % count], from, -1);
                deepest = lf_max(deepest, cross(chord, lf_flat_step(corners[k], from, -1)) /
                                              sqrt(lf_flat_dot(chord, chord) + 1e-9));
            }
    return deepest;
}

/* Casts rays from the shape's middle, and makes it the ellipse of what they span. False if one finds no wall. */
static bool span_rays(lf_plane *p, double reach, lf_flat corners[LF_MAX_RAYS])
{
    const lf_matrix back = lf_matrix_invert(&p->to_blur);
    for (int k = 0; k < p->rays; k++) {
        const lf_flat spoke = lf_flat_step(lf_plane_ray(p, k).at, p->wall->centre, -1);
        const double length = sqrt(lf_flat_dot(spoke, spoke));
        const lf_ray r = {.at = p->wall->centre, .outward = {spoke.u / length, spoke.v / length}};
        const double distance = march(p, &r, p->lumen / 2, reach, lf_clamp(reach / 48, 1, 2));
        if (!(distance > 0))
            return false;
        corners[k] = lf_flat_step(r.at, r.outward, distance);
    }
    lf_moments moments = {0};
    for (int k = 0; k < p->rays; k++) { /* the middles of a triangle's sides give its second moments exactly */
        const lf_flat triangle[] = {p->wall->centre, corners[k], corners[(k + 1) % p->rays]};
        const double area =
            cross(lf_flat_step(triangle[1], triangle[0], -1), lf_flat_step(triangle[2], triangle[0], -1));
        for (int side = 0; side < 3; side++) {
            const lf_flat from = triangle[side], along = lf_flat_step(triangle[(side + 1) % 3], from, -1);
            lf_moments_add(&moments, lf_flat_map(&back, lf_flat_step(from, along, 0.5)), area);
        }
    }
    p->shape = lf_contour_of_moments(&moments);
    lf_plane_place_wall(p);
    return true;
}

bool lf_span_lumen(lf_plane *p)
{
    const double reach = 16 * lf_plane_half_widths(p).u;
    const lf_contour first = p->shape;
    lf_flat corners[LF_MAX_RAYS];
    bool whole = true;
    int rays = 0;
    for (int round = 0; round < 4 && whole; round++) {
        rays = p->rays;
        whole = span_rays(p, reach, corners);
    }
    const lf_flat axes = lf_contour_axes(&p->shape), was = lf_contour_axes(&first);
    const double least = lf_plane_half_widths(p).u;
    whole = whole && deepest_notch(corners, rays) < 0.03 * least + 4 * p->optics->noise &&
            (axes.v > (least < LF_RESOLVED ? 1.4 : 1.8) * axes.u || (least > 3 * LF_RESOLVED && axes.u > 1.3 * was.v));
    p->shape = whole ? p->shape : first;
    p->expected = whole ? p->shape : p->expected;
    lf_plane_place_wall(p);
    return whole;
}

/* How far along a ray the scan rises most steeply into calcium, or NaN if it does not, or dips on the way. */
static double calcium_ahead(const lf_plane *p, const lf_ray *r)
{
    enum { STEPS = 14, INSIDE = 3 };
    lf_flat spots[STEPS];
    double greys[STEPS];
    for (int i = 0; i < STEPS; i++)
        spots[i] = lf_flat_step(r->at, r->outward, (i - INSIDE) / 2.0);
    lf_plane_read_scan(p, spots, STEPS, greys);
    int best = 2;
    for (int i = 3; i < STEPS - 2; i++)
        best = greys[i + 1] - greys[i - 1] > greys[best + 1] - greys[best - 1] ? i : best;
    const double before = greys[best] - greys[best - 2], rise = greys[best + 1] - greys[best - 1],
                 after = greys[best + 2] - greys[best];
    for (int i = INSIDE; i < best; i++)
        if (greys[i] < greys[INSIDE - 1] - 2 * p->optics->noise)
            return NAN;
    if (rise < 0.3 * p->lumen || greys[best + 2] < LF_CALCIUM * p->lumen)
        return NAN;
    return (best - INSIDE + lf_clamp((after - before) / (2 * (2 * rise - before - after) + 1e-9), -1, 1)) / 2;
}

void lf_add_calcium_edges(const lf_plane *p, lf_equations *e)
{
    double offsets[LF_MAX_RAYS], covered = 0;
    for (int k = 0; k < p->rays; k++) {
        const lf_ray r = lf_plane_ray(p, k);
        offsets[k] = calcium_ahead(p, &r);
        covered += isnan(offsets[k]) ? 0 : 1.0 / p->rays;
    }
    /* A lump touches the wall in one place only, and leaves enough of it to be seen. */
    const double weight = 60 * lf_clamp(5 * (covered - 0.22), 0, 1) * lf_plane_half_widths(p).u / p->rays;
    for (int k = 0; k < p->rays; k++) {
        const lf_ray r = lf_plane_ray(p, k);
        if (!isnan(offsets[k]))
            add_offset(p, &r, offsets[k] + 0.2, weight, e);
    }
}
