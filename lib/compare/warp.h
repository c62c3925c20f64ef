/* Dynamic time warping: the links between two curves whose total length is least, where they run from start to start
 * and end to end, and each step advances along exactly one curve. */
#ifndef LF_WARP_H
#define LF_WARP_H

#include "lib/base/vec.h"

/* The points of one curve that a point of the other is linked to. */
typedef struct {
    int first, last;
} lf_links;

/* Gives links[i] for each point i of `a`. Both counts are above zero. False if memory runs out. */
bool lf_warp(const lf_vec *a, int a_count, const lf_vec *b, int b_count, lf_links *links);

#endif
