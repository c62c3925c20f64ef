/* The model of Wong, So and Chung (2012), sections III and IV: a Butterworth profile for each line, the strain term,
 * fixed ends, and vertex and profile optimisation in turn. Each minimisation takes Gauss-Newton steps where the paper
 * takes gradient steps. The paper leaves its thresholds open; they are the constants below. */
#include "host/fit/disc.h"
#include "host/fit/remesh.h"
#include "lib/base/error.h"

#define FIRST_STAGE_LENGTH 2.5  /* radii: the mean length of line at which the first stage ends */
#define SECOND_STAGE_LENGTH 4.0 /* radii: the second stage bisects the longer lines */
#define BISECTED_SHARE 0.1      /* of the lines, in each iteration of the first stage */
#define MAX_ITERATIONS 40
#define VERTEX_STEPS 6
#define PROFILE_STEPS 4
#define AT_REST 0.005 /* a vertex that moves less in a step is inactive */

enum { RADIUS, BACKGROUND, HEIGHT, SHARPNESS, PROFILE_SLOTS };

typedef struct {
    lf_fit *fit;
    bool second_stage;
    double low[PROFILE_SLOTS], high[PROFILE_SLOTS];
    double voxel; /* the largest spacing */
} stage;

static double radius_of(const lf_graph *graph, const lf_link *link, const void *model)
{
    (void)graph;
    return lf_max(link->profile.radius, ((const stage *)model)->voxel);
}

static lf_status evaluate(const stage *s, lf_error *err)
{
    lf_fit *fit = s->fit;
    for (int l = 0; l < fit->frames.count; l++) {
        const lf_butterworth *profile = &fit->graph->links.at[fit->frames.at[l].link].profile;
        float *value = fit->parameters.at[l].value;
        value[LF_RADIUS] = value[LF_RADIUS + 1] = (float)profile->radius;
        value[LF_BACKGROUND] = value[LF_BACKGROUND + 1] = (float)profile->background;
        value[LF_LUMEN] = value[LF_LUMEN + 1] = (float)(profile->background + profile->height);
        value[LF_SHAPE] = (float)profile->sharpness;
    }
    return lf_fit_evaluate(fit, LF_BUTTERWORTH, err);
}

static void hold_all(lf_term terms[LF_PARAMETERS])
{
    for (int p = 0; p < LF_PARAMETERS; p++)
        terms[p] = (lf_term){.block = -1};
}

/* ---- Vertices: equations 6, 8 and 9 ---- */

/* Each vertex minimises its own energy with its neighbours where they were, so the two ends are added separately. */
static void add_data(lf_fit *fit, int line)
{
    const lf_frame *frame = &fit->frames.at[line];
    const lf_link *link = &fit->graph->links.at[frame->link];
    for (int end = 0; frame->voxels && end < 2; end++) {
        int node = end ? link->to : link->from, blocks[] = {-1, -1};
        lf_term terms[LF_PARAMETERS];
        blocks[end] = fit->blocks.at[node];
        hold_all(terms);
        lf_shift_terms(frame, blocks, terms);
        lf_system_add_products(&fit->system, terms, LF_PARAMETERS, fit->normals.at[line].sum,
                               1.0 / frame->voxels / lf_degree(fit->graph, node));
    }
}

/* The mean strain over all pairs of a vertex's lines, against their lengths at the projection. */
static void add_strain(lf_fit *fit, int node, double lambda)
{
    const lf_graph *graph = fit->graph;
    int degree = lf_degree(graph, node);
    for (int a = 0; a < degree; a++)
        for (int b = 0; b < degree; b++) {
            int own = lf_neighbour(graph, node, a), partner = lf_neighbour(graph, node, b);
            lf_vec was = fit->earlier.at[node].at, pull = lf_sub(graph->nodes.at[own].at, graph->nodes.at[node].at);
            double before = lf_square(lf_distance(fit->earlier.at[own].at, was)) +
                            lf_square(lf_distance(fit->earlier.at[partner].at, was));
            for (int k = 0; a != b && k < 3; k++) {
                lf_term term = lf_single(fit->blocks.at[node], k, 1);
                lf_system_add_row(&fit->system, &term, 1, pull.v[k],
                                  2 * lambda / (degree * (degree - 1) * (before + 1e-6)));
            }
        }
}

static bool is_fixed(const lf_graph *graph, int node)
{
    return graph->nodes.at[node].pinned || lf_degree(graph, node) == 1;
}

/* Returns through `moving` whether any vertex is still active. One at rest has its block taken away. */
static lf_status step_vertices(const stage *s, bool *moving, lf_error *err)
{
    lf_fit *fit = s->fit;
    const lf_paper_options *options = &fit->job->options.paper;
    LF_TRY(evaluate(s, err));
    if (!lf_system_reset(&fit->system, fit->block_count))
        return LF_NO_MEMORY(err);
    for (int l = 0; l < fit->frames.count; l++)
        add_data(fit, l);
    for (int n = 0; n < fit->graph->nodes.count; n++)
        if (fit->blocks.at[n] >= 0) {
            add_strain(fit, n, options->strain_weight * (s->second_stage ? options->strain_factor : 1));
            lf_fit_restrain(fit, n, is_fixed(fit->graph, n), 1e-4);
        }
    if (!lf_system_solve(&fit->system))
        return LF_NO_MEMORY(err);
    *moving = false;
    for (int n = 0; n < fit->graph->nodes.count; n++) {
        if (fit->blocks.at[n] < 0 || is_fixed(fit->graph, n))
            continue;
        lf_vec was = fit->graph->nodes.at[n].at;
        lf_fit_move(fit, n,
                    lf_max(0.5 * s->voxel, 0.2 * fit->graph->links.at[lf_incident(fit->graph, n, 0)].profile.radius));
        if (lf_distance(was, fit->graph->nodes.at[n].at) < AT_REST)
            fit->blocks.at[n] = -1;
        else
            *moving = true;
    }
    return LF_OK;
}

/* ---- Profiles: equation 10 ---- */

static double *slot_of(lf_butterworth *profile, int slot)
{
    double *slots[] = {&profile->radius, &profile->background, &profile->height, &profile->sharpness};
    return slots[slot];
}

/* In the second stage a radius stays within those of its line and the neighbouring ones, as `scratch` holds them. */
static void bound_radius(const stage *s, int link, double *low, double *high)
{
    const lf_graph *graph = s->fit->graph;
    const int ends[] = {graph->links.at[link].from, graph->links.at[link].to};
    *low = INFINITY;
    *high = 0;
    for (int end = 0; end < 2; end++)
        for (int k = 0; k < lf_degree(graph, ends[end]); k++) {
            *low = lf_min(*low, s->fit->scratch.at[lf_incident(graph, ends[end], k)]);
            *high = lf_max(*high, s->fit->scratch.at[lf_incident(graph, ends[end], k)]);
        }
}

/* A parameter that presses against its bound is held there, so that the others find their best given that. */
static void add_profile(const stage *s, int line)
{
    lf_fit *fit = s->fit;
    lf_butterworth *profile = &fit->graph->links.at[fit->frames.at[line].link].profile;
    lf_term terms[LF_PARAMETERS];
    hold_all(terms);
    for (int end = 0; end < 2; end++) {
        terms[LF_RADIUS + end] = lf_single(line, RADIUS, 1);
        terms[LF_BACKGROUND + end] = lf_single(line, BACKGROUND, 1);
        terms[LF_LUMEN + end] = (lf_term){line, BACKGROUND, 2, {1, 1}};
    }
    terms[LF_SHAPE] = lf_single(line, SHARPNESS, 1);
    lf_system_add_products(&fit->system, terms, LF_PARAMETERS, fit->normals.at[line].sum, 1);
    for (int slot = 0; slot < PROFILE_SLOTS; slot++) {
        double value = *slot_of(profile, slot), *diagonal = &fit->system.entries.at[line].at[slot][slot];
        bool pressed = fit->system.side.at[line].at[slot] < 0 ? value <= s->low[slot] : value >= s->high[slot];
        *diagonal = *diagonal * 1.02 + (pressed || (s->second_stage && slot != RADIUS) ? 1e12 : 1e-4);
    }
}

static lf_status step_profiles(const stage *s, lf_error *err)
{
    lf_fit *fit = s->fit;
    LF_TRY(evaluate(s, err));
    if (!lf_system_reset(&fit->system, fit->frames.count))
        return LF_NO_MEMORY(err);
    for (int l = 0; l < fit->frames.count; l++)
        add_profile(s, l);
    if (!lf_system_solve(&fit->system))
        return LF_NO_MEMORY(err);
    for (int l = 0; l < fit->frames.count; l++)
        for (int slot = 0; slot < (s->second_stage ? 1 : PROFILE_SLOTS); slot++) {
            double *value = slot_of(&fit->graph->links.at[fit->frames.at[l].link].profile, slot);
            double low = s->low[slot], high = s->high[slot], stride = slot == BACKGROUND ? 0.2 : 0.3 * *value;
            if (s->second_stage)
                bound_radius(s, fit->frames.at[l].link, &low, &high);
            *value = lf_clamp(*value + lf_clamp(fit->system.side.at[l].at[slot], -stride, stride), low, high);
        }
    return LF_OK;
}

/* ---- The iteration ---- */

static lf_status project(const stage *s, lf_error *err)
{
    lf_fit *fit = s->fit;
    int count = fit->graph->links.count;
    if (!LF_RESIZE(fit->spans, count) || !LF_RESIZE(fit->scratch, count))
        return LF_NO_MEMORY(err);
    for (int l = 0; l < count; l++) {
        fit->scratch.at[l] = fit->graph->links.at[l].profile.radius;
        fit->spans.at[l] = (lf_span){.outer = lf_min(fit->scratch.at[l] + 3 * s->voxel, 2 * LF_MAX_RADIUS)};
    }
    return lf_fit_frame(fit) ? lf_fit_project(fit, err) : LF_NO_MEMORY(err);
}

static lf_status iterate(const stage *s, lf_error *err)
{
    LF_TRY(project(s, err));
    bool moving = true;
    for (int step = 0; moving && step < VERTEX_STEPS; step++)
        LF_TRY(step_vertices(s, &moving, err));
    for (int step = 0; step < PROFILE_STEPS; step++)
        LF_TRY(step_profiles(s, err));
    return LF_OK;
}

/* The mean length of the projected lines, in radii. */
static double mean_length(const stage *s)
{
    const lf_graph *graph = s->fit->graph;
    double sum = 0;
    LF_EACH (const lf_frame, frame, s->fit->frames)
        sum +=
            lf_link_length(graph, &graph->links.at[frame->link]) / radius_of(graph, &graph->links.at[frame->link], s);
    return sum / s->fit->frames.count;
}

/* Each stage ends with two iterations that insert nothing. */
static lf_status run_stage(const stage *s, lf_error *err)
{
    lf_graph *graph = s->fit->graph;
    for (int iteration = 0, calm = 0; iteration < MAX_ITERATIONS && calm < 2; iteration++) {
        LF_TRY(lf_job_report(s->fit->job, "fitting", (s->second_stage ? 0.7 : 0.4) + 0.25 * iteration / MAX_ITERATIONS,
                             err));
        LF_TRY(iterate(s, err));
        int most = s->second_stage                       ? INT32_MAX
                   : mean_length(s) < FIRST_STAGE_LENGTH ? 0
                                                         : 1 + (int)(BISECTED_SHARE * s->fit->frames.count),
            done;
        if (!lf_collapse(graph, radius_of, s, 0.3) ||
            !lf_bisect(graph, radius_of, s, s->second_stage ? SECOND_STAGE_LENGTH : 1, most, &done))
            return LF_NO_MEMORY(err);
        calm = done ? 0 : calm + 1;
    }
    return LF_OK;
}

static void start_profiles(const stage *s)
{
    lf_graph *graph = s->fit->graph;
    LF_EACH (lf_link, link, graph->links)
        if (link->profile.sharpness == 0) {
            lf_tube tube = lf_tube_of(graph, link);
            link->profile = (lf_butterworth){(tube.radius[0] + tube.radius[1]) / 2, 0, 1, 4};
            for (int slot = 0; slot < PROFILE_SLOTS; slot++)
                *slot_of(&link->profile, slot) = lf_clamp(*slot_of(&link->profile, slot), s->low[slot], s->high[slot]);
        }
    for (int n = 0; n < graph->nodes.count; n++)
        if (graph->nodes.at[n].point && is_fixed(graph, n))
            graph->nodes.at[n].at = graph->nodes.at[n].click;
}

/* A network has its radii and grey values at the vertices, so each takes the mean of its lines. A line's radius is that
 * of its middle, so at an end the taper is carried on. */
static void finish_nodes(const stage *s)
{
    lf_graph *graph = s->fit->graph;
    for (int n = 0; n < graph->nodes.count; n++) {
        lf_node *node = &graph->nodes.at[n];
        node->radius = node->background = node->lumen = 0;
        for (int k = 0, degree = lf_degree(graph, n); k < degree; k++) {
            const lf_butterworth *profile = &graph->links.at[lf_incident(graph, n, k)].profile;
            node->radius += profile->radius / degree;
            node->background += profile->background / degree;
            node->lumen += (profile->background + profile->height) / degree;
        }
    }
    for (int n = 0; n < graph->nodes.count; n++) {
        double *radius = &graph->nodes.at[n].radius;
        if (lf_degree(graph, n) == 1 && lf_degree(graph, lf_neighbour(graph, n, 0)) == 2)
            *radius = lf_clamp(2 * *radius - graph->nodes.at[lf_neighbour(graph, n, 0)].radius,
                               lf_max(0.8 * *radius, s->low[RADIUS]), lf_min(1.2 * *radius, s->high[RADIUS]));
    }
}

lf_status lf_fit_paper(lf_fit *fit, lf_error *err)
{
    const lf_paper_options *options = &fit->job->options.paper;
    const lf_image *image = &fit->scan->image;
    double least = lf_clamp(options->min_radius / image->unit, 0.5, LF_MAX_RADIUS);
    /* The paper's images run from 0 to 1. Here 1 is only the clicked lumen, so H has no upper bound. */
    stage s = {
        fit,
        false,
        {least, 0, options->min_height, 1.5},
        {options->max_radius > 0 ? lf_clamp(options->max_radius / image->unit, least, LF_MAX_RADIUS) : LF_MAX_RADIUS,
         options->max_background, INFINITY, 50},
        lf_image_coarsest(image)};
    if (!lf_spread_activity(fit->graph, 2))
        return LF_NO_MEMORY(err);
    if (!lf_count_active(fit->graph))
        return LF_OK;
    start_profiles(&s);
    LF_TRY(run_stage(&s, err));
    s.second_stage = true;
    LF_TRY(run_stage(&s, err));
    finish_nodes(&s);
    return LF_OK;
}
