/* One window serves all of a sheet, so that nothing is brighter for lying near the network. */
#include "lib/picture/sheets.h"

#include "lib/base/array.h"
#include "lib/base/parallel.h"
#include "lib/picture/slab.h"

#include <lumenfit/projection.h>

/* Of values that are scaled so that the background is 0 and the lumen 1. */
#define BLACK (-0.15)
#define LEAST_WHITE 1.2
#define MOST_WHITE 100 /* so that one wild voxel cannot darken the whole picture */
#define KNEE 0.5       /* how far above the lumen the window's slope has halved */

typedef struct {
    const lf_network *network;
    const lf_volume *volume;
    bool whole;
    lf_sheets *sheets;
} projector;

static int area(const lf_sheets *sheets, int axis)
{
    return sheets->size[axis == 0] * sheets->size[2 - (axis == 2)];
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
            double reach = (network->vertices[v].radius + margin) * lf_per_millimetre(volume, k);
            low = lf_min(low, at - reach);
            high = lf_max(high, at + reach);
        }
        sheets->low[k] = (int)lf_clamp(low, 0, last - 1);
        sheets->size[k] = (int)lf_clamp(ceil(high), sheets->low[k] + 1, last) - sheets->low[k] + 1;
    }
}

/* What the fit learnt of the lumen's contrast, or 0 if the scan may be a rescaled copy. */
static double known_contrast(const lf_network *network, const lf_volume *volume)
{
    const bool own =
        network->point_count && network->scan_mark == lf_volume_mark(volume, lf_vec_load(network->points[0].position));
    return own ? network->imaging.lumen - network->imaging.background : 0;
}

/* Along a wrong route there is no contrast, or the opposite one. That must not stretch or invert the picture. */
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
    const double known = known_contrast(network, volume);
    const double sign = (known != 0 ? known : lf_quantile(greys[0], PROBES, 0.5) - sheets->background) < 0 ? -1 : 1;
    const double contrast =
        lf_max(sign * (lf_quantile(greys[0], PROBES, 0.5 + 0.35 * sign) - sheets->background), fabs(known) / 2);
    sheets->lumen = sheets->background + sign * (contrast > 0 ? contrast : 1);
}

/* Reads voxels `first` to before `end` of a row of the box, as heights above black. */
static void read_row(const projector *p, int first, int end, int y, int z, float *row)
{
    const lf_volume_layout *layout = &p->volume->layout;
    const lf_sheets *s = p->sheets;
    const double contrast = s->lumen - s->background, black = s->background + BLACK * contrast;
    lf_volume_convert(p->volume,
                      ((z + s->low[2]) * layout->size[1] + y + s->low[1]) * layout->size[0] + first + s->low[0],
                      end - first, (black - layout->intercept) / layout->slope, layout->slope / contrast, row + first);
}

/* The greatest of the values and `least`, which is not negative. Such floats are in the order of their bits, and a
 * maximum of integers vectorises where one of floats does not. */
static float greatest_of(const float *values, int count, float least)
{
    union {
        float value;
        int32_t bits;
    } greatest = {least}, next;
    for (int i = 0; i < count; i++) {
        next.value = values[i];
        greatest.bits = next.bits > greatest.bits ? next.bits : greatest.bits;
    }
    return greatest.value;
}

/* Enters those voxels in the sheet along `axis`. */
static void raise_sheet(const lf_sheets *s, int axis, int first, int end, int y, int z, const float *restrict row)
{
    if (axis == 0) {
        float *pixel = &s->shades[0][z * s->size[1] + y];
        *pixel = greatest_of(row + first, end - first, *pixel);
        return;
    }
    float *restrict line = &s->shades[axis][(ptrdiff_t)(axis == 1 ? z : y) * s->size[0]];
    for (int x = first; x < end; x++)
        line[x] = row[x] > line[x] ? row[x] : line[x];
}

/* `weights` lie `stride` voxels apart. */
static void fade(float *restrict row, int first, int end, const float *restrict weights, int stride)
{
    for (int x = first; stride == 1 && x < end; x++)
        row[x] *= weights[x];
    for (int x = first, c = first / stride; stride > 1 && x < end; x += stride, c++) {
        const float step = (weights[c + 1] - weights[c]) / (float)stride;
        for (int i = 0; weights[c] + weights[c + 1] < 2 && i < lf_imin(stride, end - x); i++)
            row[x + i] *= weights[c] + step * (float)i;
    }
}

/* Only the part of a row that reaches from its first voxel in the slab to its last is read. */
static void raise_within(const projector *p, const lf_slab *slab, int axis, int y, int z, float *row, float *weights)
{
    int from = 0, to = slab->size[0] - 1;
    lf_slab_weigh_row(slab, y, z, weights);
    while (from < to && weights[from + 1] + weights[from] == 0)
        from++;
    while (from < to && weights[to - 1] + weights[to] == 0)
        to--;
    const int first = from * slab->stride[0], end = lf_imin(to * slab->stride[0], p->sheets->size[0]);
    if (first >= end)
        return;
    read_row(p, first, end, y, z, row);
    fade(row, first, end, weights, slab->stride[0]);
    raise_sheet(p->sheets, axis, first, end, y, z, row);
}

static bool project_along(void *context, int axis)
{
    const projector *p = context;
    lf_sheets *s = p->sheets;
    lf_slab slab = {0};
    float *row = calloc(2 * (size_t)s->size[0] + 1, sizeof *row);
    s->shades[axis] = calloc((size_t)area(s, axis), sizeof(float));
    const bool ok =
        row && s->shades[axis] && (p->whole || lf_slab_create(p->network, p->volume, s->low, s->size, axis, &slab));
    for (int z = 0; ok && z < s->size[2]; z++)
        for (int y = 0; y < s->size[1]; y++)
            if (p->whole) {
                read_row(p, 0, s->size[0], y, z, row);
                raise_sheet(s, axis, 0, s->size[0], y, z, row);
            } else {
                raise_within(p, &slab, axis, y, z, row, row + s->size[0]);
            }
    free(slab.inside);
    free(row);
    return ok;
}

static double compressed(double value)
{
    return (value > 1 ? 1 + KNEE * log1p((value - 1) / KNEE) : value) - BLACK;
}

double lf_projection_shade(double value, double brightest)
{
    return lf_clamp(compressed(value) / compressed(lf_clamp(brightest, LEAST_WHITE, MOST_WHITE)), 0, 1);
}

bool lf_sheets_create(const lf_network *network, const lf_volume *volume, double margin, bool whole, lf_sheets *sheets)
{
    *sheets = (lf_sheets){0};
    find_box(network, volume, margin, sheets);
    find_greys(network, volume, sheets);
    if (!lf_parallel(3, project_along, &(projector){network, volume, whole, sheets}))
        return false;
    double brightest = 0;
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < area(sheets, k); i++)
            brightest = lf_max(brightest, sheets->shades[k][i] + BLACK);
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < area(sheets, k); i++)
            sheets->shades[k][i] = (float)lf_projection_shade(sheets->shades[k][i] + BLACK, brightest);
    return true;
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
