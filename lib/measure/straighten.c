/* Resampling the scan in the planes of a course's stations. */
#include "lib/base/array.h"
#include "lib/base/error.h"
#include "lib/base/parallel.h"
#include "lib/volume/volume.h"

#include <lumenfit/straighten.h>

#define MAX_HALF 512 /* pixels on either side of the axis */

typedef struct {
    const lf_course *course;
    const lf_volume *volume;
    int half;
    double pixel;
    float *values;
} straightening;

static bool fill_slice(void *context, int number)
{
    const straightening *s = context;
    const lf_station *station = &s->course->stations[number];
    const lf_affine *to_index = &s->volume->to_index;
    const lf_volume_layout *layout = &s->volume->layout;
    lf_vec centre = lf_affine_apply(to_index, lf_vec_load(station->position));
    lf_vec right = lf_affine_turn(to_index, lf_scale(lf_vec_load(station->normal), s->pixel));
    lf_vec up = lf_affine_turn(to_index, lf_scale(lf_vec_load(station->binormal), s->pixel));
    int side = 2 * s->half + 1;
    float *out = s->values + (size_t)number * (size_t)(side * side);
    lf_vec indices[2 * MAX_HALF + 1];
    double row[2 * MAX_HALF + 1];
    for (int v = -s->half; v <= s->half; v++) {
        for (int u = 0; u < side; u++)
            indices[u] = lf_step(lf_step(centre, up, v), right, u - s->half);
        lf_volume_interpolate(s->volume, indices, side, 0, layout->slope, row);
        for (int u = 0; u < side; u++)
            *out++ = (float)(row[u] + layout->intercept);
    }
    return true;
}

lf_status lf_course_straighten(const lf_course *course, const lf_volume *volume, double half_width, lf_volume **out,
                               lf_error *err)
{
    LF_REQUIRE(err, course, volume, out);
    double spacing = lf_finest_spacing(volume);
    if (!(half_width >= 0 && half_width <= MAX_HALF * spacing))
        return LF_FAIL(err, LF_ERR_ARGUMENT, "the half width is %g mm, and must be from 0 to %g mm (%d voxels)",
                       half_width, MAX_HALF * spacing, MAX_HALF);
    if (!(course->length > 0))
        return LF_FAIL(err, LF_ERR_ARGUMENT, "the course has no length");
    if (half_width == 0)
        half_width = lf_max(2.5 * course->mean_radius, 1.5 * course->greatest_radius) + 2 * spacing;
    /* Two pixels to a voxel keep a thin vessel round. A wide one needs no more than the scan has. */
    double voxels = half_width / spacing;
    straightening s = {course, volume, (int)ceil(lf_clamp(lf_max(lf_min(2 * voxels, 32), voxels), 8, MAX_HALF)), 0,
                       NULL};
    s.pixel = half_width / s.half;
    lf_volume_layout layout = {{2 * s.half + 1, 2 * s.half + 1, (int64_t)course->station_count},
                               LF_FLOAT32,
                               {{s.pixel, 0, 0, -half_width},
                                {0, s.pixel, 0, -half_width},
                                {0, 0, course->length / (double)(course->station_count - 1), 0}},
                               1,
                               0};
    s.values = lf_alloc_large((size_t)lf_voxel_count(&layout) * sizeof *s.values);
    if (!s.values)
        return LF_NO_MEMORY(err);
    lf_parallel((int)course->station_count, fill_slice, &s);
    return lf_volume_adopt(&layout, s.values, out, err);
}
