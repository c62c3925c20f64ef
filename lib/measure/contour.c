#include "lib/measure/contour.h"

#include "lib/base/vec.h"

#include <pthread.h>
#include <string.h>

enum { FIRST_RIPPLE = 3 };

static lf_flat circle[LF_MAX_WALL];

static void fill_circle(void)
{
    for (int i = 0; i < LF_MAX_WALL; i++)
        circle[i] = (lf_flat){cos(2 * LF_PI * i / LF_MAX_WALL), sin(2 * LF_PI * i / LF_MAX_WALL)};
}

static const lf_flat *unit_circle(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_circle);
    return circle;
}

/* Adds the angles of two unit vectors. */
static lf_flat turn(lf_flat a, lf_flat b)
{
    return (lf_flat){a.u * b.u - a.v * b.v, a.u * b.v + a.v * b.u};
}

static double norm(lf_flat a)
{
    return sqrt(lf_flat_dot(a, a));
}

lf_matrix lf_matrix_invert(const lf_matrix *m)
{
    double determinant = m->uu * m->vv - m->uv * m->vu;
    return (lf_matrix){m->vv / determinant, -m->uv / determinant, -m->vu / determinant, m->uu / determinant};
}

static lf_flat squash(const lf_contour *shape)
{
    return (lf_flat){shape->term[LF_SQUASH], shape->term[LF_SQUASH + 1]};
}

/* Maps the unit circle to the ellipse. Squashing keeps its area. */
static lf_matrix ellipse_of(const lf_contour *shape)
{
    lf_flat s = squash(shape);
    double size = exp(shape->term[LF_SIZE]), mean = sqrt(1 + lf_flat_dot(s, s));
    return (lf_matrix){size * (mean + s.u), size * s.v, size * s.v, size * (mean - s.u)};
}

lf_flat lf_contour_axes(const lf_contour *shape)
{
    double size = exp(shape->term[LF_SIZE]), s = norm(squash(shape)), stretch = sqrt(1 + s * s) + s;
    return (lf_flat){size / stretch, size * stretch};
}

/* The ellipse's matrix is twice the root of the moments'. */
lf_contour lf_contour_of_moments(const lf_moments *m)
{
    const lf_flat centre = {m->u / m->sum, m->v / m->sum};
    const double uu = m->uu / m->sum - centre.u * centre.u + 1e-6, uv = m->uv / m->sum - centre.u * centre.v,
                 vv = m->vv / m->sum - centre.v * centre.v + 1e-6;
    const double root = sqrt(uu * vv - uv * uv), scale = 1 / sqrt(root * (uu + vv + 2 * root));
    return (lf_contour){{centre.u, centre.v, log(4 * root) / 2, scale * (uu - vv) / 2, scale * uv}};
}

/* The rippled unit circle's radius in the direction `e`, as u, and its derivative by the angle, as v. `waves` receives
 * what each ripple's term multiplies. */
static lf_flat rippled(const lf_contour *shape, int terms, lf_flat e, double *waves)
{
    lf_flat radius = {1, 0}, wave = turn(e, e);
    for (int t = LF_RIPPLES, order = FIRST_RIPPLE; t < terms; t += 2, order++) {
        wave = turn(wave, e);
        radius.u += shape->term[t] * wave.u + shape->term[t + 1] * wave.v;
        radius.v += order * (shape->term[t + 1] * wave.u - shape->term[t] * wave.v);
        waves[t] = wave.u;
        waves[t + 1] = wave.v;
    }
    return radius.u > 0.1 ? radius : (lf_flat){0.1, 0};
}

void lf_contour_wall(const lf_contour *shape, int terms, const lf_matrix *to_blur, int count, lf_wall *wall)
{
    const lf_flat *directions = unit_circle(), s = squash(shape),
                  centre = {shape->term[LF_SHIFT], shape->term[LF_SHIFT + 1]};
    const lf_matrix ellipse = ellipse_of(shape);
    const double size = exp(shape->term[LF_SIZE]), mean = sqrt(1 + lf_flat_dot(s, s)), step = 2 * LF_PI / count;
    const double scale = step * (to_blur->uu * to_blur->vv - to_blur->uv * to_blur->vu);
    wall->count = count;
    wall->terms = terms;
    wall->centre = lf_flat_map(to_blur, centre);
    for (int i = 0; i < count; i++) {
        double swept[LF_CONTOUR_TERMS];
        lf_flat e = directions[i * (LF_MAX_WALL / count)], radius = rippled(shape, terms, e, swept),
                spoke = lf_flat_map(&ellipse, e);
        lf_flat along = lf_flat_map(&ellipse, turn(e, (lf_flat){radius.v, radius.u})),
                seen = lf_flat_map(to_blur, along);
        lf_flat outward = {scale * along.v, -scale * along.u};
        wall->at[i] = lf_flat_map(to_blur, lf_flat_step(centre, spoke, radius.u));
        wall->outward[i] = (lf_flat){step * seen.v, -step * seen.u};
        double radial = lf_flat_dot(spoke, outward), even = lf_flat_dot(e, outward) / mean;
        swept[LF_SHIFT] = outward.u;
        swept[LF_SHIFT + 1] = outward.v;
        swept[LF_SIZE] = radius.u * radial;
        swept[LF_SQUASH] = size * radius.u * (s.u * even + e.u * outward.u - e.v * outward.v);
        swept[LF_SQUASH + 1] = size * radius.u * (s.v * even + e.v * outward.u + e.u * outward.v);
        for (int t = 0; t < terms; t++)
            wall->swept[i][t] = (float)(t < LF_RIPPLES ? swept[t] : swept[t] * radial);
    }
}

/* By the divergence theorem, a Gaussian's integral over the lumen is one round its wall. The integrand is smooth and
 * periodic, so a plain sum is exact to 1 in 1,000 while the wall's points are under 1.7 apart. */
void lf_wall_blur(const lf_wall *wall, const lf_flat *spots, int count, lf_blurred *out)
{
    const float scale = (float)(0.5 / LF_PI);
    float u[LF_MAX_SPOTS], v[LF_MAX_SPOTS], gaussian[LF_MAX_SPOTS];
    for (int k = 0; k < count; k++) {
        u[k] = (float)spots[k].u;
        v[k] = (float)spots[k].v;
    }
    memset(out, 0, sizeof out->share + (size_t)wall->terms * sizeof *out->slope);
    for (int i = 0; i < wall->count; i++) {
        const float at_u = (float)wall->at[i].u, at_v = (float)wall->at[i].v;
        const float out_u = scale * (float)wall->outward[i].u, out_v = scale * (float)wall->outward[i].v;
        for (int k = 0; k < count; k++) {
            float du = at_u - u[k], dv = at_v - v[k], square = du * du + dv * dv + 1e-3f;
            gaussian[k] = lf_decay(square / 2);
            out->share[k] += (1 - gaussian[k]) / square * (du * out_u + dv * out_v);
        }
        for (int t = 0; t < wall->terms; t++) {
            const float swept = scale * wall->swept[i][t];
            for (int k = 0; k < count; k++)
                out->slope[t][k] += swept * gaussian[k];
        }
    }
}

/* The area, and the widths between calipers in 32 directions that start along the ellipse's axes. */
static void measure_ripples(const lf_contour *shape, double radius, lf_section *section)
{
    enum { POINTS = 128, CALIPERS = 32 };
    const lf_flat *directions = unit_circle(), s = squash(shape);
    const double angle = atan2(s.v, s.u) / 2;
    const lf_flat axis = {cos(angle), sin(angle)};
    const lf_matrix ellipse = ellipse_of(shape);
    float u[CALIPERS], v[CALIPERS], low[CALIPERS] = {0}, high[CALIPERS] = {0};
    for (int c = 0; c < CALIPERS; c++) {
        lf_flat across = turn(axis, directions[c * (LF_MAX_WALL / 2 / CALIPERS)]);
        u[c] = (float)across.u;
        v[c] = (float)across.v;
    }
    double waves[LF_CONTOUR_TERMS], squares = 0;
    for (int i = 0; i < POINTS; i++) {
        lf_flat e = directions[i * (LF_MAX_WALL / POINTS)], spoke = lf_flat_map(&ellipse, e);
        double reach = rippled(shape, LF_CONTOUR_TERMS, e, waves).u;
        squares += reach * reach;
        for (int c = 0; c < CALIPERS; c++) {
            float extent = (float)(reach * spoke.u) * u[c] + (float)(reach * spoke.v) * v[c];
            low[c] = extent < low[c] ? extent : low[c];
            high[c] = extent > high[c] ? extent : high[c];
        }
    }
    section->area *= squares / POINTS;
    section->least_width = INFINITY;
    section->greatest_width = 0;
    for (int c = 0; c < CALIPERS; c++) {
        section->least_width = lf_min(section->least_width, radius * (high[c] - low[c]));
        section->greatest_width = lf_max(section->greatest_width, radius * (high[c] - low[c]));
    }
}

lf_section lf_contour_section(const lf_contour *shape, double radius, lf_section_kind kind)
{
    const lf_matrix ellipse = ellipse_of(shape), to_circle = lf_matrix_invert(&ellipse);
    const lf_flat axes = lf_contour_axes(shape), *directions = unit_circle();
    lf_section section = {.kind = kind,
                          .centre = {radius * shape->term[LF_SHIFT], radius * shape->term[LF_SHIFT + 1]},
                          .area = LF_PI * radius * radius * axes.u * axes.v,
                          .least_width = 2 * radius * axes.u,
                          .greatest_width = 2 * radius * axes.v};
    int terms = LF_RIPPLES;
    for (int t = LF_RIPPLES; t < LF_CONTOUR_TERMS; t++)
        terms = shape->term[t] != 0 ? LF_CONTOUR_TERMS : terms;
    for (int k = 0; k < LF_OUTLINE_POINTS; k++) {
        double waves[LF_CONTOUR_TERMS];
        lf_flat e = lf_flat_map(&to_circle, directions[k * (LF_MAX_WALL / LF_OUTLINE_POINTS)]);
        double reach = 1 / norm(e);
        section.reach[k] = radius * reach * rippled(shape, terms, (lf_flat){e.u * reach, e.v * reach}, waves).u;
    }
    if (terms > LF_RIPPLES)
        measure_ripples(shape, radius, &section);
    section.diameter = 2 * sqrt(section.area / LF_PI);
    return section;
}
