/* Small arithmetic on numbers, points and affine maps. */
#ifndef LF_VEC_H
#define LF_VEC_H

#include <math.h>
#include <stdbool.h>

#define LF_PI 3.14159265358979323846

/* These compile to one instruction each; fmin and fmax are calls, for the sake of NaN. */
static inline double lf_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double lf_max(double a, double b)
{
    return a > b ? a : b;
}

static inline double lf_clamp(double x, double low, double high)
{
    return lf_min(lf_max(x, low), high);
}

static inline int lf_imin(int a, int b)
{
    return a < b ? a : b;
}

static inline int lf_imax(int a, int b)
{
    return a > b ? a : b;
}

static inline int lf_iclamp(int x, int low, int high)
{
    return lf_imin(lf_imax(x, low), high);
}

static inline double lf_square(double x)
{
    return x * x;
}

static inline double lf_mix(double a, double b, double t)
{
    return a + t * (b - a);
}

typedef union {
    struct {
        double x, y, z;
    };
    double v[3];
} lf_vec;

static inline lf_vec lf_xyz(double x, double y, double z)
{
    return (lf_vec){.v = {x, y, z}};
}

static inline lf_vec lf_vec_load(const double v[3])
{
    return lf_xyz(v[0], v[1], v[2]);
}

static inline void lf_vec_store(lf_vec a, double v[3])
{
    for (int k = 0; k < 3; k++)
        v[k] = a.v[k];
}

/* a + scale * b */
static inline lf_vec lf_step(lf_vec a, lf_vec b, double scale)
{
    return lf_xyz(a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z);
}

static inline lf_vec lf_add(lf_vec a, lf_vec b)
{
    return lf_step(a, b, 1);
}

static inline lf_vec lf_sub(lf_vec a, lf_vec b)
{
    return lf_step(a, b, -1);
}

static inline lf_vec lf_scale(lf_vec a, double scale)
{
    return lf_xyz(a.x * scale, a.y * scale, a.z * scale);
}

static inline lf_vec lf_between(lf_vec a, lf_vec b, double t)
{
    return lf_step(a, lf_sub(b, a), t);
}

static inline double lf_dot(lf_vec a, lf_vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline lf_vec lf_cross(lf_vec a, lf_vec b)
{
    return lf_xyz(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double lf_length(lf_vec a)
{
    return sqrt(lf_dot(a, a));
}

static inline double lf_distance(lf_vec a, lf_vec b)
{
    return lf_length(lf_sub(a, b));
}

/* The direction of `a`, or the x axis if it has none. */
static inline lf_vec lf_unit(lf_vec a)
{
    double length = lf_length(a);
    return length > 1e-150 ? lf_scale(a, 1 / length) : lf_xyz(1, 0, 0);
}

/* The part of `a` at right angles to the unit vector `axis`. */
static inline lf_vec lf_across(lf_vec a, lf_vec axis)
{
    return lf_step(a, axis, -lf_dot(a, axis));
}

/* Some unit vector at right angles to the unit vector `axis`. */
static inline lf_vec lf_normal_to(lf_vec axis)
{
    return lf_unit(lf_across(fabs(axis.x) < 0.8 ? lf_xyz(1, 0, 0) : lf_xyz(0, 1, 0), axis));
}

/* Where on the segment from `a` (0) to `b` (1) the point nearest to `p` lies. */
static inline double lf_nearest_on_segment(lf_vec p, lf_vec a, lf_vec b)
{
    lf_vec along = lf_sub(b, a);
    return lf_clamp(lf_dot(lf_sub(p, a), along) / (lf_dot(along, along) + 1e-300), 0, 1);
}

/* Maps p to origin + p.x * column[0] + p.y * column[1] + p.z * column[2]. */
typedef struct {
    lf_vec column[3], origin;
} lf_affine;

static inline lf_vec lf_affine_turn(const lf_affine *map, lf_vec p)
{
    return lf_step(lf_step(lf_scale(map->column[0], p.x), map->column[1], p.y), map->column[2], p.z);
}

static inline lf_vec lf_affine_apply(const lf_affine *map, lf_vec p)
{
    return lf_add(map->origin, lf_affine_turn(map, p));
}

lf_affine lf_affine_from_rows(const double rows[3][4]);

/* First `inner`, then `outer`. */
lf_affine lf_affine_chain(const lf_affine *outer, const lf_affine *inner);

/* Returns false if the map is not finite, or flattens space. */
bool lf_affine_invert(const lf_affine *map, lf_affine *out);

/* The value of rank `share` (0 to 1) among `count` > 0 values, which are reordered. */
double lf_quantile(double *values, int count, double share);

#endif
