/* Judging from its cross-sections whether a way runs in a vessel, and in one of the network that it came from. */
#ifndef LF_LOOK_H
#define LF_LOOK_H

#include "host/trace/front.h"

#define LF_BONE_GLARE 1.6
#define LF_NEAR_BONE_GLARE 1.1 /* is taken for bone's too, once some has been seen */

/* What the sections along a way have shown so far. */
typedef struct {
    double length;                   /* of the way, at the last section */
    bool vessel;                     /* that one was a vessel's */
    double glare;                    /* its brightness over the lumen's, or 0 while that is unknown */
    double trust;                    /* how much further the way may go without a vessel */
    double texture;                  /* how much the surroundings have varied of late */
    double shown;                    /* the length of vessel that was wide enough to show the lumen's own grey value */
    double lumen, width;             /* that value and that vessel's radius, of late */
    bool crossed_wall, crossed_bone; /* since the last such section */
} lf_look;

/* At the start of a way, which is taken to lie in a vessel. */
lf_look lf_first_look(const lf_image *image, lf_bead bead);

/* After one more section, at right angles to `heading` and `length` along the way. The way is `on_ridge` if the tracing
 * sees an axis there. */
lf_look lf_next_look(const lf_image *image, const lf_look *last, lf_bead bead, lf_vec heading, double length,
                     bool on_ridge);

#endif
