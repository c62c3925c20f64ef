/* The steps that make a course. Those that return a bool give false when memory runs out. */
#ifndef LF_COURSE_H
#define LF_COURSE_H

#include "lib/measure/section.h"
#include "lib/measure/way.h"

#include <lumenfit/measure.h>

/* Fills a zeroed course with its stations, no closer than `least_step`, and the measures of its shape. The sections are
 * circles. */
bool lf_course_sample(const lf_map *map, const lf_ints *way, double least_step, lf_course *course);

/* Replaces the circles by what the scan shows, and the radii and the volume with them. */
bool lf_course_outline(const lf_optics *optics, lf_course *course);

bool lf_course_find_narrowings(const lf_optics *optics, lf_course *course);

#endif
