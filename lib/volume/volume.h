/* The inside of a volume, for the library's own use. */
#ifndef LF_VOLUME_H
#define LF_VOLUME_H

#include "lib/base/array.h"
#include "lib/base/vec.h"

#include <lumenfit/volume.h>
#include <stddef.h>

#define LF_WARNING_SIZE 512

/* What tells a file from every other, whatever path leads to it. */
typedef struct {
    uint64_t device, node;
} lf_file_id;

struct lf_volume {
    lf_volume_layout layout; /* with a slope that is never 0 */
    lf_affine to_world, to_index;
    const void *voxels;
    void *owned; /* freed with the volume */
    const char *format;
    int64_t frames;
    LF_ARRAY(lf_file_id) sources;
    char warning[LF_WARNING_SIZE];
};

size_t lf_voxel_size(lf_voxel_type type);

static inline int64_t lf_voxel_count(const lf_volume_layout *layout)
{
    return layout->size[0] * layout->size[1] * layout->size[2];
}

static inline size_t lf_byte_count(const lf_volume_layout *layout)
{
    return (size_t)lf_voxel_count(layout) * lf_voxel_size(layout->type);
}

static inline double lf_finest_spacing(const lf_volume *volume)
{
    const lf_vec *column = volume->to_world.column;
    return lf_min(lf_length(column[0]), lf_min(lf_length(column[1]), lf_length(column[2])));
}

/* Checks the size and the orientation against what the library can work with. */
lf_status lf_volume_check_layout(const lf_volume_layout *layout, lf_error *err);

/* Like lf_volume_wrap(), but the voxels are freed with the volume, or at once if it cannot be made. */
lf_status lf_volume_adopt(const lf_volume_layout *layout, void *voxels, lf_volume **out, lf_error *err);

/* (stored - zero) * gain for `count` voxels from number `first`. A voxel that is not finite gives 0. */
void lf_volume_convert(const lf_volume *volume, int64_t first, int count, double zero, double gain, float *out);

/* The same between the voxels, by trilinear interpolation at `count` indices. The border continues outward. */
void lf_volume_interpolate(const lf_volume *volume, const lf_vec *indices, int count, double zero, double gain,
                           double *out);

/* A checksum, never 0, of the voxels round a world position. */
uint32_t lf_volume_mark(const lf_volume *volume, lf_vec world);

/* Whether a place lies inside some voxel. */
bool lf_volume_has_index(const lf_volume *volume, lf_vec index);

static inline bool lf_volume_contains(const lf_volume *volume, lf_vec world)
{
    return lf_volume_has_index(volume, lf_affine_apply(&volume->to_index, world));
}

#endif
