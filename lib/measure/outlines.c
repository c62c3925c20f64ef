/* A course's sections from the grey values: each is fitted alone, and then pooled with its neighbours. */
#include "lib/base/parallel.h"
#include "lib/measure/course.h"

enum { BATCH = 64 };

typedef struct {
    const lf_optics *optics;
    lf_course *course;
    lf_fitted *fitted;
} outlining;

static bool fit_batch(void *context, int batch)
{
    const outlining *o = context;
    for (int s = batch * BATCH; s < lf_imin((batch + 1) * BATCH, (int)o->course->station_count); s++)
        if (!o->course->stations[s].shared && o->course->stations[s].support >= 0.5)
            o->fitted[s] = lf_section_fit(o->optics, &o->course->stations[s], NULL);
    return true;
}

/* From 1 for two stations whose sections differ by no more than noise, to 0. */
static double likeness(const outlining *o, int a, int b)
{
    const double *p = o->fitted[a].shape.term, *q = o->fitted[b].shape.term;
    const double growth = o->course->stations[a].radius / o->course->stations[b].radius - 1;
    double difference = 4 * growth * growth;
    for (int t = LF_SIZE; t < LF_RIPPLES; t++)
        difference += lf_square(p[t] - q[t]);
    return lf_max(1 - difference / lf_square(0.15), 0);
}

/* Shapes are relative to the network's circles, so pooling keeps the detail that those have. A wide skirt pools more
 * where the vessel is even. Elsewhere it is faint: it carries the shape across stations where the wall is hidden. */
static lf_contour pool(const outlining *o, int station)
{
    const int count = (int)o->course->station_count;
    const double step = o->course->length / (count - 1), radius = o->course->stations[station].radius;
    const double near = lf_max(0.4 * radius, 1.5 * sqrt(o->optics->variance)), far = 2 * near + radius;
    const int reach = (int)lf_min(2 * far / (step + 1e-300), count);
    lf_contour sum = {{0}};
    double total = 0.005;
    for (int s = lf_imax(station - reach, 0); s <= lf_imin(station + reach, count - 1); s++) {
        const double apart = lf_square((s - station) * step);
        const double kernel = lf_square(lf_max(1 - apart / (7 * near * near), 0)) +
                              (0.02 + 0.6 * likeness(o, s, station)) * lf_square(1 - apart / (4 * far * far));
        const double weight = kernel * lf_square(lf_max(o->fitted[s].seen - 0.25, 0) / 0.75) * step / near;
        for (int t = 0; t < LF_CONTOUR_TERMS; t++)
            sum.term[t] += weight * o->fitted[s].shape.term[t];
        total += weight;
    }
    for (int t = 0; t < LF_CONTOUR_TERMS; t++)
        sum.term[t] /= total;
    return sum;
}

/* Of the equal-area circles. A furcation has no outline, so it sets no extreme unless the course has nothing else. */
static void measure_sizes(lf_course *course)
{
    const lf_station *first = course->stations, *last = first + course->station_count - 1;
    double least = INFINITY, greatest = 0;
    course->mean_radius = course->volume = 0;
    for (const lf_station *s = first; s <= last; s++) {
        const double share = (s == first || s == last ? 0.5 : 1) / (double)(last - first),
                     radius = s->section.diameter / 2;
        least = s->shared ? least : lf_min(least, radius);
        greatest = s->shared ? greatest : lf_max(greatest, radius);
        course->mean_radius += share * radius;
        course->volume += share * course->length * s->section.area;
    }
    course->least_radius = lf_min(greatest > 0 ? least : course->least_radius, course->mean_radius);
    course->greatest_radius = lf_max(greatest > 0 ? greatest : course->greatest_radius, course->mean_radius);
}

bool lf_course_outline(const lf_optics *optics, lf_course *course)
{
    if (optics->contrast == 0)
        return true;
    const int count = (int)course->station_count;
    outlining o = {optics, course, calloc(course->station_count, sizeof *o.fitted)};
    if (!o.fitted)
        return false;
    lf_parallel((count + BATCH - 1) / BATCH, fit_batch, &o);
    for (int s = 0; s < count; s++) {
        lf_station *station = &course->stations[s];
        const lf_contour shape = pool(&o, s);
        if (station->support >= 0.5)
            station->section = lf_contour_section(&shape, station->radius,
                                                  o.fitted[s].seen > 0.5 ? o.fitted[s].kind : LF_SECTION_CIRCLE);
    }
    free(o.fitted);
    measure_sizes(course);
    return true;
}
