/* Which rings are too entangled to be rows of vertices. While knots grow, `knot` is a parent in a union-find forest. */
#include "lib/surface/tubes.h"

#define COLLAR 0.7   /* radii */
#define FLATTEST 0.7 /* the least share of their extents that touching rings keep */
#define GRAZE 0.15   /* an overlap of less, in radii, is only a touch */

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

/* The collar must stand out from a vessel with the radius `beside`. */
static void make_core(lf_tubes *self, int index, double beside)
{
    lf_ring *rings = self->rings.at, *ring = &rings[index];
    if (ring->core)
        return;
    ring->core = true;
    unite(rings, index, index);
    for (int step = -1; step <= 1; step += 2)
        for (int i = index; lf_tube_goes_on(self, i, step); i += step) {
            bool enough = abs(i - index) >= 2 &&
                          fabs(rings[i].along - ring->along) > COLLAR * lf_max(rings[i].radius, beside / 6);
            if (enough && rings[i + step].knot < 0)
                break;
            unite(rings, index, i + step);
            if (enough)
                break;
        }
}

static void join(lf_tubes *self, const lf_contact *c)
{
    for (int side = 0; side < 2; side++)
        make_core(self, c->rings[side], self->rings.at[c->rings[!side]].radius);
    unite(self->rings.at, c->rings[0], c->rings[1]);
}

static double least_radius(const lf_ring *rings, const lf_contact *c)
{
    return lf_min(rings[c->rings[0]].radius, rings[c->rings[1]].radius);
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

static void seed_knots(lf_tubes *self, const lf_contacts *contacts)
{
    const lf_ring *rings = self->rings.at;
    for (int i = 0; i < self->rings.count; i++)
        if (rings[i].ball)
            make_core(self, i, 0);
    LF_EACH (const lf_contact, c, *contacts)
        if (c->room < -least_radius(rings, c) || (c->room < 0 && share_left(rings, c) < FLATTEST))
            join(self, c);
}

/* A tube that leaves a knot and comes straight back has no room for two collars. */
static void close_gaps(lf_tubes *self)
{
    lf_ring *rings = self->rings.at;
    for (int i = 0, before = -1; i < self->rings.count; i++) {
        if (rings[i].knot < 0)
            continue;
        if (before >= 0 && rings[before].tube == rings[i].tube && root_of(rings, before) == root_of(rings, i) &&
            rings[i].along - rings[before].along < rings[i].radius + rings[before].radius)
            for (int between = before + 1; between < i; between++)
                unite(rings, i, between);
        before = i;
    }
}

void lf_tubes_tie(lf_tubes *self, const lf_contacts *contacts)
{
    lf_ring *rings = self->rings.at;
    seed_knots(self, contacts);
    /* Tubes that have met are one lumen for as long as they overlap. */
    for (bool grown = true; grown;) {
        grown = false;
        LF_EACH (const lf_contact, c, *contacts)
            if (c->room < -GRAZE * least_radius(rings, c) && !in_cores(rings, c) && same_knot(rings, c)) {
                join(self, c);
                grown = true;
            }
    }
    close_gaps(self);
    LF_EACH (const lf_contact, c, *contacts)
        for (int side = 0; side < 2 && !(in_cores(rings, c) && same_knot(rings, c)); side++)
            if (c->extents[side] > 0)
                lf_ring_confine(&rings[c->rings[side]], lf_scale(c->direction, side ? -1 : 1),
                                c->extents[side] * lf_max(share_left(rings, c), FLATTEST));
    for (int i = 0; i < self->rings.count; i++)
        if (rings[i].knot >= 0)
            rings[i].knot = root_of(rings, i);
}
