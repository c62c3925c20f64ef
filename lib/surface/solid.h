/* A knot as a solid: the smooth union of the pieces of tube in it. */
#ifndef LF_SOLID_H
#define LF_SOLID_H

#include "lib/surface/ring.h"

/* Consecutive rings of one knot. Sides 0 and 1 are its start and its end. */
typedef struct {
    const lf_ring *ends[2];
    const lf_ring *cores[2]; /* its first and last in the core; the end itself on a side without a port */
    const lf_ring *ports[2]; /* the free rings that come next, or NULL where the tube stops */
} lf_piece;

typedef struct {
    const lf_piece *pieces;
    int count;
    bool tipped;     /* the collars taper to tips, instead of meeting their ports */
    double thinnest; /* thinner tubes are swollen to this radius, but for at a port */
} lf_solid;

typedef struct {
    double height;  /* about the distance from the wall; negative inside */
    lf_vec outward; /* about its gradient */
    double edge;    /* the length wanted of the triangles' edges */
} lf_sounding;

lf_sounding lf_solid_sound(const lf_solid *solid, lf_vec at);

#endif
