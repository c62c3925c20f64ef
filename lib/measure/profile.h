/* Checking a narrowing that the outlines claim against the image itself, with no model of the lumen. */
#ifndef LF_PROFILE_H
#define LF_PROFILE_H

#include "lib/measure/section.h"

/* Stations of a course, both included. The first may be the later. */
typedef struct {
    int first, last;
} lf_stretch;

/* The image at a narrowing, as shares of that at a healthy stretch. */
typedef struct {
    double signal;    /* summed over the section, which blur does not change */
    double width;     /* at half its height, which the lumen's brightness does not change */
    double deviation; /* of that width along the healthy stretch */
} lf_comparison;

/* `radius` is that of the healthy lumen. */
lf_comparison lf_compare_profiles(const lf_optics *optics, const lf_course *course, int narrowest, lf_stretch healthy,
                                  double radius);

#endif
