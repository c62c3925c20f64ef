#include "lib/surface/solid.h"

#include "cl/cone.h"

#define GRADING 0.3 /* how fast edges may lengthen, away from a thinner tube */
#define FILLET 1.5  /* edges */

/* From 0 in the core to 1 at a collar's last ring, and beyond. */
static double way_out(const lf_piece *piece, const lf_ring *ring)
{
    int side = ring > piece->cores[1];
    if (!side && ring >= piece->cores[0])
        return 0;
    return lf_min((double)(ring - piece->cores[side]) / (double)(piece->ends[side] - piece->cores[side]), 1);
}

typedef struct {
    lf_sounding sounding;
    double fillet; /* how wide a blend is allowed here: none at a port, which must be met as it is */
} wall;

static void unite(wall *sum, double height, lf_vec outward, double fillet)
{
    lf_sounding *s = &sum->sounding;
    /* Walls that face the same way get no blend, which would only make a bulge. */
    double width = lf_min(sum->fillet, fillet) * lf_max(1 - lf_dot(s->outward, outward), 0) / 2 + 1e-200;
    double share = lf_clamp(0.5 + 0.5 * (s->height - height) / width, 0, 1);
    s->height = share * height + (1 - share) * (s->height - width * share);
    s->outward = lf_between(s->outward, outward, share);
    sum->fillet = lf_mix(sum->fillet, fillet, share);
}

/* Adds the tube at `t` from the ring `a` to `b`, which is the same one for a ball. */
static void add_wall(wall *sum, const lf_piece *piece, const lf_ring *a, const lf_ring *b, double t,
                     const lf_solid *solid, lf_vec at)
{
    lf_vec offset = lf_sub(at, lf_between(a->centre, b->centre, t));
    double square = lf_dot(offset, offset) + 1e-200, distance = sqrt(square), edge = lf_mix(a->edge, b->edge, t);
    double out = lf_mix(way_out(piece, a), way_out(piece, b), t),
           swollen = solid->thinnest * (solid->tipped ? 1 : 1 - out * out);
    double least = distance - lf_max(lf_max(a->widest, b->widest), swollen);
    if (swollen > a->radius)
        edge *= swollen / a->radius;
    sum->sounding.edge = lf_min(sum->sounding.edge, edge + GRADING * lf_max(least, 0));
    if (least > lf_max(sum->sounding.height, 0) + 2 * sum->fillet + edge)
        return;
    double u = lf_dot(offset, a->u), v = lf_dot(offset, a->v), spoke = lf_spoke_toward(u, v);
    double from = lf_ring_reach(a, spoke), to = lf_ring_reach(b, spoke), reach = lf_mix(from, to, t), stretch = 1;
    lf_vec outward = lf_scale(offset, 1 / distance);
    if (a == b) { /* Toward the poles, the outline passes into a circle. */
        reach = lf_mix(a->radius, reach, (u * u + v * v) / square);
    } else {
        double slope = (to - from + lf_dot(lf_sub(b->centre, a->centre), outward)) / (b->along - a->along + 1e-200);
        stretch = 1 / sqrt(1 + slope * slope);
        outward = lf_scale(lf_step(outward, a->tangent, -slope), stretch);
    }
    reach = lf_max(reach, swollen) * (solid->tipped ? sqrt(1 - 0.85 * out * out) : 1);
    unite(sum, (distance - reach) * stretch, outward, FILLET * edge * (1 - out));
}

lf_sounding lf_solid_sound(const lf_solid *solid, lf_vec at)
{
    wall sum = {{1e100, lf_xyz(0, 0, 0), 1e100}, 0};
    for (const lf_piece *piece = solid->pieces; piece < solid->pieces + solid->count; piece++) {
        const lf_ring *first = !solid->tipped && piece->ports[0] ? piece->ports[0] : piece->ends[0];
        const lf_ring *last = !solid->tipped && piece->ports[1] ? piece->ports[1] : piece->ends[1];
        /* A wall counts wherever the rings' planes pass `at`: in a bend, that is more than once. */
        double before = 0;
        for (const lf_ring *ring = first; ring <= last; ring++) {
            double ahead = lf_dot(lf_sub(at, ring->centre), ring->tangent);
            if (ring > first && before >= 0 && ahead < 0)
                add_wall(&sum, piece, ring - 1, ring, before / (before - ahead), solid, at);
            if (ring->ball || ring == (ahead < 0 ? first : last))
                add_wall(&sum, piece, ring, ring, 0, solid, at);
            before = ahead;
        }
    }
    return sum.sounding;
}
