/* Turning the sheets upright, and framing the network in them. */
#include "lib/base/error.h"
#include "lib/picture/sheets.h"
#include "lib/volume/volume.h"

#include <lumenfit/measure.h>
#include <lumenfit/projection.h>
#include <stdlib.h>

/* As radiologists look: from the front, from the patient's left, and from the feet. */
static const struct {
    int along; /* the world's axis */
    lf_vec right, down;
} conventions[3] = {{1, {.x = -1}, {.z = -1}}, {0, {.y = -1}, {.z = -1}}, {2, {.x = -1}, {.y = -1}}};

/* For each of the world's axes, the scan's axis that stands for it. */
static void match_axes(const lf_volume *volume, int axes[3])
{
    double best = -1;
    for (int order = 0; order < 6; order++) {
        int first = order / 2, tried[3] = {first, (first + 1 + order % 2) % 3, (first + 2 - order % 2) % 3};
        double fit = 1;
        for (int k = 0; k < 3; k++)
            fit *= fabs(lf_unit(volume->to_world.column[tried[k]]).v[k]);
        for (int k = 0; fit > best && k < 3; k++)
            axes[k] = tried[k];
        best = lf_max(best, fit);
    }
}

typedef struct {
    double low, high;
} extent;

static extent network_extent(const lf_network *network, lf_vec direction)
{
    extent e = {INFINITY, -INFINITY};
    for (const lf_vertex *v = network->vertices; v < network->vertices + network->vertex_count; v++) {
        double at = lf_dot(lf_vec_load(v->position), direction);
        e = (extent){lf_min(e.low, at - v->radius), lf_max(e.high, at + v->radius)};
    }
    return e;
}

/* Sets the directions and the corner, and gives the width and height in millimetres. */
static void frame(const lf_network *network, lf_vec sight, double margin, int number, lf_projection *view,
                  double size[2])
{
    lf_vec down = lf_unit(lf_across(conventions[number].down, sight));
    lf_vec right = lf_unit(lf_across(lf_across(conventions[number].right, sight), down));
    extent x = network_extent(network, right), y = network_extent(network, down);
    lf_vec_store(right, view->right);
    lf_vec_store(down, view->down);
    lf_vec_store(lf_step(lf_scale(right, x.low - margin), down, y.low - margin), view->origin);
    size[0] = x.high - x.low + 2 * margin;
    size[1] = y.high - y.low + 2 * margin;
}

static bool paint(const lf_volume *volume, const lf_sheets *sheets, int axis, lf_projection *view)
{
    lf_vec origin = lf_affine_apply(&volume->to_index, lf_vec_load(view->origin));
    lf_vec right = lf_affine_turn(&volume->to_index, lf_scale(lf_vec_load(view->right), view->pixel));
    lf_vec down = lf_affine_turn(&volume->to_index, lf_scale(lf_vec_load(view->down), view->pixel));
    uint8_t *out = view->shades = malloc((size_t)view->width * (size_t)view->height);
    for (int y = 0; out && y < view->height; y++)
        for (int x = 0; x < view->width; x++)
            *out++ = (uint8_t)(255.9 * lf_sheet_shade(sheets, axis, lf_step(lf_step(origin, down, y), right, x)));
    return view->shades;
}

static bool project(const lf_network *network, const lf_volume *volume, bool whole, int width, int height,
                    lf_projections *out)
{
    int axes[3];
    match_axes(volume, axes);
    double margin = 8 * lf_finest_spacing(volume), sizes[3][2];
    for (int k = 0; k < 3; k++) {
        extent e = network_extent(network, lf_unit(volume->to_world.column[k]));
        margin = lf_max(margin, 0.1 * (e.high - e.low));
    }
    for (int n = 0; n < 3; n++)
        frame(network, lf_unit(volume->to_world.column[axes[conventions[n].along]]), margin, n, &out->views[n],
              sizes[n]);
    double pixel = lf_max((sizes[0][0] + sizes[1][0] + sizes[2][0]) / width,
                          lf_max(lf_max(sizes[0][1], sizes[1][1]), sizes[2][1]) / height);
    lf_sheets sheets;
    bool ok = lf_sheets_create(network, volume, 1.5 * margin, whole, &sheets);
    out->background = sheets.background;
    out->lumen = sheets.lumen;
    for (int n = 0; ok && n < 3; n++) {
        lf_projection *view = &out->views[n];
        view->pixel = pixel;
        view->width = lf_imax((int)(sizes[n][0] / pixel), 1);
        view->height = lf_imax((int)(sizes[n][1] / pixel), 1);
        ok = paint(volume, &sheets, axes[conventions[n].along], view);
    }
    lf_sheets_free(&sheets);
    return ok;
}

static lf_status create(const lf_network *network, const lf_volume *volume, bool whole, int width, int height,
                        lf_projections **out, lf_error *err)
{
    if (!volume || lf_imin(width, height) < 16 || lf_imax(width, height) > 16384)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "projections need a scan, and from 16 to 16384 pixels each way");
    LF_TRY(lf_network_check(network, volume, err));
    lf_projections *made = calloc(1, sizeof *made);
    if (!made || !project(network, volume, whole, width, height, made)) {
        lf_projections_free(made);
        return LF_NO_MEMORY(err);
    }
    *out = made;
    return LF_OK;
}

lf_status lf_projections_create(const lf_network *network, const lf_volume *volume, int width, int height,
                                lf_projections **out, lf_error *err)
{
    LF_REQUIRE(err, network, volume, out);
    return create(network, volume, false, width, height, out, err);
}

lf_status lf_projections_create_whole(const lf_network *network, const lf_volume *volume, int width, int height,
                                      lf_projections **out, lf_error *err)
{
    LF_REQUIRE(err, network, volume, out);
    return create(network, volume, true, width, height, out, err);
}

void lf_projections_free(lf_projections *projections)
{
    for (int n = 0; projections && n < 3; n++)
        free(projections->views[n].shades);
    free(projections);
}
