/* A network's lumen, voxelised on a scan's own grid. */
#ifndef LUMENFIT_MASK_H
#define LUMENFIT_MASK_H

#include <lumenfit/device.h>
#include <lumenfit/measure.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    LF_MASK_PARTIAL, /* the share of each voxel that is lumen, from 0 to 1: bytes, with a slope of 1/128 */
    LF_MASK_BINARY,  /* bytes: 1 where a voxel's centre is in the lumen, else 0 */
    LF_MASK_LABELS,  /* the same voxels hold their branch's id, in the smallest unsigned type that has room */
} lf_mask_kind;

/* Makes a volume with the size and orientation of `scan`, which the network was fitted to. The lumen follows the
 * sections of `survey`, which must be this network's, as a surface does; if it is NULL, the network's circles. Ends are
 * flat. Free the result with lf_volume_free(). */
LF_API lf_status lf_mask_create_with(const lf_network *network, const lf_survey *survey, const lf_volume *scan,
                                     lf_mask_kind kind, lf_device *device, lf_volume **out, lf_error *err);

/* The same without a survey: the network's circles. */
LF_API lf_status lf_mask_create(const lf_network *network, const lf_volume *scan, lf_mask_kind kind, lf_device *device,
                                lf_volume **out, lf_error *err);

#ifdef __cplusplus
}
#endif
#endif
