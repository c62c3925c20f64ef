/* Checking a fitted graph against the image. A fit always returns a curve; this says whether a vessel is there. */
#ifndef LF_SUPPORT_H
#define LF_SUPPORT_H

#include "host/fit/fit.h"

typedef LF_ARRAY(lf_gap) lf_gaps;

/* Sets `support` and `unresolved` at the nodes where `support` is NaN, and leaves every node inactive.
 * Returns false if memory runs out. */
bool lf_check_support(const lf_image *image, const lf_learnt *learnt, lf_graph *graph);

/* Lists the unsupported stretches of a tidy graph with named branches, in the graph's own frame. */
bool lf_find_gaps(const lf_graph *graph, lf_gaps *gaps);

#endif
