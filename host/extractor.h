/* The inside of an extractor. */
#ifndef LF_EXTRACTOR_H
#define LF_EXTRACTOR_H

#include "host/fit/fit.h"
#include "host/trace/tracer.h"
#include "lib/network/network.h"

/* A graph in the grid frame, and the points that it stands for. */
typedef struct {
    lf_sketch sketch;
    lf_graph graph;
    lf_image image, mask; /* as calibrated, or zeros */
    lf_learnt learnt;
} lf_state;

struct lf_extractor {
    lf_device *device;
    lf_job job;
    lf_scan scan, mask; /* opened by an update */
    lf_tracer tracer;
    lf_fit fit;

    lf_sketch wanted;
    bool edited;         /* since the last update */
    bool reloaded;       /* the next update starts from `loaded`, not from `state` */
    lf_state loaded;     /* still in the world's frame and grey values */
    lf_state state;      /* after the last update */
    lf_network *network; /* the same, for the user */
    lf_state history[LF_UNDO_DEPTH];
    int history_count;
};

void lf_state_free(lf_state *state);

/* Says which point is meant: `point 3`, or `point 3 ("ICA")`. */
typedef struct {
    char text[LF_LABEL_SIZE + 32];
} lf_point_name;
lf_point_name lf_name_point(const lf_point *point);

#endif
