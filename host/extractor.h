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
    bool edited;                     /* since the last update */
    bool reloaded;                   /* the next update starts from `loaded`, not from `state` */
    lf_state loaded;                 /* still in the world's frame and grey values */
    lf_state state;                  /* after the last update */
    lf_network *network;             /* the same, for the user */
    lf_state history[LF_UNDO_DEPTH]; /* the states to undo to, oldest first, then those to redo */
    int undo_count, redo_count;
};

void lf_state_free(lf_state *state);

/* Makes a state the current one, and the user's network. On success `state` becomes the one that it replaces. */
lf_status lf_publish(lf_extractor *x, lf_state *state, lf_error *err);

/* The same, and its points become the wanted ones. `state` may be the current one, which drops the pending edits. */
lf_status lf_go_to(lf_extractor *x, lf_state *state, lf_error *err);

/* Notes that the wanted points have changed, after which nothing can be redone. */
void lf_note_edit(lf_extractor *x);

/* Ends a step. The history takes over the state that it began with. */
void lf_remember(lf_extractor *x, lf_state before);

/* Makes a step of pending edits that leave too few points for a network. */
lf_status lf_remember_too_few(lf_extractor *x, lf_error *err);

/* Says which point is meant: `point 3`, or `point 3 ("ICA")`. */
typedef struct {
    char text[LF_LABEL_SIZE + 32];
} lf_point_name;
lf_point_name lf_name_point(const lf_point *point);

#endif
