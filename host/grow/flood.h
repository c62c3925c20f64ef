/* The voxels that vessels lead to from some sources, each with its least-cost way back. The search looks at the
 * cross-sections along each way, and goes on only while they show a vessel. All is in the traced image's frame. */
#ifndef LF_FLOOD_H
#define LF_FLOOD_H

#include "host/grow/look.h"
#include "host/trace/tracer.h"

typedef struct {
    lf_vec at;
    int parent;          /* an earlier visit, or -1 at a source */
    int look;            /* or -1 until the way has been looked at this far */
    float cost, length;  /* of the way */
    float radius, ridge; /* as the tracing sees them; `ridge` is the middleness less that of noise */
    float leeway;        /* how much further the way may go off a ridge */
    bool covered;        /* it lies in a vessel of the graph */
} lf_visit;

/* Set the first three fields, and zero the rest. */
typedef struct {
    lf_tracer *tracer;
    double reach;    /* the greatest length of a way */
    double off_axis; /* how far from its vessel's axis a source may be, where the tracing cannot tell the radius */
    LF_ARRAY(lf_visit) visits;
    LF_ARRAY(lf_look) looks;
    lf_ints by_voxel; /* for each voxel of the costs' slots, its last visit plus one */
    lf_ints way;      /* scratch */
    bool out_of_memory;
} lf_flood;

void lf_flood_free(lf_flood *flood);

/* The sources are in the fitted image's frame. */
lf_status lf_flood_run(lf_flood *flood, const lf_vec *sources, int count, lf_error *err);

/* Gives every visit on the way to this one its look. Returns false if memory runs out. */
bool lf_flood_look(lf_flood *flood, int visit);

/* Marks the visits within a ball as covered. */
void lf_flood_cover(lf_flood *flood, lf_bead ball);

#endif
