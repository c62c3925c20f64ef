#include "host/backend/pool.h"

#include <string.h>

#define BRICK_BYTES (LF_BRICK_VOXELS * sizeof(float))
#define MAX_BRICKS (1 << 22) /* the kernels count voxels in an int */
#define STAGED_BRICKS 256

static int bricks_in(const lf_queue *queue, uint64_t bytes)
{
    return (int)lf_min(lf_min((double)bytes, (double)queue->device->info.largest_allocation) / BRICK_BYTES, MAX_BRICKS);
}

static void resize(lf_pool *pool, lf_queue *queue, int capacity)
{
    lf_queue_reserve_exactly(queue, &pool->bricks, (size_t)capacity * BRICK_BYTES);
    pool->capacity = queue->code == CL_SUCCESS ? capacity : 0;
}

void lf_pool_open(lf_pool *pool, lf_queue *queue, lf_pyramid *pyramid)
{
    pool->pyramid = pyramid;
    pool->resident = calloc((size_t)pyramid->page_count, sizeof *pool->resident);
    pool->staging = malloc(STAGED_BRICKS * BRICK_BYTES);
    if (!pool->resident || !pool->staging)
        lf_queue_note(queue, CL_OUT_OF_HOST_MEMORY, "making the page table");
    resize(pool, queue, lf_imin(pyramid->page_count, bricks_in(queue, queue->device->pool_bytes)));
    lf_queue_reserve(queue, &pool->pages, (size_t)pyramid->page_count * sizeof(int));
    lf_queue_write(queue, &pool->layers, pyramid->layers, sizeof pyramid->layers);
}

void lf_pool_close(lf_pool *pool)
{
    lf_buffer_free(&pool->bricks);
    lf_buffer_free(&pool->pages);
    lf_buffer_free(&pool->layers);
    lf_buffer_free(&pool->arrivals);
    free(pool->resident);
    free(pool->wanted.at);
    free(pool->staging);
}

void lf_pool_empty(lf_pool *pool)
{
    if (pool->resident)
        memset(pool->resident, 0, (size_t)pool->pyramid->page_count * sizeof *pool->resident);
    pool->used = 0;
}

static bool want_region(lf_pool *pool, lf_region region)
{
    const lf_layer *layer = &pool->pyramid->layers[region.layer];
    int low[3], high[3];
    for (int k = 0; k < 3; k++) {
        low[k] = (lf_iclamp(region.box.low[k], 0, layer->size[k] - 1) + LF_BRICK_LEAD) / LF_BRICK;
        high[k] = (lf_iclamp(region.box.high[k], 0, layer->size[k] - 1) + LF_BRICK_LEAD) / LF_BRICK;
    }
    for (int z = low[2]; z <= high[2]; z++)
        for (int y = low[1]; y <= high[1]; y++)
            for (int x = low[0]; x <= high[0]; x++) {
                int page = layer->first_page + (z * layer->bricks[1] + y) * layer->bricks[0] + x;
                if (!pool->resident[page] && !LF_PUSH(pool->wanted, page))
                    return false;
                pool->resident[page] = true;
            }
    return true;
}

/* Lists the regions' missing bricks, and returns whether the pool has room for them. */
static bool want(lf_pool *pool, const lf_region *regions, int count)
{
    pool->wanted.count = 0;
    for (int r = 0; r < count; r++)
        if (!want_region(pool, regions[r]))
            return false;
    return pool->used + pool->wanted.count <= pool->capacity;
}

static void read_page(lf_pyramid *pyramid, int page, float *out)
{
    int layer = pyramid->scale_count - 1;
    while (page < pyramid->layers[layer].first_page)
        layer--;
    lf_box box;
    for (int k = 0, rest = page - pyramid->layers[layer].first_page; k < 3;
         rest /= pyramid->layers[layer].bricks[k++]) {
        box.low[k] = rest % pyramid->layers[layer].bricks[k] * LF_BRICK - LF_BRICK_LEAD;
        box.high[k] = box.low[k] + LF_BRICK - 1;
    }
    lf_pyramid_read(pyramid, layer, box, out);
}

/* Empties the pool if that makes room, and enlarges it for a single region. */
static bool make_room(lf_pool *pool, lf_queue *queue, const lf_region *regions, int count)
{
    if (want(pool, regions, count))
        return true;
    lf_pool_empty(pool);
    if (want(pool, regions, count))
        return true;
    lf_pool_empty(pool);
    if (count == 1 && pool->wanted.count <= bricks_in(queue, UINT64_MAX))
        resize(pool, queue, pool->wanted.count);
    if (count == 1 && want(pool, regions, count))
        return true;
    lf_pool_empty(pool);
    return false;
}

bool lf_pool_require(lf_pool *pool, lf_queue *queue, const lf_region *regions, int count)
{
    if (!make_room(pool, queue, regions, count))
        return false;
    int total = pool->wanted.count;
    for (int first = 0; first < total; first += STAGED_BRICKS) {
        int staged = lf_imin(total - first, STAGED_BRICKS);
        if (first)
            lf_queue_wait(queue);
        for (int b = 0; b < staged; b++)
            read_page(pool->pyramid, pool->wanted.at[first + b], pool->staging + (size_t)b * LF_BRICK_VOXELS);
        lf_queue_write_at(queue, &pool->bricks, (size_t)(pool->used + first) * BRICK_BYTES, pool->staging,
                          (size_t)staged * BRICK_BYTES);
    }
    lf_queue_write(queue, &pool->arrivals, pool->wanted.at, (size_t)total * sizeof(int));
    LF_LAUNCH(queue, LF_PLACE_BRICKS, total, LF_BUFFER(pool->pages), LF_BUFFER(pool->arrivals), LF_INT(pool->used),
              LF_INT(total));
    pool->used += total;
    return true;
}
