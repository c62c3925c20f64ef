/* A network as tubes of rings, and the knots where they run into each other. A free ring becomes a row of the surface's
 * vertices. A knot is meshed as one solid, and sewn to the free rings round it. Functions that return a bool give false
 * when memory runs out. */
#ifndef LF_TUBES_H
#define LF_TUBES_H

#include "lib/base/array.h"
#include "lib/surface/ring.h"

#include <lumenfit/surface.h>

typedef struct {
    bool terminal;    /* no other branch meets it */
    double extension; /* millimetres */
    bool shortened;   /* by a vessel in its way */
    int rings;        /* that the extension has */
} lf_tube_end;

/* The rings of one branch. Sides 0 and 1 are its start and its end. */
typedef struct {
    int first, count;
    lf_tube_end ends[2];
} lf_tube;

typedef struct {
    LF_ARRAY(lf_ring) rings;
    LF_ARRAY(lf_tube) tubes;
} lf_tubes;

static inline int lf_end_ring(const lf_tube *tube, int side)
{
    return tube->first + side * (tube->count - 1);
}

/* Whether ring number `ring` + `step` is in the same tube. */
static inline bool lf_tube_goes_on(const lf_tubes *self, int ring, int step)
{
    const lf_tube *tube = &self->tubes.at[self->rings.at[ring].tube];
    return ring + step >= tube->first && ring + step < tube->first + tube->count;
}

/* Fills empty tubes and ties them, with each end extended so that its cap is free if that can be. Free the two arrays
 * either way. The rest of this file is its steps. */
lf_status lf_tubes_create(const lf_network *network, const lf_survey *survey, const lf_surface_options *options,
                          lf_tubes *self, lf_error *err);

typedef struct {
    double sag; /* how far an edge may stray from a circle, at a fineness of 1 */
    double fineness;
} lf_resolution;

/* Replaces the rings by those of the survey's courses, one for each tube, whose ends are already set. Fails past
 * LF_MAX_TRIANGLES. */
lf_status lf_tubes_sweep(lf_tubes *self, const lf_survey *survey, lf_resolution resolution, lf_error *err);

/* Two rings that overlap, or nearly. */
typedef struct {
    int rings[2];
    lf_vec direction;  /* from the first to the second */
    double extents[2]; /* of each toward the other; 0 for one that cannot give way there */
    double room;       /* between them; negative where they overlap */
} lf_contact;

typedef LF_ARRAY(lf_contact) lf_contacts;

/* Replaces `contacts`. Neighbours along a tube are left out. */
bool lf_tubes_find_contacts(const lf_tubes *self, lf_contacts *contacts);

/* The least room that is left between separate walls. */
static inline double lf_clearance(const lf_ring *a, const lf_ring *b)
{
    return 0.03 * (a->radius + b->radius);
}

/* Ties knots at furcations, kinks and crossings, and flattens the walls that merely touch. */
void lf_tubes_tie(lf_tubes *self, const lf_contacts *contacts);

#endif
