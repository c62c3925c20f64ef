#include "lib/surface/solid.h"

#define GRADING 0.3  /* how fast edges may lengthen, away from a thinner tube */
#define FILLET 1.5   /* edges */
#define THINNEST 1.3 /* the least radius that a lattice is shown, in cells */

/* From 0 in the core to 1 at a collar's last ring, and beyond. */
static double way_out(const lf_piece *piece, const lf_ring *ring)
{
    int side = ring > piece->cores[1];
    if (!side && ring >= piece->cores[0])
        return 0;
    return lf_min((double)(ring - piece->cores[side]) / (double)(piece->ends[side] - piece->cores[side]), 1);
}

/* The axis is nearest to `at` between the ring returned and `*other`, which is the same one past an end. */
static const lf_ring *nearest_rings(const lf_ring *first, const lf_ring *last, lf_vec at, const lf_ring **other)
{
    const lf_ring *best = first;
    double least = INFINITY;
    for (const lf_ring *ring = first; ring <= last; ring++) {
        lf_vec offset = lf_sub(at, ring->centre);
        double square = lf_dot(offset, offset);
        best = square < least ? ring : best;
        least = lf_min(square, least);
    }
    bool ahead = lf_dot(lf_sub(at, best->centre), best->tangent) > 0;
    *other = best == (ahead ? last : first) ? best : ahead ? best + 1 : best - 1;
    return best;
}

/* `fillet` is how wide a blend the piece allows here. It is none at a port, which must be met as it is. */
static lf_sounding sound_piece(const lf_piece *piece, double cell, lf_vec at, double *fillet)
{
    const lf_ring *b, *a = nearest_rings(cell == 0 && piece->ports[0] ? piece->ports[0] : piece->ends[0],
                                         cell == 0 && piece->ports[1] ? piece->ports[1] : piece->ends[1], at, &b);
    double t = lf_nearest_on_segment(at, a->centre, b->centre), reach = lf_mix(a->radius, b->radius, t);
    lf_vec offset = lf_sub(at, lf_between(a->centre, b->centre, t));
    double u = lf_dot(offset, a->u), v = lf_dot(offset, a->v), square = lf_dot(offset, offset) + 1e-200;
    if (u != 0 || v != 0) /* Over a round end, the outline passes into a circle. */
        reach = lf_mix(reach, lf_mix(lf_ring_reach(a, u, v), lf_ring_reach(b, u, v), t), (u * u + v * v) / square);
    double out = lf_mix(way_out(piece, a), way_out(piece, b), t), edge = lf_mix(a->edge, b->edge, t);
    if (cell != 0)
        reach = lf_max(reach, THINNEST * cell) * sqrt(1 - 0.85 * out * out);
    *fillet = FILLET * edge * (1 - out);
    double distance = sqrt(square), height = distance - reach;
    return (lf_sounding){height, lf_scale(offset, 1 / distance), edge + GRADING * lf_max(height, 0)};
}

lf_sounding lf_solid_sound(const lf_solid *solid, lf_vec at)
{
    double fillet, other_fillet;
    lf_sounding sum = sound_piece(solid->pieces, solid->cell, at, &fillet);
    for (int p = 1; p < solid->count; p++) {
        lf_sounding other = sound_piece(&solid->pieces[p], solid->cell, at, &other_fillet);
        /* Walls that face the same way get no blend, which would only make a bulge. */
        double width = lf_min(fillet, other_fillet) * lf_max(1 - lf_dot(sum.outward, other.outward), 0) / 2 + 1e-200;
        double share = lf_clamp(0.5 + 0.5 * (sum.height - other.height) / width, 0, 1);
        sum = (lf_sounding){lf_mix(sum.height, other.height, share) - width * share * (1 - share),
                            lf_between(sum.outward, other.outward, share), lf_min(sum.edge, other.edge)};
        fillet = lf_mix(fillet, other_fillet, share);
    }
    return sum;
}
