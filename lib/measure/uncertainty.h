/* How far a fitted radius may be from the truth. Lengths are in any one unit. */
#ifndef LF_UNCERTAINTY_H
#define LF_UNCERTAINTY_H

#include "lib/base/vec.h"
#include "lib/measure/constants.h"

/* The standard error. `misfit` is the root mean square of the residuals, and `unevenness` that of the lumen's grey
 * value along the network, each as a share of the contrast. Three things add up: the residuals, averaged over the
 * stretch of wall that the fit pools; a blur that is not quite Gaussian; and, once the wall is not resolved, the
 * lumen's brightness, on which the radius then rests. */
static inline double lf_radius_error(double radius, double blur, double misfit, double unevenness)
{
    const double width = radius / blur, unresolved = 1 / (1 + lf_square(lf_square(width / LF_RESOLVED_WIDTH)));
    const double noise = LF_ERROR_OF_NOISE * misfit / sqrt(lf_max(width, 0.5));
    const double shape = LF_ERROR_OF_BLUR + LF_ERROR_OF_THIN * unresolved;
    return blur * sqrt(noise * noise + shape * shape + lf_square(unresolved * unevenness * width / 2));
}

#endif
