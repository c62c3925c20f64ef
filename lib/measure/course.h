/* The steps that make a course. Those that return a bool give false when memory runs out. */
#ifndef LF_COURSE_H
#define LF_COURSE_H

#include "lib/measure/section.h"
#include "lib/measure/way.h"

#include <lumenfit/measure.h>

/* Fills a zeroed course with its stations, no closer than `least_step`, and the measures of its shape. The sections are
 * circles. */
bool lf_course_sample(const lf_map *map, const lf_ints *way, double least_step, lf_course *course);

/* Replaces the circles by what the scan shows. */
bool lf_course_outline(const lf_optics *optics, lf_course *course);

/* Its radii and its volume, from the sections. */
void lf_course_measure_sizes(lf_course *course);

/* `parent_width` is that of the vessel that the course leaves as a side branch, or 0. */
bool lf_course_find_narrowings(const lf_optics *optics, double parent_width, lf_course *course);

/* Gives a course a narrowing of another, if its narrowest place lies on this one and in none that this has already.
 * What lies beyond the course's ends is put at them. */
bool lf_course_take_narrowing(lf_course *course, const lf_course *other, const lf_narrowing *narrowing);

#endif
