/* Finding and grading the narrowings along a course. */
#include "lib/base/error.h"
#include "lib/measure/course.h"

/* A healthy vessel varies by less than these shares of the reference, and of the narrower of its two sides. */
#define LEAST_GRADE 0.25
#define LEAST_RECOVERY 0.18

typedef struct {
    lf_course *course;
    int count;
    double step, least_depth;
    bool outlined; /* the sections are from a scan */
    bool *taken;   /* stations that a narrowing found earlier covers */
    double *scratch;
} search;

/* The healthy lumen on one side of a minimum. */
typedef struct {
    double width, area, length; /* the length that they were read over; all 0 if the lumen does not widen again */
    double lasting;             /* the usual width over a longer stretch, which a bulb does not raise */
    int shoulder, middle;       /* stations: where the narrowing ends, and that of the reference */
} side;

static double width_at(const search *s, int station)
{
    return s->course->stations[station].section.least_width;
}

static bool is_open(const search *s, int station)
{
    return station >= 0 && station < s->count && s->course->stations[station].support >= 0.5;
}

/* Lists the values of the stations from `start` on that are wider than `floor`, up to `length` of them. */
static int gather(const search *s, int start, int direction, double floor, double length, bool areas, int *last)
{
    int count = 0;
    for (int i = start; is_open(s, i) && count * s->step < length && abs(i - start) * s->step < 3 * length;
         i += direction)
        if (width_at(s, i) > floor && !s->taken[i] && !s->course->stations[i].shared) {
            s->scratch[count++] = areas ? s->course->stations[i].section.area : width_at(s, i);
            *last = i;
        }
    return count;
}

/* Medians keep a bulb, or the widening after a stenosis, from passing for the healthy lumen. */
static side healthy_side(const search *s, int least, int direction)
{
    const double narrowest = width_at(s, least);
    double peak = narrowest;
    int end = least, last = least;
    for (; is_open(s, end + direction) && width_at(s, end + direction) >= narrowest &&
           abs(end - least) * s->step < 16 * s->course->mean_radius;
         end += direction)
        peak = s->course->stations[end + direction].shared ? peak : lf_max(peak, width_at(s, end + direction));
    const double floor = narrowest + 0.35 * (peak - narrowest);
    int count = peak > narrowest ? gather(s, least, direction, floor, 6 * peak, false, &last) : 0;
    side found = {.shoulder = least};
    if (!count)
        return found;
    const double level = lf_mix(narrowest, lf_quantile(s->scratch, count, 0.5), 0.95);
    while (found.shoulder != last && width_at(s, found.shoulder) < level)
        found.shoulder += direction;
    count = gather(s, found.shoulder, direction, floor, 3 * level, false, &last);
    if (!count)
        return found;
    found.width = lf_quantile(s->scratch, count, 0.5);
    found.area = lf_quantile(s->scratch, gather(s, found.shoulder, direction, floor, 3 * level, true, &last), 0.5);
    found.length = count * s->step;
    found.middle = (found.shoulder + last) / 2;
    found.lasting = lf_quantile(s->scratch, gather(s, found.shoulder, direction, 0, 5 * level, false, &last), 0.5);
    return found;
}

static void grade(lf_narrowing *narrowing, double width, double area)
{
    narrowing->reference_width = width;
    narrowing->reference_area = area;
    narrowing->by_diameter =
        narrowing->finding == LF_STENOSIS ? 100 * lf_max(1 - narrowing->least_width / width, 0) : NAN;
    narrowing->by_area = narrowing->finding == LF_STENOSIS ? 100 * lf_max(1 - narrowing->least_area / area, 0) : NAN;
}

static lf_narrowing narrowing_over(const lf_course *course, int first, int least, int last)
{
    const lf_station *stations = course->stations;
    lf_narrowing n = {LF_STENOSIS,
                      (size_t)first,
                      (size_t)least,
                      (size_t)last,
                      stations[least].section.least_width,
                      INFINITY,
                      NAN,
                      NAN,
                      (size_t)least,
                      (size_t)least,
                      NAN,
                      NAN};
    for (int i = first; i <= last; i++)
        if (stations[i].section.least_width < 1.5 * n.least_width)
            n.least_area = lf_min(n.least_area, stations[i].section.area);
    return n;
}

/* Whether there is no room for healthy lumen between the furcation that the course starts at and a station. The
 * network's radius is least sure there, so the scan must show the wall. */
static bool is_ostial(const search *s, int least, double width)
{
    int clear = 0;
    for (int i = 0; i < least; i++)
        clear += !s->course->stations[i].shared;
    return s->course->stations[0].shared && clear * s->step < width && s->outlined &&
           s->course->stations[least].section.kind != LF_SECTION_CIRCLE;
}

/* How much the widths on the healthy sides scatter. */
static double scatter(const search *s, const side *before, const side *after)
{
    int count = 0;
    for (const side *h = before; h; h = h == before ? after : NULL)
        for (int i = h->shoulder, direction = h == before ? -1 : 1;
             is_open(s, i) && abs(i - h->shoulder) * s->step < h->length; i += direction)
            s->scratch[count++] = fabs(width_at(s, i) - h->width);
    return count ? 1.48 * lf_quantile(s->scratch, count, 0.5) : 0;
}

/* A vessel narrows as it goes, so only a lumen that widens again counts. */
static bool judge_minimum(const search *s, int least, lf_narrowing *out)
{
    const double narrowest = width_at(s, least);
    side after = healthy_side(s, least, 1);
    if (narrowest > (1 - LEAST_RECOVERY) * after.width)
        return false;
    side before = healthy_side(s, least, -1);
    const int first = before.shoulder, last = after.shoulder;
    if (before.width < after.width && is_ostial(s, least, after.width) && after.length > 2 * after.width &&
        narrowest < 0.55 * after.width)
        before = after;
    const double lesser = lf_min(lf_min(before.width, after.width), lf_min(before.lasting, after.lasting));
    if (lesser - narrowest < lf_max(lf_max(LEAST_RECOVERY * lesser, s->least_depth), 4 * scatter(s, &before, &after)))
        return false;
    /* A side that the course cuts short may still be part of the narrowing. */
    if (before.length < before.width && before.width < after.width)
        before = after;
    else if (after.length < after.width && after.width < before.width)
        after = before;
    *out = narrowing_over(s->course, first, least, last);
    out->reference_before = (size_t)before.middle;
    out->reference_after = (size_t)after.middle;
    if (narrowest < 0.05 * lesser || (narrowest < 0.25 * before.width && after.width < 0.5 * before.width))
        out->finding = LF_NEAR_OCCLUSION;
    const double t =
        before.middle == after.middle ? 0 : (double)(least - before.middle) / (after.middle - before.middle);
    grade(out, lf_mix(before.width, after.width, t), lf_square(lf_mix(sqrt(before.area), sqrt(after.area), t)));
    /* A lumen that only flattens is not narrowed. */
    return narrowest < (1 - LEAST_GRADE) * out->reference_width &&
           out->least_area < (1 - LEAST_RECOVERY) * out->reference_area;
}

/* A stretch without support, with the flanks that lead into it. */
static lf_narrowing gap_from(const search *s, int first)
{
    int last = first;
    while (last + 1 < s->count && !is_open(s, last + 1))
        last++;
    lf_narrowing gap = narrowing_over(s->course, first, (first + last) / 2, last);
    gap.finding = LF_GAP;
    gap.least_width = gap.least_area = NAN;
    return gap;
}

/* The narrowest local minimum that has not been looked at, or -1. */
static int next_minimum(const search *s, const lf_ints *minima)
{
    int best = -1;
    for (int m = 0; m < minima->count; m++)
        if (minima->at[m] >= 0 && !s->taken[minima->at[m]] &&
            (best < 0 || width_at(s, minima->at[m]) < width_at(s, minima->at[best])))
            best = m;
    return best;
}

static int in_order(const void *a, const void *b)
{
    const lf_narrowing *p = a, *q = b;
    return (p->narrowest > q->narrowest) - (p->narrowest < q->narrowest);
}

static bool is_minimum(const search *s, int i)
{
    const lf_station *stations = s->course->stations;
    return is_open(s, i - 1) && is_open(s, i) && is_open(s, i + 1) && !stations[i].shared &&
           width_at(s, i) < width_at(s, i + 1) && (stations[i - 1].shared || width_at(s, i) <= width_at(s, i - 1));
}

bool lf_course_find_narrowings(const lf_optics *optics, lf_course *course)
{
    const int count = (int)course->station_count;
    search s = {course,
                count,
                course->length / (count - 1),
                optics->least_change,
                optics->volume,
                calloc((size_t)count, sizeof(bool)),
                calloc(2 * (size_t)count, sizeof(double))};
    LF_ARRAY(lf_narrowing) found = {0};
    lf_ints minima = {0};
    bool ok = s.taken && s.scratch;
    for (int i = 0; ok && i < count; i++)
        if (!is_open(&s, i) && (i == 0 || is_open(&s, i - 1)))
            ok = LF_PUSH(found, gap_from(&s, i));
        else if (is_minimum(&s, i))
            ok = LF_PUSH(minima, i);
    for (int m; ok && (m = next_minimum(&s, &minima)) >= 0; minima.at[m] = -1) {
        lf_narrowing narrowing;
        if (!judge_minimum(&s, minima.at[m], &narrowing))
            continue;
        for (size_t i = narrowing.first; i <= narrowing.last; i++)
            s.taken[i] = true;
        ok = LF_PUSH(found, narrowing);
    }
    if (found.count)
        qsort(found.at, (size_t)found.count, sizeof *found.at, in_order);
    course->narrowings = found.at;
    course->narrowing_count = (size_t)found.count;
    free(minima.at);
    free(s.taken);
    free(s.scratch);
    return ok;
}

lf_status lf_course_set_reference(lf_course *course, double from, double to, lf_error *err)
{
    LF_REQUIRE(err, course);
    double width = 0, area = 0, count = 0, slack = course->length / (double)(course->station_count - 1) / 2;
    size_t least = 0, middle = 0;
    for (size_t i = 0; i < course->station_count; i++) {
        const lf_station *station = &course->stations[i];
        if (station->support >= 0.5 && station->distance >= from - slack && station->distance <= to + slack) {
            width += station->section.least_width;
            area += station->section.area;
            middle += i;
            count++;
        }
        least = station->section.least_width < course->stations[least].section.least_width ? i : least;
    }
    if (count == 0)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "there is no lumen at the reference");
    if (!course->narrowing_count && course->stations[least].section.least_width < (1 - LEAST_GRADE) * width / count) {
        if (!(course->narrowings = malloc(sizeof *course->narrowings)))
            return LF_NO_MEMORY(err);
        course->narrowings[course->narrowing_count++] = narrowing_over(course, (int)least, (int)least, (int)least);
    }
    for (size_t n = 0; n < course->narrowing_count; n++)
        if (course->narrowings[n].finding != LF_GAP) {
            course->narrowings[n].reference_before = course->narrowings[n].reference_after = middle / (size_t)count;
            grade(&course->narrowings[n], width / count, area / count);
        }
    return LF_OK;
}
