/* A scalar 3-D image and its place in the world. A volume never changes, so threads may share one. */
#ifndef LUMENFIT_VOLUME_H
#define LUMENFIT_VOLUME_H

#include <lumenfit/status.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LF_MAX_AXIS_VOXELS 32767
#define LF_MAX_VOXELS ((int64_t)1 << 36)

typedef enum {
    LF_UINT8,
    LF_INT8,
    LF_UINT16,
    LF_INT16,
    LF_UINT32,
    LF_INT32,
    LF_UINT64,
    LF_INT64,
    LF_FLOAT32,
    LF_FLOAT64,
} lf_voxel_type;

typedef struct {
    int64_t size[3]; /* the first axis runs fastest in memory */
    lf_voxel_type type;
    double to_world[3][4];   /* from a voxel's indices (i, j, k, 1) to its centre in RAS millimetres */
    double slope, intercept; /* grey value = slope * stored + intercept; a slope of 0 means no scaling */
} lf_volume_layout;

typedef struct lf_volume lf_volume;

/* Reads a single-file NIfTI-1 or NIfTI-2 image, gzipped or not. */
LF_API lf_status lf_volume_read(const char *path, lf_volume **out, lf_error *err);

/* Describes voxels that are already in memory, in native byte order. They are not copied, and must stay unchanged
 * until the volume is freed. */
LF_API lf_status lf_volume_wrap(const lf_volume_layout *layout, const void *voxels, lf_volume **out, lf_error *err);

/* Writes NIfTI-1, gzipped if `path` ends in ".gz". On failure an existing file is left as it was. */
LF_API lf_status lf_volume_write(const lf_volume *volume, const char *path, lf_error *err);

LF_API const lf_volume_layout *lf_volume_get_layout(const lf_volume *volume);
LF_API const void *lf_volume_get_voxels(const lf_volume *volume);

/* What a user should know about the file (voxels that are not numbers, a doubtful orientation), or "". */
LF_API const char *lf_volume_get_warning(const lf_volume *volume);

/* Accepts NULL. */
LF_API void lf_volume_free(lf_volume *volume);

#ifdef __cplusplus
}
#endif
#endif
