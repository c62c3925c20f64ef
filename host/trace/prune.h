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

/* Whether a way leads from one node to the other. */
bool lf_are_joined(const lf_graph *graph, int from, int to, bool *out);

#endif
