/* Turning traced paths into parts of a graph. The graph is in the grid frame, and need not be tidy. Functions that
 * return a bool give false when memory runs out. */
#ifndef LF_GRAFT_H
#define LF_GRAFT_H

#include "host/trace/front.h"
#include "lib/network/graph.h"

/* How closely the first polygon follows a path, in radii. */
typedef struct {
    double tolerance, longest;
} lf_coarseness;

/* One end of a path: a node that is there already, or (`node` is -1) a new one for a point. */
typedef struct {
    int node;
    uint32_t point;
    lf_vec click;
} lf_terminal;

void lf_path_smooth(lf_path *path);

/* Whether a place found by lf_graph_nearest() puts the position inside the lumen. */
bool lf_in_lumen(lf_place place);

/* Makes a node at a place on the graph stand for a point. */
bool lf_mark_place(lf_graph *graph, lf_place place, uint32_t point, lf_vec click);

/* Adds a path between two terminals. With `merge`, the stretches at its ends that run in the graph's lumen are left
 * out, and it forks from the graph where it leaves. */
bool lf_graft_between(lf_graph *graph, lf_path *path, lf_terminal head, lf_terminal tail, bool merge,
                      lf_coarseness coarseness);

/* Adds a path from its last contact with the graph to a new terminal. If it has none, and `head` is a new point, the
 * whole path becomes a new piece. */
bool lf_graft_branch(lf_graph *graph, lf_path *path, lf_terminal head, lf_terminal tail, lf_coarseness coarseness);

#endif
