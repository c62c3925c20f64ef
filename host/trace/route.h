/* Bringing a graph in line with the user's points. A first extraction is the case of an empty graph. */
#ifndef LF_ROUTE_H
#define LF_ROUTE_H

#include "host/trace/graft.h"
#include "host/trace/tracer.h"
#include "lib/network/network.h"

typedef struct {
    lf_graph *graph; /* tidy, in the grid frame of `image` */
    const lf_image *image;
    const lf_sketch *done;   /* what the graph stands for */
    const lf_sketch *wanted; /* what it is to stand for */
    lf_tracer *tracer;
    lf_job *job;
    lf_coarseness coarseness;
    bool *placed; /* for lf_route_update()'s own use: whether each wanted point has a node */
} lf_route;

/* Leaves the graph tidy, with its new and disturbed nodes active. After a failure the graph is of no use. */
lf_status lf_route_update(lf_route route, lf_error *err);

#endif
