/* The scan as seen along a vessel. Lengths are millimetres. */
#ifndef LUMENFIT_STRAIGHTEN_H
#define LUMENFIT_STRAIGHTEN_H

#include <lumenfit/measure.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Makes a float volume of grey values with one square slice for each station. Its axes are the stations' normal, their
 * binormal and the distance along the course, and its world coordinates are (u, v, distance). A slice has square pixels
 * and an odd width. Its middle pixel lies on the axis and its outermost ones `half_width` from it; 0 chooses that from
 * the radii. Beyond the scan, the scan's border continues. Free the result with lf_volume_free(). */
LF_API lf_status lf_course_straighten(const lf_course *course, const lf_volume *volume, double half_width,
                                      lf_volume **out, lf_error *err);

#ifdef __cplusplus
}
#endif
#endif
