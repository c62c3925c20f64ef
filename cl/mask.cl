/* Voxelising cones. A work-group takes a brick, and an item a run of 8 voxels. */

LF_INLINE bool lf_any(int8 lanes)
{
    int4 folded = lanes.lo | lanes.hi;
    return (folded.x | folded.y | folded.z | folded.w) != 0;
}

/* The share of the voxel at `centre` that lies in the cones whose number, modulo 32, has its bit in `near`. */
LF_INLINE float lf_voxel_share(global const lf_sampling *sampling, global const lf_cone *cones, int count, int near,
                               float3 centre)
{
    float8 sum = 0;
    for (int s = 0; s < sampling->count / 8; s++) {
        float8 x = centre.x + vload8(s, sampling->offset[0]), y = centre.y + vload8(s, sampling->offset[1]),
               z = centre.z + vload8(s, sampling->offset[2]), distance = LF_FAR;
        for (uint bits = (uint)near; bits; bits &= bits - 1)
            for (int c = 31 - (int)clz(bits & -bits); c < count; c += 32) {
                int8 own = lf_cone_mitre(&cones[c], x, y, z) <= 0;
                if (!lf_any(own))
                    continue;
                float8 wall = lf_cone_wall(&cones[c], x, y, z);
                distance = (own & (wall < distance)) ? wall : distance;
            }
        sum += lf_cell_share(distance, sampling->cell);
    }
    float4 folded = sum.lo + sum.hi;
    return (folded.x + folded.y + folded.z + folded.w) / (float)sampling->count;
}

kernel void voxelise(global const lf_sampling *restrict sampling, global const lf_cone *restrict all_cones,
                     global const int *restrict first_cones, global uint *restrict out)
{
    int brick = (int)get_group_id(0), run = (int)get_local_id(0), count = first_cones[brick + 1] - first_cones[brick];
    global const lf_cone *cones = all_cones + first_cones[brick];
    float8 i = (float8)(0, 1, 2, 3, 4, 5, 6, 7), j = (float)(run & 7), k = (float)(run >> 3);
    float8 x = lf_dot3(sampling->step[0], i, j, k), y = lf_dot3(sampling->step[1], i, j, k),
           z = lf_dot3(sampling->step[2], i, j, k), least = 0;
    int8 label = 0, near = 0, cut = 0, buried = 0;
    for (int c = 0; c < count; c++) {
        float8 mitre = lf_cone_mitre(&cones[c], x, y, z);
        if (!lf_any(mitre <= sampling->reach))
            continue;
        float8 wall = lf_cone_wall(&cones[c], x, y, z);
        int8 reached = (mitre < sampling->reach) & (wall < sampling->reach), deeper = (mitre <= 0) & (wall < least);
        label = deeper ? (int8)((int)cones[c].label) : label;
        least = deeper ? wall - LF_LABEL_LEAD : least;
        near |= reached & as_int(1U << (c & 31));
        cut |= reached & (wall > -sampling->reach);
        buried |= (mitre <= -sampling->reach) & (wall <= -sampling->reach);
    }
    cut &= ~buried;
    out += brick * LF_BRICK_VOXELS + run * LF_BRICK;
    vstore8(as_uint8(label), 0, out);
    /* The vectors are rotated, because a GPU keeps an indexed one in memory. */
    for (int v = 0; sampling->count && v < LF_BRICK; v++) {
        if (cut.s0)
            out[v] =
                (uint)(LF_FULL * lf_voxel_share(sampling, cones, count, near.s0, (float3)(x.s0, y.s0, z.s0)) + 0.5f);
        x = x.s12345670;
        y = y.s12345670;
        z = z.s12345670;
        near = near.s12345670;
        cut = cut.s12345670;
    }
}
