/* The device's copy of the volume: a pool of bricks behind a page table. */

typedef struct {
    global const float *pool;
    global const int *pages;
    lf_layer layer;
} lf_store;

/* Every kernel reads the volume through this. The border continues outward, and the brick must be resident. */
LF_INLINE float lf_fetch(const lf_store *store, int x, int y, int z)
{
    x = lf_inside(x, store->layer.size[0]) + LF_BRICK_LEAD;
    y = lf_inside(y, store->layer.size[1]) + LF_BRICK_LEAD;
    z = lf_inside(z, store->layer.size[2]) + LF_BRICK_LEAD;
    int page = store->layer.first_page + ((z >> 3) * store->layer.bricks[1] + (y >> 3)) * store->layer.bricks[0];
    return store->pool[store->pages[page + (x >> 3)] * LF_BRICK_VOXELS + ((z & 7) << 6 | (y & 7) << 3) + (x & 7)];
}

/* Enters newly uploaded bricks, which lie in consecutive slots, in the page table. */
kernel void place_bricks(global int *pages, global const int *arrivals, int first_slot, int count)
{
    int i = (int)get_global_id(0);
    if (i < count)
        pages[arrivals[i]] = first_slot + i;
}
