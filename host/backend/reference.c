/* The reference back end: plain loops in double precision, which share only the point-wise formulas with the kernels.
 */
#include "cl/cone.h"
#include "host/backend/backend.h"
#include "lib/base/error.h"

typedef struct {
    lf_backend table;
    lf_pyramid *pyramid;
    LF_ARRAY(lf_line) lines;
    LF_ARRAY(lf_sample) samples;
    lf_ints counts;
} reference;

/* A brick's patch, filtered with the derivative of order[k] along each axis k in turn. */
static void filter_patch(const float *patch, const int size[3], const lf_filter *filters[3], const int order[3],
                         double out[LF_BRICK_VOXELS])
{
    double along_x[LF_PATCH][LF_PATCH][LF_BRICK] = {0}, along_y[LF_PATCH][LF_BRICK][LF_BRICK] = {0};
    for (int k = 0; k < size[2]; k++)
        for (int j = 0; j < size[1]; j++) {
            for (int i = 0; i < size[0]; i++)
                for (int x = 0; x < LF_BRICK; x++)
                    along_x[k][j][x] += filters[0]->weight[i][order[0]][x] * patch[(k * size[1] + j) * size[0] + i];
            for (int y = 0; y < LF_BRICK; y++)
                for (int x = 0; x < LF_BRICK; x++)
                    along_y[k][y][x] += filters[1]->weight[j][order[1]][y] * along_x[k][j][x];
        }
    for (int k = 0; k < size[2]; k++)
        for (int z = 0; z < LF_BRICK; z++)
            for (int y = 0; y < LF_BRICK; y++)
                for (int x = 0; x < LF_BRICK; x++)
                    out[(z * LF_BRICK + y) * LF_BRICK + x] += filters[2]->weight[k][order[2]][z] * along_y[k][y][x];
}

static void weigh_scale(lf_pyramid *pyramid, int scale, lf_brick brick, lf_votes evidence[LF_BRICK_VOXELS])
{
    const lf_scale_plan *plan = &pyramid->plans[scale];
    lf_box box = lf_pyramid_patch(pyramid, scale, brick);
    float patch[LF_PATCH * LF_PATCH * LF_PATCH];
    const lf_filter *filters[3];
    int size[3];
    lf_pyramid_read(pyramid, scale, box, patch);
    for (int k = 0; k < 3; k++) {
        size[k] = box.high[k] - box.low[k] + 1;
        filters[k] = &pyramid->filters.at[plan->first_filter[k] +
                                          brick.at[k] * LF_BRICK % (1 << pyramid->layers[scale].shift[k]) / LF_BRICK];
    }
    for (int cell = 0; cell < size[0] * size[1] * size[2]; cell++)
        patch[cell] = lf_lumen_share(patch[cell], plan);
    static const int orders[10][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {2, 0, 0},
                                      {0, 2, 0}, {0, 0, 2}, {1, 1, 0}, {1, 0, 1}, {0, 1, 1}};
    double d[10][LF_BRICK_VOXELS] = {0};
    for (int n = 0; n < 10; n++)
        filter_patch(patch, size, filters, orders[n], d[n]);
    for (int v = 0; v < LF_BRICK_VOXELS; v++)
        lf_weigh_scale(
            &evidence[v], plan, scale,
            &(lf_jet){d[0][v], d[1][v], d[2][v], d[3][v], d[4][v], d[5][v], d[6][v], d[7][v], d[8][v], d[9][v]});
}

static lf_status trace_cost(lf_backend *backend, const lf_brick *bricks, int count, lf_cost_brick *out, lf_error *err)
{
    (void)err;
    lf_pyramid *pyramid = ((reference *)backend)->pyramid;
    for (int b = 0; b < count; b++) {
        lf_votes evidence[LF_BRICK_VOXELS] = {0};
        for (int scale = 0; scale < pyramid->scale_count; scale++)
            weigh_scale(pyramid, scale, bricks[b], evidence);
        for (int v = 0; v < LF_BRICK_VOXELS; v++) {
            out[b].cost[v] = (float)lf_cost_of(&evidence[v]);
            out[b].scale[v] = (unsigned char)lround(LF_OCTAVE * evidence[v].weighted_scale / evidence[v].votes);
        }
    }
    return LF_OK;
}

static bool belongs(const lf_line *line, const lf_rival *rivals, int i, int j, int k)
{
    double p[3], along;
    for (int a = 0; a < 3; a++)
        p[a] = (double)i * line->step[0][a] + (double)j * line->step[1][a] + (double)k * line->step[2][a];
    double distance2 = lf_segment_distance2(&line->segment, p[0], p[1], p[2], &along);
    if (along < line->from || along > line->to || distance2 < line->inner2 || distance2 > line->outer2)
        return false;
    for (int r = line->first_rival; r < line->first_rival + line->rival_count; r++)
        if (lf_segment_distance2(&rivals[r].segment, p[0], p[1], p[2], &along) - rivals[r].lead <= distance2)
            return false;
    return true;
}

static bool take_voxel(reference *self, const lf_line *line, int i, int j, int k)
{
    int x = line->first[0] + i, y = line->first[1] + j, z = line->first[2] + k, place = lf_pack_place(i, j, k);
    float value;
    lf_pyramid_read(self->pyramid, 0, (lf_box){{x, y, z}, {x, y, z}}, &value);
    lf_local at = lf_localise(line, place);
    return LF_PUSH(self->samples, (lf_sample){place, value, lf_by_direction(line->offset, at.u, at.v),
                                              lf_by_direction(line->doubt, at.u, at.v)});
}

static lf_status project(lf_backend *backend, const lf_line *lines, int count, const lf_rival *rivals, int rival_count,
                         int *voxels, lf_error *err)
{
    (void)rival_count;
    reference *self = (reference *)backend;
    self->samples.count = 0;
    for (int l = 0; l < count; l++) {
        const lf_line *line = &lines[l];
        int before = self->samples.count;
        for (int k = 0; k < line->size[2]; k++)
            for (int j = 0; j < line->size[1]; j++)
                for (int i = 0; i < line->size[0]; i++)
                    if (belongs(line, rivals, i, j, k) && !take_voxel(self, line, i, j, k))
                        return LF_NO_MEMORY(err);
        voxels[l] = self->samples.count - before;
    }
    return LF_ASSIGN(self->lines, lines, count) && LF_ASSIGN(self->counts, voxels, count) ? LF_OK : LF_NO_MEMORY(err);
}

static lf_status normal_equations(lf_backend *backend, lf_shape shape, const lf_parameters *parameters, lf_normal *out,
                                  lf_error *err)
{
    (void)err;
    const reference *self = (reference *)backend;
    const float *disc = lf_disc_table();
    for (int l = 0, sample = 0; l < self->lines.count; l++) {
        double sums[LF_SUMS] = {0}, row[LF_COLUMNS];
        for (int v = 0; v < self->counts.at[l]; v++) {
            lf_row(shape, disc, &self->lines.at[l], &parameters[l], self->samples.at[sample++], 1, row, 1);
            for (int i = 0; i < LF_COLUMNS; i++)
                for (int j = 0; j <= i; j++)
                    sums[LF_SUM(i, j)] += row[i] * row[j];
        }
        for (int s = 0; s < LF_SUMS; s++)
            out[l].sum[s] = (float)sums[s];
    }
    return LF_OK;
}

static double voxel_share(const lf_sampling *sampling, const lf_cone *cones, int count, const double p[3])
{
    double sum = 0;
    for (int s = 0; s < sampling->count; s++) {
        const double x = p[0] + sampling->offset[0][s], y = p[1] + sampling->offset[1][s],
                     z = p[2] + sampling->offset[2][s];
        double distance = LF_FAR;
        for (int c = 0; c < count; c++)
            if (lf_cone_mitre(&cones[c], x, y, z) <= 0)
                distance = lf_min(distance, lf_cone_wall(&cones[c], x, y, z));
        sum += lf_cell_share(distance, sampling->cell);
    }
    return sum / sampling->count;
}

static unsigned voxel_value(const lf_sampling *sampling, const lf_cone *cones, int count, int voxel)
{
    int i = voxel % LF_BRICK, j = voxel / LF_BRICK % LF_BRICK, k = voxel / LF_BRICK / LF_BRICK;
    double p[3], least = 0;
    for (int a = 0; a < 3; a++)
        p[a] = lf_dot3(sampling->step[a], i, j, k);
    unsigned label = 0;
    bool cut = false, buried = false;
    for (int c = 0; c < count; c++) {
        const double mitre = lf_cone_mitre(&cones[c], p[0], p[1], p[2]);
        const double wall = mitre <= sampling->reach ? lf_cone_wall(&cones[c], p[0], p[1], p[2]) : LF_FAR;
        cut |= fabs(wall) < sampling->reach;
        buried |= lf_max(mitre, wall) <= -sampling->reach;
        if (mitre <= 0 && wall < least) {
            least = wall - LF_LABEL_LEAD;
            label = cones[c].label;
        }
    }
    return sampling->count && cut && !buried ? (unsigned)lround(LF_FULL * voxel_share(sampling, cones, count, p))
                                             : label;
}

static lf_status voxelise(lf_backend *backend, const lf_sampling *sampling, const lf_cone *cones,
                          const int *first_cones, int count, lf_mask_brick *out, lf_error *err)
{
    (void)backend;
    (void)err;
    for (int b = 0; b < count; b++)
        for (int v = 0; v < LF_BRICK_VOXELS; v++)
            out[b].value[v] = voxel_value(sampling, cones + first_cones[b], first_cones[b + 1] - first_cones[b], v);
    return LF_OK;
}

static void release(lf_backend *backend)
{
    reference *self = (reference *)backend;
    free(self->lines.at);
    free(self->samples.at);
    free(self->counts.at);
    free(self);
}

lf_status lf_reference_create(lf_pyramid *pyramid, lf_backend **out, lf_error *err)
{
    reference *self = malloc(sizeof *self);
    if (!self)
        return LF_NO_MEMORY(err);
    *self = (reference){.table = {trace_cost, project, normal_equations, voxelise, release}, .pyramid = pyramid};
    *out = &self->table;
    return LF_OK;
}
