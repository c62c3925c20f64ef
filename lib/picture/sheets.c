/* Each sheet blends two projections: that of a sleeve round the vessels, and beyond it a dimmer one of everything. */
#include "lib/picture/sheets.h"
#include "lib/volume/volume.h"

#include "lib/base/array.h"

#define BACKDROP 0.55 /* the brightest shade beyond the sleeve */

/* Values are scaled so that the background is 0 and the lumen 1. */
typedef struct {
    const lf_volume *volume;
    lf_sheets *sheets;
    double zero, gain;
    float *all[3], *sleeve[3], *cover[3], *row;
} projector;

static int area(const lf_sheets *sheets, int axis)
{
    return sheets->size[axis == 0] * sheets->size[2 - (axis == 2)];
}

/* How many voxels a millimetre can be along an axis. */
static double per_millimetre(const lf_volume *volume, int axis)
{
    const lf_vec *c = volume->to_index.column;
    return lf_length(lf_xyz(c[0].v[axis], c[1].v[axis], c[2].v[axis]));
}

static lf_vec position(const lf_network *network, size_t vertex)
{
    return lf_vec_load(network->vertices[vertex].position);
}

static void find_box(const lf_network *network, const lf_volume *volume, double margin, lf_sheets *sheets)
{
    for (int k = 0; k < 3; k++) {
        double low = INFINITY, high = -INFINITY, last = (double)volume->layout.size[k] - 1;
        for (size_t v = 0; v < network->vertex_count; v++) {
            double at = lf_affine_apply(&volume->to_index, position(network, v)).v[k];
            double reach = (network->vertices[v].radius + margin) * per_millimetre(volume, k);
            low = lf_min(low, at - reach);
            high = lf_max(high, at + reach);
        }
        sheets->low[k] = (int)lf_clamp(low, 0, last - 1);
        sheets->size[k] = (int)lf_clamp(ceil(high), sheets->low[k] + 1, last) - sheets->low[k] + 1;
    }
}

/* The network's own grey values will not do: the scan may be a rescaled copy. */
static void find_greys(const lf_network *network, const lf_volume *volume, lf_sheets *sheets)
{
    enum { PROBES = 512 };
    lf_vec places[2][PROBES];
    double greys[2][PROBES], voxel = lf_finest_spacing(volume);
    for (int i = 0; i < PROBES; i++) {
        const lf_edge edge = network->edges[network->edge_count * (size_t)i / PROBES];
        lf_vec from = position(network, edge.from), to = position(network, edge.to);
        lf_vec axis = lf_unit(lf_sub(to, from)), u = lf_normal_to(axis), at = lf_between(from, to, (i % 7 + 0.5) / 7);
        lf_vec outward = lf_step(lf_scale(u, cos(2.4 * i)), lf_cross(axis, u), sin(2.4 * i));
        places[0][i] = lf_affine_apply(&volume->to_index, at);
        places[1][i] = lf_affine_apply(&volume->to_index,
                                       lf_step(at, outward, 1.3 * network->vertices[edge.to].radius + 3 * voxel));
    }
    for (int k = 0; k < 2; k++)
        lf_volume_interpolate(volume, places[k], PROBES, -volume->layout.intercept / volume->layout.slope,
                              volume->layout.slope, greys[k]);
    sheets->background = lf_quantile(greys[1], PROBES, 0.5);
    sheets->lumen =
        lf_quantile(greys[0], PROBES, lf_quantile(greys[0], PROBES, 0.5) > sheets->background ? 0.85 : 0.15);
    if (sheets->lumen == sheets->background)
        sheets->lumen += 1;
}

/* Reads `count` voxels from (x, y, z) of the box into the row. */
static void read_row(const projector *p, int x, int y, int z, int count)
{
    const int64_t *size = p->volume->layout.size;
    const int *low = p->sheets->low;
    lf_volume_convert(p->volume, ((z + low[2]) * size[1] + y + low[1]) * size[0] + x + low[0], count, p->zero, p->gain,
                      p->row + x);
}

/* Enters the row's values from `x` to before `end` in the three sheets. */
static void raise_sheets(const projector *p, float *const sheets[3], int x, int end, int y, int z)
{
    const int *size = p->sheets->size;
    const float *restrict row = p->row;
    float *along_x = &sheets[0][z * size[1] + y], greatest = *along_x;
    float *restrict along_y = &sheets[1][(ptrdiff_t)z * size[0]], *restrict along_z =
                                                                      &sheets[2][(ptrdiff_t)y * size[0]];
    for (; x < end; x++) {
        greatest = row[x] > greatest ? row[x] : greatest;
        along_y[x] = row[x] > along_y[x] ? row[x] : along_y[x];
        along_z[x] = row[x] > along_z[x] ? row[x] : along_z[x];
    }
    *along_x = greatest;
}

/* One of the balls that make the sleeve. It counts in full up to `inner`, and fades out toward `outer`. */
static void project_ball(const projector *p, lf_vec centre, double inner, double outer)
{
    const lf_sheets *s = p->sheets;
    lf_vec middle = lf_sub(lf_affine_apply(&p->volume->to_index, centre), lf_xyz(s->low[0], s->low[1], s->low[2]));
    int low[3], end[3];
    for (int k = 0; k < 3; k++) {
        low[k] = (int)ceil(lf_clamp(middle.v[k] - outer * per_millimetre(p->volume, k), 0, s->size[k]));
        end[k] = (int)lf_clamp(middle.v[k] + outer * per_millimetre(p->volume, k) + 1, low[k], s->size[k]);
    }
    float *weights = p->row + s->size[0];
    for (int z = low[2]; z < end[2]; z++)
        for (int y = low[1]; y < end[1]; y++) {
            lf_vec start = lf_affine_turn(&p->volume->to_world, lf_sub(lf_xyz(0, y, z), middle));
            for (int x = low[0]; x < end[0]; x++) {
                lf_vec offset = lf_step(start, p->volume->to_world.column[0], x);
                weights[x] = p->row[x] =
                    (float)lf_clamp((outer * outer - lf_dot(offset, offset)) / (outer * outer - inner * inner), 0, 1);
            }
            raise_sheets(p, p->cover, low[0], end[0], y, z);
            read_row(p, low[0], y, z, end[0] - low[0]);
            for (int x = low[0]; x < end[0]; x++)
                p->row[x] = (float)lf_min(p->row[x], 1.2) * weights[x];
            raise_sheets(p, p->sleeve, low[0], end[0], y, z);
        }
}

static void project_sleeve(const projector *p, const lf_network *network)
{
    double voxel =
        cbrt(1 / (per_millimetre(p->volume, 0) * per_millimetre(p->volume, 1) * per_millimetre(p->volume, 2)));
    lf_vec last = {.x = INFINITY};
    for (const lf_edge *edge = network->edges; edge < network->edges + network->edge_count; edge++) {
        lf_vec from = position(network, edge->from), to = position(network, edge->to);
        int pieces = (int)lf_clamp(lf_distance(from, to) / voxel, 1, LF_MAX_AXIS_VOXELS);
        for (int i = 0; i <= pieces; i++) {
            double t = (double)i / pieces;
            double radius = lf_mix(network->vertices[edge->from].radius, network->vertices[edge->to].radius, t);
            if (lf_distance(last, lf_between(from, to, t)) > 0.5 * radius + voxel) {
                last = lf_between(from, to, t);
                project_ball(p, last, 1.25 * radius + 2 * voxel, 1.7 * radius + 4.5 * voxel);
            }
        }
    }
}

/* The backdrop gets a window of its own, since it may be noise, other vessels or bone. */
static bool blend(const projector *p, int axis)
{
    const int count = area(p->sheets, axis);
    double *sorted = malloc((size_t)count * sizeof *sorted);
    if (!sorted)
        return false;
    for (int i = 0; i < count; i++)
        sorted[i] = p->all[axis][i];
    double dark = lf_min(lf_quantile(sorted, count, 0.15), 1),
           bright = lf_max(lf_quantile(sorted, count, 0.99), dark + 0.7);
    for (int i = 0; i < count; i++)
        p->sheets->shades[axis][i] =
            (float)lf_min(p->sleeve[axis][i] / 1.2 + (1 - p->cover[axis][i]) * BACKDROP *
                                                         lf_clamp((p->all[axis][i] - dark) / (bright - dark), 0, 1),
                          1);
    free(sorted);
    return true;
}

bool lf_sheets_create(const lf_network *network, const lf_volume *volume, double margin, lf_sheets *sheets)
{
    *sheets = (lf_sheets){0};
    find_box(network, volume, margin, sheets);
    find_greys(network, volume, sheets);
    projector p = {volume, sheets, (sheets->background - volume->layout.intercept) / volume->layout.slope,
                   volume->layout.slope / (sheets->lumen - sheets->background),
                   .row = calloc(2 * (size_t)sheets->size[0], sizeof *p.row)};
    bool ok = p.row;
    for (int k = 0; ok && k < 3; k++) {
        sheets->shades[k] = calloc(3 * (size_t)area(sheets, k), sizeof(float));
        ok = sheets->shades[k];
        p.all[k] = sheets->shades[k]; /* blending replaces it */
        p.sleeve[k] = ok ? p.all[k] + area(sheets, k) : NULL;
        p.cover[k] = ok ? p.sleeve[k] + area(sheets, k) : NULL;
    }
    for (int z = 0; ok && z < sheets->size[2]; z++)
        for (int y = 0; y < sheets->size[1]; y++) {
            read_row(&p, 0, y, z, sheets->size[0]);
            raise_sheets(&p, p.all, 0, sheets->size[0], y, z);
        }
    if (ok)
        project_sleeve(&p, network);
    free(p.row);
    return ok && blend(&p, 0) && blend(&p, 1) && blend(&p, 2);
}

void lf_sheets_free(lf_sheets *sheets)
{
    for (int k = 0; k < 3; k++)
        free(sheets->shades[k]);
}

double lf_sheet_shade(const lf_sheets *sheets, int axis, lf_vec index)
{
    const int axes[2] = {axis == 0, 2 - (axis == 2)}, width = sheets->size[axes[0]];
    int cell[2];
    double t[2];
    for (int a = 0; a < 2; a++) {
        double at = index.v[axes[a]] - sheets->low[axes[a]], last = sheets->size[axes[a]] - 1;
        if (at < -0.5 || at > last + 0.5)
            return 0;
        cell[a] = (int)lf_clamp(at, 0, last - 1);
        t[a] = lf_clamp(at - cell[a], 0, 1);
    }
    const float *c = &sheets->shades[axis][cell[1] * width + cell[0]];
    return lf_mix(lf_mix(c[0], c[1], t[0]), lf_mix(c[width], c[width + 1], t[0]), t[1]);
}
