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

LF_INLINE void lf_filter_x(const lf_store *store, global const lf_scale_plan *plan, lf_span x, int y, int z,
                           local float8 *out)
{
    float8 plain = 0, slope = 0, bend = 0;
    for (int i = 0; i < x.count; i++) {
        float value = lf_lumen_share(lf_fetch(store, x.first + i, y, z), plan);
        plain += value * vload8(0, x.filter->weight[i][0]);
        slope += value * vload8(0, x.filter->weight[i][1]);
        bend += value * vload8(0, x.filter->weight[i][2]);
    }
    out[0] = plain;
    out[1] = slope;
    out[2] = bend;
}

enum { LF_PLAIN, LF_X, LF_XX, LF_Y, LF_XY, LF_YY, LF_PLANAR }; /* the derivatives after two passes */

LF_INLINE void lf_filter_y(local const float8 *rows, lf_span y, int voxel, local float8 *out)
{
    float8 plain = 0, by_x = 0, by_xx = 0, by_y = 0, by_xy = 0, by_yy = 0;
    for (int tap = 0, j = voxel >> y.shift; tap < y.taps; tap++, j++) {
        float weight = y.filter->weight[j][0][voxel], slope = y.filter->weight[j][1][voxel];
        plain += weight * rows[3 * j];
        by_x += weight * rows[3 * j + 1];
        by_xx += weight * rows[3 * j + 2];
        by_y += slope * rows[3 * j];
        by_xy += slope * rows[3 * j + 1];
        by_yy += y.filter->weight[j][2][voxel] * rows[3 * j];
    }
    out[LF_PLAIN] = plain;
    out[LF_X] = by_x;
    out[LF_XX] = by_xx;
    out[LF_Y] = by_y;
    out[LF_XY] = by_xy;
    out[LF_YY] = by_yy;
}

LF_INLINE lf_jet lf_filter_z(local const float8 *column, lf_span z, int voxel)
{
    lf_jet d = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    for (int tap = 0, k = voxel >> z.shift; tap < z.taps; tap++, k++) {
        local const float8 *in = column + LF_PLANAR * LF_BRICK * k;
        float weight = z.filter->weight[k][0][voxel], slope = z.filter->weight[k][1][voxel];
        d.value += weight * in[LF_PLAIN];
        d.x += weight * in[LF_X];
        d.y += weight * in[LF_Y];
        d.xx += weight * in[LF_XX];
        d.yy += weight * in[LF_YY];
        d.xy += weight * in[LF_XY];
        d.z += slope * in[LF_PLAIN];
        d.xz += slope * in[LF_X];
        d.yz += slope * in[LF_Y];
        d.zz += z.filter->weight[k][2][voxel] * in[LF_PLAIN];
    }
    return d;
}

kernel void trace_cost(global const float *restrict pool, global const int *restrict pages,
                       global const lf_layer *restrict layers, global const lf_scale_plan *restrict plans,
                       global const lf_filter *restrict filters, int scale_count,
                       global const lf_brick *restrict bricks, global lf_cost_brick *restrict costs)
{
    local float8 along_x[LF_PATCH * LF_PATCH * 3], along_y[LF_PATCH * LF_BRICK * LF_PLANAR];
    int item = (int)get_local_id(0);
    global const int *brick = bricks[get_group_id(0)].at;
    lf_votes evidence = {0, 0, 0, 0, 0};
    for (int scale = 0; scale < scale_count; scale++) {
        lf_store store = {pool, pages, layers[scale]};
        lf_span x = lf_span_of(plans + scale, filters, store.layer.shift[0], brick[0], 0);
        lf_span y = lf_span_of(plans + scale, filters, store.layer.shift[1], brick[1], 1);
        lf_span z = lf_span_of(plans + scale, filters, store.layer.shift[2], brick[2], 2);
        for (int row = item; row < y.count * z.count; row += LF_COST_GROUP)
            lf_filter_x(&store, plans + scale, x, y.first + row % y.count, z.first + row / y.count, along_x + 3 * row);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int row = item; row < LF_BRICK * z.count; row += LF_COST_GROUP)
            lf_filter_y(along_x + 3 * (row >> 3) * y.count, y, row & 7, along_y + LF_PLANAR * row);
        barrier(CLK_LOCAL_MEM_FENCE);
        lf_jet jet = lf_filter_z(along_y + LF_PLANAR * (item & 7), z, item >> 3);
        lf_weigh_scale(&evidence, plans + scale, scale, &jet);
    }
    global lf_cost_brick *out = costs + get_group_id(0);
    vstore8(lf_cost_of(&evidence), item, out->cost);
    vstore8(convert_uchar8(LF_OCTAVE * evidence.weighted_scale / evidence.votes + 0.5f), item, out->scale);
}
