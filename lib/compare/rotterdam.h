/* The Rotterdam measures of one curve against another. */
#ifndef LF_ROTTERDAM_H
#define LF_ROTTERDAM_H

#include "lib/base/array.h"
#include "lib/base/vec.h"

#include <lumenfit/compare.h>

#define LF_LINK_STEP 0.03 /* millimetres between a curve's points */

/* Evenly spaced points, at least two. */
typedef struct {
    LF_ARRAY(lf_vec) points;
    lf_doubles radii;
} lf_curve;

/* False if memory runs out. */
bool lf_rotterdam(const lf_curve *result, const lf_curve *reference, lf_overlap *out);

#endif
