/* A course's radii, volume and resistance, where the lumen is its own. */
#include "lib/measure/course.h"

typedef struct {
    double length, radii, areas, resistance; /* integrals along the course */
    double least, greatest;
} sums;

/* The next station from `start` on that is in no furcation, or the count. */
static size_t next_own(const lf_course *course, size_t start)
{
    while (start < course->station_count && course->stations[start].shared)
        start++;
    return start;
}

/* A furcation has no outline, so a station there has the radius of the nearest one that has. */
static sums integrate(const lf_course *course)
{
    const size_t count = course->station_count;
    sums sum = {.least = INFINITY};
    for (size_t s = 0, before = count, after = next_own(course, 0); s < count; s++) {
        if (s > after)
            after = next_own(course, s);
        before = after == s ? s : before;
        const size_t own = before < count && (after == count || s - before < after - s) ? before : after;
        const double radius = course->stations[own < count ? own : s].section.diameter / 2;
        const double length = course->length / (double)(count - 1) * (s == 0 || s == count - 1 ? 0.5 : 1);
        if (course->stations[s].in_parent)
            continue;
        sum.length += length;
        sum.radii += length * radius;
        sum.areas += length * LF_PI * radius * radius;
        sum.resistance += length / lf_square(radius * radius);
        sum.least = lf_min(sum.least, radius);
        sum.greatest = lf_max(sum.greatest, radius);
    }
    return sum;
}

void lf_course_measure_sizes(lf_course *course)
{
    const sums sum = integrate(course);
    course->least_radius = sum.least;
    course->greatest_radius = sum.greatest;
    course->mean_radius = lf_clamp(sum.radii / (sum.length + 1e-300), course->least_radius, course->greatest_radius);
    course->volume = sum.areas;
}

double lf_course_resistance(const lf_course *course)
{
    return course ? integrate(course).resistance : NAN;
}
