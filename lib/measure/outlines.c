/* A course's sections from the grey values: each is fitted alone, and then pooled with its neighbours. */
#include "lib/base/parallel.h"
#include "lib/measure/course.h"
#include "lib/measure/uncertainty.h"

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
 * where the vessel is even. Elsewhere it is faint: it carries the shape across stations where the wall is hidden.
 * The result is drawn toward the circle as far as noise could explain it. */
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
    double departure = 0;
    for (int t = 0; t < LF_CONTOUR_TERMS; t++)
        departure += lf_square(sum.term[t] / total);
    const double doubt = LF_OUTLINE_DOUBT * o->optics->noise * sqrt(o->optics->variance) / radius;
    for (int t = 0; t < LF_CONTOUR_TERMS; t++)
        sum.term[t] *= departure / (departure + doubt * doubt + 1e-12) / total;
    return sum;
}

/* The less of the wall is seen, the less sure it is. Pooling with its neighbours takes off some of the misfit. */
static double diameter_error(const lf_optics *optics, const lf_station *station, const lf_fitted *fitted)
{
    const double blur = lf_blur_across(optics, station), radius = station->section.diameter / 2;
    const double misfit =
        (fitted->misfit > optics->noise ? fitted->misfit : optics->noise) / sqrt(lf_max(fitted->seen, 0.1));
    return 2 * hypot(lf_radius_error(radius, blur, 0.7 * misfit, optics->unevenness),
                     fitted->by_calcium * LF_ERROR_OF_CALCIUM * blur);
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
        if (station->support < 0.5)
            continue;
        station->section =
            lf_contour_section(&shape, station->radius, o.fitted[s].seen > 0.5 ? o.fitted[s].kind : LF_SECTION_CIRCLE);
        station->by_calcium = o.fitted[s].by_calcium;
        station->section.error = (float)diameter_error(optics, station, &o.fitted[s]);
    }
    free(o.fitted);
    return true;
}
