/* A scalar 3-D image and its place in the world. A volume never changes, so threads may share one. */
#ifndef LUMENFIT_VOLUME_H
#define LUMENFIT_VOLUME_H

#include <lumenfit/status.h>
#include <stdbool.h>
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

/* Reads NIfTI-1 or NIfTI-2 (one file or a pair, gzipped or not), NRRD or MetaImage, told apart by content; or a folder
 * of DICOM files, or one that holds a whole volume. DICOM is parsed in child processes, by a program that is installed
 * beside the library. */
LF_API lf_status lf_volume_read(const char *path, lf_volume **out, lf_error *err);

typedef enum {
    LF_TRANSFORM_AUTO, /* the one that 3D Slicer would take */
    LF_TRANSFORM_QFORM,
    LF_TRANSFORM_SFORM,
} lf_transform;

/* Messages name these as the command does: --frame, --series. */
typedef struct {
    int64_t frame;          /* of a 4-D series, from 0; if it is negative, a series is refused */
    const char *series;     /* a DICOM series' number or name; if it is NULL, there must be only one */
    lf_transform transform; /* which of a NIfTI file's two places it */
    /* If a DICOM series remains to be chosen, this is told of each before the call fails. It may be NULL. */
    void (*offer_series)(void *user, const char *name, const int64_t size[3], int64_t frames);
    void *user;
} lf_volume_options;

LF_API lf_volume_options lf_volume_defaults(void);

/* A choice that is missing or impossible gives LF_ERR_ARGUMENT. `options` may be NULL for the defaults. */
LF_API lf_status lf_volume_read_with(const char *path, const lf_volume_options *options, lf_volume **out,
                                     lf_error *err);

/* Whether `path` is a folder, or a file in one of the formats above, be it sound or not. */
LF_API bool lf_is_volume(const char *path);

/* Describes voxels that are already in memory, in native byte order. They are not copied, and must stay unchanged
 * until the volume is freed. */
LF_API lf_status lf_volume_wrap(const lf_volume_layout *layout, const void *voxels, lf_volume **out, lf_error *err);

/* Writes NRRD if `path` ends in ".nrrd", and otherwise NIfTI-1, gzipped if it ends in ".gz". NRRD has no slope or
 * intercept, so scaled grey values become floats there. On failure an existing file is left as it was. */
LF_API lf_status lf_volume_write(const lf_volume *volume, const char *path, lf_error *err);

LF_API const lf_volume_layout *lf_volume_get_layout(const lf_volume *volume);
LF_API const void *lf_volume_get_voxels(const lf_volume *volume);

/* The grey value at a place in RAS millimetres, interpolated between the voxels; NaN outside them. */
LF_API double lf_volume_sample(const lf_volume *volume, const double position[3]);

/* The least and the greatest finite grey value, from a pass over every voxel; NaN if there is none. */
LF_API void lf_volume_find_range(const lf_volume *volume, double *least, double *greatest);

/* The format that it was read from, such as "NRRD", or "". */
LF_API const char *lf_volume_get_format(const lf_volume *volume);

/* Whether `path` leads to a file that was read for it: a header, its data, or any DICOM file in its folder. */
LF_API bool lf_volume_was_read_from(const lf_volume *volume, const char *path);

/* How many frames its file has: more than 1 for a 4-D series. */
LF_API int64_t lf_volume_get_frames(const lf_volume *volume);

/* What a user should know about the file (voxels that are not numbers, a doubtful orientation), or "". */
LF_API const char *lf_volume_get_warning(const lf_volume *volume);

/* Accepts NULL. */
LF_API void lf_volume_free(lf_volume *volume);

#ifdef __cplusplus
}
#endif
#endif
