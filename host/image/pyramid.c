#include "host/image/pyramid.h"

#include "cl/formulas.h"

#include <float.h>

#define FIRST_SIGMA 0.9  /* of the finest scale's Gaussian; each further scale doubles it */
#define LEAST_SIGMA 0.55 /* in cells; across thick slices a narrower one would see no neighbour */
#define CELL_ONE 65535.0F

#define WIDEST_BLOCK 32

/* Cells are made in blocks: short, to waste little, but long in x in the fine layers, where the loops matter. */
static int block_size(int layer, int axis)
{
    return axis == 0 ? lf_imax(WIDEST_BLOCK >> 2 * (layer - 1), LF_BRICK_LEAD) : LF_BRICK_LEAD;
}

double lf_radius_at_scale(int scale)
{
    return sqrt(2) * FIRST_SIGMA * exp2((double)scale / LF_OCTAVE);
}

double lf_pyramid_widest(const lf_pyramid *pyramid)
{
    return lf_radius_at_scale((pyramid->scale_count - 1) * LF_OCTAVE);
}

/* The weights of a Gaussian-weighted least-squares parabola through the cells round one voxel, which lies `offset`
 * cells from its own cell's centre. Unlike sampled derivatives of a Gaussian, they are exact for a parabola however
 * few the cells are. */
static void fit_parabola(double offset, double sigma, int reach, int first, int voxel, lf_filter *filter)
{
    double weight[LF_PATCH], moment[5] = {0}, total = 0, mean = 0;
    for (int i = 0; i <= 2 * reach; i++) {
        weight[i] = exp(-0.5 * lf_square((i - reach - offset) / sigma));
        total += weight[i];
        mean += weight[i] * i;
    }
    for (int i = 0; i <= 2 * reach; i++)
        for (int m = 2; m <= 4; m++)
            moment[m] += weight[i] / total * pow(i - mean / total, m);
    double spread = moment[4] - lf_square(moment[2]) - lf_square(moment[3]) / moment[2];
    for (int i = 0; i <= 2 * reach; i++) {
        double w = weight[i] / total, x = i - mean / total;
        filter->weight[first + i][0][voxel] = (float)w;
        filter->weight[first + i][1][voxel] = (float)(sigma * w * x / moment[2]);
        filter->weight[first + i][2][voxel] =
            (float)(2 * sigma * sigma * w * (x * x - x * moment[3] / moment[2] - moment[2]) / spread);
    }
}

static bool plan_axis(lf_pyramid *pyramid, int scale, int axis)
{
    lf_layer *layer = &pyramid->layers[scale];
    lf_scale_plan *plan = &pyramid->plans[scale];
    double sigma = FIRST_SIGMA * (1 << scale) / pyramid->image->spacing[axis];
    int shift = 0;
    while (sigma > 1.3 * (1 << shift))
        shift++;
    int width = 1 << shift;
    layer->shift[axis] = shift;
    layer->size[axis] = (pyramid->image->size[axis] + width - 1) >> shift;
    layer->bricks[axis] = (layer->size[axis] + LF_BRICK_LEAD + LF_BRICK - 1) / LF_BRICK;
    plan->reach[axis] = shift ? 3 : (LF_PATCH - LF_BRICK) / 2;
    plan->first_filter[axis] = pyramid->filters.count;
    for (int first = 0; first < width; first += LF_BRICK) {
        lf_filter filter = {0};
        for (int v = 0; v < LF_BRICK; v++)
            fit_parabola(((first + v) % width + 0.5) / width - 0.5, lf_max(sigma / width, LEAST_SIGMA),
                         plan->reach[axis], v >> shift, v, &filter);
        if (!LF_PUSH(pyramid->filters, filter))
            return false;
    }
    return true;
}

static size_t count_blocks(const lf_pyramid *pyramid, int layer, int axis)
{
    return (size_t)((pyramid->layers[layer].size[axis] + block_size(layer, axis) - 1) / block_size(layer, axis));
}

bool lf_pyramid_create(lf_pyramid *pyramid, const lf_image *image)
{
    pyramid->image = image;
    pyramid->scale_count = 4;
    while (pyramid->scale_count < LF_MAX_SCALES && lf_pyramid_widest(pyramid) < 1.3 * image->widest)
        pyramid->scale_count++;
    for (int scale = 0; scale < pyramid->scale_count; scale++) {
        lf_layer *layer = &pyramid->layers[scale];
        for (int axis = 0; axis < 3; axis++)
            if (!plan_axis(pyramid, scale, axis))
                return false;
        /* A matched vessel peaks at 1/e. Finer scales are favoured, or a path would prefer a wider neighbour. */
        pyramid->plans[scale].weight = (float)(exp(1) * exp2(-0.38 * scale));
        /* Between a wide vessel and its neighbours there may be little contrast, and so no ridge. */
        pyramid->plans[scale].depth = scale >= 3 ? (float)LF_DEPTH : 0;
        pyramid->plans[scale].floor = (float)(0.1 * image->noise * exp2(-1.5 * scale));
        pyramid->plans[scale].ceiling = image->learnt ? (float)lf_image_bone(image) : FLT_MAX / 2;
        layer->first_page = pyramid->page_count;
        pyramid->page_count += layer->bricks[0] * layer->bricks[1] * layer->bricks[2];
        if (scale == 0)
            continue;
        pyramid->cells[scale] =
            malloc(sizeof(uint16_t) * (size_t)layer->size[0] * (size_t)layer->size[1] * (size_t)layer->size[2]);
        pyramid->made[scale] =
            calloc(count_blocks(pyramid, scale, 0) * count_blocks(pyramid, scale, 1) * count_blocks(pyramid, scale, 2),
                   sizeof(bool));
        if (!pyramid->cells[scale] || !pyramid->made[scale])
            return false;
    }
    return true;
}

void lf_pyramid_free(lf_pyramid *pyramid)
{
    for (int scale = 0; scale < LF_MAX_SCALES; scale++) {
        free(pyramid->cells[scale]);
        free(pyramid->made[scale]);
    }
    free(pyramid->filters.at);
    *pyramid = (lf_pyramid){0};
}

lf_box lf_pyramid_patch(const lf_pyramid *pyramid, int scale, lf_brick brick)
{
    lf_box box;
    for (int k = 0; k < 3; k++) {
        int shift = pyramid->layers[scale].shift[k], reach = pyramid->plans[scale].reach[k];
        box.low[k] = (brick.at[k] * LF_BRICK >> shift) - reach;
        box.high[k] = ((brick.at[k] * LF_BRICK + LF_BRICK - 1) >> shift) + reach;
    }
    return box;
}

static int64_t cell_number(const lf_layer *layer, int x, int y, int z)
{
    return ((int64_t)z * layer->size[1] + y) * layer->size[0] + x;
}

/* Cells `low` to `high` of a row, of which at least one is inside. They must have been made. */
static void read_row(const lf_pyramid *pyramid, int index, int low, int high, int y, int z, float *out)
{
    const lf_layer *layer = &pyramid->layers[index];
    int first = lf_imax(low, 0), count = lf_imin(high, layer->size[0] - 1) - first + 1;
    int64_t cell = cell_number(layer, first, lf_iclamp(y, 0, layer->size[1] - 1), lf_iclamp(z, 0, layer->size[2] - 1));
    float *inside = out + (first - low);
    if (index == 0)
        lf_volume_convert(pyramid->image->volume, cell, count, pyramid->image->zero, pyramid->image->gain, inside);
    else
        for (int i = 0; i < count; i++)
            inside[i] = (float)pyramid->cells[index][cell + i] * (1 / CELL_ONE);
    for (int i = 0; i < first - low; i++)
        out[i] = inside[0];
    for (int i = first - low + count; i <= high - low; i++)
        out[i] = inside[count - 1];
}

static void make_row(lf_pyramid *pyramid, int index, int x, int y, int z, const int factor[3])
{
    const lf_layer *layer = &pyramid->layers[index];
    int count = lf_imin(block_size(index, 0), layer->size[0] - x), fine_count = count * factor[0];
    float sum[2 * WIDEST_BLOCK] = {0}, fine[2 * WIDEST_BLOCK];
    for (int k = 0; k < factor[2]; k++)
        for (int j = 0; j < factor[1]; j++) {
            read_row(pyramid, index - 1, x * factor[0], x * factor[0] + fine_count - 1, y * factor[1] + j,
                     z * factor[2] + k, fine);
            for (int i = 0; i < fine_count; i++)
                sum[i] += lf_lumen_share(fine[i], pyramid->plans);
        }
    uint16_t *cells = pyramid->cells[index] + cell_number(layer, x, y, z);
    float scale = CELL_ONE / (float)(2 * factor[1] * factor[2]);
    if (factor[0] == 2)
        for (size_t i = 0; i < (size_t)count; i++)
            cells[i] = (uint16_t)((sum[2 * i] + sum[2 * i + 1]) * scale);
    else
        for (int i = 0; i < count; i++)
            cells[i] = (uint16_t)(2 * sum[i] * scale);
}

/* A box's rows lie far apart in memory. Asking for them all at once hides most of the wait for each. */
static void prefetch(const lf_pyramid *pyramid, lf_box box)
{
    const lf_layer *layer = &pyramid->layers[0];
    const char *voxels = pyramid->image->volume->voxels;
    int64_t width = (int64_t)lf_voxel_size(pyramid->image->volume->layout.type);
    int first = lf_imax(box.low[0], 0), count = lf_imin(box.high[0], layer->size[0] - 1) - first + 1;
    for (int z = lf_imax(box.low[2], 0); z <= lf_imin(box.high[2], layer->size[2] - 1); z++)
        for (int y = lf_imax(box.low[1], 0); y <= lf_imin(box.high[1], layer->size[1] - 1); y++)
            for (int64_t byte = 0; byte < count * width; byte += 64)
                __builtin_prefetch(voxels + cell_number(layer, first, y, z) * width + byte);
}

static void make_box(lf_pyramid *pyramid, int index, lf_box box);

/* NOLINTBEGIN(misc-no-recursion): a layer is made from the one below, and there are at most LF_MAX_SCALES */
static void make_block(lf_pyramid *pyramid, int index, const int block[3])
{
    const lf_layer *layer = &pyramid->layers[index];
    lf_box source;
    int factor[3];
    for (int k = 0; k < 3; k++) {
        factor[k] = 1 << (layer->shift[k] - pyramid->layers[index - 1].shift[k]);
        source.low[k] = block[k] * block_size(index, k) * factor[k];
        source.high[k] = source.low[k] + block_size(index, k) * factor[k] - 1;
    }
    make_box(pyramid, index - 1, source);
    for (int z = source.low[2] / factor[2]; z <= lf_imin(source.high[2] / factor[2], layer->size[2] - 1); z++)
        for (int y = source.low[1] / factor[1]; y <= lf_imin(source.high[1] / factor[1], layer->size[1] - 1); y++)
            make_row(pyramid, index, source.low[0] / factor[0], y, z, factor);
}

static void make_box(lf_pyramid *pyramid, int index, lf_box box)
{
    const lf_layer *layer = &pyramid->layers[index];
    if (index == 0) {
        prefetch(pyramid, box);
        return;
    }
    for (int k = 0; k < 3; k++) {
        box.low[k] = lf_iclamp(box.low[k], 0, layer->size[k] - 1) / block_size(index, k);
        box.high[k] = lf_iclamp(box.high[k], 0, layer->size[k] - 1) / block_size(index, k);
    }
    for (int z = box.low[2]; z <= box.high[2]; z++)
        for (int y = box.low[1]; y <= box.high[1]; y++)
            for (int x = box.low[0]; x <= box.high[0]; x++) {
                bool *made = &pyramid->made[index][((size_t)z * count_blocks(pyramid, index, 1) + (size_t)y) *
                                                       count_blocks(pyramid, index, 0) +
                                                   (size_t)x];
                if (!*made)
                    make_block(pyramid, index, (int[]){x, y, z});
                *made = true;
            }
}

/* NOLINTEND(misc-no-recursion) */

void lf_pyramid_read(lf_pyramid *pyramid, int layer, lf_box box, float *out)
{
    make_box(pyramid, layer, box);
    for (int z = box.low[2]; z <= box.high[2]; z++)
        for (int y = box.low[1]; y <= box.high[1]; y++, out += box.high[0] - box.low[0] + 1)
            read_row(pyramid, layer, box.low[0], box.high[0], y, z, out);
}
