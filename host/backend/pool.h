/* The bricks that are resident on a device. Each is uploaded when first needed. If the pool fills up it is emptied,
 * and fills again with what is in use. */
#ifndef LF_POOL_H
#define LF_POOL_H

#include "host/backend/queue.h"
#include "host/image/pyramid.h"

typedef struct {
    lf_pyramid *pyramid;
    lf_buffer bricks, pages, layers; /* what the kernels' accessor takes */
    lf_buffer arrivals;
    int capacity, used;
    bool *resident; /* by page: it is in the pool, or among `wanted` */
    lf_ints wanted;
    float *staging;
} lf_pool;

/* Failures go to the queue. `pool` starts as zeros, and always needs lf_pool_close(). */
void lf_pool_open(lf_pool *pool, lf_queue *queue, lf_pyramid *pyramid);
void lf_pool_close(lf_pool *pool);

typedef struct {
    int layer;
    lf_box box;
} lf_region;

/* Makes all the regions resident at once, or returns false if they are too many for that. It grows for a
 * single region, as far as the device allows. The queue must be waited for before the next call. */
bool lf_pool_require(lf_pool *pool, lf_queue *queue, const lf_region *regions, int count);

/* Forgets every brick, as is needed after a failure, when it is unknown which of them arrived. */
void lf_pool_empty(lf_pool *pool);

#endif
