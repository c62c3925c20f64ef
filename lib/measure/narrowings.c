/* Finding and grading the narrowings along a course. */
#include "lib/base/error.h"
#include "lib/measure/constants.h"
#include "lib/measure/course.h"
#include "lib/measure/profile.h"

typedef struct {
    lf_course *course;
    int count;
    double step;
    bool *taken; /* stations that a narrowing found earlier covers */
    double *scratch;
    const lf_optics *optics;
    double parent_width;
} search;

/* The healthy lumen on one side of a minimum. */
typedef struct {
    double width, area, length; /* the length that they were read over; all 0 if the lumen does not widen again */
    double lasting;             /* the usual width over a longer stretch, which a bulb does not raise */
    lf_stretch read;            /* from the shoulder, where the narrowing ends, outward */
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
    side found = {.read = {least, least}};
    if (!count)
        return found;
    const double level = lf_mix(narrowest, lf_quantile(s->scratch, count, 0.5), 0.95);
    while (found.read.first != last && width_at(s, found.read.first) < level)
        found.read.first += direction;
    count = gather(s, found.read.first, direction, floor, 3 * level, false, &last);
    if (!count)
        return found;
    found.width = lf_quantile(s->scratch, count, 0.5);
    found.area = lf_quantile(s->scratch, gather(s, found.read.first, direction, floor, 3 * level, true, &last), 0.5);
    found.length = count * s->step;
    found.read.last = last;
    found.lasting = lf_quantile(s->scratch, gather(s, found.read.first, direction, 0, 5 * level, false, &last), 0.5);
    return found;
}

static void grade(lf_narrowing *narrowing, double width, double area)
{
    narrowing->error =
        narrowing->finding == LF_STENOSIS ? (float)(narrowing->error * narrowing->reference_width / width) : NAN;
    narrowing->reference_width = width;
    narrowing->reference_area = area;
    narrowing->by_diameter =
        narrowing->finding == LF_STENOSIS ? 100 * lf_max(1 - narrowing->least_width / width, 0) : NAN;
    narrowing->by_area = narrowing->finding == LF_STENOSIS ? 100 * lf_max(1 - narrowing->least_area / area, 0) : NAN;
}

static lf_narrowing narrowing_over(const lf_course *course, int first, int least, int last)
{
    const lf_station *stations = course->stations;
    lf_narrowing n = {.finding = LF_STENOSIS,
                      .error = NAN,
                      .first = (size_t)first,
                      .narrowest = (size_t)least,
                      .last = (size_t)last,
                      .least_width = stations[least].section.least_width,
                      .least_area = INFINITY,
                      .reference_width = NAN,
                      .reference_area = NAN,
                      .reference_before = (size_t)least,
                      .reference_after = (size_t)least,
                      .by_diameter = NAN,
                      .by_area = NAN};
    for (int i = first; i <= last; i++)
        if (stations[i].section.least_width < 1.5 * n.least_width)
            n.least_area = lf_min(n.least_area, stations[i].section.area);
    return n;
}

/* Whether there is no room for healthy lumen between a station and the furcation that the course starts at, where it
 * leaves a wider vessel. The network's radius is least sure there, so the scan must show the wall. */
static bool is_ostial(const search *s, int least, double width)
{
    if (s->parent_width < 0.95 * width)
        return false;
    int clear = 0;
    for (int i = 0; i < least; i++)
        clear += !s->course->stations[i].shared;
    return s->course->stations[0].shared && clear * s->step < width &&
           s->course->stations[least].section.kind != LF_SECTION_CIRCLE;
}

/* How much the widths on the healthy sides scatter. */
static double scatter(const search *s, const side sides[2])
{
    int count = 0;
    for (const side *h = sides; h < sides + 2; h++)
        for (int i = lf_imin(h->read.first, h->read.last); i <= lf_imax(h->read.first, h->read.last); i++)
            s->scratch[count++] = fabs(width_at(s, i) - h->width);
    return lf_quantile(s->scratch, count, 0.5) / LF_MEDIAN_DEVIATION;
}

/* Of the grade by diameter, in points. */
static double grade_error(const search *s, const lf_narrowing *n, const side sides[2])
{
    const lf_station *stations = s->course->stations;
    const double reference = hypot(stations[n->reference_before].section.error, scatter(s, sides));
    return 100 * hypot(stations[n->narrowest].section.error, reference * n->least_width / n->reference_width) /
           n->reference_width;
}

static bool is_significant(const lf_narrowing *n)
{
    return 100 * (1 - n->least_width / n->reference_width) > LF_SIGNIFICANT * n->error;
}

static bool is_by_calcium(const search *s, int station)
{
    const lf_station *at = &s->course->stations[station];
    return at[-1].by_calcium || at[0].by_calcium || at[1].by_calcium;
}

/* The signal measures the area too. That matters in a vessel so thin that its outline is unsure. */
static void weigh_in_signal(double signal, lf_narrowing *n)
{
    const double outlined = sqrt(n->least_area / n->reference_area), miss = sqrt(signal) - outlined;
    const double weight = lf_square(n->error) / (lf_square(n->error) + lf_square(LF_ERROR_OF_SIGNAL));
    const double scale = lf_clamp(1 + weight * miss / outlined, 0.7, 1);
    n->least_width *= scale;
    n->least_area *= scale * scale;
    n->error = (float)hypot(n->error * sqrt(1 - weight), 0.4 * 100 * miss);
}

/* An outline can shrink for other reasons than a narrowing, so the image has to agree on both sides. An even vessel
 * that is only dimmer keeps its width, and an outline that has slipped leaves the signal as it was. Calcium adds to
 * both, so beside it the outline stands alone. Returns false if there is nothing to report. */
static bool consult_image(const search *s, const side sides[2], lf_narrowing *n)
{
    const int least = (int)n->narrowest;
    const lf_station *station = &s->course->stations[least];
    if (is_by_calcium(s, least)) {
        n->finding = is_significant(n) ? n->finding : LF_CALCIFIED;
        return true;
    }
    double signal = 0, mean = 0, evidence = INFINITY, width = 0;
    for (const side *h = sides; h < sides + 2; h++) {
        const lf_comparison c =
            lf_compare_profiles(s->optics, s->course, least, h->read, lf_max(sides[0].width, sides[1].width) / 2);
        signal = lf_max(signal, c.signal);
        mean += c.signal / 2;
        width = lf_max(width, c.width);
        evidence = lf_min(evidence, (1 - c.width) / hypot(0.6 * c.deviation, LF_WIDTH_DEVIATION));
    }
    weigh_in_signal(mean, n);
    const double resolution = n->reference_width / 2 / lf_blur_across(s->optics, station);
    if (evidence < LF_SIGNIFICANT || resolution < LF_LEAST_REFERENCE) {
        n->finding = LF_UNRESOLVED;
        return signal < LF_SUSPECT_SIGNAL && resolution < LF_RESOLVED_WIDTH;
    }
    if (station->section.kind == LF_SECTION_CIRCLE || !is_significant(n))
        n->finding = resolution < LF_RESOLVED_WIDTH ? LF_UNRESOLVED : LF_UNCLEAR;
    return signal < LF_MOST_SIGNAL;
}

/* Chooses the sides that stand for the healthy lumen. A vessel narrows as it goes, so it must widen again on both. */
static bool find_sides(const search *s, int least, side sides[2])
{
    const double narrowest = width_at(s, least);
    side *before = &sides[0], *after = &sides[1];
    *after = healthy_side(s, least, 1);
    if (narrowest > (1 - LF_LEAST_RECOVERY) * after->width)
        return false;
    *before = healthy_side(s, least, -1);
    if (before->width < after->width && is_ostial(s, least, lf_min(after->width, after->lasting)) &&
        after->length > 2 * after->width &&
        narrowest < (1 - LF_LEAST_OSTIAL_GRADE) * lf_min(after->width, after->lasting))
        *before = *after;
    const double lesser = lf_min(lf_min(before->width, after->width), lf_min(before->lasting, after->lasting));
    return lesser - narrowest > lf_max(LF_LEAST_RECOVERY * lesser, s->optics->least_change);
}

static bool judge_minimum(const search *s, int least, lf_narrowing *out)
{
    const double narrowest = width_at(s, least);
    side sides[2];
    if (!find_sides(s, least, sides))
        return false;
    side before = sides[0], after = sides[1];
    *out = narrowing_over(s->course,
                          before.read.first < least ? before.read.first : lf_imax(2 * least - after.read.first, 0),
                          least, after.read.first);
    /* A side that the course cuts short may still be part of the narrowing. */
    if (before.length < before.width && before.width < after.width && after.length > before.length)
        before = after;
    else if (after.length < after.width && after.width < before.width && before.length > after.length)
        after = before;
    const int from = (before.read.first + before.read.last) / 2, to = (after.read.first + after.read.last) / 2;
    const double t = from == to ? 0 : (double)(least - from) / (to - from);
    out->reference_before = (size_t)from;
    out->reference_after = (size_t)to;
    if (narrowest < 0.05 * lf_min(before.width, after.width) ||
        (narrowest < 0.25 * before.width && after.width < 0.5 * before.width))
        out->finding = LF_NEAR_OCCLUSION;
    out->reference_width = lf_mix(before.width, after.width, t);
    out->reference_area = lf_square(lf_mix(sqrt(before.area), sqrt(after.area), t));
    out->error = (float)grade_error(s, out, sides);
    /* A lumen that only flattens is not narrowed. */
    if (narrowest > (1 - LF_LEAST_GRADE) * out->reference_width ||
        out->least_area > (1 - LF_LEAST_RECOVERY) * out->reference_area)
        return false;
    const bool reported = s->optics->contrast != 0 ? consult_image(s, sides, out)
                                                   : out->reference_width - narrowest > 4 * scatter(s, sides);
    grade(out, out->reference_width, out->reference_area);
    return reported;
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

/* What the scan's border cuts off looks narrow. */
static bool is_whole(const search *s, int i)
{
    const lf_station *station = &s->course->stations[i];
    bool whole = true;
    for (int k = 0; k < 4 && s->optics->volume; k++)
        whole &= lf_volume_contains(s->optics->volume,
                                    lf_step(lf_vec_load(station->position),
                                            lf_vec_load(k & 1 ? station->normal : station->binormal),
                                            (k & 2 ? 1 : -1) * (station->radius + lf_blur_across(s->optics, station))));
    return whole;
}

static bool is_minimum(const search *s, int i)
{
    const lf_station *stations = s->course->stations;
    return is_open(s, i - 1) && is_open(s, i) && is_open(s, i + 1) && !stations[i].shared &&
           width_at(s, i) < width_at(s, i + 1) && (stations[i - 1].shared || width_at(s, i) <= width_at(s, i - 1)) &&
           is_whole(s, i);
}

bool lf_course_find_narrowings(const lf_optics *optics, double parent_width, lf_course *course)
{
    const int count = (int)course->station_count;
    search s = {course,
                count,
                course->length / (count - 1),
                calloc((size_t)count, sizeof(bool)),
                calloc(2 * (size_t)count, sizeof(double)),
                optics,
                parent_width};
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

static size_t nearest_station(const lf_course *course, const lf_station *other, double *distance)
{
    size_t nearest = 0;
    *distance = INFINITY;
    for (size_t s = 0; s < course->station_count; s++) {
        const double apart = lf_distance(lf_vec_load(course->stations[s].position), lf_vec_load(other->position));
        nearest = apart < *distance ? s : nearest;
        *distance = lf_min(*distance, apart);
    }
    return nearest;
}

bool lf_course_take_narrowing(lf_course *course, const lf_course *other, const lf_narrowing *narrowing)
{
    lf_narrowing n = *narrowing;
    const lf_station *narrowest = &other->stations[n.narrowest];
    size_t *places[] = {&n.first, &n.last, &n.reference_before, &n.reference_after, &n.narrowest};
    double distance;
    for (int p = 0; p < LF_COUNT(places); p++)
        *places[p] = nearest_station(course, &other->stations[*places[p]], &distance);
    if (n.first > n.last) /* the other course runs the other way */
        for (int p = 0; p < 4; p += 2) {
            const size_t held = *places[p];
            *places[p] = *places[p + 1];
            *places[p + 1] = held;
        }
    bool wanted = course->stations[n.narrowest].branch == narrowest->branch &&
                  distance < narrowest->radius + course->length / (double)(course->station_count - 1);
    for (size_t k = 0; k < course->narrowing_count; k++)
        wanted &= course->narrowings[k].narrowest < n.first || course->narrowings[k].narrowest > n.last;
    if (!wanted)
        return true;
    lf_narrowing *more = realloc(course->narrowings, (course->narrowing_count + 1) * sizeof *more);
    if (!more)
        return false;
    course->narrowings = more;
    more[course->narrowing_count++] = n;
    qsort(more, course->narrowing_count, sizeof *more, in_order);
    return true;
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
    if (!course->narrowing_count &&
        course->stations[least].section.least_width < (1 - LF_LEAST_GRADE) * width / count) {
        if (!(course->narrowings = malloc(sizeof *course->narrowings)))
            return LF_NO_MEMORY(err);
        course->narrowings[course->narrowing_count++] = narrowing_over(course, (int)least, (int)least, (int)least);
        course->narrowings->reference_width = width / count;
        course->narrowings->error = (float)(100 * course->stations[least].section.error / (width / count));
    }
    for (size_t n = 0; n < course->narrowing_count; n++)
        if (course->narrowings[n].finding != LF_GAP) {
            course->narrowings[n].reference_before = course->narrowings[n].reference_after = middle / (size_t)count;
            grade(&course->narrowings[n], width / count, area / count);
        }
    return LF_OK;
}
