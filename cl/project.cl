/* Projection: which voxels belong to which line. A line's bounding box is a list of runs of 8 voxels along x, and each
 * of its LF_PARTS work-items takes a stretch of that list. The first kernel marks and counts, the host turns counts
 * into places, and the second fills. So the voxels come out in the box's own order, without atomics. */

typedef struct {
    int chunk, end; /* in the box's list of runs */
    int i, j, k;    /* the first voxel of run `chunk` */
} lf_cursor;

LF_INLINE lf_cursor lf_part_of_box(global const lf_line *line, int part)
{
    int across = (line->size[0] + 7) >> 3, total = across * line->size[1] * line->size[2];
    int share = (total + LF_PARTS - 1) / LF_PARTS, first = LF_LESSER(part * share, total);
    int row = first / LF_GREATER(across, 1), rows = LF_GREATER(line->size[1], 1);
    lf_cursor cursor = {first, LF_LESSER(first + share, total), 8 * (first - row * across), row % rows, row / rows};
    return cursor;
}

LF_INLINE void lf_advance(global const lf_line *line, lf_cursor *cursor)
{
    cursor->chunk++;
    cursor->i = cursor->i + 8 < line->size[0] ? cursor->i + 8 : 0;
    cursor->j += cursor->i == 0;
    cursor->k += cursor->j == line->size[1];
    cursor->j = cursor->j == line->size[1] ? 0 : cursor->j;
}

LF_INLINE int lf_bits_of(int8 truths)
{
    int8 bits = truths & (int8)(1, 2, 4, 8, 16, 32, 64, 128);
    int4 four = bits.lo | bits.hi;
    int2 two = four.lo | four.hi;
    return two.x | two.y;
}

/* The exhaustive test: a bit for each voxel of a run that lies in the line's cylinder and that no rival takes. */
LF_INLINE int lf_cylinder_test(global const lf_line *line, global const lf_rival *rivals, lf_cursor at)
{
    float8 i = (float)at.i + (float8)(0, 1, 2, 3, 4, 5, 6, 7), along;
    float j = (float)at.j, k = (float)at.k;
    float8 x = i * line->step[0][0] + (j * line->step[1][0] + k * line->step[2][0]);
    float8 y = i * line->step[0][1] + (j * line->step[1][1] + k * line->step[2][1]);
    float8 z = i * line->step[0][2] + (j * line->step[1][2] + k * line->step[2][2]);
    float8 distance2 = lf_segment_distance2(&line->segment, x, y, z, &along);
    int8 kept = (i < (float)line->size[0]) & (along >= line->from) & (along <= line->to) & (distance2 >= line->inner2) &
                (distance2 <= line->outer2);
    if (!lf_bits_of(kept))
        return 0;
    for (int r = line->first_rival; r < line->first_rival + line->rival_count; r++)
        kept &= distance2 < lf_segment_distance2(&rivals[r].segment, x, y, z, &along) - rivals[r].lead;
    return lf_bits_of(kept);
}

kernel void range_query(global const lf_line *restrict lines, int line_count, global const lf_rival *restrict rivals,
                        global uchar *restrict marks, global int *restrict counts)
{
    int item = (int)get_global_id(0);
    if (item >= line_count * LF_PARTS)
        return;
    global const lf_line *line = lines + item / LF_PARTS;
    int count = 0;
    for (lf_cursor at = lf_part_of_box(line, item % LF_PARTS); at.chunk < at.end; lf_advance(line, &at)) {
        int bits = lf_cylinder_test(line, rivals, at);
        marks[line->first_chunk + at.chunk] = (uchar)bits;
        count += popcount(bits);
    }
    counts[item] = count;
}

kernel void gather_voxels(global const float *restrict pool, global const int *restrict pages,
                          global const lf_layer *restrict layers, global const lf_line *restrict lines, int line_count,
                          global const uchar *restrict marks, global const int *restrict starts,
                          global int *restrict places, global float *restrict values)
{
    int item = (int)get_global_id(0);
    if (item >= line_count * LF_PARTS)
        return;
    global const lf_line *line = lines + item / LF_PARTS;
    lf_store store = {pool, pages, layers[0]};
    int next = starts[item];
    for (lf_cursor at = lf_part_of_box(line, item % LF_PARTS); at.chunk < at.end; lf_advance(line, &at))
        for (int bits = marks[line->first_chunk + at.chunk]; bits; bits &= bits - 1, next++) {
            int i = at.i + popcount((bits & -bits) - 1);
            places[next] = lf_pack_place(i, at.j, at.k);
            values[next] = lf_fetch(&store, line->first[0] + i, line->first[1] + at.j, line->first[2] + at.k);
        }
}

/* One tile a group: looks up each voxel's surroundings, and clears the places past the line's last voxel. */
kernel void finish_tiles(global const lf_line *restrict lines, global const lf_tile *restrict tiles,
                         global int *restrict places, global float *restrict values, global float *restrict offsets,
                         global float *restrict doubts)
{
    lf_tile tile = tiles[get_group_id(0)];
    global const lf_line *line = lines + tile.line;
    size_t at = get_global_id(0);
    bool used = (int)get_local_id(0) < tile.count;
    int place = places[at];
    float value = values[at];
    place = used ? place : 0;
    lf_local voxel = lf_localise(line, place);
    places[at] = place;
    values[at] = used ? value : 0;
    offsets[at] = lf_by_direction(line->offset, voxel.u, voxel.v);
    doubts[at] = lf_by_direction(line->doubt, voxel.u, voxel.v);
}
