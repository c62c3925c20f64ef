/* From a polygon to evenly spaced stations on a smooth curve, so that no measure depends on where the vertices lie. */
#include "lib/measure/course.h"

#define MAX_STATIONS 20000

typedef struct {
    lf_vec at;
    double distance, radius, error, lumen, support;
    uint32_t branch;
} knot;

/* So finely divided that it is straight between its knots. */
typedef LF_ARRAY(knot) curve;

static lf_vec position(const lf_map *map, uint32_t vertex)
{
    return lf_vec_load(map->network->vertices[vertex].position);
}

static lf_vec chord(const lf_map *map, int leg)
{
    return lf_sub(position(map, lf_leg_end(map, leg)), position(map, lf_leg_start(map, leg)));
}

/* The tangent of the circle through a leg's end and the vertices on either side. */
static lf_vec through(const lf_map *map, int leg, int onward)
{
    lf_vec a = chord(map, leg), b = chord(map, onward);
    return lf_unit(lf_step(lf_scale(a, lf_dot(b, b) + 1e-24), b, lf_dot(a, a) + 1e-24));
}

/* The direction in which a leg arrives. A branch's last leg continues the circle of the one before. */
static lf_vec arrival(const lf_map *map, int leg)
{
    int onward = lf_leg_onward(map, leg), back = lf_leg_onward(map, leg ^ 1);
    if (onward >= 0)
        return through(map, leg, onward);
    lf_vec along = lf_unit(chord(map, leg)), departure = back < 0 ? along : through(map, back ^ 1, leg);
    return lf_step(departure, lf_across(departure, along), -2);
}

/* Appends the leg as a cubic, with handles of the length that makes it a circle's arc where it can be one. */
static bool append_leg(const lf_map *map, int leg, curve *c)
{
    const lf_vertex *from = &map->network->vertices[lf_leg_start(map, leg)],
                    *to = &map->network->vertices[lf_leg_end(map, leg)];
    lf_vec a = lf_vec_load(from->position), d = lf_vec_load(to->position), along = lf_unit(lf_sub(d, a));
    lf_vec out = lf_scale(arrival(map, leg ^ 1), -1), in = arrival(map, leg);
    double length = lf_distance(a, d), radii[2] = {lf_leg_end_radius(map, leg ^ 1), lf_leg_end_radius(map, leg)};
    lf_vec b = lf_step(a, out, 2 * length / (3 + 3 * lf_max(lf_dot(out, along), 0)));
    lf_vec e = lf_step(d, in, -2 * length / (3 + 3 * lf_max(lf_dot(in, along), 0)));
    const double *errors = map->network->radius_errors;
    int pieces = (int)lf_clamp(ceil(8 * length / (radii[0] + radii[1])), 4, 64);
    for (int i = 0; i <= pieces; i++) {
        double t = (double)i / pieces;
        lf_vec middle = lf_between(b, e, t);
        knot k = {lf_between(lf_between(lf_between(a, b, t), middle, t), lf_between(middle, lf_between(e, d, t), t), t),
                  0,
                  lf_mix(radii[0], radii[1], t),
                  errors ? lf_mix(errors[lf_leg_start(map, leg)], errors[lf_leg_end(map, leg)], t) : 0,
                  lf_mix(from->lumen, to->lumen, t),
                  lf_mix(from->support, to->support, t),
                  map->branch[leg / 2]};
        if (c->count)
            k.distance = c->at[c->count - 1].distance + lf_distance(c->at[c->count - 1].at, k.at);
        if (!LF_PUSH(*c, k))
            return false;
    }
    return true;
}

static double length_of(const curve *c)
{
    return c->count ? c->at[c->count - 1].distance : 0;
}

static knot knot_at(const curve *c, double distance)
{
    int low = 0, high = c->count - 1;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(c->at[middle].distance <= distance ? &low : &high) = middle;
    }
    const knot *a = &c->at[low], *b = &c->at[high];
    double t = lf_clamp((distance - a->distance) / (b->distance - a->distance + 1e-300), 0, 1);
    return (knot){lf_between(a->at, b->at, t),
                  distance,
                  lf_mix(a->radius, b->radius, t),
                  lf_mix(a->error, b->error, t),
                  lf_mix(a->lumen, b->lumen, t),
                  lf_mix(a->support, b->support, t),
                  a->branch};
}

/* The `count` - 1 chords between points `stride` apart, centred on `distance` as far as the curve's ends allow. */
static void chords_round(const curve *c, double distance, double stride, int count, lf_vec *chords)
{
    double span = stride * (count - 1), start = lf_clamp(distance - span / 2, 0, length_of(c) - span);
    lf_vec last = knot_at(c, start).at;
    for (int i = 1; i < count; i++) {
        lf_vec next = knot_at(c, start + i * stride).at;
        chords[i - 1] = lf_sub(next, last);
        last = next;
    }
}

/* Curvature is that of the circle through three points. Torsion is how fast their plane turns, which at an inflection
 * only flips. Both look at the vessel's own scale: finer wiggles of an axis mean nothing. */
static void measure_bend(const curve *c, lf_station *station)
{
    double stride = lf_min(1.5 * station->radius, length_of(c) / 3);
    lf_vec d[3];
    chords_round(c, station->distance, stride, 3, d);
    station->curvature = 2 * lf_length(lf_cross(d[0], d[1])) /
                         (lf_length(d[0]) * lf_length(d[1]) * lf_length(lf_add(d[0], d[1])) + 1e-300);
    stride = lf_min(1.5 * stride, length_of(c) / 3);
    chords_round(c, station->distance, stride, 4, d);
    lf_vec before = lf_cross(d[0], d[1]), after = lf_cross(d[1], d[2]);
    double sine = lf_dot(lf_cross(before, after), lf_unit(d[1])), cosine = lf_dot(before, after);
    bool bent = lf_min(lf_length(before), lf_length(after)) > 1e-3 * stride * stride && cosine != 0;
    station->torsion = bent ? atan(sine / cosine) / stride : 0;
}

static void place_station(const curve *c, double distance, const lf_station *previous, lf_station *station)
{
    knot k = knot_at(c, distance);
    *station = (lf_station){
        .distance = distance, .radius = k.radius, .lumen = k.lumen, .support = k.support, .branch = k.branch};
    lf_vec ahead;
    chords_round(c, distance, lf_min(k.radius, length_of(c)), 2, &ahead);
    lf_vec tangent = lf_unit(ahead),
           carried = previous ? lf_across(lf_vec_load(previous->normal), tangent) : lf_xyz(0, 0, 0);
    lf_vec normal = lf_length(carried) > 0.1 ? lf_unit(carried) : lf_normal_to(tangent);
    lf_vec_store(k.at, station->position);
    lf_vec_store(tangent, station->tangent);
    lf_vec_store(normal, station->normal);
    lf_vec_store(lf_cross(tangent, normal), station->binormal);
    measure_bend(c, station);
    station->section = lf_contour_section(&(lf_contour){{0}}, k.radius, LF_SECTION_CIRCLE);
    station->section.error = k.error > 0 ? (float)(2 * k.error) : NAN;
}

/* Stations lie close enough for the narrowest place. */
static double step_of(const curve *c)
{
    double least = INFINITY, mean = 0;
    for (const knot *a = c->at, *b = a + 1; b < c->at + c->count; a++, b++) {
        mean += (b->distance - a->distance) * (a->radius + b->radius) / 2 / (length_of(c) + 1e-300);
        least = lf_min(least, lf_min(a->radius, b->radius));
    }
    return lf_min(least / 2, mean / 4);
}

/* Where the vessel is straight it has no plane to turn, so torsion is weighted by curvature. */
static void measure_shape(lf_course *course)
{
    const lf_station *first = course->stations, *last = first + course->station_count - 1;
    double bend = 0, twist = 0;
    for (const lf_station *s = first; s <= last; s++) {
        double weight = s == first || s == last ? s->curvature / 2 : s->curvature;
        bend += weight;
        twist += weight * fabs(s->torsion);
    }
    course->curvature = bend / (double)(last - first);
    course->torsion = bend > 0 ? twist / bend : 0;
    course->length = last->distance;
    course->distance = lf_distance(lf_vec_load(first->position), lf_vec_load(last->position));
    course->tortuosity =
        course->distance > 1e-9 * course->length ? lf_max(course->length / course->distance - 1, 0) : NAN;
}

/* Whether the ball of some radius round `centre` reaches into a station's section. */
static bool overlaps(const lf_station *station, lf_vec centre, double radius)
{
    lf_vec offset = lf_sub(centre, lf_vec_load(station->position)), tangent = lf_vec_load(station->tangent);
    double cut = lf_square(radius) - lf_square(lf_dot(offset, tangent));
    return cut > 0 && lf_length(lf_across(offset, tangent)) < station->radius + sqrt(cut);
}

/* Marks the stations round number `at` whose sections the branch that starts with `leg` reaches into. */
static bool mark_shared(const lf_map *map, int leg, int at, lf_course *course)
{
    curve side = {0};
    double reach = 12 * map->network->vertices[lf_leg_start(map, leg)].radius;
    bool ok = true;
    for (int n = 0; ok && leg >= 0 && n < 256 && length_of(&side) < reach; n++, leg = lf_leg_onward(map, leg))
        ok = append_leg(map, leg, &side);
    for (int step = -1; ok && step <= 1; step += 2) {
        bool touching = true;
        for (int s = at + (step > 0); touching && s >= 0 && s < (int)course->station_count; s += step) {
            touching = false;
            for (int k = 0; !touching && k < side.count; k++)
                touching = overlaps(&course->stations[s], side.at[k].at, side.at[k].radius);
            course->stations[s].shared |= touching;
        }
    }
    free(side.at);
    return ok;
}

/* `distances` holds where each leg starts, and where the last one ends. */
static bool mark_furcations(const lf_map *map, const lf_ints *way, const double *distances, lf_course *course)
{
    for (int i = 0; i <= way->count; i++) {
        int back = i > 0 ? way->at[i - 1] ^ 1 : -1, ahead = i < way->count ? way->at[i] : -1;
        uint32_t vertex = lf_leg_start(map, i > 0 ? back : ahead);
        int at = (int)lround(distances[i] / (course->length + 1e-300) * (double)(course->station_count - 1));
        for (int leg = map->first[vertex]; leg >= 0 && lf_map_degree(map, vertex) > 2; leg = map->next[leg])
            if (leg != back && leg != ahead && !mark_shared(map, leg, at, course))
                return false;
    }
    return true;
}

/* The station `radii` of its own radius further on than another, or the last one that way. */
static lf_station *station_beyond(const lf_course *course, const lf_station *from, double radii)
{
    const double step = course->length / (double)(course->station_count - 1) + 1e-300;
    const double place = (double)(from - course->stations) + radii * from->radius / step;
    return &course->stations[lround(lf_clamp(place, 0, (double)course->station_count - 1))];
}

/* A way that turns off from a trunk into a side branch has a furcation there, though the network has none. */
static void mark_turnings(lf_course *course)
{
    for (lf_station *trunk = course->stations; trunk < course->stations + course->station_count; trunk++)
        for (int way = -1; way <= 1; way += 2) {
            const lf_station *mouth = station_beyond(course, trunk, 1.7 * way);
            if (lf_max(mouth->radius, station_beyond(course, trunk, 4 * way)->radius) < trunk->radius / 2 &&
                lf_dot(lf_vec_load(mouth->tangent), lf_vec_load(trunk->tangent)) < 0.7)
                for (lf_station *s = trunk; s != mouth && s->radius > 1.2 * mouth->radius; s += way)
                    s->shared = true;
        }
}

/* A branch's wall emerges from the ball round its furcation only some way from the middle of that. */
static void mark_parent(const lf_map *map, uint32_t vertex, int way, lf_course *course)
{
    const int count = (int)course->station_count, first = way > 0 ? 0 : count - 1;
    int own = first;
    while (course->stations[own].shared && own + way >= 0 && own + way < count)
        own += way;
    const double depth2 = lf_square(map->network->vertices[vertex].radius) - lf_square(course->stations[own].radius);
    for (int s = first; s != own && abs(s - first) < (count - 1) / 2 && lf_map_degree(map, vertex) > 2; s += way)
        course->stations[s].in_parent =
            lf_square(course->stations[s].distance - course->stations[first].distance) < depth2;
}

bool lf_course_sample(const lf_map *map, const lf_ints *way, double least_step, lf_course *course)
{
    curve c = {0};
    lf_doubles distances = {0};
    bool ok = way->count > 0 && LF_PUSH(distances, 0);
    for (int i = 0; ok && i < way->count; i++)
        ok = append_leg(map, way->at[i], &c) && c.at && LF_PUSH(distances, length_of(&c));
    if (ok) {
        course->from = lf_leg_start(map, way->at[0]);
        course->to = lf_leg_end(map, way->at[way->count - 1]);
        double step = lf_max(step_of(&c), least_step);
        course->station_count = (size_t)lf_clamp(ceil(length_of(&c) / step), 1, MAX_STATIONS) + 1;
        course->stations = calloc(course->station_count, sizeof *course->stations);
        ok = course->stations;
    }
    for (size_t s = 0; ok && s < course->station_count; s++)
        place_station(&c, length_of(&c) * (double)s / (double)(course->station_count - 1),
                      s ? &course->stations[s - 1] : NULL, &course->stations[s]);
    if (ok)
        measure_shape(course);
    ok = ok && mark_furcations(map, way, distances.at, course);
    if (ok) {
        mark_turnings(course);
        mark_parent(map, course->from, 1, course);
        mark_parent(map, course->to, -1, course);
    }
    free(c.at);
    free(distances.at);
    return ok;
}
