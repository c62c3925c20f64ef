/* The point-wise formulas. OpenCL C compiles them in float, and C in double with libm.
 *
 * They are straight-line code without calls, since PoCL vectorises nothing else across work-items. */
#ifndef LF_FORMULAS_H
#define LF_FORMULAS_H

#ifdef __OPENCL_C_VERSION__

typedef float lf_real;
typedef float8 lf_run; /* the values of a run of voxels, where a kernel works on several at once */
#define LF_GLOBAL global
#define LF_LOCAL local
#define LF_INLINE static inline __attribute__((always_inline))

/* PoCL 3.1 does not vectorise work-items across log() or exp(): 45 ns a voxel, and 10 with these two. */
LF_INLINE float lf_log(float x)
{
    int exponent = (as_int(x) - 0x3f3504f3) >> 23; /* leaves a mantissa from sqrt(1/2) to sqrt(2) */
    float mantissa = as_float(as_int(x) - exponent * (1 << 23));
    float s = (mantissa - 1) / (mantissa + 1), s2 = s * s;
    return (float)exponent * 0.69314718f + s * (2 + s2 * (0.66666667f + s2 * (0.4f + s2 * 0.2960f)));
}

/* For x within 80 of zero. */
LF_INLINE float lf_exp(float x)
{
    int exponent = (int)(x * 1.44269504f + 127.5f);
    float r = x - (float)(exponent - 127) * 0.69314718f;
    float series =
        1 + r * (1 + r * (0.5f + r * (0.16666667f + r * (0.04166667f + r * (0.00836915f + r * 0.00139486f)))));
    return series * as_float(exponent << 23);
}

#else

#include "cl/layout.h"

#include <math.h>

typedef double lf_real;
typedef double lf_run;
#define LF_GLOBAL
#define LF_LOCAL
#define LF_INLINE static inline
#define lf_log log
#define lf_exp exp

#endif

#define LF_LESSER(a, b) ((a) < (b) ? (a) : (b))
#define LF_GREATER(a, b) ((a) > (b) ? (a) : (b))

LF_INLINE lf_real lf_within(lf_real x, lf_real low, lf_real high)
{
    return LF_LESSER(LF_GREATER(x, low), high);
}

/* The nearest of 0 to size - 1. */
LF_INLINE int lf_inside(int index, int size)
{
    return index < 0 ? 0 : LF_LESSER(index, size - 1);
}

/* ---- Tracing cost ---- */

#define LF_COST_FLOOR 0.05f /* added to the middleness, so that the background has a finite cost */

#define LF_PLAIN_VESSEL 0.5f /* the middleness above which one axis is about as good as another */
#define LF_FULL_SHARE 0.8f   /* of the blurred image, above which a voxel lies deep in a lumen */

/* How much of a voxel is lumen. As in the 2009 paper, what is far brighter is folded back, but never
 * to nothing: a lumen in a ring of calcium is bloomed, and is still the least bright place there. */
LF_INLINE float lf_lumen_share(float grey, LF_GLOBAL const lf_scale_plan *plan)
{
    float excess = grey > plan->ceiling ? plan->ceiling / grey : 1, share = LF_LESSER(grey, 1);
    return LF_GREATER(share, 0) * excess * excess;
}

/* What the scales seen so far, finest first, say about a voxel. It starts as zeros. */
typedef struct {
    lf_run middleness; /* near 1 on a vessel's axis, and 0 outside */
    lf_run wall;       /* how clearly a finer scale sees a wall here */
    lf_run filled;     /* the middleness that it gets for lying deep in a lumen, whatever the shape of that */
    lf_run votes, weighted_scale;
} lf_votes;

/* The blurred image and its derivatives, in units of the scale. */
typedef struct {
    lf_run value, x, y, z, xx, yy, zz, xy, xz, yz;
} lf_jet;

/* Across a vessel the image falls away in two directions, and across a plate of bone or a wall in one. The mean of the
 * Hessian's two curvatures cannot tell them apart, and their geometric mean, from its second invariant, can. */
LF_INLINE void lf_weigh_scale(lf_votes *e, LF_GLOBAL const lf_scale_plan *plan, int scale, const lf_jet *d)
{
    const lf_run zero = 0;
    lf_run slope = sqrt(d->x * d->x + d->y * d->y + d->z * d->z), peak = -0.5f * (d->xx + d->yy + d->zz);
    lf_run roundness = d->xx * d->yy + d->zz * (d->xx + d->yy) - d->xy * d->xy - d->xz * d->xz - d->yz * d->yz;
    roundness = sqrt(LF_GREATER(roundness, zero) + 1e-6f);
    lf_run middleness = plan->weight * (peak + 0.75f * (LF_LESSER(roundness, peak) - peak) - 0.18f * slope - e->wall);
    middleness = LF_GREATER(middleness, zero);
    lf_run vote = middleness * middleness + 1e-6f / (lf_real)(1 + 16 * scale);
    vote *= vote;
    e->votes += vote;
    e->weighted_scale += vote * (lf_real)scale;
    e->middleness = LF_GREATER(e->middleness, middleness);
    lf_run filled = plan->depth * (d->value - LF_FULL_SHARE);
    e->filled = LF_GREATER(e->filled, filled);
    lf_run wall = slope - peak - plan->floor;
    e->wall = LF_GREATER(e->wall, wall);
}

/* Middleness levels off, or a path would pay to cross into a touching neighbour whose axis is only a little clearer. */
LF_INLINE lf_run lf_cost_of(const lf_votes *votes)
{
    lf_run middleness = votes->middleness;
    lf_run ratio = middleness * middleness / (LF_PLAIN_VESSEL * LF_PLAIN_VESSEL);
    lf_run ease = LF_COST_FLOOR + votes->filled + middleness / sqrt(sqrt(1 + ratio * ratio));
    return 1 / (ease * ease * ease);
}

/* ---- Projection ---- */

/* The squared distance from (x, y, z) to a segment. `along` receives the place on its axis, which is not clamped. */
LF_INLINE lf_run lf_segment_distance2(LF_GLOBAL const lf_segment *segment, lf_run x, lf_run y, lf_run z, lf_run *along)
{
    const lf_run zero = 0, length = segment->length;
    x -= segment->start[0];
    y -= segment->start[1];
    z -= segment->start[2];
    *along = x * segment->axis[0] + y * segment->axis[1] + z * segment->axis[2];
    lf_run foot = LF_GREATER(*along, zero);
    foot = LF_LESSER(foot, length);
    x -= foot * segment->axis[0];
    y -= foot * segment->axis[1];
    z -= foot * segment->axis[2];
    return x * x + y * y + z * z;
}

/* A voxel in its line's frame. */
typedef struct {
    lf_real along, u, v;
} lf_local;

LF_INLINE lf_local lf_localise(LF_GLOBAL const lf_line *line, int place)
{
    const int mask = (1 << LF_BOX_BITS) - 1;
    lf_real i = (lf_real)(place & mask), j = (lf_real)(place >> LF_BOX_BITS & mask),
            k = (lf_real)(place >> 2 * LF_BOX_BITS);
    lf_real x = i * line->step[0][0] + j * line->step[1][0] + k * line->step[2][0] - line->segment.start[0];
    lf_real y = i * line->step[0][1] + j * line->step[1][1] + k * line->step[2][1] - line->segment.start[1];
    lf_real z = i * line->step[0][2] + j * line->step[1][2] + k * line->step[2][2] - line->segment.start[2];
    lf_local local_place = {x * line->segment.axis[0] + y * line->segment.axis[1] + z * line->segment.axis[2],
                            x * line->across[0][0] + y * line->across[0][1] + z * line->across[0][2],
                            x * line->across[1][0] + y * line->across[1][1] + z * line->across[1][2]};
    return local_place;
}

LF_INLINE int lf_pack_place(int i, int j, int k)
{
    return i | j << LF_BOX_BITS | k << 2 * LF_BOX_BITS;
}

/* A value at the direction (u, v), interpolated between the sectors'. Sector 0 lies along u. */
LF_INLINE lf_real lf_by_direction(LF_GLOBAL const float *sectors, lf_real u, lf_real v)
{
    lf_real size_u = LF_GREATER(u, -u), size_v = LF_GREATER(v, -v);
    lf_real s = (size_v - size_u) / (size_u + size_v + 1e-9f);
    lf_real turn = 0.5f + s * (0.6205f - 0.1205f * s * s); /* the angle in right angles, to 0.3 degrees */
    turn = u < 0 ? 2 - turn : turn;
    turn = (v < 0 ? 4 - turn : turn) * (0.25f * LF_SECTORS);
    int sector = (int)turn;
    lf_real before = sectors[sector & (LF_SECTORS - 1)], after = sectors[(sector + 1) & (LF_SECTORS - 1)];
    return before + (turn - (lf_real)sector) * (after - before);
}

/* ---- Normal equations ---- */

/* The lumen's share of a voxel's value, and its derivatives. */
typedef struct {
    lf_real share, by_distance, by_radius, by_shape;
} lf_share;

/* The chance that a Gaussian of width `sigma`, centred `distance` from the axis, falls within `radius`. */
LF_INLINE lf_share lf_disc(LF_GLOBAL const float *table, lf_real distance, lf_real radius, lf_real sigma)
{
    const lf_real per_sigma = 0.5f * LF_DISC_COLUMNS / LF_DISC_REACH;
    lf_real inverse = 1 / sigma, inverse_sum = 1 / (sigma + radius);
    lf_real outside = (distance - radius) * inverse;
    lf_real x = lf_within((outside + LF_DISC_REACH) * per_sigma, 0, LF_DISC_COLUMNS - 0.001f);
    lf_real y = lf_within(sigma * inverse_sum * LF_DISC_ROWS, 0, LF_DISC_ROWS - 0.001f);
    int column = (int)x, row = (int)y, at = row * (LF_DISC_COLUMNS + 1) + column;
    x -= (lf_real)column;
    y -= (lf_real)row;
    lf_real corner = table[at], by_x = table[at + 1] - corner, by_y = table[at + LF_DISC_COLUMNS + 1] - corner;
    lf_real twist = table[at + LF_DISC_COLUMNS + 2] - corner - by_x - by_y;
    by_y += twist * x;
    lf_real by_distance = (by_x + twist * y) * per_sigma * inverse;
    lf_real by_width = by_y * LF_DISC_ROWS * inverse_sum * inverse_sum;
    lf_share share = {corner + by_x * x + by_y * y, by_distance, -by_distance - by_width * sigma,
                      by_width * radius - by_distance * outside};
    return share;
}

/* 1 / (1 + (distance / radius)^(2 order)), equation 7 of the paper. */
LF_INLINE lf_share lf_butterworth_share(lf_real distance, lf_real radius, lf_real order)
{
    lf_real logarithm = 2 * lf_log(distance / radius);
    lf_real power = lf_exp(lf_within(order * logarithm, -30, 30)); /* keeps far voxels clear of denormals */
    lf_real value = 1 / (1 + power), fall = power * value * value;
    lf_share share = {value, -2 * order * fall / distance, 2 * order * fall / radius, -logarithm * fall};
    return share;
}

typedef struct {
    int place; /* in its line's box */
    lf_real value, offset, doubt;
} lf_sample;

/* A share with its derivatives by the voxel's place across the line. */
typedef struct {
    lf_real share, by_u, by_v, by_radius, by_shape;
} lf_profile_value;

/* Adds the disc as seen from `node` standard deviations along the line's smear. */
LF_INLINE void lf_add_disc(lf_profile_value *sum, LF_GLOBAL const float *table, LF_GLOBAL const lf_line *line,
                           lf_local at, lf_real radius, lf_real blur, lf_real node, lf_real weight)
{
    lf_real smear_u = node * line->smear[0], smear_v = node * line->smear[1];
    lf_real u = at.u + blur * smear_u, v = at.v + blur * smear_v,
            distance = sqrt(u * u + v * v + at.along * at.along + 1e-6f);
    lf_share disc = lf_disc(table, distance, radius, blur * line->round);
    lf_real by_place = weight * disc.by_distance / distance;
    sum->share += weight * disc.share;
    sum->by_u += by_place * u;
    sum->by_v += by_place * v;
    sum->by_radius += weight * disc.by_radius;
    sum->by_shape += weight * disc.by_shape * line->round + by_place * (u * smear_u + v * smear_v);
}

/* `at` is measured from the nearest point of the axis. The smear's places and weights have a variance of 1, and lie
 * between those of a Gaussian and of a box, as a slice's profile does. */
LF_INLINE lf_profile_value lf_profile_at(lf_shape shape, LF_GLOBAL const float *table, LF_GLOBAL const lf_line *line,
                                         lf_local at, lf_real radius, lf_real width)
{
    lf_profile_value sum = {0, 0, 0, 0, 0};
    if (shape == LF_BUTTERWORTH) {
        lf_real distance = sqrt(at.u * at.u + at.v * at.v + at.along * at.along + 1e-6f);
        lf_share b = lf_butterworth_share(distance, radius, width);
        lf_profile_value value = {b.share, b.by_distance * at.u / distance, b.by_distance * at.v / distance,
                                  b.by_radius, b.by_shape};
        return value;
    }
    if (shape == LF_DISC_1) {
        lf_add_disc(&sum, table, line, at, radius, width, 0, 1);
    } else if (shape == LF_DISC_2) {
        lf_add_disc(&sum, table, line, at, radius, width, -1, 0.5f);
        lf_add_disc(&sum, table, line, at, radius, width, 1, 0.5f);
    } else {
        lf_add_disc(&sum, table, line, at, radius, width, -1.7f, 0.13f);
        lf_add_disc(&sum, table, line, at, radius, width, -0.58f, 0.37f);
        lf_add_disc(&sum, table, line, at, radius, width, 0.58f, 0.37f);
        lf_add_disc(&sum, table, line, at, radius, width, 1.7f, 0.13f);
    }
    return sum;
}

/* Writes a voxel's derivatives and residual, times `scale` and the root of its weight, `stride` apart. The voxel keeps
 * the place along the line that projection gave it. */
LF_INLINE void lf_row(lf_shape shape, LF_GLOBAL const float *table, LF_GLOBAL const lf_line *line,
                      LF_GLOBAL const lf_parameters *parameters, lf_sample sample, lf_real scale, LF_LOCAL lf_real *row,
                      int stride)
{
    LF_GLOBAL const float *p = parameters->value;
    lf_local at = lf_localise(line, sample.place);
    lf_real foot = lf_within(at.along, 0, line->segment.length), t = foot / line->segment.length, s = 1 - t;
    at.along -= foot;
    at.u -= s * p[LF_SHIFT_U] + t * p[LF_SHIFT_U + 1];
    at.v -= s * p[LF_SHIFT_V] + t * p[LF_SHIFT_V + 1];
    lf_profile_value lumen =
        lf_profile_at(shape, table, line, at, s * p[LF_RADIUS] + t * p[LF_RADIUS + 1], p[LF_SHAPE]);
    lf_real background = s * p[LF_BACKGROUND] + t * p[LF_BACKGROUND + 1] + sample.offset;
    lf_real contrast = s * p[LF_LUMEN] + t * p[LF_LUMEN + 1] - background;
    lf_real residual = sample.value - background - contrast * lumen.share;

    lf_real doubt = sample.doubt * (1 - lumen.share), excess = residual * parameters->per_cutoff;
    scale /= sqrt(1 + doubt * doubt) * (1 + excess * excess);
#define LF_AT_ENDS(parameter, derivative)                                                                              \
    row[(parameter)*stride] = s * (derivative);                                                                        \
    row[((parameter) + 1) * stride] = t * (derivative)
    LF_AT_ENDS(LF_SHIFT_U, -contrast * lumen.by_u * scale);
    LF_AT_ENDS(LF_SHIFT_V, -contrast * lumen.by_v * scale);
    LF_AT_ENDS(LF_RADIUS, contrast * lumen.by_radius * scale);
    LF_AT_ENDS(LF_BACKGROUND, (1 - lumen.share) * scale);
    LF_AT_ENDS(LF_LUMEN, lumen.share * scale);
    row[LF_SHAPE * stride] = contrast * lumen.by_shape * scale;
    row[LF_RESIDUAL * stride] = residual * scale;
}

#endif
