/* The tracing cost of one brick a group. For each scale, three passes filter a patch of that scale's layer along x, y
 * and z. Each value is a run of 8 voxels along x. */

typedef struct {
    int first, count, taps, shift; /* the patch's cells along one axis, and how many of them a voxel reads */
    global const lf_filter *filter;
} lf_span;

LF_INLINE lf_span lf_span_of(global const lf_scale_plan *plan, global const lf_filter *filters, int shift, int brick,
                             int axis)
{
    int voxel = brick * LF_BRICK, taps = 2 * plan->reach[axis] + 1;
    lf_span span = {(voxel >> shift) - plan->reach[axis], ((LF_BRICK - 1) >> shift) + taps, taps, shift,
                    filters + plan->first_filter[axis] + (voxel & ((1 << shift) - 1)) / LF_BRICK};
    return span;
}

LF_INLINE void lf_filter_x(const lf_store *store, lf_span x, int y, int z, local float8 *out)
{
    float8 plain = 0, slope = 0, bend = 0;
    for (int i = 0; i < x.count; i++) {
        float value = lf_within(lf_fetch(store, x.first + i, y, z), 0, 1);
        plain += value * vload8(0, x.filter->weight[i][0]);
        slope += value * vload8(0, x.filter->weight[i][1]);
        bend += value * vload8(0, x.filter->weight[i][2]);
    }
    out[0] = plain;
    out[1] = slope;
    out[2] = bend;
}

/* Leaves the blurred value, its slopes along x and y, and the sum of its bends along both. */
LF_INLINE void lf_filter_y(local const float8 *rows, lf_span y, int voxel, local float8 *out)
{
    float8 plain = 0, slope_x = 0, slope_y = 0, bend = 0;
    for (int tap = 0, j = voxel >> y.shift; tap < y.taps; tap++, j++) {
        float weight = y.filter->weight[j][0][voxel];
        plain += weight * rows[3 * j];
        slope_x += weight * rows[3 * j + 1];
        slope_y += y.filter->weight[j][1][voxel] * rows[3 * j];
        bend += weight * rows[3 * j + 2] + y.filter->weight[j][2][voxel] * rows[3 * j];
    }
    out[0] = plain;
    out[1] = slope_x;
    out[2] = slope_y;
    out[3] = bend;
}

LF_INLINE void lf_filter_z(local const float8 *column, lf_span z, int voxel, float8 *peak, float8 *slope)
{
    float8 slope_x = 0, slope_y = 0, slope_z = 0, bend = 0;
    for (int tap = 0, k = voxel >> z.shift; tap < z.taps; tap++, k++) {
        local const float8 *in = column + 4 * LF_BRICK * k;
        float weight = z.filter->weight[k][0][voxel];
        slope_x += weight * in[1];
        slope_y += weight * in[2];
        slope_z += z.filter->weight[k][1][voxel] * in[0];
        bend += weight * in[3] + z.filter->weight[k][2][voxel] * in[0];
    }
    *peak = -0.5f * bend;
    *slope = sqrt(slope_x * slope_x + slope_y * slope_y + slope_z * slope_z);
}

kernel void trace_cost(global const float *pool, global const int *pages, global const lf_layer *layers,
                       global const lf_scale_plan *plans, global const lf_filter *filters, int scale_count,
                       global const lf_brick *bricks, global lf_cost_brick *costs)
{
    local float8 along_x[LF_PATCH * LF_PATCH * 3], along_y[LF_PATCH * LF_BRICK * 4];
    int item = (int)get_local_id(0);
    global const int *brick = bricks[get_group_id(0)].at;
    lf_evidence evidence = {0, 0, 0, 0};
    for (int scale = 0; scale < scale_count; scale++) {
        lf_store store = {pool, pages, layers[scale]};
        lf_span x = lf_span_of(plans + scale, filters, store.layer.shift[0], brick[0], 0);
        lf_span y = lf_span_of(plans + scale, filters, store.layer.shift[1], brick[1], 1);
        lf_span z = lf_span_of(plans + scale, filters, store.layer.shift[2], brick[2], 2);
        for (int row = item; row < y.count * z.count; row += LF_COST_GROUP)
            lf_filter_x(&store, x, y.first + row % y.count, z.first + row / y.count, along_x + 3 * row);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int row = item; row < LF_BRICK * z.count; row += LF_COST_GROUP)
            lf_filter_y(along_x + 3 * (row >> 3) * y.count, y, row & 7, along_y + 4 * row);
        barrier(CLK_LOCAL_MEM_FENCE);
        float8 peak, slope;
        lf_filter_z(along_y + 4 * (item & 7), z, item >> 3, &peak, &slope);
        lf_weigh_scale(&evidence, plans + scale, scale, peak, slope);
    }
    global lf_cost_brick *out = costs + get_group_id(0);
    vstore8(lf_cost_of(evidence.middleness), item, out->cost);
    vstore8(convert_uchar8(LF_OCTAVE * evidence.weighted_scale / evidence.votes + 0.5f), item, out->scale);
}
