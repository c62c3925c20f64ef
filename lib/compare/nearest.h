/* The nearest of many points, by a k-d tree that is nothing but their order. */
#ifndef LF_NEAREST_H
#define LF_NEAREST_H

#include "lib/base/vec.h"

void lf_nearest_arrange(lf_vec *points, int count);

/* The distance from `at` to the nearest of the arranged points, of which there is at least one. */
double lf_nearest_distance(const lf_vec *points, int count, lf_vec at);

#endif
