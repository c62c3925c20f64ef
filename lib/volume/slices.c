/* Putting tilted or unevenly spaced DICOM slices where they belong. dcm2niix 1.0.20220720 stacks such slices soundly,
 * but misplaces the stack, and its corrected copies, by up to centimetres. Its log has the true positions. */
#include "lib/base/array.h"
#include "lib/base/error.h"
#include "lib/volume/formats.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *start, *end;
} passage;

/* What follows the last `words` in a passage, or NULL. */
static const char *after(passage text, const char *words)
{
    const char *found = NULL;
    for (const char *at = text.start; (at = strstr(at, words)) && at < text.end; at++)
        found = at + strlen(words);
    return found;
}

/* The lines about a series end with "Convert 28 DICOM as STEM (512x512x28x1)". */
static passage find_passage(const char *log, const char *file)
{
    char last[PATH_MAX + 16];
    snprintf(last, sizeof last, " DICOM as %.*s (", (int)(strlen(file) - strlen(".nii")), file);
    passage text = {log, strstr(log, last) ? strstr(log, last) : log};
    const char *earlier = after(text, " DICOM as ");
    return (passage){earlier ? earlier : log, text.end};
}

static bool read_numbers(const char *at, int count, double *out)
{
    for (char *end; at && count > 0; count--, at = end) {
        *out = strtod(at, &end);
        if (end == at || !isfinite(*out++))
            return false;
    }
    return at;
}

/* Finds the position and the two axes of the series' first file, in LPS. */
static bool read_first_file(const char *log, passage series, double position[3], double axes[6])
{
    const char *name = after(series, "\nConverting ");
    char heading[PATH_MAX + 16];
    snprintf(heading, sizeof heading, "DICOM file: %.*s\n", name ? (int)strcspn(name, "\n") : 0, name ? name : "");
    passage file = {strstr(log, heading), NULL};
    if (!file.start || !(file.end = strstr(file.start, "(0020,0037)")))
        return false;
    return read_numbers(after(file, "(0020,0032)"), 3, position) && read_numbers(strchr(file.end, ')') + 1, 6, axes);
}

/* Sets the map, in which the third index is a distance along the normal, and the slices' `depths` in that direction. */
static bool read_stack(const char *log, passage series, const lf_volume *volume, lf_vec spacing, lf_affine *map,
                       double *depths)
{
    const int count = (int)volume->layout.size[2];
    double first[3], axes[6], travel[3];
    const char *gaps = after(series, "\ndx=[");
    if (!read_first_file(log, series, first, axes) || (gaps && !read_numbers(gaps, count, depths)))
        return false;
    lf_vec u = lf_xyz(-axes[0], -axes[1], axes[2]), v = lf_xyz(-axes[3], -axes[4], axes[5]), normal = lf_cross(u, v);
    /* From the first slice to the last. */
    lf_vec along = read_numbers(after(series, " Slice =["), 3, travel) ? lf_xyz(-travel[0], -travel[1], travel[2])
                                                                       : lf_scale(normal, spacing.z * (count - 1));
    for (int k = 0; !gaps && k < count; k++)
        depths[k] = k * fabs(lf_dot(along, normal)) / (count - 1);
    *map = (lf_affine){{lf_scale(u, spacing.x), lf_scale(v, spacing.y), lf_scale(along, 1 / lf_dot(along, normal))},
                       lf_xyz(-first[0], -first[1], first[2])};
    const double span = depths[count - 1];
    if (lf_dot(lf_sub(map->origin, volume->to_world.origin), normal) >
        0.1 * span) { /* the first file is the last slice */
        map->origin = lf_step(map->origin, map->column[2], -span);
        for (int k = 0; 2 * k < count; k++) {
            double low = depths[k];
            depths[k] = span - depths[count - 1 - k];
            depths[count - 1 - k] = span - low;
        }
    }
    for (int k = 1; k < count; k++)
        if (!(depths[k] > depths[k - 1]))
            return false;
    return true;
}

/* Fills the slices of `layout`, `step` apart, from the two on either side of each. `upper` has room for one. */
static void interpolate(const lf_volume *volume, const double *depths, double step, const lf_volume_layout *layout,
                        float *out, float *upper)
{
    const int area = (int)(layout->size[0] * layout->size[1]);
    for (int k = 0, below = 0; k < layout->size[2]; k++, out += area) {
        while (below + 2 < volume->layout.size[2] && depths[below + 1] < k * step)
            below++;
        float t = (float)lf_min((k * step - depths[below]) / (depths[below + 1] - depths[below]), 1);
        lf_volume_convert(volume, (int64_t)below * area, area, 0, 1, out);
        lf_volume_convert(volume, (int64_t)(below + 1) * area, area, 0, 1, upper);
        for (int i = 0; i < area; i++)
            out[i] += t * (upper[i] - out[i]);
    }
}

/* `depths` has room for twice the slices. */
static lf_status restack(lf_volume *volume, lf_affine map, double *depths, bool uneven, lf_error *err)
{
    lf_volume_layout layout = volume->layout;
    const int count = (int)layout.size[2];
    for (int k = 1; k < count; k++)
        depths[count + k - 1] = depths[k] - depths[k - 1];
    const double step = lf_quantile(depths + count, count - 1, 0.25); /* the finer spacing, but not one stray gap */
    map.column[2] = lf_scale(map.column[2], step);
    for (int row = 0; row < 3; row++)
        for (int k = 0; k < 4; k++)
            layout.to_world[row][k] = (k < 3 ? map.column[k] : map.origin).v[row] + 0;
    layout.size[2] = (int64_t)lf_min(depths[count - 1] / step + 1.1, INT_MAX);
    layout.type = uneven ? LF_FLOAT32 : layout.type;
    LF_TRY(lf_volume_check_layout(&layout, err));
    if (uneven) {
        float *voxels =
            lf_alloc_large(lf_byte_count(&layout) + (size_t)(layout.size[0] * layout.size[1]) * sizeof *voxels);
        if (!voxels)
            return LF_NO_MEMORY(err);
        interpolate(volume, depths, step, &layout, voxels, voxels + lf_voxel_count(&layout));
        free(volume->owned);
        volume->voxels = volume->owned = voxels;
        lf_warn(volume->warning,
                "its %d slices are unevenly spaced or some are missing, so %lld even ones are interpolated from them",
                count, (long long)layout.size[2]);
    }
    volume->layout = layout;
    volume->to_world = map;
    lf_affine_invert(&map, &volume->to_index);
    return LF_OK;
}

bool lf_slices_are_irregular(const char *log, const char *file)
{
    passage series = find_passage(log, file);
    return after(series, "Gantry Tilt based on") || after(series, "\ndx=[");
}

lf_status lf_place_slices(const char *log, const char *file, lf_volume *volume, lf_error *err)
{
    const lf_vec *column = volume->to_world.column;
    const lf_vec spacing = lf_xyz(lf_length(column[0]), lf_length(column[1]), lf_length(column[2]));
    const passage series = find_passage(log, file);
    double *depths = calloc(2 * (size_t)volume->layout.size[2], sizeof *depths);
    if (!depths)
        return LF_NO_MEMORY(err);
    lf_affine map;
    lf_status status = read_stack(log, series, volume, spacing, &map, depths)
                           ? restack(volume, map, depths, after(series, "\ndx=["), err)
                           : LF_FAIL(err, LF_ERR_FORMAT,
                                     "its slices are tilted or unevenly spaced, and their positions are unknown, "
                                     "repeated or out of order");
    free(depths);
    return status;
}
