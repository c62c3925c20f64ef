/* The polygonal line algorithm. A model runs its own schedule of the operations here: project, evaluate, solve, insert.
 * Only active nodes change, and only the links that touch one are projected. */
#ifndef LF_FIT_H
#define LF_FIT_H

#include "host/fit/system.h"
#include "host/scan.h"
#include "lib/network/graph.h"

#define LF_MIN_RADIUS 0.2 /* in the grid frame */
#define LF_MAX_RADIUS 150.0
#define LF_MAX_LINK 200.0 /* with the greatest radius, this keeps a line's box within LF_BOX_BITS */

/* What the fit learns about the whole scan. A blur of 0 means that nothing is known yet. */
typedef struct {
    double blur, noise;
    double fade; /* the share of its brightness that the lumen loses in a unit of length, away from the inlet */
} lf_learnt;

/* What a line takes in: the voxels between two distances from its axis. */
typedef struct {
    double inner, outer;
    double radius; /* where two branches compete, the nearer wall wins; 0 leaves it to the axes */
} lf_span;

/* A projected link. */
typedef struct {
    int link;
    lf_vec start, end; /* where its nodes were */
    lf_vec across[2];
    int voxels;
    bool by_calcium;
} lf_frame;

typedef struct {
    double low, high; /* along one axis, of everything that the link could take */
    int link;
} lf_extent;

typedef struct {
    int line, link;
} lf_pairing;

/* Set the first four fields, and zero the rest. The arrays are kept from fit to fit. */
typedef struct {
    lf_scan *scan;
    lf_job *job;
    lf_graph *graph; /* tidy, in the grid frame */
    lf_learnt *learnt;

    bool learning; /* `learnt` is still among the unknowns */

    LF_ARRAY(lf_span) spans; /* by link; the model sets them before lf_fit_frame() */
    lf_ints blocks;          /* by node: its block of the system, or -1 if it is not active */
    lf_ints involved;        /* the nodes at the ends of the projected links */
    int block_count;         /* block 0 is for the whole scan */

    LF_ARRAY(lf_frame) frames; /* these have one item for each projected link */
    LF_ARRAY(lf_line) lines;
    LF_ARRAY(lf_parameters) parameters;
    LF_ARRAY(lf_normal) normals;

    LF_ARRAY(lf_rival) rivals;
    LF_ARRAY(lf_extent) extents;
    LF_ARRAY(lf_pairing) pairings;
    LF_ARRAY(lf_node) earlier; /* by node: as it was at the last lf_fit_frame() */
    lf_ints counts;
    lf_doubles scratch;
    lf_system system;
} lf_fit;

void lf_fit_free(lf_fit *fit);

lf_status lf_fit_disc(lf_fit *fit, lf_error *err);
lf_status lf_fit_paper(lf_fit *fit, lf_error *err);

/* Lays out a line, with its box and rivals, for each link that touches an active node. Those nodes lose their
 * support, to be checked again. */
bool lf_fit_frame(lf_fit *fit);

/* Finds the lines' voxels. */
lf_status lf_fit_project(lf_fit *fit, lf_error *err);

/* Sums the lines' normal equations. The model has set all of `parameters` but the shifts. */
lf_status lf_fit_evaluate(lf_fit *fit, lf_shape shape, lf_error *err);

/* Sets the terms of a line's shifts, given the blocks whose first three slots are the positions of its two ends. */
void lf_shift_terms(const lf_frame *frame, const int blocks[2], lf_term terms[LF_PARAMETERS]);

static inline lf_term lf_along(int block, lf_vec direction, double scale)
{
    return (lf_term){block, 0, 3, {scale * direction.x, scale * direction.y, scale * direction.z}};
}

/* Damps a node's step with `weight`. A pinned node is held still, and one of degree 1 or 2 moves only across the
 * vessel, since sliding along it changes nothing but the spacing. */
void lf_fit_restrain(lf_fit *fit, int node, bool held, double weight);

/* Moves a node by its step, but no further than `limit`. */
void lf_fit_move(lf_fit *fit, int node, double limit);

#endif
