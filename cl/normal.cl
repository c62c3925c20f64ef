/* Each line's normal equations. A group takes one tile: each item writes one voxel's derivatives and residual to local
 * memory, and after one barrier each sum is a dot product of two columns. A loop round the first part, or a built-in
 * transcendental in it, would keep PoCL from vectorising across the items. */

#define LF_STRIDE (LF_TILE + 8) /* padded, so that a GPU reads different columns from different banks */

LF_INLINE void lf_sum_tile(global const lf_line *lines, global const lf_parameters *parameters,
                           global const lf_tile *tiles, global const int *places, global const float *values,
                           global const float *offsets, global const float *doubts, global const float *disc,
                           lf_shape shape, global const uchar *pairs, local float8 *columns, global lf_normal *sums)
{
    int item = (int)get_local_id(0);
    size_t at = get_global_id(0);
    global const lf_tile *tile = tiles + get_group_id(0);
    lf_sample sample = {places[at], values[at], offsets[at], doubts[at]};
    lf_row(shape, disc, lines + tile->line, parameters + tile->line, sample, item < tile->count ? 1 : 0,
           (local float *)columns + item, LF_STRIDE);
    barrier(CLK_LOCAL_MEM_FENCE);
    /* Counting down keeps PoCL from saving a 64-bit index across the barrier, which halves its vectors. */
    for (int sum = LF_TILE - 1 - item; sum < LF_SUMS; sum += LF_TILE) {
        local const float8 *a = columns + (pairs[sum] >> 4) * (LF_STRIDE / 8),
                           *b = columns + (pairs[sum] & 15) * (LF_STRIDE / 8);
        float8 even = 0, odd = 0;
#pragma unroll
        for (int i = 0; i < LF_TILE / 8; i += 2) {
            even += a[i] * b[i];
            odd += a[i + 1] * b[i + 1];
        }
        even += odd;
        float4 four = even.lo + even.hi;
        float2 two = four.lo + four.hi;
        sums[get_group_id(0)].sum[sum] = two.x + two.y;
    }
}

/* Without `restrict`, PoCL loads each constant of the line again for every item: 1.6 times the time. */
#define LF_TILE_KERNEL(name, shape)                                                                                    \
    kernel void name(global const lf_line *restrict lines, global const lf_parameters *restrict parameters,            \
                     global const lf_tile *restrict tiles, global const int *restrict places,                          \
                     global const float *restrict values, global const float *restrict offsets,                        \
                     global const float *restrict doubts, global const float *restrict disc,                           \
                     global const uchar *restrict pairs, global lf_normal *restrict sums)                              \
    {                                                                                                                  \
        local float8 columns[LF_COLUMNS * LF_STRIDE / 8];                                                              \
        lf_sum_tile(lines, parameters, tiles, places, values, offsets, doubts, disc, shape, pairs, columns, sums);     \
    }

LF_TILE_KERNEL(sum_butterworth, LF_BUTTERWORTH)
LF_TILE_KERNEL(sum_disc_1, LF_DISC_1)
LF_TILE_KERNEL(sum_disc_2, LF_DISC_2)
LF_TILE_KERNEL(sum_disc_4, LF_DISC_4)

/* Adds up each line's tiles, in their order. An item takes 6 of a line's 78 sums. */
kernel void sum_lines(global const lf_normal *restrict tile_sums, global const int *restrict first_tiles,
                      int line_count, global lf_normal *restrict line_sums)
{
    int line = (int)get_global_id(0) / LF_SUM_PARTS, first = (int)get_global_id(0) % LF_SUM_PARTS * 6;
    if (line >= line_count)
        return;
    float4 head = 0;
    float2 tail = 0;
    for (int tile = first_tiles[line]; tile < first_tiles[line + 1]; tile++) {
        head += vload4(0, tile_sums[tile].sum + first);
        tail += vload2(2, tile_sums[tile].sum + first);
    }
    vstore4(head, 0, line_sums[line].sum + first);
    vstore2(tail, 2, line_sums[line].sum + first);
}
