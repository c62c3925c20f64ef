/* Growing a network: finding the vessels that lead on from it. Each step takes a tidy graph and leaves it tidy. */
#ifndef LF_GROW_H
#define LF_GROW_H

#include "host/trace/route.h"

/* What was there before has its branch ids. */
static inline bool lf_is_grown(const lf_graph *graph, int link)
{
    return !graph->links.at[link].branch;
}

/* Adds the vessels within `reach` of the graph. If that is empty they grow from `seed`, and are kept if they take in
 * the one wanted point. */
lf_status lf_sprout(const lf_route *r, lf_vec seed, double reach, lf_error *err);

/* The place on a graph with links where the image most plainly shows a vessel. */
lf_vec lf_plainest_place(const lf_image *image, const lf_graph *graph);

/* Joins each end that runs into another vessel to it. */
lf_status lf_close_loops(const lf_route *r, lf_error *err);

/* Cuts the steps from one vessel to another that only touches it, and what hung on them. */
lf_status lf_part_neighbours(const lf_route *r, lf_error *err);

/* Cuts what has grown and is unsupported, thinner than `min_radius`, a stub, or cut off by these. Returns false if
 * memory runs out. */
bool lf_weed(lf_graph *graph, double min_radius);

/* Gives the sketch an outlet for each grown end, and three connected waypoints for each grown loop. */
lf_status lf_claim_growth(lf_graph *graph, const lf_image *image, lf_sketch *sketch, lf_error *err);

#endif
