/* Rings along the courses, spaced so that the triangles between them are equilateral. */
#include "lib/base/error.h"
#include "lib/surface/lumen.h"
#include "lib/surface/tubes.h"

#define ROW 0.8660254037844386 /* a triangle's height, in edges */
#define FEWEST_SIDES 16
#define MOST_SIDES 48
#define ROUNDING 2 /* diameters, over which an extension becomes circular */

static double edge_for(double radius, lf_resolution resolution)
{
    double sides = lf_clamp(LF_PI * sqrt(radius / (2 * resolution.sag)), FEWEST_SIDES, MOST_SIDES);
    return 2 * LF_PI * radius / (round(sides) * resolution.fineness);
}

static double radius_of(const lf_station *s)
{
    return s->section.diameter / 2;
}

/* At `t` from a station (0) to the next (1). */
static void place_ring(const lf_station *s, double t, lf_resolution resolution, lf_ring *ring)
{
    *ring = (lf_ring){.centre = lf_between(lf_outline_centre(s), lf_outline_centre(s + 1), t),
                      .tangent = lf_unit(lf_between(lf_vec_load(s[0].tangent), lf_vec_load(s[1].tangent), t)),
                      .radius = lf_mix(radius_of(s), radius_of(s + 1), t)};
    ring->u = lf_unit(lf_across(lf_between(lf_vec_load(s[0].normal), lf_vec_load(s[1].normal), t), ring->tangent));
    ring->v = lf_cross(ring->tangent, ring->u);
    ring->edge = edge_for(ring->radius, resolution);
    /* Corners a little outside the outline give the polygon the outline's area. */
    double swell = 1 + lf_square(ring->edge / ring->radius) / 12;
    for (int k = 0; k < LF_OUTLINE_POINTS; k++)
        ring->reach[k] = swell * lf_mix(s[0].section.reach[k], s[1].section.reach[k], t);
}

/* How many rows of triangles fit from a station to the next. `growth` is the logarithm of the ratio of their edges. */
static double rows_after(const lf_station *s, lf_resolution resolution, double *growth)
{
    double from = edge_for(radius_of(s), resolution), to = edge_for(radius_of(s + 1), resolution);
    double slant = sqrt(lf_square(s[1].distance - s[0].distance) + lf_square(radius_of(s + 1) - radius_of(s)));
    *growth = fabs(to - from) > 0.1 * from ? log(to / from) : 0;
    return slant / (ROW * (*growth != 0 ? (to - from) / *growth : (from + to) / 2)) + 1e-9;
}

static double rows_of(const lf_course *course, lf_resolution resolution)
{
    double rows = 0, growth;
    for (size_t s = 0; s + 1 < course->station_count; s++)
        rows += rows_after(&course->stations[s], resolution, &growth);
    return rows;
}

static void place_course(const lf_course *course, double rows, lf_resolution resolution, lf_ring *rings, int count)
{
    const lf_station *s = course->stations, *last = s + course->station_count - 2;
    double growth, passed = 0, span = rows_after(s, resolution, &growth);
    for (int i = 0; i < count; i++) {
        double wanted = rows * i / (count - 1);
        while (s < last && passed + span < wanted) {
            passed += span;
            span = rows_after(++s, resolution, &growth);
        }
        double share = lf_clamp((wanted - passed) / span, 0, 1);
        place_ring(s, growth != 0 ? expm1(share * growth) / expm1(growth) : share, resolution, &rings[i]);
    }
}

/* Continues from the ring `base`, toward lower indices if `step` is -1. */
static void place_extension(lf_ring *base, int step, const lf_tube_end *end)
{
    double round_reach = 0;
    for (int k = 0; k < LF_OUTLINE_POINTS; k++)
        round_reach += lf_square(base->reach[k]) / LF_OUTLINE_POINTS;
    lf_ring *ring = base;
    for (int i = 1; i <= end->rings; i++) {
        double length = end->extension * i / end->rings, x = lf_min(length / (2 * ROUNDING * base->radius), 1);
        *(ring += step) = *base;
        ring->centre = lf_step(base->centre, base->tangent, step * length);
        for (int k = 0; k < LF_OUTLINE_POINTS; k++)
            ring->reach[k] = sqrt(lf_mix(lf_square(base->reach[k]), round_reach, x * x * (3 - 2 * x)));
    }
}

static void finish_rings(lf_tubes *self, int index)
{
    const lf_tube *tube = &self->tubes.at[index];
    lf_ring *first = &self->rings.at[tube->first], *last = first + tube->count - 1;
    for (lf_ring *ring = first; ring <= last; ring++) {
        if (ring < last) {
            double step = lf_distance(ring[0].centre, ring[1].centre);
            ring[1].along = ring->along + step;
            ring[1].thickness = step / 2;
            ring->thickness = lf_max(ring->thickness, step / 2);
        }
        for (int k = 0; k < LF_OUTLINE_POINTS; k++)
            ring->widest = lf_max(ring->widest, ring->reach[k]);
        ring->tube = index;
        ring->knot = -1;
    }
    for (lf_ring *ring = first; ring < last; ring++)
        if (lf_rings_crowd(ring, ring + 1))
            ring[0].ball = ring[1].ball = true;
    first->ball |= !tube->ends[0].terminal;
    last->ball |= !tube->ends[1].terminal;
}

lf_status lf_tubes_sweep(lf_tubes *self, const lf_survey *survey, lf_resolution resolution, lf_error *err)
{
    double triangles = 0;
    self->rings.count = 0;
    for (int t = 0; t < self->tubes.count; t++) {
        lf_tube *tube = &self->tubes.at[t];
        const lf_course *course = &survey->courses[t];
        double rows = rows_of(course, resolution), more[2];
        for (int side = 0; side < 2; side++) {
            double edge = edge_for(radius_of(&course->stations[side ? course->station_count - 1 : 0]), resolution);
            more[side] = round(tube->ends[side].extension / (ROW * edge));
        }
        double radius = lf_max(course->mean_radius, course->least_radius);
        triangles += (rows + more[0] + more[1]) * 4 * LF_PI * radius / edge_for(radius, resolution);
        if (!(triangles <= LF_MAX_TRIANGLES))
            return LF_FAIL(err, LF_ERR_ARGUMENT, "the surface would have more than %d million triangles",
                           LF_MAX_TRIANGLES / 1000000);
        int count = lf_imax((int)lround(rows), 1) + 1;
        for (int side = 0; side < 2; side++)
            if (!(tube->ends[side].rings = (int)more[side]))
                tube->ends[side].extension = 0;
        tube->first = self->rings.count;
        tube->count = tube->ends[0].rings + count + tube->ends[1].rings;
        if (!LF_RESIZE(self->rings, tube->first + tube->count))
            return LF_NO_MEMORY(err);
        lf_ring *rings = &self->rings.at[tube->first + tube->ends[0].rings];
        place_course(course, rows, resolution, rings, count);
        place_extension(rings, -1, &tube->ends[0]);
        place_extension(rings + count - 1, 1, &tube->ends[1]);
        finish_rings(self, t);
    }
    return LF_OK;
}
