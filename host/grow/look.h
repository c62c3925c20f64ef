/* Judging from its cross-sections whether a way runs in a vessel, and in one of the network that it came from. */
#ifndef LF_LOOK_H
#define LF_LOOK_H

#include "host/trace/front.h"

/* What the sections along a way have shown so far. */
typedef struct {
    double length;       /* of the way, at the last section */
    bool vessel, bone;   /* what that one was */
    double trust;        /* how much further the way may go without a vessel */
    double scatter;      /* of the surroundings, of late */
    double lumen, width; /* the grey value and the radius of the vessel, of late */
    bool behind_bone;    /* it has met bone since its last vessel */
} lf_look;

/* At the start of a way, which is taken to lie in a vessel. */
lf_look lf_first_look(const lf_image *image, lf_bead bead);

/* After one more section, at right angles to `heading` and `length` along the way. The way is `on_ridge` if the tracing
 * sees an axis there. */
lf_look lf_next_look(const lf_image *image, const lf_look *last, lf_bead bead, lf_vec heading, double length,
                     bool on_ridge);

#endif
