/* Two masks: their overlap, and the distances between their surfaces. */
#include "lib/base/array.h"
#include "lib/base/error.h"
#include "lib/base/parallel.h"
#include "lib/compare/nearest.h"
#include "lib/volume/volume.h"

#include <lumenfit/compare.h>
#include <string.h>

typedef struct {
    const lf_volume *volume;
    int64_t words;  /* in a row */
    uint64_t *bits; /* one for each voxel */
    int64_t inside, restless;
    double voxel_volume;
    LF_ARRAY(lf_vec) surface;
    double *distances; /* from there to the other surface */
} shape;

/* The 64 voxels from number 64 `word` of a row. Beyond the border, nothing is inside. */
static uint64_t word_at(const shape *s, int64_t word, int64_t y, int64_t z)
{
    const int64_t *size = s->volume->layout.size;
    bool within = word >= 0 && word < s->words && y >= 0 && y < size[1] && z >= 0 && z < size[2];
    return within ? s->bits[(z * size[1] + y) * s->words + word] : 0;
}

static bool threshold(shape *s)
{
    const lf_volume_layout *layout = &s->volume->layout;
    const int width = (int)layout->size[0];
    const size_t row_size = (size_t)width * lf_voxel_size(layout->type);
    s->words = (width + 63) / 64;
    s->bits = calloc((size_t)(s->words * layout->size[1] * layout->size[2]), sizeof *s->bits);
    float *values = malloc((size_t)width * sizeof *values);
    bool ok = s->bits && values;
    for (int64_t row = 0; ok && row < layout->size[1] * layout->size[2]; row++) {
        const char *stored = (const char *)s->volume->voxels + (size_t)row * row_size;
        if (layout->intercept < 0.5 && !stored[0] && memcmp(stored, stored + 1, row_size - 1) == 0)
            continue;
        lf_volume_convert(s->volume, row * width, width, -layout->intercept / layout->slope, layout->slope, values);
        for (int x = 0; x < width; x++)
            if (values[x] >= 0.5F) {
                s->bits[row * s->words + x / 64] |= (uint64_t)1 << x % 64;
                s->inside++;
                s->restless += x > 0 && values[x] > 1.5F && values[x - 1] > 1.5F && values[x] != values[x - 1];
            }
    }
    free(values);
    return ok;
}

/* The surface is the voxels inside that share a face with one that is not. */
static bool find_surface(shape *s)
{
    const int64_t *size = s->volume->layout.size;
    for (int64_t z = 0, at = 0; z < size[2]; z++)
        for (int64_t y = 0; y < size[1]; y++)
            for (int64_t w = 0; w < s->words; w++) {
                uint64_t own = s->bits[at++];
                if (!own)
                    continue;
                uint64_t buried = (own << 1 | word_at(s, w - 1, y, z) >> 63) &
                                  (own >> 1 | word_at(s, w + 1, y, z) << 63) & word_at(s, w, y - 1, z) &
                                  word_at(s, w, y + 1, z) & word_at(s, w, y, z - 1) & word_at(s, w, y, z + 1);
                for (uint64_t rest = own & ~buried; rest; rest &= rest - 1) {
                    lf_vec index = lf_xyz((double)(64 * w + __builtin_ctzll(rest)), (double)y, (double)z);
                    if (!LF_PUSH(s->surface, lf_affine_apply(&s->volume->to_world, index)))
                        return false;
                }
            }
    return true;
}

/* In a scan, unlike a mask, values above 1 change from voxel to voxel all over. */
static bool is_scan(const shape *s)
{
    return 20 * s->restless > lf_voxel_count(&s->volume->layout) && 4 * s->restless > s->inside;
}

static bool take_shape(void *shapes, int index)
{
    shape *s = (shape *)shapes + index;
    const lf_vec *step = s->volume->to_world.column;
    s->voxel_volume = fabs(lf_dot(lf_cross(step[0], step[1]), step[2]));
    if (!threshold(s) || (!is_scan(s) && !find_surface(s)))
        return false;
    lf_nearest_arrange(s->surface.at, s->surface.count);
    return true;
}

static bool measure_surface(void *shapes, int index)
{
    shape *own = (shape *)shapes + index, *other = (shape *)shapes + !index;
    for (int p = 0; p < own->surface.count; p++)
        own->distances[p] = lf_nearest_distance(other->surface.at, other->surface.count, own->surface.at[p]);
    return true;
}

/* The volume of the voxels of `fine` whose centres lie inside `other`. */
static double shared_volume(const shape *fine, const shape *other)
{
    const lf_affine across = lf_affine_chain(&other->volume->to_index, &fine->volume->to_world);
    const int64_t *size = fine->volume->layout.size;
    int64_t count = 0;
    for (int64_t z = 0, at = 0; z < size[2]; z++)
        for (int64_t y = 0; y < size[1]; y++)
            for (int64_t w = 0; w < fine->words; w++)
                for (uint64_t rest = fine->bits[at++]; rest; rest &= rest - 1) {
                    lf_vec index = lf_xyz((double)(64 * w + __builtin_ctzll(rest)), (double)y, (double)z);
                    lf_vec there = lf_affine_apply(&across, index);
                    int64_t n[3];
                    for (int k = 0; k < 3; k++)
                        n[k] = (int64_t)lf_clamp(there.v[k] + 1.5, 0, LF_MAX_AXIS_VOXELS + 1) - 1;
                    count += n[0] >= 0 && word_at(other, n[0] / 64, n[1], n[2]) >> n[0] % 64 & 1;
                }
    return (double)count * fine->voxel_volume;
}

static lf_status score(shape shapes[2], lf_mask_score *out, lf_error *err)
{
    for (int s = 0; s < 2; s++)
        if (!shapes[s].surface.count)
            return LF_FAIL(err, LF_ERR_ARGUMENT, "the %s %s", s ? "reference" : "result",
                           shapes[s].inside ? "has grey values all over: it is a scan, not a mask"
                                            : "is empty: no voxel has a value of 0.5 or more");
    int count = shapes[0].surface.count + shapes[1].surface.count;
    double *distances = calloc((size_t)count, sizeof *distances);
    if (!distances)
        return LF_NO_MEMORY(err);
    shapes[0].distances = distances;
    shapes[1].distances = distances + shapes[0].surface.count;
    lf_parallel(2, measure_surface, shapes);
    *out = (lf_mask_score){.result_volume = (double)shapes[0].inside * shapes[0].voxel_volume,
                           .reference_volume = (double)shapes[1].inside * shapes[1].voxel_volume};
    int fine = shapes[1].voxel_volume < shapes[0].voxel_volume;
    out->dice =
        lf_min(2 * shared_volume(&shapes[fine], &shapes[!fine]) / (out->result_volume + out->reference_volume), 1);
    for (int p = 0; p < count; p++) {
        out->mean_distance += distances[p] / count;
        out->max_distance = lf_max(out->max_distance, distances[p]);
    }
    out->distance95 = lf_quantile(distances, count, 0.95);
    free(distances);
    return LF_OK;
}

lf_status lf_compare_masks(const lf_volume *result, const lf_volume *reference, lf_mask_score *out, lf_error *err)
{
    LF_REQUIRE(err, result, reference, out);
    shape shapes[2] = {{.volume = result}, {.volume = reference}};
    lf_status status = lf_parallel(2, take_shape, shapes) ? score(shapes, out, err) : LF_NO_MEMORY(err);
    for (int s = 0; s < 2; s++) {
        free(shapes[s].bits);
        free(shapes[s].surface.at);
    }
    return status;
}
