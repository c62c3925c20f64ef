/* Paths between positions of the image that is fitted, traced in that image or in a mask of it. */
#ifndef LF_TRACER_H
#define LF_TRACER_H

#include "host/trace/front.h"

typedef LF_ARRAY(lf_vec) lf_vectors;

typedef struct {
    lf_costs costs;
    lf_affine to_traced, from_traced; /* between the grid frames of the two images */
    double scale;                     /* of `from_traced` */
    lf_front inlets;                  /* kept from update to update */
    lf_vectors sources;               /* of `inlets` */
    lf_front ends[2];
    double widest; /* the greatest radius on any path so far, in the traced image */
    lf_path path;  /* the last one found, smoothed, in the fitted image's frame */
} lf_tracer;

/* `tracer` starts as zeros, and needs lf_tracer_close() even if memory runs out. */
bool lf_tracer_open(lf_tracer *tracer, const lf_image *fitted, lf_scan *traced, lf_job *job);
void lf_tracer_close(lf_tracer *tracer);

/* Sets where lf_trace_from_inlets() starts. What is known about the same inlets is kept. */
lf_status lf_tracer_set_inlets(lf_tracer *tracer, const lf_vec *inlets, int count, lf_error *err);

/* Each of these leaves its result in `path`. */
lf_status lf_trace_from_inlets(lf_tracer *tracer, lf_vec to, lf_error *err);
lf_status lf_trace_between(lf_tracer *tracer, const lf_vec *from, int from_count, lf_vec to, lf_error *err);
lf_status lf_trace_straight(lf_tracer *tracer, lf_vec from, lf_vec to, lf_error *err);

/* Searches with no goal. The gate sees the traced image's frame. */
lf_status lf_trace_outward(lf_tracer *tracer, const lf_vec *from, int count, lf_gate gate, lf_error *err);

/* Smooths `path`, which is in the traced image's frame, and brings it into the fitted one's. */
void lf_tracer_finish_path(lf_tracer *tracer);

#endif
