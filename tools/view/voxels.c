#include "tools/view/voxels.h"

#include "lib/base/vec.h"

#include <string.h>

#define MOST_ALONG_AXIS 2048
#define MOST_VOXELS ((int64_t)1 << 27)
#define SAMPLES 4096

typedef struct {
    const lf_volume *volume;
    const lf_volume_layout *layout;
    lf_affine to_world; /* of the volume */
    int block[3], size[3];
    double low, high; /* the grey values that become 0 and 65535 */
    double usual;     /* stands in for a voxel that is not finite */

} packing;

#define READ(name, type)                                                                                               \
    case name:                                                                                                         \
        for (int i = 0; i < count; i++)                                                                                \
            out[i] = slope * (double)((const type *)voxels)[first + i] + intercept;                                    \
        break

static void read_greys(const packing *self, int64_t first, int count, double *out)
{
    const void *voxels = lf_volume_get_voxels(self->volume);
    const double slope = self->layout->slope, intercept = self->layout->intercept;
    switch (self->layout->type) {
        READ(LF_UINT8, uint8_t);
        READ(LF_INT8, int8_t);
        READ(LF_UINT16, uint16_t);
        READ(LF_INT16, int16_t);
        READ(LF_UINT32, uint32_t);
        READ(LF_INT32, int32_t);
        READ(LF_UINT64, uint64_t);
        READ(LF_INT64, int64_t);
        READ(LF_FLOAT32, float);
        READ(LF_FLOAT64, double);
    }
}

/* Blocks grow along the axis where they are shortest in the world. */
static void choose_blocks(packing *self)
{
    const int64_t *whole = self->layout->size;
    for (int k = 0; k < 3; k++)
        self->block[k] = (int)((whole[k] - 1) / MOST_ALONG_AXIS + 1);
    for (;;) {
        int finest = 0;
        double least = INFINITY;
        for (int k = 0; k < 3; k++) {
            self->size[k] = (int)(whole[k] / self->block[k]);
            double spacing = self->block[k] * lf_length(self->to_world.column[k]);
            if (spacing < least && self->size[k] > 3)
                finest = k, least = spacing;
        }
        if ((int64_t)self->size[0] * self->size[1] * self->size[2] <= MOST_VOXELS)
            return;
        self->block[finest]++;
    }
}

/* From the least to the greatest value, unless a few wild ones would leave the rest too few levels. */
static void choose_range(packing *self)
{
    const int64_t *size = self->layout->size, count = size[0] * size[1] * size[2];
    double low, high, samples[SAMPLES] = {0};
    lf_volume_find_range(self->volume, &low, &high);
    int found = 0;
    for (int s = 0; s < SAMPLES; s++) {
        read_greys(self, (int64_t)(fmod(s * 0.6180339887, 1) * (double)count), 1, &samples[found]);
        found += isfinite(samples[found]) != 0;
    }
    if (!(low <= high))
        low = high = 0;
    if (!found)
        samples[found++] = low;
    self->usual = lf_quantile(samples, found, 0.5);
    double from = lf_quantile(samples, found, 0.01), to = lf_quantile(samples, found, 0.99);
    double reach = to > from ? 100 * (to - from) : INFINITY;
    self->low = lf_max(low, from - reach);
    self->high = high > low ? lf_min(high, to + reach) : low + 1;
}

static json_t *describe_grid(const packing *self)
{
    lf_vec middle, step[3];
    for (int k = 0; k < 3; k++) {
        middle.v[k] = 0.5 * (self->block[k] - 1);
        step[k] = lf_scale(self->to_world.column[k], self->block[k]);
    }

    return json_pack("{s:[iii], s:[ooo], s:o, s:f, s:f}", "size", self->size[0], self->size[1], self->size[2], "steps",
                     position_as_json(step[0].v), position_as_json(step[1].v), position_as_json(step[2].v), "origin",
                     position_as_json(lf_affine_apply(&self->to_world, middle).v), "slope",
                     (self->high - self->low) / UINT16_MAX, "intercept", self->low);
}

static double above_low(const packing *self, double grey)
{
    return lf_clamp(isfinite(grey) ? grey : self->usual, self->low, self->high) - self->low;
}

static void put_row(const packing *self, int j, int k, lf_text *reply)
{
    const int64_t *whole = self->layout->size;
    const int *block = self->block, count = self->size[0];
    static double row[LF_MAX_AXIS_VOXELS], sums[MOST_ALONG_AXIS]; /* the server has one thread */
    memset(sums, 0, (size_t)count * sizeof *sums);
    for (int z = k * block[2]; z < (k + 1) * block[2]; z++)
        for (int y = j * block[1]; y < (j + 1) * block[1]; y++) {
            read_greys(self, (z * whole[1] + y) * whole[0], (int)whole[0], row);
            for (int x = 0; x < block[0]; x++)
                for (int i = 0; i < count; i++)
                    sums[i] += above_low(self, row[i * block[0] + x]);
        }
    uint16_t packed[MOST_ALONG_AXIS];
    double gain = UINT16_MAX / (self->high - self->low) / (block[0] * block[1] * block[2]);
    for (int i = 0; i < count; i++)
        packed[i] = (uint16_t)lf_clamp(sums[i] * gain + 0.5, 0, UINT16_MAX);
    lf_text_bytes(reply, packed, (size_t)count * sizeof *packed);
}

void pack_voxels(lf_text *reply, json_t *head, const lf_volume *volume)
{
    const lf_volume_layout *layout = lf_volume_get_layout(volume);
    packing self = {.volume = volume, .layout = layout, .to_world = lf_affine_from_rows(layout->to_world)};
    choose_blocks(&self);
    choose_range(&self);
    reply->failed |= json_object_set_new(head, "grid", describe_grid(&self)) != 0;
    start_parcel(reply, head);
    for (int k = 0; k < self.size[2] && !reply->failed; k++)
        for (int j = 0; j < self.size[1]; j++)
            put_row(&self, j, k, reply);
}
