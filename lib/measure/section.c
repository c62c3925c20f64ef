/* The shape is moved until its blurred image matches the scan just inside and outside its wall. Where the wall is
 * resolved, that follows it. Where it is not, the same equations weigh the lumen's brightness. */
#include "lib/measure/section.h"

#include "lib/measure/calcium.h"

#include <string.h>

/* Lengths here are in units of the blur, and grey values run from the background (0) to the lumen (1). */
#define RESOLVED 2.5 /* the least half width at which a wall is seen apart from the opposite one */
#define STRADDLE 0.7 /* the wall is read so far inside and outside */
#define BEYOND 2.6   /* and its surroundings so far outside */

enum { MAX_RAYS = 32, CORE_SPOTS = LF_MAX_SPOTS - 2 * MAX_RAYS };

typedef struct {
    const lf_optics *optics;
    const lf_station *station;
    lf_matrix to_blur;   /* from the plane, in radii */
    lf_vec origin, u, v; /* in voxel indices: the axis, and a unit's step along each direction */
    double lumen;
    lf_contour shape, expected;
    int terms, rays;
    lf_wall *wall;
    lf_calcium calcium;
} plane;

/* What the scan shows at the wall. Each ray has a spot inside and one outside; those in the lumen's core follow. */
typedef struct {
    int count;
    lf_flat spots[LF_MAX_SPOTS];
    double grey[LF_MAX_SPOTS], background[LF_MAX_SPOTS], variance[LF_MAX_SPOTS]; /* infinite where the wall is hidden */
    double seen, brightest;
    double misfit; /* the root mean square of the residuals where the wall shows */
} reading;

static lf_matrix whitening(const lf_optics *optics, const lf_station *station)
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

static void start_plane(const lf_optics *optics, const lf_station *station, plane *p)
{
    const lf_affine *to_index = &optics->volume->to_index;
    lf_vec normal = lf_affine_turn(to_index, lf_scale(lf_vec_load(station->normal), station->radius));
    lf_vec binormal = lf_affine_turn(to_index, lf_scale(lf_vec_load(station->binormal), station->radius));
    p->optics = optics;
    p->station = station;
    p->to_blur = whitening(optics, station);
    const lf_matrix back = lf_matrix_invert(&p->to_blur);
    p->origin = lf_affine_apply(to_index, lf_vec_load(station->position));
    p->u = lf_step(lf_scale(normal, back.uu), binormal, back.vu);
    p->v = lf_step(lf_scale(normal, back.uv), binormal, back.vv);
    p->lumen = optics->network_contrast != 0
                   ? lf_clamp((station->lumen - optics->network_background) / optics->network_contrast, 0.1, 10)
                   : 1;
}

static lf_vec index_of(const plane *p, lf_flat spot)
{
    return lf_step(lf_step(p->origin, p->u, spot.u), p->v, spot.v);
}

static bool is_in_scan(const plane *p, lf_flat spot)
{
    return lf_volume_has_index(p->optics->volume, index_of(p, spot));
}

static void read_greys(const plane *p, const lf_flat *spots, int count, double *out)
{
    lf_vec indices[LF_MAX_SPOTS];
    indices[0] = p->origin; /* GCC cannot tell that the loop runs */
    for (int k = 0; k < count; k++)
        indices[k] = index_of(p, spots[k]);
    lf_volume_interpolate(p->optics->volume, indices, count, p->optics->background, 1 / p->optics->contrast, out);
    for (int k = 0; k < count && p->calcium.count; k++)
        out[k] -= p->lumen * lf_calcium_bloom(&p->calcium, spots[k]);
}

/* The shape's least and greatest half widths. */
static lf_flat half_widths(const plane *p)
{
    const lf_flat axes = lf_contour_axes(&p->shape);
    return (lf_flat){axes.u * sqrt(p->to_blur.uu * p->to_blur.vv), axes.v * lf_max(p->to_blur.uu, p->to_blur.vv)};
}

static void place_wall(plane *p)
{
    const double longest = half_widths(p).v;
    int count = p->terms > LF_RIPPLES ? MAX_RAYS : MAX_RAYS / 2;
    while (count < LF_MAX_WALL && 2 * LF_PI * longest > 1.7 * count)
        count *= 2;
    p->rays = lf_imin(count, MAX_RAYS);
    lf_contour_wall(&p->shape, p->terms, &p->to_blur, count, p->wall);
}

typedef struct {
    int point; /* of the wall */
    lf_flat at, outward;
    double length;
} ray;

static ray ray_of(const plane *p, int k)
{
    const int point = k * (p->wall->count / p->rays);
    const lf_flat outward = p->wall->outward[point];
    const double length = sqrt(lf_flat_dot(outward, outward));
    return (ray){point, p->wall->at[point], {outward.u / length, outward.v / length}, length};
}

/* ---- Solving ---- */

/* The network's circle is expected, less and less firmly as the image leads away from it. */
static void add_priors(const plane *p, lf_equations *e)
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
        e->row[t][t] += 1 / variance;
        e->row[t][LF_UNKNOWNS] -= term[t] / variance;
    }
}

/* Takes a step that moves no part of the wall further than `limit`, and returns how far it moved. */
static double advance(plane *p, lf_equations *e, double limit)
{
    double change[LF_CONTOUR_TERMS], furthest = 0;
    add_priors(p, e);
    lf_equations_solve(e, p->terms, change);
    for (int k = 0; k < p->rays; k++) {
        const ray r = ray_of(p, k);
        double swept = 0;
        for (int t = 0; t < p->terms; t++)
            swept += change[t] * p->wall->swept[r.point][t];
        furthest = lf_max(furthest, fabs(swept) / r.length);
    }
    for (int t = 0; t < p->terms && isfinite(furthest); t++)
        p->shape.term[t] = lf_clamp(p->shape.term[t] + lf_clamp(change[t] * limit / lf_max(furthest, limit), -0.4, 0.4),
                                    t < LF_RIPPLES ? -1.5 : -0.3, t < LF_RIPPLES ? 1.5 : 0.3);
    place_wall(p);
    return furthest;
}

/* ---- Finding the wall ---- */

/* How far along a ray the grey value falls to `level`, or NaN if it meets calcium or does not. */
static double march(const plane *p, const ray *r, double level, double reach)
{
    double grey, last, step = lf_max(1, reach / 8);
    read_greys(p, &r->at, 1, &grey);
    const double direction = grey > level ? step : -step;
    for (int i = 1; (i - 1) * step < reach && grey < 1.4 * p->lumen; i++) {
        const lf_flat spot = lf_flat_step(r->at, r->outward, i * direction);
        last = grey;
        read_greys(p, &spot, 1, &grey);
        if ((grey > level) != (last > level))
            return direction * (i - (level - grey) / (last - grey));
    }
    return NAN;
}

/* Draws the shape to where the image is half as bright as at its middle. That is rough, but reaches far. */
static void approach(plane *p, int steps)
{
    double middle;
    read_greys(p, &p->wall->centre, 1, &middle);
    const double level = lf_clamp(middle, 0.6 * p->lumen, 1.1 * p->lumen) / 2;
    for (int step = 0; step < steps; step++) {
        const double size = sqrt(half_widths(p).u * half_widths(p).v);
        double offsets[MAX_RAYS], sizes[MAX_RAYS], slopes[LF_CONTOUR_TERMS];
        int found = 0;
        for (int k = 0; k < p->rays; k++) {
            const ray r = ray_of(p, k);
            offsets[k] = march(p, &r, level, size);
            if (!isnan(offsets[k]))
                sizes[found++] = fabs(offsets[k]);
        }
        const double usual = found ? lf_quantile(sizes, found, 0.6) : 0;
        if (usual < 0.4 && (!found || lf_quantile(sizes, found, 0.8) < 0.6))
            return;
        lf_equations e = {{{0}}};
        for (int k = 0; k < p->rays; k++) {
            const ray r = ray_of(p, k);
            for (int t = 0; t < p->terms; t++)
                slopes[t] = p->wall->swept[r.point][t] / r.length;
            if (!isnan(offsets[k]))
                lf_equations_add(&e, p->terms, slopes, offsets[k],
                                 16 / lf_square(1 + lf_square(offsets[k] / (2 * usual + 0.5))));
        }
        advance(p, &e, size / 2);
    }
}

/* ---- Fitting it ---- */

/* Gives each ray's spots the background beyond them. Calcium, a side branch or a touching vessel there hides the wall,
 * and blooms over the next rays. */
static void judge_surroundings(const plane *p, const double *beyond, reading *r)
{
    const int rays = p->rays;
    double dark[MAX_RAYS], noise = p->optics->noise, hidden[MAX_RAYS];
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

static void read_wall(const plane *p, reading *r)
{
    const double least = half_widths(p).u;
    lf_flat outside[MAX_RAYS] = {{0}};
    double beyond[MAX_RAYS];
    r->count = 2 * p->rays + CORE_SPOTS;
    for (int k = 0; k < p->rays; k++) {
        const ray w = ray_of(p, k);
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
    read_greys(p, r->spots, r->count, r->grey);
    read_greys(p, outside, p->rays, beyond);
    for (int k = 0; k < p->rays; k++) /* past the scan's border, the wall is as good as hidden */
        beyond[k] = is_in_scan(p, r->spots[2 * k + 1]) ? beyond[k] : p->lumen;
    judge_surroundings(p, beyond, r);
    for (int k = 0; k < r->count && p->calcium.count; k++)
        r->variance[k] += lf_square(0.25 * p->lumen * lf_calcium_bloom(&p->calcium, r->spots[k]));
}

/* The network's lumen value stands unless a resolved core clearly differs from it. */
static double local_lumen(const plane *p, const reading *r, const lf_blurred *model)
{
    double values[CORE_SPOTS];
    for (int i = 0, spot = 2 * p->rays; i < CORE_SPOTS; i++, spot++)
        values[i] = r->background[spot] + (r->grey[spot] - r->background[spot]) / lf_max(model->share[spot], 0.5);
    double difference = (lf_quantile(values, CORE_SPOTS, 0.43) + lf_quantile(values, CORE_SPOTS, 0.57)) / 2 - p->lumen;
    difference *= lf_square(difference) / (lf_square(difference) + lf_square(p->optics->noise));
    return p->lumen * lf_clamp(1 + difference / p->lumen * lf_clamp(half_widths(p).u - 2, 0, 1), 0.4, 2);
}

/* The model's derivatives by the blur's two terms, by differences. */
static void blur_slopes(const plane *p, const reading *r, const lf_blurred *model, double slopes[][LF_MAX_SPOTS])
{
    const double step = 0.05;
    const lf_matrix back = lf_matrix_invert(&p->to_blur);
    for (int term = LF_VARIANCE; term <= LF_GROWTH; term++) {
        lf_optics other = *p->optics;
        other.variance *= term == LF_VARIANCE ? 1 + step : 1;
        other.growth += term == LF_GROWTH ? step : 0;
        const lf_matrix to_blur = whitening(&other, p->station);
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

/* The normal equations of the shape's terms, and after them the optics' if those are wanted. */
static void linearise(const plane *p, reading *r, bool with_optics, lf_equations *e)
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
    const double novelty = lf_min(1, (1 + sqrt(half_widths(p).u * half_widths(p).v)) * 2.5 / p->rays);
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

static void add_evidence(const plane *p, reading *r, lf_equations *evidence)
{
    lf_equations e;
    linearise(p, r, true, &e);
    add_priors(p, &e);
    lf_equations_eliminate(&e, p->terms, p->terms + LF_OPTICS_TERMS);
    for (int i = 0; i < LF_OPTICS_TERMS; i++) {
        for (int j = i; j < LF_OPTICS_TERMS; j++)
            evidence->row[i][j] += pow(r->seen, 4) * e.row[p->terms + i][p->terms + j];
        evidence->row[i][LF_UNKNOWNS] += pow(r->seen, 4) * e.row[p->terms + i][LF_UNKNOWNS];
    }
}

/* Moves the wall until it settles, and leaves the last reading. */
static void settle(plane *p, reading *r)
{
    lf_equations e;
    for (int step = 0; step < 8; step++) {
        read_wall(p, r);
        linearise(p, r, false, &e);
        if (advance(p, &e, 1) < 0.1)
            break;
    }
}

static void find_wall(plane *p, reading *r)
{
    p->terms = LF_RIPPLES;
    place_wall(p);
    if (half_widths(p).u > 1.2)
        approach(p, 8);
    if (half_widths(p).u > RESOLVED && !p->calcium.count && !p->optics->ellipses_only) {
        p->terms = LF_CONTOUR_TERMS;
        place_wall(p);
        if (half_widths(p).u > 3 * RESOLVED)
            approach(p, 3);
    }
    settle(p, r);
}

/* ---- Beside calcium ---- */

static bool shows_calcium(const plane *p, const reading *r)
{
    return r->brightest > (LF_CALCIUM_GREY + 2.5 * p->optics->noise) * p->lumen &&
           2 * (half_widths(p).v + 5) < LF_MAX_PATCH;
}

/* The network may have taken the calcium for lumen, so the search starts afresh from what is left without it. Calcium
 * and lumen are then fitted in turn. */
static void find_wall_by_calcium(plane *p, reading *r)
{
    const double radius = sqrt(p->to_blur.uu * p->to_blur.vv), reach = lf_max(half_widths(p).v, radius);
    lf_patch greys = {2 * lf_imin((int)reach + 6, LF_MAX_PATCH / 2) + 1, {0}};
    for (int row = 0; row < greys.size; row++) {
        lf_flat spots[LF_MAX_PATCH];
        double values[LF_MAX_PATCH];
        for (int i = 0; i < greys.size; i++)
            spots[i] = lf_patch_spot(&greys, row * greys.size + i);
        read_greys(p, spots, greys.size, values);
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
    /* The bloom's own error is as great as the image of a thinner lumen. */
    p->shape.term[LF_SIZE] = lf_max(p->shape.term[LF_SIZE], log(0.65 / radius));
}

lf_fitted lf_section_fit(const lf_optics *optics, const lf_station *station, lf_equations *evidence)
{
    lf_wall wall;
    plane p = {.wall = &wall};
    reading r = {0};
    start_plane(optics, station, &p);
    find_wall(&p, &r);
    if (shows_calcium(&p, &r) && !evidence)
        find_wall_by_calcium(&p, &r);
    if (evidence)
        add_evidence(&p, &r, evidence);
    return (lf_fitted){p.shape, p.terms > LF_RIPPLES ? LF_SECTION_OUTLINE : LF_SECTION_ELLIPSE, r.seen,
                       r.misfit / p.lumen, p.calcium.count > 0};
}
