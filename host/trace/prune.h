/* Taking out of a graph what its points no longer call for. Each function takes a tidy graph and leaves it tidy, and
 * returns false when memory runs out. */
#ifndef LF_PRUNE_H
#define LF_PRUNE_H

#include "lib/network/graph.h"
#include "lib/network/network.h"

/* Drops the links that the points and connections of `before` need and those of `after`, a part of it, do not. */
bool lf_prune_unneeded(lf_graph *graph, const lf_sketch *before, const lf_sketch *after);

/* Drops every stub: a dead end that stands for no point, or for a hint that the vessel passes by. */
bool lf_prune_stubs(lf_graph *graph, const lf_sketch *sketch);

/* Drops the pieces that hold no point. */
bool lf_prune_loose(lf_graph *graph);

/* Cuts a link, and activates its ends, since what it leaves behind has to be fitted again. The graph is left untidy. */
void lf_prune_link(lf_graph *graph, int link);

/* The length of the shortest way from one node to the other, which is infinite if there is none. */
bool lf_way_length(const lf_graph *graph, int from, int to, double *out);

/* Shortest ways through a graph from some sources. It starts as zeros. */
typedef struct {
    lf_doubles distance;
    lf_ints by_link; /* by which each node was reached, or -1 */
    lf_ints queue;
    const lf_sketch *sketch; /* or NULL */
} lf_ways;

/* From the roots and, in a piece that has none, from its first point. */
bool lf_ways_from_roots(const lf_graph *graph, lf_ways *w);
void lf_ways_free(lf_ways *w);

#endif
