/* The vessel model as truncated cones. OpenCL C compiles this for runs of 8 floats, and C for one double. */
#ifndef LF_CONE_H
#define LF_CONE_H

#ifndef __OPENCL_C_VERSION__
#include "cl/formulas.h"
#endif

#define LF_FAR 1e9f

/* How a place lies to a cone. Both are positive outside. */
typedef struct {
    lf_run wall;  /* the distance to the wall, or to a flat end */
    lf_run mitre; /* how far it lies in a neighbouring cone's share of the branch */
} lf_clearance;

LF_INLINE lf_run lf_dot3(const LF_GLOBAL float *a, lf_run x, lf_run y, lf_run z)
{
    return a[0] * x + a[1] * y + a[2] * z;
}

LF_INLINE lf_clearance lf_cone_clearance(const LF_GLOBAL lf_cone *cone, lf_run x, lf_run y, lf_run z)
{
    x -= cone->start[0];
    y -= cone->start[1];
    z -= cone->start[2];
    lf_run along = lf_dot3(cone->axis, x, y, z), on = LF_LESSER(LF_GREATER(along, 0), cone->length);
    lf_run qx = x - on * cone->axis[0], qy = y - on * cone->axis[1], qz = z - on * cone->axis[2];
    lf_run wall = (sqrt(qx * qx + qy * qy + qz * qz) - cone->radius - on * cone->taper) * cone->slant;
    lf_run flat = LF_GREATER(cone->flat[0] - along, along - cone->flat[1]);
    lf_run before = lf_dot3(cone->mitre[0], x, y, z) - cone->mitre[0][3];
    lf_run after = lf_dot3(cone->mitre[1], x, y, z) - cone->mitre[1][3];
    return (lf_clearance){LF_GREATER(wall, flat), LF_GREATER(before, after)};
}

/* The distance to the wall where the cone has a say, and otherwise far. */
LF_INLINE lf_run lf_cone_distance(lf_clearance clearance)
{
    return clearance.mitre > 0 ? LF_FAR : clearance.wall;
}

/* How much of a sample's cell lies inside, from 0 to 1. */
LF_INLINE lf_run lf_cell_share(lf_run distance, float cell)
{
    lf_run share = 0.5f - distance / cell;
    return LF_LESSER(LF_GREATER(share, 0), 1);
}

#endif
