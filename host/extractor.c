/* The extractor's life, and its update: trace, fit, check. An update works on a copy of the state, and keeps it only
 * if all goes well. */
#include "host/extractor.h"

#include "host/fit/remesh.h"
#include "host/fit/support.h"
#include "host/grow/grow.h"
#include "host/tracing.h"
#include "lib/base/clock.h"
#include "lib/base/error.h"

#define WEEDINGS 8 /* at most; two or three are usual */

lf_options lf_options_defaults(void)
{
    return (lf_options){.model = LF_MODEL_DISC,
                        .paper = {.strain_weight = 1e-3, .strain_factor = 5, .min_height = 0.25, .max_background = 1}};
}

static lf_status check_options(const lf_options *options, lf_error *err)
{
    const lf_paper_options *paper = &options->paper;
    if ((unsigned)options->model > LF_MODEL_PAPER)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "%d is not a model", (int)options->model);
    const double values[] = {paper->strain_weight, paper->strain_factor, paper->min_radius,
                             paper->max_radius,    paper->min_height,    paper->max_background};
    for (int v = 0; v < LF_COUNT(values); v++)
        if (!(values[v] >= 0 && values[v] <= 1e6))
            return LF_FAIL(err, LF_ERR_ARGUMENT, "the paper's parameters must lie from 0 to a million, and one is %g",
                           values[v]);
    if (paper->max_radius > 0 && paper->max_radius < paper->min_radius)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "the greatest radius, %g, is below the least, %g", paper->max_radius,
                       paper->min_radius);
    return LF_OK;
}

lf_status lf_extractor_create(const lf_volume *volume, lf_device *device, const lf_options *options, lf_extractor **out,
                              lf_error *err)
{
    LF_REQUIRE(err, volume, device, out);
    lf_options chosen = options ? *options : lf_options_defaults();
    LF_TRY(check_options(&chosen, err));
    lf_extractor *x = calloc(1, sizeof *x);
    if (x)
        x->network = lf_network_create(&x->wanted);
    if (!x || !x->network) {
        free(x);
        return LF_NO_MEMORY(err);
    }
    x->device = device;
    x->job.options = chosen;
    x->scan.image = lf_image_of(volume);
    x->fit = (lf_fit){.scan = &x->scan, .job = &x->job};
    *out = x;
    return LF_OK;
}

void lf_state_free(lf_state *state)
{
    lf_sketch_free(&state->sketch);
    lf_graph_free(&state->graph);
}

void lf_extractor_free(lf_extractor *extractor)
{
    if (!extractor)
        return;
    lf_close_scans(extractor);
    lf_fit_free(&extractor->fit);
    lf_sketch_free(&extractor->wanted);
    lf_state_free(&extractor->loaded);
    lf_state_free(&extractor->state);
    for (int h = 0; h < extractor->undo_count + extractor->redo_count; h++)
        lf_state_free(&extractor->history[h]);
    lf_network_free(extractor->network);
    free(extractor);
}

const lf_network *lf_extractor_get_network(const lf_extractor *extractor)
{
    return extractor ? extractor->network : NULL;
}

const lf_profile *lf_extractor_get_profile(const lf_extractor *extractor)
{
    return extractor ? &extractor->job.profile : NULL;
}

/* ---- Between the world and the grid ---- */

static void leave_grid(const lf_state *state, lf_network *network)
{
    const lf_image *image = &state->image;
    for (lf_vertex *vertex = network->vertices; vertex < network->vertices + network->vertex_count; vertex++) {
        const lf_point *point = vertex->point ? lf_network_find_point(network, vertex->point) : NULL;
        lf_vec at = lf_affine_apply(&image->grid_to_world, lf_vec_load(vertex->position));
        lf_vec_store(point && point->role == LF_ANCHOR ? lf_vec_load(point->position) : at, vertex->position);
        vertex->radius *= image->unit;
        network->radius_errors[vertex - network->vertices] *= image->unit;
        vertex->lumen = lf_image_grey(image, vertex->lumen);
        vertex->background = lf_image_grey(image, vertex->background);
    }
    for (size_t b = 0; b < network->branch_count; b++)
        network->branches[b].length *= image->unit;
    for (lf_gap *gap = network->gaps; gap < network->gaps + network->gap_count; gap++) {
        lf_vec_store(lf_affine_apply(&image->grid_to_world, lf_vec_load(gap->position)), gap->position);
        gap->length *= image->unit;
    }
    if (!network->vertex_count)
        return;
    network->scan_mark = lf_volume_mark(image->volume, lf_vec_load(network->points[0].position));
    network->imaging = (lf_imaging){lf_image_grey(image, 0), lf_image_grey(image, 1),
                                    fabs(lf_image_grey(image, image->noise) - lf_image_grey(image, 0)),
                                    state->learnt.blur * image->unit};
}

lf_status lf_publish(lf_extractor *x, lf_state *state, lf_error *err)
{
    lf_network *network = lf_network_create(&state->sketch);
    lf_gaps gaps = {0};
    if (!network || !lf_graph_export(&state->graph, network) || !LF_RESERVE(gaps, 1) ||
        !lf_find_gaps(&state->graph, &gaps)) {
        free(gaps.at);
        lf_network_free(network);
        return LF_NO_MEMORY(err);
    }
    network->gaps = gaps.at;
    network->gap_count = (size_t)gaps.count;
    network->model = x->job.options.model;
    leave_grid(state, network);
    lf_network_free(x->network);
    x->network = network;
    lf_state replaced = x->state;
    x->state = *state;
    *state = replaced;
    return LF_OK;
}

/* ---- The update ---- */

/* Returns the seconds since `*mark`, and moves it to now. */
static double lap(double *mark)
{
    double start = *mark;
    *mark = lf_now();
    return *mark - start;
}

static lf_status fit_and_check(lf_extractor *x, lf_state *state, lf_error *err)
{
    double mark = lf_now();
    x->fit.graph = &state->graph;
    x->fit.learnt = &state->learnt;
    LF_TRY(x->job.options.model == LF_MODEL_PAPER ? lf_fit_paper(&x->fit, err) : lf_fit_disc(&x->fit, err));
    x->job.profile.fit += lap(&mark);
    bool ok = lf_check_support(&x->scan.image, &state->learnt, &state->graph);
    x->job.profile.check += lap(&mark);
    return ok ? LF_OK : LF_NO_MEMORY(err);
}

/* What is left after weeding is fitted again, and may then need more of it. */
static lf_status finish_growth(lf_extractor *x, lf_pass p, lf_error *err)
{
    lf_graph *graph = &p.next->graph;
    for (int round = 0; round < WEEDINGS; round++) {
        if (!lf_weed(graph, p.growth->min_radius / x->scan.image.unit))
            return LF_NO_MEMORY(err);
        if (!lf_count_active(graph))
            break;
        LF_TRY(fit_and_check(x, p.next, err));
    }
    if (!graph->links.count)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "no vessel leads away from %s%s; is it inside one?",
                       lf_name_point(x->wanted.points.at).text,
                       p.growth->min_radius > 0 || p.growth->reach > 0 ? " within the bounds given" : "");
    return lf_claim_growth(graph, &x->scan.image, &p.next->sketch, err);
}

static lf_status run_pass(lf_extractor *x, lf_pass p, lf_error *err)
{
    double mark = lf_now();
    p.next->learnt = p.start->learnt;
    if (!lf_sketch_copy(&p.next->sketch, &x->wanted))
        return LF_NO_MEMORY(err);
    LF_TRY(lf_job_report(&x->job, p.growth ? "growing" : "tracing", 0, err));
    LF_TRY(lf_calibrate(x, p, err));
    x->job.profile.calibrate += lap(&mark);
    LF_TRY(lf_trace(x, p, err));
    x->job.profile.trace += lap(&mark);
    LF_TRY(fit_and_check(x, p.next, err));
    if (p.growth)
        LF_TRY(finish_growth(x, p, err));
    return lf_graph_name_branches(&p.next->graph) ? LF_OK : LF_NO_MEMORY(err);
}

/* Works out the next state. Growing starts from the network of the wanted points, or from nothing if there is one. */
static lf_status rework(lf_extractor *x, const lf_grow_options *growth, lf_state *next, lf_error *err)
{
    const lf_state *start = x->reloaded ? &x->loaded : &x->state;
    if (!growth)
        return run_pass(x, (lf_pass){start, next, NULL}, err);
    lf_state given = {0};
    lf_status status =
        x->edited && x->wanted.points.count > 1 ? run_pass(x, (lf_pass){start, &given, NULL}, err) : LF_OK;
    if (status == LF_OK)
        status = run_pass(x, (lf_pass){x->edited ? &given : &x->state, next, growth}, err);
    lf_state_free(&given);
    return status;
}

static lf_status update(lf_extractor *x, const lf_grow_options *growth, lf_error *err)
{
    x->job.profile = (lf_profile){0};
    x->job.fraction = 0;
    if (!x->edited && !growth)
        return LF_OK;
    lf_state next = {0};
    lf_status status = rework(x, growth, &next, err);
    if (status == LF_OK)
        status = lf_job_report(&x->job, "checking", 1, err);
    if (status == LF_OK)
        status = lf_go_to(x, &next, err);
    if (status == LF_OK)
        lf_remember(x, next);
    else
        lf_state_free(&next);
    return status;
}

lf_status lf_extractor_update(lf_extractor *extractor, lf_error *err)
{
    LF_REQUIRE(err, extractor);
    LF_TRY(lf_remember_too_few(extractor, err));
    if (extractor->wanted.points.count < 2)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "there is %s; at least two are needed, an inlet and an outlet",
                       extractor->wanted.points.count ? "only one point" : "no point");
    return update(extractor, NULL, err);
}

lf_grow_options lf_grow_defaults(void)
{
    return (lf_grow_options){0};
}

lf_status lf_extractor_grow(lf_extractor *extractor, const lf_grow_options *options, lf_error *err)
{
    LF_REQUIRE(err, extractor);
    lf_grow_options chosen = options ? *options : lf_grow_defaults();
    if (!(chosen.min_radius >= 0 && chosen.reach >= 0))
        return LF_FAIL(err, LF_ERR_ARGUMENT, "the least radius, %g, and the reach, %g, must be 0 or more",
                       chosen.min_radius, chosen.reach);
    if (extractor->wanted.points.count == 0)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "there is no point to grow from");
    return update(extractor, &chosen, err);
}
