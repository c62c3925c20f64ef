/* One cross-section of a tube. */
#ifndef LF_RING_H
#define LF_RING_H

#include "lib/base/vec.h"

#include <lumenfit/measure.h>

typedef struct {
    lf_vec centre, tangent, u, v;
    double reach[LF_OUTLINE_POINTS]; /* as in lf_section */
    double radius, widest;           /* that of a circle with its area, and the greatest reach */
    double edge;                     /* the length wanted of the triangles' edges */
    double along;                    /* the length of the axis before it */
    double thickness;                /* how far the wall that it stands for goes, either way */
    int tube;
    bool ball;                      /* at a furcation or a kink, where discs would leave gaps or cross */
    int knot;                       /* -1 for a free ring; else the index of a ring that stands for its knot */
    bool core;                      /* in a knot, and not just in the collar by which a tube leaves it */
    int first_vertex, vertex_count; /* of a free ring, in the surface */
} lf_ring;

/* From the centre to the wall. */
static inline double lf_ring_reach(const lf_ring *ring, double spoke)
{
    unsigned k = (unsigned)spoke;
    return lf_mix(ring->reach[k % LF_OUTLINE_POINTS], ring->reach[(k + 1) % LF_OUTLINE_POINTS], spoke - k);
}

/* How far the outline goes along a unit vector. */
double lf_ring_extent(const lf_ring *ring, lf_vec direction);

/* Whether a tube bends so tightly between two rings that they nearly cross. Each then stands for a ball. */
bool lf_rings_crowd(const lf_ring *first, const lf_ring *second);

/* Draws the outline in until its extent along a unit vector is at most `limit`. */
void lf_ring_confine(lf_ring *ring, lf_vec direction, double limit);

double lf_ring_perimeter(const lf_ring *ring);

/* `count` evenly spaced places on the outline, anticlockwise round the tangent. `staggered` moves them half a step. */
void lf_ring_place(const lf_ring *ring, int count, bool staggered, lf_vec *places);

#endif
