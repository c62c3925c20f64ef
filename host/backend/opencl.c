/* The OpenCL back end: each operation as a sequence of transfers and launches. */
#include "host/backend/backend.h"
#include "host/backend/pool.h"
#include "lib/base/error.h"

_Static_assert(LF_SUMS % 6 == 0 && LF_COLUMNS <= 16, "sum_lines and `pairs` rely on this");

enum {
    PLANS,
    FILTERS,
    BRICKS,
    COSTS,
    LINES,
    RIVALS,
    MARKS,
    COUNTS,
    TILES,
    FIRST_TILES,
    PLACES,
    VALUES,
    OFFSETS,
    DOUBTS,
    DISC,
    PAIRS,
    PARAMETERS,
    TILE_SUMS,
    LINE_SUMS,
    SAMPLING,
    CONES,
    FIRST_CONES,
    MASKS,
    BUFFERS
};

typedef struct {
    lf_backend table;
    lf_queue queue;
    lf_pool pool;
    lf_buffer buffers[BUFFERS];
    LF_ARRAY(lf_region) regions;
    LF_ARRAY(lf_tile) tiles;
    lf_ints parts, first_tiles;
    int line_count;
} opencl;

#define ARG(name) LF_BUFFER(self->buffers[name])
#define STORE LF_BUFFER(self->pool.bricks), LF_BUFFER(self->pool.pages), LF_BUFFER(self->pool.layers)
#define WRITE(name, items, count)                                                                                      \
    lf_queue_write(&self->queue, &self->buffers[name], items, (size_t)(count) * sizeof *(items))
#define READ(name, items, count)                                                                                       \
    lf_queue_read(&self->queue, &self->buffers[name], items, (size_t)(count) * sizeof *(items))
#define RESERVE(name, type, count) lf_queue_reserve(&self->queue, &self->buffers[name], (size_t)(count) * sizeof(type))

static lf_status finish(opencl *self, lf_error *err)
{
    lf_status status = lf_queue_finish(&self->queue, err);
    if (status != LF_OK)
        lf_pool_empty(&self->pool);
    return status;
}

/* Makes resident the regions of as many items from `first` on as the pool holds, `each` to an item, and returns the end
 * of those. */
static int require_batch(opencl *self, int first, int each)
{
    const int count = self->regions.count / each;
    for (int batch = count - first; batch > 0; batch /= 2)
        if (lf_pool_require(&self->pool, &self->queue, self->regions.at + first * each, batch * each))
            return first + batch;
    lf_queue_note(&self->queue, CL_MEM_OBJECT_ALLOCATION_FAILURE, "holding the voxels round one stretch of vessel");
    return count;
}

static lf_status trace_cost(lf_backend *backend, const lf_brick *bricks, int count, lf_cost_brick *out, lf_error *err)
{
    opencl *self = (opencl *)backend;
    int scales = self->pool.pyramid->scale_count;
    if (!LF_RESIZE(self->regions, count * scales))
        return LF_NO_MEMORY(err);
    for (int r = 0; r < count * scales; r++)
        self->regions.at[r] =
            (lf_region){r % scales, lf_pyramid_patch(self->pool.pyramid, r % scales, bricks[r / scales])};
    for (int first = 0, end; first < count; first = end) {
        end = require_batch(self, first, scales);
        WRITE(BRICKS, bricks + first, end - first);
        RESERVE(COSTS, lf_cost_brick, end - first);
        LF_LAUNCH(&self->queue, LF_TRACE_COST, (end - first) * LF_COST_GROUP, STORE, ARG(PLANS), ARG(FILTERS),
                  LF_INT(scales), ARG(BRICKS), ARG(COSTS));
        READ(COSTS, out + first, end - first);
        LF_TRY(finish(self, err));
    }
    return LF_OK;
}

/* Turns each part's count of voxels into its first place, starting a new tile for each line. */
static bool lay_out_tiles(opencl *self, int *voxels)
{
    int tile = self->queue.device->tile;
    self->tiles.count = 0;
    for (int l = 0; l < self->line_count; l++) {
        self->first_tiles.at[l] = self->tiles.count;
        voxels[l] = 0;
        for (int part = l * LF_PARTS; part < (l + 1) * LF_PARTS; part++) {
            int count = self->parts.at[part];
            self->parts.at[part] = self->tiles.count * tile + voxels[l];
            voxels[l] += count;
        }
        for (int first = 0; first < voxels[l]; first += tile)
            if (self->tiles.count >= INT32_MAX / 2 / tile ||
                !LF_PUSH(self->tiles, (lf_tile){l, lf_imin(tile, voxels[l] - first)}))
                return false;
    }
    self->first_tiles.at[self->line_count] = self->tiles.count;
    return true;
}

static void list_boxes(opencl *self, const lf_line *lines, int count)
{
    self->regions.count = 0;
    for (const lf_line *line = lines; line < lines + count; line++) {
        lf_region region = {0};
        for (int k = 0; k < 3; k++) {
            region.box.low[k] = line->first[k];
            region.box.high[k] = line->first[k] + line->size[k] - 1;
        }
        self->regions.at[self->regions.count++] = region;
    }
}

/* The lines before `end` are resident. Any others follow in batches. */
static void gather(opencl *self, int end)
{
    for (int first = 0;; first = end, end = require_batch(self, first, 1)) {
        LF_LAUNCH_FROM(&self->queue, LF_GATHER_VOXELS, first * LF_PARTS, end * LF_PARTS, STORE, ARG(LINES), LF_INT(end),
                       ARG(MARKS), ARG(COUNTS), ARG(PLACES), ARG(VALUES));
        if (end == self->line_count)
            return;
        lf_queue_wait(&self->queue);
    }
}

static lf_status project(lf_backend *backend, const lf_line *lines, int count, const lf_rival *rivals, int rival_count,
                         int *voxels, lf_error *err)
{
    opencl *self = (opencl *)backend;
    if (!LF_RESERVE(self->regions, count) || !LF_RESIZE(self->parts, count * LF_PARTS) ||
        !LF_RESIZE(self->first_tiles, count + 1))
        return LF_NO_MEMORY(err);
    self->line_count = count;
    WRITE(LINES, lines, count);
    WRITE(RIVALS, rivals, rival_count);
    RESERVE(MARKS, char, lines[count - 1].first_chunk + lf_chunk_count(&lines[count - 1]));
    RESERVE(COUNTS, int, self->parts.count);
    LF_LAUNCH(&self->queue, LF_RANGE_QUERY, self->parts.count, ARG(LINES), LF_INT(count), ARG(RIVALS), ARG(MARKS),
              ARG(COUNTS));
    READ(COUNTS, self->parts.at, self->parts.count);
    list_boxes(self, lines, count);
    const int resident = require_batch(self, 0, 1);
    LF_TRY(finish(self, err));

    if (!lay_out_tiles(self, voxels))
        return LF_NO_MEMORY(err);
    int places = self->tiles.count * self->queue.device->tile;
    WRITE(COUNTS, self->parts.at, self->parts.count);
    WRITE(TILES, self->tiles.at, self->tiles.count);
    WRITE(FIRST_TILES, self->first_tiles.at, count + 1);
    for (int buffer = PLACES; buffer <= DOUBTS; buffer++)
        RESERVE(buffer, float, places);
    gather(self, resident);
    LF_LAUNCH(&self->queue, LF_FINISH_TILES, places, ARG(LINES), ARG(TILES), ARG(PLACES), ARG(VALUES), ARG(OFFSETS),
              ARG(DOUBTS));
    return finish(self, err);
}

static lf_status normal_equations(lf_backend *backend, lf_shape shape, const lf_parameters *parameters, lf_normal *out,
                                  lf_error *err)
{
    opencl *self = (opencl *)backend;
    WRITE(PARAMETERS, parameters, self->line_count);
    RESERVE(TILE_SUMS, lf_normal, self->tiles.count);
    RESERVE(LINE_SUMS, lf_normal, self->line_count);
    LF_LAUNCH(&self->queue, (lf_kernel)(LF_SUM_TILES + shape), self->tiles.count * self->queue.device->tile, ARG(LINES),
              ARG(PARAMETERS), ARG(TILES), ARG(PLACES), ARG(VALUES), ARG(OFFSETS), ARG(DOUBTS), ARG(DISC), ARG(PAIRS),
              ARG(TILE_SUMS));
    LF_LAUNCH(&self->queue, LF_SUM_LINES, self->line_count * LF_SUM_PARTS, ARG(TILE_SUMS), ARG(FIRST_TILES),
              LF_INT(self->line_count), ARG(LINE_SUMS));
    READ(LINE_SUMS, out, self->line_count);
    return finish(self, err);
}

static lf_status voxelise(lf_backend *backend, const lf_sampling *sampling, const lf_cone *cones,
                          const int *first_cones, int count, lf_mask_brick *out, lf_error *err)
{
    opencl *self = (opencl *)backend;
    WRITE(SAMPLING, sampling, 1);
    WRITE(CONES, cones, first_cones[count]);
    WRITE(FIRST_CONES, first_cones, count + 1);
    RESERVE(MASKS, lf_mask_brick, count);
    LF_LAUNCH(&self->queue, LF_VOXELISE, count * LF_COST_GROUP, ARG(SAMPLING), ARG(CONES), ARG(FIRST_CONES),
              ARG(MASKS));
    READ(MASKS, out, count);
    return finish(self, err);
}

static void release(lf_backend *backend)
{
    opencl *self = (opencl *)backend;
    for (int buffer = 0; buffer < BUFFERS; buffer++)
        lf_buffer_free(&self->buffers[buffer]);
    lf_pool_close(&self->pool);
    lf_queue_close(&self->queue);
    free(self->regions.at);
    free(self->tiles.at);
    free(self->parts.at);
    free(self->first_tiles.at);
    free(self);
}

static lf_status load_tables(opencl *self, lf_pyramid *pyramid, lf_error *err)
{
    unsigned char pairs[LF_SUMS]; /* the two columns of each sum */
    for (int i = 0; i < LF_COLUMNS; i++)
        for (int j = 0; j <= i; j++)
            pairs[LF_SUM(i, j)] = (unsigned char)(i << 4 | j);
    lf_pool_open(&self->pool, &self->queue, pyramid);
    WRITE(PLANS, pyramid->plans, pyramid->scale_count);
    WRITE(FILTERS, pyramid->filters.at, pyramid->filters.count);
    WRITE(DISC, lf_disc_table(), LF_DISC_ENTRIES);
    WRITE(PAIRS, pairs, LF_SUMS);
    return finish(self, err);
}

lf_status lf_opencl_create(lf_device *device, lf_pyramid *pyramid, lf_backend **out, lf_error *err)
{
    opencl *self = malloc(sizeof *self);
    if (!self)
        return LF_NO_MEMORY(err);
    *self = (opencl){.table = {trace_cost, project, normal_equations, voxelise, release}};
    lf_queue_open(&self->queue, device);
    lf_status status = pyramid ? load_tables(self, pyramid, err) : finish(self, err);
    if (status == LF_OK)
        *out = &self->table;
    else
        release(&self->table);
    return status;
}
