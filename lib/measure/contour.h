/* The shape of a lumen's section: an ellipse with a few ripples on it, and what a blurred image of it looks like. */
#ifndef LF_CONTOUR_H
#define LF_CONTOUR_H

#include <lumenfit/measure.h>

enum {
    LF_SHIFT,                   /* two: the centre */
    LF_SIZE = LF_SHIFT + 2,     /* the logarithm of the ellipse's equal-area radius */
    LF_SQUASH,                  /* two: its elongation along u, and along the diagonal */
    LF_RIPPLES = LF_SQUASH + 2, /* cosine and sine of 3 to 6 times the angle, as shares of the radius */
    LF_CONTOUR_TERMS = LF_RIPPLES + 8,
};

/* In units of the network's radius, so that all zeros is the network's circle. */
typedef struct {
    double term[LF_CONTOUR_TERMS];
} lf_contour;

typedef struct {
    double u, v;
} lf_flat;

/* A linear map of the plane. */
typedef struct {
    double uu, uv, vu, vv;
} lf_matrix;

static inline lf_flat lf_flat_map(const lf_matrix *m, lf_flat p)
{
    return (lf_flat){m->uu * p.u + m->uv * p.v, m->vu * p.u + m->vv * p.v};
}

static inline lf_flat lf_flat_step(lf_flat a, lf_flat b, double scale)
{
    return (lf_flat){a.u + scale * b.u, a.v + scale * b.v};
}

static inline double lf_flat_dot(lf_flat a, lf_flat b)
{
    return a.u * b.u + a.v * b.v;
}

lf_matrix lf_matrix_invert(const lf_matrix *m);

/* exp(-x) to 3 parts in 10,000 of its greatest value. Unlike libm's, it vectorises. */
static inline float lf_decay(float x)
{
    float y = (x < 20 ? x : 20) / 32, e = 1 - y + y * y / 2;
    for (int i = 0; i < 5; i++)
        e *= e;
    return e;
}

#define LF_MAX_WALL 512
#define LF_MAX_SPOTS 72

/* A shape's wall at evenly spaced parameters, in a frame where the blur is 1 in every direction. */
typedef struct {
    int count, terms;
    lf_flat centre;
    lf_flat at[LF_MAX_WALL];
    lf_flat outward[LF_MAX_WALL];               /* as long as the point's share of the wall */
    float swept[LF_MAX_WALL][LF_CONTOUR_TERMS]; /* the area that this share sweeps as each term grows */
} lf_wall;

/* The ellipse's shorter and longer half axes. */
lf_flat lf_contour_axes(const lf_contour *shape);

/* The sums of a region's weights, times 1, the place, and its products. */
typedef struct {
    double sum, u, v, uu, uv, vv;
} lf_moments;

static inline void lf_moments_add(lf_moments *m, lf_flat at, double weight)
{
    *m = (lf_moments){m->sum + weight,
                      m->u + weight * at.u,
                      m->v + weight * at.v,
                      m->uu + weight * at.u * at.u,
                      m->uv + weight * at.u * at.v,
                      m->vv + weight * at.v * at.v};
}

/* The ellipse with the same centroid and second moments. */
lf_contour lf_contour_of_moments(const lf_moments *m);

/* `count` is a power of two. Only the first `terms` terms are used. */
void lf_contour_wall(const lf_contour *shape, int terms, const lf_matrix *to_blur, int count, lf_wall *wall);

/* How much of the blur round each spot falls in the lumen, and how that changes with each term. */
typedef struct {
    float share[LF_MAX_SPOTS], slope[LF_CONTOUR_TERMS][LF_MAX_SPOTS];
} lf_blurred;
void lf_wall_blur(const lf_wall *wall, const lf_flat *spots, int count, lf_blurred *out);

lf_section lf_contour_section(const lf_contour *shape, double radius, lf_section_kind kind);

#endif
