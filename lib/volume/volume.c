#include "lib/volume/volume.h"

#include "lib/base/error.h"

#include <stdlib.h>

/* Each type with its C type, and the type that holds its values exactly enough to subtract them. */
#define VOXEL_TYPES(X)                                                                                                 \
    X(LF_UINT8, uint8_t, float)                                                                                        \
    X(LF_INT8, int8_t, float)                                                                                          \
    X(LF_UINT16, uint16_t, float)                                                                                      \
    X(LF_INT16, int16_t, float)                                                                                        \
    X(LF_UINT32, uint32_t, double)                                                                                     \
    X(LF_INT32, int32_t, double)                                                                                       \
    X(LF_UINT64, uint64_t, double)                                                                                     \
    X(LF_INT64, int64_t, double)                                                                                       \
    X(LF_FLOAT32, float, float)                                                                                        \
    X(LF_FLOAT64, double, double)

/* Scaled values beyond this count as not finite, so that their squares stay within a float. */
#define LARGEST 1e15

size_t lf_voxel_size(lf_voxel_type type)
{
#define SIZE(name, stored, exact) [name] = sizeof(stored),
    static const size_t sizes[] = {VOXEL_TYPES(SIZE)};
    return sizes[type];
}

lf_status lf_volume_check_layout(const lf_volume_layout *layout, lf_error *err)
{
    const int64_t *size = layout->size;
    if ((unsigned)layout->type > LF_FLOAT64)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "%d is not a voxel type", (int)layout->type);
    for (int k = 0; k < 3; k++)
        if (size[k] < 2 || size[k] > LF_MAX_AXIS_VOXELS)
            return LF_FAIL(err, LF_ERR_FORMAT,
                           "the image has %lld x %lld x %lld voxels; a 3-D volume needs from 2 to %d along each axis",
                           (long long)size[0], (long long)size[1], (long long)size[2], LF_MAX_AXIS_VOXELS);
    if (lf_voxel_count(layout) > LF_MAX_VOXELS)
        return LF_FAIL(err, LF_ERR_FORMAT, "the volume has %lld voxels, and the limit is %lld",
                       (long long)lf_voxel_count(layout), (long long)LF_MAX_VOXELS);
    lf_affine to_world = lf_affine_from_rows(layout->to_world), to_index;
    if (!lf_affine_invert(&to_world, &to_index))
        return LF_FAIL(err, LF_ERR_FORMAT, "the voxel-to-world matrix is singular or not finite");
    if (!isfinite(layout->slope + layout->intercept))
        return LF_FAIL(err, LF_ERR_FORMAT, "the grey values' slope or intercept is not finite");
    return LF_OK;
}

lf_status lf_volume_wrap(const lf_volume_layout *layout, const void *voxels, lf_volume **out, lf_error *err)
{
    LF_REQUIRE(err, layout, voxels, out);
    LF_TRY(lf_volume_check_layout(layout, err));
    lf_volume *volume = calloc(1, sizeof *volume);
    if (!volume)
        return LF_NO_MEMORY(err);
    volume->layout = *layout;
    if (layout->slope == 0) {
        volume->layout.slope = 1;
        volume->layout.intercept = 0;
    }
    volume->to_world = lf_affine_from_rows(layout->to_world);
    lf_affine_invert(&volume->to_world, &volume->to_index);
    volume->voxels = voxels;
    volume->format = "";
    volume->frames = 1;
    *out = volume;
    return LF_OK;
}

const lf_volume_layout *lf_volume_get_layout(const lf_volume *volume)
{
    return volume ? &volume->layout : NULL;
}

const void *lf_volume_get_voxels(const lf_volume *volume)
{
    return volume ? volume->voxels : NULL;
}

const char *lf_volume_get_format(const lf_volume *volume)
{
    return volume ? volume->format : "";
}

int64_t lf_volume_get_frames(const lf_volume *volume)
{
    return volume ? volume->frames : 0;
}

const char *lf_volume_get_warning(const lf_volume *volume)
{
    return volume ? volume->warning : "";
}

lf_status lf_volume_adopt(const lf_volume_layout *layout, void *voxels, lf_volume **out, lf_error *err)
{
    const lf_status status = lf_volume_wrap(layout, voxels, out, err);
    if (status == LF_OK)
        (*out)->owned = voxels;
    else
        free(voxels);
    return status;
}

void lf_volume_free(lf_volume *volume)
{
    if (!volume)
        return;
    free(volume->owned);
    free(volume->sources.at);
    free(volume);
}

void lf_volume_convert(const lf_volume *volume, int64_t first, int count, double zero, double gain, float *out)
{
#define CONVERT(name, stored, exact)                                                                                   \
    case name:                                                                                                         \
        for (int i = 0; i < count; i++) {                                                                              \
            float value = (float)(((exact)((const stored *)volume->voxels)[first + i] - (exact)zero) * (exact)gain);   \
            out[i] = fabsf(value) < (float)LARGEST ? value : 0;                                                        \
        }                                                                                                              \
        break;
    switch (volume->layout.type) {
        VOXEL_TYPES(CONVERT)
    }
}

static void find_range(const lf_volume *volume, double *least, double *greatest)
{
    const lf_volume_layout *layout = &volume->layout;
    double low = INFINITY, high = -INFINITY;
#define RANGE(name, stored, exact)                                                                                     \
    case name:                                                                                                         \
        for (int64_t i = 0, count = lf_voxel_count(layout); i < count; i++) {                                          \
            double value = (double)((const stored *)volume->voxels)[i];                                                \
            if ((value < low || value > high) && isfinite(value)) {                                                    \
                low = lf_min(low, value);                                                                              \
                high = lf_max(high, value);                                                                            \
            }                                                                                                          \
        }                                                                                                              \
        break;
    switch (layout->type) {
        VOXEL_TYPES(RANGE)
    }
    *least = low > high ? NAN : layout->slope * (layout->slope < 0 ? high : low) + layout->intercept;
    *greatest = low > high ? NAN : layout->slope * (layout->slope < 0 ? low : high) + layout->intercept;
}

void lf_volume_find_range(const lf_volume *volume, double *least, double *greatest)
{
    double low = NAN, high = NAN;
    if (volume)
        find_range(volume, &low, &high);
    if (least)
        *least = low;
    if (greatest)
        *greatest = high;
}

static inline double interpolate_at(const lf_volume *volume, lf_vec index, double zero, double gain)
{
    const int64_t *size = volume->layout.size;
    const int64_t row = size[0], slice = row * size[1];
    int64_t first = 0;
    double t[3], corner[8] = {0};
    for (int k = 2; k >= 0; k--) {
        double inside = lf_clamp(index.v[k], 0, (double)size[k] - 1.000001);
        int64_t cell = (int64_t)inside;
        t[k] = inside - (double)cell;
        first = first * size[k] + cell;
    }
#define FETCH(name, stored, exact)                                                                                     \
    case name:                                                                                                         \
        for (int c = 0; c < 8; c++)                                                                                    \
            corner[c] =                                                                                                \
                (double)((const stored *)volume->voxels)[first + (c & 1) + (c >> 1 & 1) * row + (c >> 2) * slice];     \
        break;
    switch (volume->layout.type) {
        VOXEL_TYPES(FETCH)
    }
    if (volume->layout.type >= LF_FLOAT32)
        for (int c = 0; c < 8; c++)
            corner[c] = fabs((corner[c] - zero) * gain) < LARGEST ? corner[c] : zero;
    double near = lf_mix(lf_mix(corner[0], corner[1], t[0]), lf_mix(corner[2], corner[3], t[0]), t[1]);
    double far = lf_mix(lf_mix(corner[4], corner[5], t[0]), lf_mix(corner[6], corner[7], t[0]), t[1]);
    return (lf_mix(near, far, t[2]) - zero) * gain;
}

void lf_volume_interpolate(const lf_volume *volume, const lf_vec *indices, int count, double zero, double gain,
                           double *out)
{
    for (int i = 0; i < count; i++)
        out[i] = interpolate_at(volume, indices[i], zero, gain);
}

double lf_volume_sample(const lf_volume *volume, const double position[3])
{
    if (!volume || !position || !lf_volume_contains(volume, lf_vec_load(position)))
        return NAN;
    return interpolate_at(volume, lf_affine_apply(&volume->to_index, lf_vec_load(position)), 0, volume->layout.slope) +
           volume->layout.intercept;
}

bool lf_volume_has_index(const lf_volume *volume, lf_vec index)
{
    for (int k = 0; k < 3; k++)
        if (!(index.v[k] >= -0.501 && index.v[k] <= (double)volume->layout.size[k] - 0.499))
            return false;
    return true;
}
