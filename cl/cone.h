/* The lumen as cones between outlines. OpenCL C compiles this for runs of 8 floats, and C for one double. */
#ifndef LF_CONE_H
#define LF_CONE_H

#ifndef __OPENCL_C_VERSION__
#include "cl/formulas.h"
#endif

#define LF_FAR 1e9f

LF_INLINE lf_run lf_dot3(const LF_GLOBAL float *a, lf_run x, lf_run y, lf_run z)
{
    return a[0] * x + a[1] * y + a[2] * z;
}

/* The angle of (u, v), counted in spokes. As atan2(), but good only to a twentieth of a spoke, and many times as fast.
 */
LF_INLINE lf_run lf_spoke_toward(lf_run u, lf_run v)
{
    lf_run a = fabs(u), b = fabs(v), ratio = LF_LESSER(a, b) / (LF_GREATER(a, b) + 1e-30f);
    lf_run turn = ratio * (0.125f + 0.0435f * (1 - ratio));
    turn = b > a ? 0.25f - turn : turn;
    turn = u < 0 ? 0.5f - turn : turn;
    return LF_SPOKES * (v < 0 ? 1 - turn : turn);
}

typedef struct {
    lf_run reach;         /* from the axis */
    lf_run along, around; /* its change from the first outline to the second, and from one spoke to the next */
} lf_wall;

/* The wall in one direction, `t` of the way from the first outline to the second. */
LF_INLINE lf_wall lf_cone_toward(const LF_GLOBAL lf_cone *cone, lf_run spoke, lf_run t)
{
#ifdef __OPENCL_C_VERSION__
    int8 k = min(convert_int8(spoke), (int8)(LF_SPOKES - 1));
    global const float *table = cone->reach[0];
    float16 low = (float16)(vload4(0, table + 2 * k.s0), vload4(0, table + 2 * k.s1), vload4(0, table + 2 * k.s2),
                            vload4(0, table + 2 * k.s3));
    float16 high = (float16)(vload4(0, table + 2 * k.s4), vload4(0, table + 2 * k.s5), vload4(0, table + 2 * k.s6),
                             vload4(0, table + 2 * k.s7));
    float8 past = spoke - convert_float8(k), a0 = (float8)(low.s048c, high.s048c), b0 = (float8)(low.s159d, high.s159d),
           a1 = (float8)(low.s26ae, high.s26ae), b1 = (float8)(low.s37bf, high.s37bf);
#else
    int k = LF_LESSER((int)spoke, LF_SPOKES - 1);
    double past = spoke - k, a0 = cone->reach[k][0], b0 = cone->reach[k][1], a1 = cone->reach[k + 1][0],
           b1 = cone->reach[k + 1][1];
#endif
    lf_run first = a0 + past * (a1 - a0), along = b0 + past * (b1 - b0) - first;
    return (lf_wall){first + t * along, along, a1 - a0 + t * (b1 - b0 - a1 + a0)};
}

/* How far a place lies beyond the plane of one end. */
LF_INLINE lf_run lf_cone_height(const LF_GLOBAL lf_cone *cone, int end, lf_run x, lf_run y, lf_run z)
{
    return lf_dot3(cone->plane[end], x - cone->start[0], y - cone->start[1], z - cone->start[2]) - cone->plane[end][3];
}

/* How far a place lies in a neighbouring cone's share of the branch. Where this is positive, the cone has no say. */
LF_INLINE lf_run lf_cone_mitre(const LF_GLOBAL lf_cone *cone, lf_run x, lf_run y, lf_run z)
{
    lf_run before = lf_cone_height(cone, 0, x, y, z) - cone->mitre[0],
           after = lf_cone_height(cone, 1, x, y, z) - cone->mitre[1];
    return LF_GREATER(before, after);
}

/* About the distance to the wall or to a flat end; positive outside. */
LF_INLINE lf_run lf_cone_wall(const LF_GLOBAL lf_cone *cone, lf_run x, lf_run y, lf_run z)
{
    lf_run before = lf_cone_height(cone, 0, x, y, z), after = lf_cone_height(cone, 1, x, y, z);
    lf_run t = LF_LESSER(before, 0) / (LF_LESSER(before, 0) + LF_LESSER(after, 0) - 1e-20f);
    x -= cone->start[0] + t * cone->chord[0];
    y -= cone->start[1] + t * cone->chord[1];
    z -= cone->start[2] + t * cone->chord[2];
    lf_run square = x * x + y * y + z * z + 1e-20f, reach = cone->radius[0] + t * (cone->radius[1] - cone->radius[0]);
    lf_run slant = cone->slant;
    if (!cone->circular) {
        lf_run u = lf_dot3(cone->u, x, y, z), v = lf_dot3(cone->v, x, y, z);
        lf_wall own = lf_cone_toward(cone, lf_spoke_toward(u, v), t);
        lf_run along = own.along * cone->per_length,
               around = own.around * (LF_SPOKES / 6.2831853f) / (own.reach + 1e-6f);
        slant = 1 / sqrt(1 + along * along + around * around);
        /* Toward the pole of a round end, the outline passes into a circle. */
        reach += (own.reach - reach) * (u * u + v * v) / square;
    }
    lf_run wall = (sqrt(square) - reach) * slant, flat = LF_GREATER(before - cone->flat[0], after - cone->flat[1]);
    return LF_GREATER(wall, flat);
}

/* How much of a sample's cell lies inside, from 0 to 1. */
LF_INLINE lf_run lf_cell_share(lf_run distance, float cell)
{
    lf_run share = 0.5f - distance / cell;
    return LF_LESSER(LF_GREATER(share, 0), 1);
}

#endif
