#include "lib/surface/ring.h"

#define KINK 0.25 /* the least spacing of rings inside a bend, as a share of that on the axis */

enum { SPOKES = LF_OUTLINE_POINTS };

/* The cosines of the first seven spokes' angles. */
#define C1 0.98078528040323043
#define C2 0.92387953251128674
#define C3 0.83146961230254524
#define C4 0.70710678118654757
#define C5 0.55557023301960229
#define C6 0.38268343236508984
#define C7 0.19509032201612833

_Static_assert(SPOKES == 32, "the table has this many");
/* The unit vectors (u, v) along which the reaches lie, and the first again. */
static const double spokes[SPOKES + 1][2] = {
    {1, 0},     {C1, C7},   {C2, C6},   {C3, C5},   {C4, C4},   {C5, C3},   {C6, C2},  {C7, C1},  {0, 1},
    {-C7, C1},  {-C6, C2},  {-C5, C3},  {-C4, C4},  {-C3, C5},  {-C2, C6},  {-C1, C7}, {-1, 0},   {-C1, -C7},
    {-C2, -C6}, {-C3, -C5}, {-C4, -C4}, {-C5, -C3}, {-C6, -C2}, {-C7, -C1}, {0, -1},   {C7, -C1}, {C6, -C2},
    {C5, -C3},  {C4, -C4},  {C3, -C5},  {C2, -C6},  {C1, -C7},  {1, 0}};

double lf_ring_extent(const lf_ring *ring, lf_vec direction)
{
    double u = lf_dot(direction, ring->u), v = lf_dot(direction, ring->v), extent = 0;
    for (int k = 0; k < SPOKES; k++)
        extent = lf_max(extent, ring->reach[k] * (u * spokes[k][0] + v * spokes[k][1]));
    return extent;
}

/* Whether the ring `b` comes too near the plane of `a`, on its side `side`. */
static bool crowds(const lf_ring *a, const lf_ring *b, int side)
{
    double spare = (1 - KINK) * side * lf_dot(lf_sub(b->centre, a->centre), a->tangent);
    return spare <= b->widest * lf_length(lf_cross(a->tangent, b->tangent)) &&
           spare <= lf_ring_extent(b, lf_scale(a->tangent, -side));
}

bool lf_rings_crowd(const lf_ring *first, const lf_ring *second)
{
    return crowds(first, second, 1) || crowds(second, first, -1);
}

void lf_ring_confine(lf_ring *ring, lf_vec direction, double limit)
{
    double u = lf_dot(direction, ring->u), v = lf_dot(direction, ring->v);
    for (int k = 0; k < SPOKES; k++) {
        double share = u * spokes[k][0] + v * spokes[k][1];
        if (ring->reach[k] * share > limit)
            ring->reach[k] = limit / share;
    }
}

/* The outline's length from spoke `k` to the next. */
static double arc(const lf_ring *ring, int k)
{
    double a = ring->reach[k], b = ring->reach[(k + 1) % SPOKES];
    return sqrt(lf_square(a - b) + a * b * lf_square(2 * LF_PI / SPOKES));
}

double lf_ring_perimeter(const lf_ring *ring)
{
    double sum = 0;
    for (int k = 0; k < SPOKES; k++)
        sum += arc(ring, k);
    return sum;
}

void lf_ring_place(const lf_ring *ring, int count, bool staggered, lf_vec *places)
{
    double ends[SPOKES + 1] = {0};
    for (int k = 0; k < SPOKES; k++)
        ends[k + 1] = ends[k] + arc(ring, k);
    for (int i = 0, k = 0; i < count; i++) {
        double wanted = (i + 0.5 * staggered) * ends[SPOKES] / count;
        while (k < SPOKES - 1 && ends[k + 1] <= wanted)
            k++;
        double t = (wanted - ends[k]) / (ends[k + 1] - ends[k]);
        double u = lf_mix(spokes[k][0], spokes[k + 1][0], t), v = lf_mix(spokes[k][1], spokes[k + 1][1], t);
        double scale = lf_mix(ring->reach[k], ring->reach[(k + 1) % SPOKES], t) / sqrt(u * u + v * v);
        places[i] = lf_step(lf_step(ring->centre, ring->u, u * scale), ring->v, v * scale);
    }
}
