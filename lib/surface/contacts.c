/* Finding the rings that run into each other. */
#include "lib/surface/tubes.h"

#define BUNDLE 8
#define FACE_ON 0.8 /* a cosine */

/* Consecutive rings, and a ball that holds them. */
typedef struct {
    int first, end;
    lf_vec centre;
    double radius;
} bundle;

/* No contact is further than this from a ring's centre. */
static double bound(const lf_ring *ring)
{
    return 1.05 * ring->widest + ring->thickness;
}

static int by_left_side(const void *first, const void *second)
{
    const bundle *a = first, *b = second;
    double difference = (a->centre.x - a->radius) - (b->centre.x - b->radius);
    return difference < 0 ? -1 : difference > 0 ? 1 : a->first - b->first;
}

static bool within(lf_vec a, lf_vec b, double distance)
{
    lf_vec offset = lf_sub(a, b);
    return lf_dot(offset, offset) < distance * distance;
}

/* From the round end of `ball` to the wall of `ring`. */
static double room_beside(const lf_ring *ball, const lf_ring *ring)
{
    lf_vec offset = lf_sub(ball->centre, ring->centre), across = lf_across(offset, ring->tangent);
    double aside = lf_length(across), along = lf_max(fabs(lf_dot(offset, ring->tangent)) - ring->thickness, 0);
    double extent = aside > 1e-6 * ring->radius ? lf_ring_extent(ring, lf_unit(across)) : ring->radius;
    return sqrt(lf_square(aside - extent) + along * along) - ball->radius;
}

static bool try_rings(const lf_ring *rings, int first, int second, lf_contacts *contacts)
{
    const lf_ring *a = &rings[first], *b = &rings[second];
    bool in_line = a->tube == b->tube && !within(a->centre, b->centre, 0.85 * fabs(a->along - b->along));
    if ((in_line && !a->ball && !b->ball) || !within(a->centre, b->centre, bound(a) + bound(b)))
        return true;
    lf_vec offset = lf_sub(b->centre, a->centre);
    lf_contact c = {
        .rings = {first, second}, .direction = lf_unit(offset), .room = in_line ? INFINITY : lf_length(offset)};
    for (int side = 0; side < 2 && !in_line; side++) {
        const lf_ring *ring = side ? b : a;
        double slope = fabs(lf_dot(ring->tangent, c.direction));
        double extent = lf_ring_extent(ring, lf_scale(c.direction, side ? -1 : 1));
        c.room -= extent + slope * ring->thickness;
        c.extents[side] = slope < FACE_ON ? extent : 0;
    }
    for (int side = 0; side < 2; side++) {
        double room = (side ? b : a)->ball ? room_beside(side ? b : a, side ? a : b) : INFINITY;
        if (room < c.room) {
            c.room = room;
            c.extents[side] = 0;
        }
    }
    return c.room >= lf_clearance(a, b) || LF_PUSH(*contacts, c);
}

static bool try_bundles(const lf_ring *rings, const bundle *a, const bundle *b, lf_contacts *contacts)
{
    for (int i = a->first; i < a->end; i++)
        for (int j = a == b ? i + 1 : b->first; j < b->end; j++)
            if (!try_rings(rings, i, j, contacts))
                return false;
    return true;
}

static bundle bundle_of(const lf_ring *rings, int first, int end)
{
    bundle b = {first, end, rings[(first + end) / 2].centre, 0};
    for (int i = first; i < end; i++)
        b.radius = lf_max(b.radius, lf_distance(b.centre, rings[i].centre) + bound(&rings[i]));
    return b;
}

bool lf_tubes_find_contacts(const lf_tubes *self, lf_contacts *contacts)
{
    LF_ARRAY(bundle) bundles = {0};
    bool ok = true;
    LF_EACH (const lf_tube, tube, self->tubes)
        for (int first = tube->first, end = first + tube->count; ok && first < end; first += BUNDLE)
            ok = LF_PUSH(bundles, bundle_of(self->rings.at, first, lf_imin(first + BUNDLE, end)));
    if (ok && bundles.count)
        qsort(bundles.at, (size_t)bundles.count, sizeof *bundles.at, by_left_side);
    contacts->count = 0;
    LF_EACH (const bundle, a, bundles)
        for (const bundle *b = a;
             ok && b < bundles.at + bundles.count && b->centre.x - b->radius < a->centre.x + a->radius; b++)
            if (within(a->centre, b->centre, a->radius + b->radius))
                ok = try_bundles(self->rings.at, a, b, contacts);
    free(bundles.at);
    return ok;
}
