/* A curved slab that holds a network, as seen along one of the scan's axes. It fills the whole view and is no thicker
 * on the network than beside it, so a projection of it shows no tube that the scan does not have. */
#ifndef LF_SLAB_H
#define LF_SLAB_H

#include "lib/volume/volume.h"

#include <lumenfit/network.h>

/* Knots lie at every voxel along the line of sight, and `stride` voxels apart across it. */
typedef struct {
    int stride[3], size[3];
    uint8_t *inside; /* 1 or 0 for each knot, the first axis running fastest */
} lf_slab;

/* For the box of `size` voxels from `low`. False if memory runs out; free `inside` either way. */
bool lf_slab_create(const lf_network *network, const lf_volume *volume, const int low[3], const int size[3], int axis,
                    lf_slab *slab);

/* Interpolates from 0 outside to 1 inside, at the size[0] knots along a row of the box. */
void lf_slab_weigh_row(const lf_slab *slab, int y, int z, float *restrict weights);

/* How many voxels a millimetre can be along an axis. */
static inline double lf_per_millimetre(const lf_volume *volume, int axis)
{
    const lf_vec *c = volume->to_index.column;
    return lf_length(lf_xyz(c[0].v[axis], c[1].v[axis], c[2].v[axis]));
}

#endif
