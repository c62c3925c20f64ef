/* Masks without the check that the network is the scan's. */
#ifndef LF_MASK_H
#define LF_MASK_H

#include <lumenfit/mask.h>

/* Like lf_mask_create_with(), but it reads none of the voxels of `grid`. */
lf_status lf_voxelise(const lf_network *network, const lf_survey *survey, const lf_volume *grid, lf_mask_kind kind,
                      lf_device *device, lf_volume **out, lf_error *err);

#endif
