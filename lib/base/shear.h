/* Telling a grid whose axes are not at right angles, as a tilted gantry gives. */
#ifndef LF_SHEAR_H
#define LF_SHEAR_H

#include "lib/base/vec.h"

static inline bool lf_is_sheared(const double to_world[][4])
{
    const lf_affine map = lf_affine_from_rows(to_world);
    for (int k = 0; k < 3; k++)
        if (!(fabs(lf_dot(lf_unit(map.column[k]), lf_unit(map.column[(k + 1) % 3]))) < 1e-3))
            return true;
    return false;
}

#endif
