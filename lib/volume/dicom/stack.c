/* Placing a series' slices, each by its own position. */
#include "lib/base/error.h"
#include "lib/volume/dicom/dicom.h"

#include <string.h>

/* Slices share a position if they are nearer each other than both of these. */
#define SAME_MM 0.05
#define SAME_OF_GAP 0.02
/* Positions are written with few digits, so a slice counts as in its place within this much. */
#define ROUNDING_MM 0.2
#define ROUNDING_OF_GAP 0.25
#define ROUNDING_OF_PIXEL 0.5

static lf_vec from_lps(const double lps[3])
{
    return lf_xyz(-lps[0], -lps[1], lps[2]);
}

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static int by_time(const lf_member *a, const lf_member *b)
{
    const int orders[] = {compare(a->about->instance, b->about->instance),
                          compare(a->about->acquisition, b->about->acquisition),
                          compare(a->about->time, b->about->time), compare(a->file, b->file)};
    for (int k = 0; k < LF_COUNT(orders); k++)
        if (orders[k])
            return orders[k];
    return compare(a->frame, b->frame);
}

static int by_depth(const void *a, const void *b)
{
    const int order = compare(((const lf_member *)a)->depth, ((const lf_member *)b)->depth);
    return order ? order : by_time(a, b);
}

static int by_level(const void *a, const void *b)
{
    const int order = ((const lf_member *)a)->level - ((const lf_member *)b)->level;
    return order ? order : by_time(a, b);
}

static void sort_members(lf_series *series, int (*order)(const void *, const void *))
{
    qsort(series->members.at, (size_t)series->members.count, sizeof *series->members.at, order);
}

/* The grid of one slice, with the unit normal as its third axis. */
static lf_affine take_plane(lf_series *series)
{
    const lf_dicom_slice *slice = series->members.at->about;
    lf_vec u = from_lps(slice->axes), v = from_lps(slice->axes + 3);
    if (!(lf_length(lf_cross(u, v)) > 0.5)) {
        lf_warn_unoriented(series->warning);
        u = lf_xyz(-1, 0, 0);
        v = lf_xyz(0, -1, 0);
    }
    const bool sized = slice->spacing[0] > 0 && slice->spacing[1] > 0;
    if (!sized)
        lf_warn(series->warning, "it does not give the size of its pixels, which is taken as 1 mm");
    return (lf_affine){{lf_scale(lf_unit(u), sized ? slice->spacing[0] : 1),
                        lf_scale(lf_unit(v), sized ? slice->spacing[1] : 1), lf_unit(lf_cross(u, v))},
                       lf_xyz(0, 0, 0)};
}

static void take_depths(lf_series *series, lf_vec normal)
{
    const lf_dicom_slice *first = series->members.at->about;
    const double gap = first->spacing[2] != 0 ? fabs(first->spacing[2]) : 1;
    if (!first->placed) {
        lf_warn(series->warning, "its slices have no positions, and are stacked by their numbers, %g mm apart", gap);
        sort_members(series, by_depth);
    }
    LF_EACH (lf_member, member, series->members)
        member->depth = first->placed ? lf_dot(from_lps(member->about->position), normal)
                                      : (double)(member - series->members.at) * gap;
    sort_members(series, by_depth);
}

/* Numbers the distinct positions. */
static bool take_levels(lf_series *series)
{
    lf_member *members = series->members.at;
    lf_doubles gaps = {0};
    bool ok = true;
    for (int m = 1; ok && m < series->members.count; m++)
        ok = members[m].depth - members[m - 1].depth < 1e-3 || LF_PUSH(gaps, members[m].depth - members[m - 1].depth);
    const double least =
        gaps.count ? lf_clamp(SAME_OF_GAP * lf_quantile(gaps.at, gaps.count, 0.75), 1e-3, SAME_MM) : INFINITY;
    for (int m = 1; m < series->members.count; m++)
        members[m].level = members[m - 1].level + (members[m].depth - members[m - 1].depth >= least);
    series->levels = members[series->members.count - 1].level + 1;
    sort_members(series, by_level);
    free(gaps.at);
    return ok;
}

static bool is_copy(const lf_member *a, const lf_member *b)
{
    return a->level == b->level && a->frame == b->frame && a->about->instance == b->about->instance &&
           a->about->time == b->about->time && strcmp(a->about->image, b->about->image) == 0;
}

static void drop_members(lf_series *series, bool all_but_one)
{
    lf_member *members = series->members.at;
    int kept = 0;
    for (int m = 0; m < series->members.count; m++) {
        bool dropped = false;
        for (int k = kept - 1; !dropped && k >= 0 && members[k].level == members[m].level; k--)
            dropped = all_but_one || is_copy(&members[k], &members[m]);
        if (!dropped)
            members[kept++] = members[m];
    }
    series->members.count = kept;
}

/* Positions that all repeat alike make frames. A few that repeat are where slabs overlap. */
static void take_frames(lf_series *series)
{
    drop_members(series, false);
    int least = INT_MAX, most = 0, repeated = 0;
    for (int m = 0, count = 1; m < series->members.count; m++, count++)
        if (m + 1 == series->members.count || series->members.at[m + 1].level != series->members.at[m].level) {
            least = lf_imin(least, count);
            most = lf_imax(most, count);
            repeated += count > 1;
            count = 0;
        }
    series->frames = least == most ? most : 1;
    if (least == most)
        return;
    if (2 * repeated > series->levels)
        lf_explain(&series->fault,
                   "its slice positions occur from %d to %d times each: it is a 4-D series that lacks some files, or "
                   "several acquisitions that overlap",
                   least, most);
    lf_warn(series->warning, "its slabs overlap at %d slice positions, where the first slice of each is used",
            repeated);
    drop_members(series, true);
}

static lf_vec position_of(const lf_member *member, lf_vec normal)
{
    return member->about->placed ? from_lps(member->about->position) : lf_scale(normal, member->depth);
}

/* The slices lie along a line, which a tilted gantry turns away from their normal. */
static void take_line(lf_series *series, lf_affine map)
{
    const lf_vec normal = map.column[2];
    const lf_member *first = series->members.at, *last = first + series->members.count - series->frames;
    const double span = last->depth - first->depth, gap = span / (series->levels - 1),
                 pixel = lf_min(lf_length(map.column[0]), lf_length(map.column[1]));
    map.origin = position_of(first, normal);
    lf_vec along = lf_scale(lf_sub(position_of(last, normal), map.origin), 1 / span);
    if (lf_distance(along, normal) * span < 0.1 * pixel)
        along = normal;
    LF_EACH (const lf_member, member, series->members) {
        const double depth = member->depth - first->depth,
                     aside = lf_distance(position_of(member, normal), lf_step(map.origin, along, depth));
        series->uneven |= fabs(depth - member->level * gap) > lf_min(ROUNDING_MM, ROUNDING_OF_GAP * gap);
        if (!(aside <= ROUNDING_OF_PIXEL * pixel))
            lf_explain(&series->fault, "its slices do not lie in one stack: image %d is %.2g mm to the side of it",
                       member->about->instance, aside);
    }
    map.column[2] = lf_scale(along, gap);
    for (int row = 0; row < 3; row++)
        for (int k = 0; k < 4; k++)
            series->layout.to_world[row][k] = (k < 3 ? map.column[k] : map.origin).v[row] + 0; /* never -0 */
}

static void check_pixels(const lf_study *study, lf_series *series)
{
    LF_EACH (const lf_member, member, series->members) {
        const lf_dicom_slice *slice = member->about;
        if (slice->colour)
            lf_explain(&series->fault, "its pixels are colours, not grey values");
        else if (slice->bits != 8 && slice->bits != 16 && slice->bits != 32)
            lf_explain(&series->fault, "its pixels have %d bits, not 8, 16 or 32", slice->bits);
        else if (slice->fault[0])
            lf_explain(&series->fault, "%s: %s", study->files.at[member->file].path, slice->fault);
    }
}

bool lf_stack_series(const lf_study *study, lf_series *series)
{
    const lf_dicom_slice *slice = series->members.at->about;
    const lf_affine plane = take_plane(series);
    take_depths(series, plane.column[2]);
    if (!take_levels(series))
        return false;
    take_frames(series);
    series->layout = (lf_volume_layout){.size = {slice->columns, slice->rows, series->levels}};
    if (series->levels > 1)
        take_line(series, plane);
    check_pixels(study, series);
    if (!series->fault.message[0])
        lf_volume_check_layout(&series->layout, &series->fault);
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
static lf_status resample(lf_volume *volume, double *depths, lf_error *err)
{
    lf_volume_layout layout = volume->layout;
    const int count = (int)layout.size[2];
    for (int k = 1; k < count; k++)
        depths[count + k - 1] = depths[k] - depths[k - 1];
    const double step = lf_quantile(depths + count, count - 1, 0.25); /* the finer spacing, but not one stray gap */
    for (int row = 0; row < 3; row++)
        layout.to_world[row][2] *= step * (count - 1) / depths[count - 1];
    layout.size[2] = (int64_t)lf_min(depths[count - 1] / step + 1.1, INT_MAX);
    layout.type = LF_FLOAT32;
    LF_TRY(lf_volume_check_layout(&layout, err));
    float *voxels = lf_alloc_large(lf_byte_count(&layout) + (size_t)(layout.size[0] * layout.size[1]) * sizeof *voxels);
    if (!voxels)
        return LF_NO_MEMORY(err);
    interpolate(volume, depths, step, &layout, voxels, voxels + lf_voxel_count(&layout));
    free(volume->owned);
    volume->voxels = volume->owned = voxels;
    volume->layout = layout;
    volume->to_world = lf_affine_from_rows(lf_volume_get_layout(volume)->to_world);
    lf_affine_invert(&volume->to_world, &volume->to_index);
    lf_warn(volume->warning,
            "its %d slices are unevenly spaced or some are missing, so %lld even ones are interpolated from them",
            count, (long long)layout.size[2]);
    return LF_OK;
}

lf_status lf_restack(const lf_series *series, lf_volume *volume, lf_error *err)
{
    double *depths = calloc(2 * (size_t)series->levels, sizeof *depths);
    if (!depths)
        return LF_NO_MEMORY(err);
    for (int level = 0; level < series->levels; level++)
        depths[level] = series->members.at[level * series->frames].depth - series->members.at->depth;
    const lf_status status = resample(volume, depths, err);
    free(depths);
    return status;
}
