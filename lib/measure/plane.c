#include "lib/measure/plane.h"

lf_matrix lf_whitening(const lf_optics *optics, const lf_station *station)
{
    const double finest = lf_finest_spacing(optics->volume);
    double uu = optics->variance, uv = 0, vv = optics->variance;
    for (int k = 0; k < 3; k++) {
        lf_vec axis = optics->volume->to_world.column[k];
        double excess = optics->growth * (1 - finest * finest / lf_dot(axis, axis));
        double u = lf_dot(axis, lf_vec_load(station->normal)), v = lf_dot(axis, lf_vec_load(station->binormal));
        uu += excess * u * u;
        uv += excess * u * v;
        vv += excess * v * v;
    }
    double first = sqrt(uu), second = sqrt(vv - uv * uv / uu);
    return (lf_matrix){station->radius / first, 0, -station->radius * uv / uu / second, station->radius / second};
}

double lf_blur_across(const lf_optics *optics, const lf_station *station)
{
    const lf_matrix to_blur = lf_whitening(optics, station);
    return station->radius / sqrt(to_blur.uu * to_blur.vv);
}

void lf_plane_start(const lf_optics *optics, const lf_station *station, lf_plane *p)
{
    const lf_affine *to_index = &optics->volume->to_index;
    lf_vec normal = lf_affine_turn(to_index, lf_scale(lf_vec_load(station->normal), station->radius));
    lf_vec binormal = lf_affine_turn(to_index, lf_scale(lf_vec_load(station->binormal), station->radius));
    p->optics = optics;
    p->station = station;
    p->to_blur = lf_whitening(optics, station);
    const lf_matrix back = lf_matrix_invert(&p->to_blur);
    p->origin = lf_affine_apply(to_index, lf_vec_load(station->position));
    p->u = lf_step(lf_scale(normal, back.uu), binormal, back.vu);
    p->v = lf_step(lf_scale(normal, back.uv), binormal, back.vv);
    p->lumen = optics->network_contrast != 0
                   ? lf_clamp((station->lumen - optics->network_background) / optics->network_contrast, 0.1, 10)
                   : 1;
}

static lf_vec index_of(const lf_plane *p, lf_flat spot)
{
    return lf_step(lf_step(p->origin, p->u, spot.u), p->v, spot.v);
}

bool lf_plane_has_spot(const lf_plane *p, lf_flat spot)
{
    return lf_volume_has_index(p->optics->volume, index_of(p, spot));
}

void lf_plane_read_scan(const lf_plane *p, const lf_flat *spots, int count, double *out)
{
    lf_vec indices[LF_MAX_SPOTS];
    indices[0] = p->origin; /* GCC cannot tell that the loop runs */
    for (int k = 0; k < count; k++)
        indices[k] = index_of(p, spots[k]);
    lf_volume_interpolate(p->optics->volume, indices, count, p->optics->background, 1 / p->optics->contrast, out);
}

void lf_plane_read(const lf_plane *p, const lf_flat *spots, int count, double *out)
{
    lf_plane_read_scan(p, spots, count, out);
    for (int k = 0; k < count && p->calcium.count; k++)
        out[k] -= p->lumen * lf_calcium_bloom(&p->calcium, spots[k]);
}

lf_flat lf_plane_half_widths(const lf_plane *p)
{
    const lf_flat axes = lf_contour_axes(&p->shape);
    return (lf_flat){axes.u * sqrt(p->to_blur.uu * p->to_blur.vv), axes.v * lf_max(p->to_blur.uu, p->to_blur.vv)};
}

void lf_plane_place_wall(lf_plane *p)
{
    const double longest = lf_plane_half_widths(p).v;
    int count = p->terms > LF_RIPPLES ? LF_MAX_RAYS : LF_MAX_RAYS / 2;
    while (count < LF_MAX_WALL && 2 * LF_PI * longest > 1.7 * count)
        count *= 2;
    p->rays = lf_imin(count, LF_MAX_RAYS);
    lf_contour_wall(&p->shape, p->terms, &p->to_blur, count, p->wall);
}

lf_ray lf_plane_ray(const lf_plane *p, int k)
{
    const int point = k * (p->wall->count / p->rays);
    const lf_flat outward = p->wall->outward[point];
    const double length = sqrt(lf_flat_dot(outward, outward));
    return (lf_ray){point, p->wall->at[point], {outward.u / length, outward.v / length}, length};
}

void lf_plane_add_priors(const lf_plane *p, double firmness, lf_equations *e)
{
    double term[LF_CONTOUR_TERMS];
    for (int t = 0; t < LF_CONTOUR_TERMS; t++)
        term[t] = p->shape.term[t] - p->expected.term[t];
    const double squash = lf_square(term[LF_SQUASH]) + lf_square(term[LF_SQUASH + 1]);
    for (int t = 0; t < p->terms; t++) {
        double variance = t < LF_SIZE      ? lf_square(0.2)
                          : t == LF_SIZE   ? lf_square(0.1) + lf_square(term[t]) / 2
                          : t < LF_RIPPLES ? lf_square(0.08) + squash / 2
                                           : lf_square(0.015) + lf_square(term[t]) / 2;
        e->row[t][t] += firmness / variance;
        e->row[t][LF_UNKNOWNS] -= firmness * term[t] / variance;
    }
}

double lf_plane_advance(lf_plane *p, lf_equations *e, double limit)
{
    double change[LF_CONTOUR_TERMS], furthest = 0;
    lf_plane_add_priors(p, 1, e);
    lf_equations_solve(e, p->terms, change);
    for (int k = 0; k < p->rays; k++) {
        const lf_ray r = lf_plane_ray(p, k);
        double swept = 0;
        for (int t = 0; t < p->terms; t++)
            swept += change[t] * p->wall->swept[r.point][t];
        furthest = lf_max(furthest, fabs(swept) / r.length);
    }
    for (int t = 0; t < p->terms && isfinite(furthest); t++) {
        const double most = t < LF_SIZE ? 12 : t < LF_RIPPLES ? 2.2 : 0.3;
        p->shape.term[t] =
            lf_clamp(p->shape.term[t] + lf_clamp(change[t] * limit / lf_max(furthest, limit), -0.4, 0.4), -most, most);
    }
    lf_plane_place_wall(p);
    return furthest;
}
