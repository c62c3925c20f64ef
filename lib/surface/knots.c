/* Which rings are too entangled to be rows of vertices. While knots grow, `knot` is a parent in a union-find forest. */
#include "lib/surface/tubes.h"

#define COLLAR 0.7   /* radii */
#define FLATTEST 0.7 /* the least share of their extents that touching rings keep */
#define KINK 0.25    /* the least spacing of rings inside a bend, as a share of that on the axis */

static int root_of(lf_ring *rings, int ring)
{
    while (rings[ring].knot != ring)
        ring = rings[ring].knot = rings[rings[ring].knot].knot;
    return ring;
}

static void unite(lf_ring *rings, int a, int b)
{
    if (rings[b].knot < 0)
        rings[b].knot = b;
    rings[root_of(rings, b)].knot = root_of(rings, a);
}

static void make_core(lf_tubes *self, int index)
{
    lf_ring *rings = self->rings.at, *ring = &rings[index];
    if (ring->core)
        return;
    ring->core = true;
    unite(rings, index, index);
    for (int step = -1; step <= 1; step += 2)
        for (int i = index; lf_tube_goes_on(self, i, step); i += step) {
            bool enough = abs(i - index) >= 2 && fabs(rings[i].along - ring->along) > COLLAR * rings[i].radius;
            if (enough && rings[i + step].knot < 0)
                break;
            unite(rings, index, i + step);
            if (enough)
                break;
        }
}

static void join(lf_tubes *self, int a, int b)
{
    make_core(self, a);
    make_core(self, b);
    unite(self->rings.at, a, b);
}

static bool same_knot(lf_ring *rings, const lf_contact *c)
{
    return rings[c->rings[0]].knot >= 0 && rings[c->rings[1]].knot >= 0 &&
           root_of(rings, c->rings[0]) == root_of(rings, c->rings[1]);
}

static bool in_cores(const lf_ring *rings, const lf_contact *c)
{
    return rings[c->rings[0]].core && rings[c->rings[1]].core;
}

/* The share of their extents that the two can keep, and be clear of each other. */
static double share_left(const lf_ring *rings, const lf_contact *c)
{
    double lack = lf_clearance(&rings[c->rings[0]], &rings[c->rings[1]]) - c->room;
    return 1 - lack / (c->extents[0] + c->extents[1] + 1e-300);
}

/* Whether the ring `b` comes too near the plane of `a`, on its side `side`. */
static bool crowds(const lf_ring *a, const lf_ring *b, int side)
{
    double spare = (1 - KINK) * side * lf_dot(lf_sub(b->centre, a->centre), a->tangent);
    return spare <= b->widest * lf_length(lf_cross(a->tangent, b->tangent)) &&
           spare <= lf_ring_extent(b, lf_scale(a->tangent, -side));
}

static void seed_knots(lf_tubes *self, const lf_contacts *contacts)
{
    const lf_ring *rings = self->rings.at;
    for (int i = 0; i < self->rings.count; i++) {
        if (rings[i].ball)
            make_core(self, i);
        if (lf_tube_goes_on(self, i, 1) &&
            (crowds(&rings[i], &rings[i + 1], 1) || crowds(&rings[i + 1], &rings[i], -1)))
            join(self, i, i + 1);
    }
    LF_EACH (const lf_contact, c, *contacts)
        if (c->room < 0 && share_left(rings, c) < FLATTEST)
            join(self, c->rings[0], c->rings[1]);
}

void lf_tubes_tie(lf_tubes *self, const lf_contacts *contacts)
{
    lf_ring *rings = self->rings.at;
    seed_knots(self, contacts);
    /* Tubes that have met are one lumen for as long as they overlap. */
    for (bool grown = true; grown;) {
        grown = false;
        LF_EACH (const lf_contact, c, *contacts)
            if (c->room < 0 && !in_cores(rings, c) && same_knot(rings, c)) {
                join(self, c->rings[0], c->rings[1]);
                grown = true;
            }
    }
    LF_EACH (const lf_contact, c, *contacts)
        for (int side = 0; side < 2 && !(in_cores(rings, c) && same_knot(rings, c)); side++)
            lf_ring_confine(&rings[c->rings[side]], lf_scale(c->direction, side ? -1 : 1),
                            c->extents[side] * lf_max(share_left(rings, c), FLATTEST) +
                                1e-9 * rings[c->rings[side]].radius);
    for (int i = 0; i < self->rings.count; i++)
        if (rings[i].knot >= 0)
            rings[i].knot = root_of(rings, i);
}
