/* The first half of an update: learning the image, and tracing in it. Each may call for the other again. */
#ifndef LF_TRACING_H
#define LF_TRACING_H

#include "host/extractor.h"

/* From one state to the next: to the wanted points or, with `growth`, on from them. */
typedef struct {
    const lf_state *start;
    lf_state *next;
    const lf_grow_options *growth;
} lf_pass;

/* Gives the next state its image: the start's, or what the clicks say. */
lf_status lf_calibrate(lf_extractor *x, lf_pass p, lf_error *err);

/* Gives the next state its graph, which has yet to be fitted, and the image as learnt along that. */
lf_status lf_trace(lf_extractor *x, lf_pass p, lf_error *err);

void lf_close_scans(lf_extractor *x);

#endif
