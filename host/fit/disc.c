/* The default model: a blurred disc, with every unknown solved for at once by damped Gauss-Newton steps. */
#include "host/fit/disc.h"

#include "host/fit/remesh.h"
#include "lib/base/error.h"
#include "lib/measure/constants.h"

/* Each round projects the voxels and takes some steps. */
#define ROUNDS 8
#define STEPS 2
#define ROUGH_ROUNDS 2    /* on the traced polygon, before all its lines are bisected */
#define LEARNING_ROUNDS 5 /* after these the scan's unknowns are frozen, and settled nodes rest */
#define SETTLED 0.03      /* voxels moved in a round */

#define FIRST_BLUR 0.7
#define MIN_BLUR 0.25 /* a voxel's own width */
#define MAX_BLUR 4.0
#define MIN_NOISE 0.02 /* of the contrast; no scan is so exactly a blurred disc */
#define SHARED_ERROR 8 /* voxels that have an error of the model in common */

#define LINE_RADII 0.9 /* the length of a line where the vessel is straight, but no less than LINE_VOXELS */
#define LINE_VOXELS 2.2
#define SAG 0.04 /* voxels between a line and the arc that it stands for */

typedef struct {
    lf_fit *fit;
    int round;
} schedule;

static double curvature_at(const lf_graph *graph, int node)
{
    if (lf_degree(graph, node) != 2)
        return 0;
    lf_vec a = lf_toward(graph, node, 0), b = lf_toward(graph, node, 1);
    return 2 * lf_length(lf_add(lf_unit(a), lf_unit(b))) / (lf_length(a) + lf_length(b) + 1e-9);
}

static double wanted_length(const lf_graph *graph, const lf_link *link, const void *model)
{
    (void)model;
    double straight =
        lf_max(LINE_RADII * (lf_link_radius(graph, link, 0) + lf_link_radius(graph, link, 1)) / 2, LINE_VOXELS);
    double curvature = lf_max(curvature_at(graph, link->from), curvature_at(graph, link->to));
    return lf_clamp(sqrt(8 * SAG / (curvature + 1e-9)), 0.6 * straight, straight);
}

/* The greatest size of a voxel across a link. An edit asks this of every link in each round, hence one root. */
static double widest_voxel(const lf_image *image, lf_vec along)
{
    const double per_square = 1 / (lf_dot(along, along) + 1e-300);
    double widest = 1;
    for (int k = 0; k < 3; k++)
        widest = lf_max(widest, lf_square(image->spacing[k]) -
                                    lf_square(lf_dot(image->index_to_grid.column[k], along)) * per_square);
    return sqrt(widest);
}

/* Only the voxels near the wall say where it is. While it may still be far off, the shell is thicker. */
static bool set_spans(const schedule *s)
{
    lf_fit *fit = s->fit;
    const lf_graph *graph = fit->graph;
    if (!LF_RESIZE(fit->spans, graph->links.count))
        return false;
    for (int l = 0; l < graph->links.count; l++) {
        const lf_link *link = &graph->links.at[l];
        double a = lf_link_radius(graph, link, 0), b = lf_link_radius(graph, link, 1);
        double voxel = widest_voxel(&fit->scan->image, lf_link_vector(graph, link));
        double margin = (2 * fit->learnt->blur + 0.6) * voxel + (s->round < ROUGH_ROUNDS ? 0.25 : 0.05) * (a + b);
        fit->spans.at[l] = (lf_span){lf_max(lf_min(a, b) - margin - 1, 0),
                                     lf_min(lf_max(a, b) + margin, 2 * LF_MAX_RADIUS), (a + b) / 2};
    }
    return true;
}

/* Outliers are told apart only as the fit closes in: the cut-off falls from the whole contrast to a few times the
 * noise. */
static void set_parameters(const schedule *s)
{
    lf_fit *fit = s->fit;
    const lf_graph *graph = fit->graph;
    double share = 1.5 * lf_max(exp2(-s->round), 0.15);
    for (int l = 0; l < fit->frames.count; l++) {
        const lf_link *link = &graph->links.at[fit->frames.at[l].link];
        lf_parameters *p = &fit->parameters.at[l];
        for (int end = 0; end < 2; end++) {
            int node = end ? link->to : link->from;
            p->value[LF_RADIUS + end] = (float)lf_link_radius(graph, link, end);
            p->value[LF_BACKGROUND + end] = (float)graph->nodes.at[node].background;
            p->value[LF_LUMEN + end] = (float)graph->nodes.at[node].lumen;
        }
        p->value[LF_SHAPE] = (float)fit->learnt->blur;
        double contrast = p->value[LF_LUMEN] - p->value[LF_BACKGROUND];
        p->per_cutoff = (float)(1 / lf_max(share * contrast, 5 * fit->learnt->noise));
    }
}

/* The background's and the lumen's columns add up to the root of a voxel's weight. */
static double total_weight(const lf_normal *normal)
{
    double total = 0;
    for (int i = LF_BACKGROUND; i < LF_SHAPE; i++)
        for (int j = LF_BACKGROUND; j <= i; j++)
            total += (i == j ? 1.0 : 2.0) * normal->sum[LF_SUM(i, j)];
    return total;
}

/* The median over the lines of their weighted residuals. */
static bool learn_noise(lf_fit *fit)
{
    fit->scratch.count = 0;
    LF_EACH (const lf_normal, normal, fit->normals)
        if (total_weight(normal) > 4 &&
            !LF_PUSH(fit->scratch, normal->sum[LF_SUM(LF_RESIDUAL, LF_RESIDUAL)] / total_weight(normal)))
            return false;
    if (fit->scratch.count)
        fit->learnt->noise = lf_max(1.1 * sqrt(lf_quantile(fit->scratch.at, fit->scratch.count, 0.5)), MIN_NOISE);
    return true;
}

/* What a line's residuals have beyond the noise comes from the vessel not being a round tube. Such errors are shared by
 * many voxels and do not average out, so they count several times over. That is capped, or a line that
 * has slipped would lose its hold on the image and slip further. */
static double variance_of(const lf_fit *fit, const lf_normal *normal)
{
    double weight = total_weight(normal) + 1, white = lf_square(lf_max(fit->scan->image.noise, MIN_NOISE));
    double seen = lf_min(normal->sum[LF_SUM(LF_RESIDUAL, LF_RESIDUAL)] / weight, 2 * lf_square(fit->learnt->noise));
    return lf_square(fit->learnt->noise) + SHARED_ERROR * lf_max(seen - white * (1 + 3 / sqrt(weight)), 0);
}

static void add_lines(const schedule *s)
{
    lf_fit *fit = s->fit;
    for (int l = 0; l < fit->frames.count; l++) {
        lf_link *link = &fit->graph->links.at[fit->frames.at[l].link];
        const int ends[] = {link->from, link->to}, blocks[] = {fit->blocks.at[link->from], fit->blocks.at[link->to]};
        const lf_normal *normal = &fit->normals.at[l];
        link->residual = sqrt(normal->sum[LF_SUM(LF_RESIDUAL, LF_RESIDUAL)] / (total_weight(normal) + 1e-9));
        lf_term terms[LF_PARAMETERS];
        lf_shift_terms(&fit->frames.at[l], blocks, terms);
        for (int end = 0; end < 2; end++) {
            terms[LF_RADIUS + end] =
                lf_single(fit->blocks.at[lf_radius_node(fit->graph, link, ends[end])], LF_SLOT_RADIUS, 1);
            terms[LF_BACKGROUND + end] = lf_single(blocks[end], LF_SLOT_BACKGROUND, 1);
            terms[LF_LUMEN + end] = lf_single(fit->frames.at[l].by_calcium ? -1 : blocks[end], LF_SLOT_LUMEN, 1);
        }
        terms[LF_SHAPE] = lf_single(fit->learning && s->round > 0 ? 0 : -1, LF_SLOT_BLUR, 1);
        lf_system_add_products(&fit->system, terms, LF_PARAMETERS, normal->sum, 1 / variance_of(fit, normal));
    }
}

/* How far a node may go in one step, across which the model is still nearly linear. */
static double stride_of(const lf_node *node)
{
    return lf_max(0.7, 0.2 * node->radius);
}

/* A furcation is damped less and may go further, since it may have to slide a long way. */
static void add_damping(lf_fit *fit)
{
    for (int n = 0; n < fit->graph->nodes.count; n++) {
        const lf_node *node = &fit->graph->nodes.at[n];
        if (!node->active)
            continue;
        double weight = 2 / lf_square(stride_of(node));
        lf_fit_restrain(fit, n, node->pinned, lf_degree(fit->graph, n) > 2 ? 0.3 * weight : weight);
        lf_entry *diagonal = &fit->system.entries.at[fit->blocks.at[n]];
        diagonal->at[LF_SLOT_RADIUS][LF_SLOT_RADIUS] += weight;
        diagonal->at[LF_SLOT_BACKGROUND][LF_SLOT_BACKGROUND] += 10;
        diagonal->at[LF_SLOT_LUMEN][LF_SLOT_LUMEN] += 2; /* at 30, thin vessels stall too wide and too dim */
    }
    fit->system.entries.at[0].at[LF_SLOT_BLUR][LF_SLOT_BLUR] += 100;
}

static void widen_furcations(lf_graph *graph)
{
    for (int n = 0; n < graph->nodes.count; n++) {
        double widest = 0;
        for (int k = 0; graph->nodes.at[n].active && lf_degree(graph, n) > 2 && k < lf_degree(graph, n); k++)
            if (lf_degree(graph, lf_neighbour(graph, n, k)) <= 2)
                widest = lf_max(widest, graph->nodes.at[lf_neighbour(graph, n, k)].radius);
        if (widest > 0)
            graph->nodes.at[n].radius = widest;
    }
}

static void take_step(lf_fit *fit)
{
    for (int n = 0; n < fit->graph->nodes.count; n++) {
        lf_node *node = &fit->graph->nodes.at[n];
        if (!node->active)
            continue;
        const double *step = fit->system.side.at[fit->blocks.at[n]].at;
        double stride = stride_of(node);
        if (!node->pinned) {
            lf_fit_move(fit, n, lf_degree(fit->graph, n) > 2 ? 1.5 * stride : stride);
            node->at = lf_image_inside(&fit->scan->image, node->at);
        }
        node->radius =
            lf_clamp(node->radius + lf_clamp(step[LF_SLOT_RADIUS], -lf_min(stride, 0.4 * node->radius), stride),
                     LF_MIN_RADIUS, LF_MAX_RADIUS);
        node->background += lf_clamp(step[LF_SLOT_BACKGROUND], -0.3, 0.3);
        node->lumen = lf_max(node->lumen + lf_clamp(step[LF_SLOT_LUMEN], -0.3 * node->lumen, 0.3 * node->lumen), 0.1);
        node->background = lf_min(node->background, LF_BRIGHTEST_BACKGROUND * node->lumen);
    }
    widen_furcations(fit->graph);
    fit->learnt->fade += fit->system.side.at[0].at[LF_SLOT_FADE];
    double *blur = &fit->learnt->blur;
    *blur = lf_clamp(*blur * (1 + lf_clamp(fit->system.side.at[0].at[LF_SLOT_BLUR] / *blur, -0.25, 0.25)), MIN_BLUR,
                     MAX_BLUR);
}

/* The less like a cube a voxel is, the more places its smear needs. */
static lf_shape shape_for(const lf_image *image)
{
    double ratio = lf_image_coarsest(image);
    return ratio < 1.1 ? LF_DISC_1 : ratio < 2.1 ? LF_DISC_2 : LF_DISC_4;
}

static lf_status optimise(const schedule *s, lf_error *err)
{
    lf_fit *fit = s->fit;
    for (int step = 0; step < STEPS; step++) {
        set_parameters(s);
        LF_TRY(lf_fit_evaluate(fit, shape_for(&fit->scan->image), err));
        if ((fit->learning && !learn_noise(fit)) || !lf_system_reset(&fit->system, fit->block_count))
            return LF_NO_MEMORY(err);
        add_lines(s);
        lf_add_priors(fit, s->round >= ROUGH_ROUNDS);
        add_damping(fit);
        if (!lf_system_solve(&fit->system))
            return LF_NO_MEMORY(err);
        take_step(fit);
    }
    return LF_OK;
}

/* Nodes that have hardly moved in a round become inactive, unless a neighbour has not settled. */
static bool rest_settled(lf_fit *fit)
{
    for (int n = 0; n < fit->graph->nodes.count; n++) {
        lf_node *node = &fit->graph->nodes.at[n];
        const lf_node *was = &fit->earlier.at[n];
        node->active = lf_max(lf_distance(node->at, was->at), 2 * fabs(node->radius - was->radius)) >
                       SETTLED * lf_max(1, node->radius / 4);
    }
    return lf_spread_activity(fit->graph, 2);
}

/* The first stage bisects the half of the lines that fit worst, and the second all that are too long. */
static bool remesh(const schedule *s)
{
    lf_graph *graph = s->fit->graph;
    int done;
    lf_place_points(graph);
    if (!lf_collapse(graph, wanted_length, NULL, 0.45))
        return false;
    if (s->round < ROUGH_ROUNDS)
        return s->round == 0 || lf_bisect(graph, wanted_length, NULL, 2.8, graph->links.count / 2, &done);
    return lf_bisect(graph, wanted_length, NULL, 1.4, INT32_MAX, &done);
}

lf_status lf_fit_disc(lf_fit *fit, lf_error *err)
{
    schedule s = {fit, 0};
    fit->learning = fit->learnt->blur == 0;
    if (fit->learning)
        *fit->learnt = (lf_learnt){.blur = FIRST_BLUR, .noise = lf_max(fit->scan->image.noise, 0.1)};
    lf_guess_greys(&fit->scan->image, fit->graph);
    LF_EACH (lf_node, node, fit->graph->nodes)
        node->home = node->at;
    if (!lf_spread_activity(fit->graph, 3))
        return LF_NO_MEMORY(err);
    for (; s.round < ROUNDS && lf_count_active(fit->graph); s.round++) {
        LF_TRY(lf_job_report(fit->job, "fitting", 0.4 + 0.55 * s.round / ROUNDS, err));
        if (!remesh(&s) || !set_spans(&s) || !lf_fit_frame(fit))
            return LF_NO_MEMORY(err);
        lf_survey_surroundings(fit, s.round >= ROUGH_ROUNDS);
        LF_TRY(lf_fit_project(fit, err));
        LF_TRY(optimise(&s, err));
        if (s.round + 1 >= LEARNING_ROUNDS) {
            fit->learning = false;
            if (!rest_settled(fit))
                return LF_NO_MEMORY(err);
        }
    }
    if (!lf_refit_uneven(fit))
        return LF_NO_MEMORY(err);
    for (int pass = 0; pass < 3; pass++)
        if (!lf_collapse(fit->graph, wanted_length, NULL, 0.45))
            return LF_NO_MEMORY(err);
    lf_place_points(fit->graph);
    LF_EACH (lf_node, node, fit->graph->nodes)
        node->at = isnan(node->support) && !node->pinned ? lf_image_inside(&fit->scan->image, node->at) : node->at;
    return LF_OK;
}
