/* What vessels are like, as rows of the least-squares system. Lengths are in radii, so that one set of constants serves
 * an aorta and an arteriole. */
#include "host/fit/disc.h"

/* A standard deviation, and a tail: that share of a value's own square is added to its variance, so that a change
 * which the image insists on, such as a stenosis, meets less and less resistance. */
typedef struct {
    double deviation, tail;
} spread;

/* These accumulate along the vessel: each is for one radius of length. */
static const spread rough_bend = {0.2, 0}, bend = {0.15, 0}; /* the turn, in radians; with a tail, zigzags run away */
static const spread jerk = {0.022, 0.6};                     /* the change of curvature */
static const spread flare = {0.028, 0.8};                    /* the change of the radius's slope */
static const spread taper = {0.3, 0.5};                      /* the change of the radius, in radii */

/* These are for one voxel of length, as shares of the contrast. */
static const spread background_drift = {0.02, 0};
static const spread lumen_drift = {0.004, 0}; /* its stiffness is what tells a thin vessel from a dim one */
static const spread fade = {7e-5, 0.05};      /* most scans have none */

static const spread click_miss = {0.2, 0.04}; /* in radii */

#define LEAST_ANGLE 0.4 /* radians between two branches at a furcation */
#define SHORTEST 0.3    /* link, in voxels, for the sake of the divisions */

/* `scale` multiplies the variance. */
static double weight_of(spread prior, double value, double scale)
{
    return 1 / (lf_square(prior.deviation) * scale + prior.tail * value * value);
}

static double length_of(const lf_graph *graph, int a, int b)
{
    return lf_max(lf_distance(graph->nodes.at[a].at, graph->nodes.at[b].at), SHORTEST);
}

/* A weighted sum of the values at some consecutive nodes. */
typedef struct {
    int count, nodes[4];
    double by[4];
    double length; /* of vessel that it stands for, in radii */
} stencil;

/* The change of slope at `node`. */
static stencil second_difference(const lf_graph *graph, int before, int node, int after)
{
    double in = length_of(graph, before, node), out = length_of(graph, node, after);
    return (stencil){3,
                     {before, node, after},
                     {1 / in, -1 / in - 1 / out, 1 / out},
                     (in + out) / 2 / lf_max(graph->nodes.at[node].radius, 1)};
}

static int beyond(const lf_graph *graph, int node, int neighbour)
{
    return lf_neighbour(graph, node, lf_neighbour(graph, node, 0) == neighbour);
}

/* The change of curvature times radius along a link between two nodes of degree 2. */
static stencil third_difference(const lf_graph *graph, int a, int b)
{
    stencil s = {4, {beyond(graph, a, b), a, b, beyond(graph, b, a)}, {0}, 0};
    double radius = lf_max((graph->nodes.at[a].radius + graph->nodes.at[b].radius) / 2, 1);
    for (int end = 0; end < 2; end++) {
        stencil turn = second_difference(graph, s.nodes[end], s.nodes[end + 1], s.nodes[end + 2]);
        double length = (1 / turn.by[0] + 1 / turn.by[2]) / 2;
        for (int i = 0; i < 3; i++)
            s.by[end + i] += (end ? 1 : -1) * turn.by[i] * radius / length;
    }
    s.length = length_of(graph, a, b) / radius;
    return s;
}

/* Asks that a stencil's sum of positions be zero across `axis`. Along it, the nodes' spacing is free. */
static void add_smoothness(lf_fit *fit, const stencil *s, lf_vec axis, spread prior)
{
    lf_vec sum = {0}, u = lf_normal_to(axis), across[] = {u, lf_cross(axis, u)};
    for (int i = 0; i < s->count; i++)
        sum = lf_step(sum, fit->graph->nodes.at[s->nodes[i]].at, s->by[i]);
    double weight = weight_of(prior, lf_length(lf_across(sum, axis)), s->length);
    for (int k = 0; k < 2; k++) {
        lf_term terms[4];
        for (int i = 0; i < s->count; i++)
            terms[i] = lf_along(fit->blocks.at[s->nodes[i]], across[k], s->by[i]);
        lf_system_add_row(&fit->system, terms, s->count, -lf_dot(sum, across[k]), weight);
    }
}

/* A furcation's radius is not this branch's. */
static int radius_owner(const lf_graph *graph, const stencil *s, int i)
{
    return lf_degree(graph, s->nodes[i]) > 2 ? s->nodes[1] : s->nodes[i];
}

static double flare_of(const lf_graph *graph, const stencil *s)
{
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += s->by[i] * graph->nodes.at[radius_owner(graph, s, i)].radius;
    return sum;
}

/* A node gives way as far as it and its neighbours flare together. Left to itself, one would take the whole bend at the
 * bottom of a stenosis, and make a V that is too deep. */
static void add_flare(lf_fit *fit, const stencil *s)
{
    const lf_graph *graph = fit->graph;
    const double own = flare_of(graph, s), share = 0.3;
    double squares = (1 - 2 * share) * own * own;
    lf_term terms[3];
    for (int i = 0; i < 3; i++) {
        const int node = s->nodes[i];
        terms[i] = lf_single(fit->blocks.at[radius_owner(graph, s, i)], LF_SLOT_RADIUS, s->by[i]);
        if (i != 1 && lf_degree(graph, node) == 2) {
            const stencil next = second_difference(graph, s->nodes[1], node, beyond(graph, node, s->nodes[1]));
            squares += share * lf_square(flare_of(graph, &next));
        }
    }
    lf_system_add_row(&fit->system, terms, 3, -own, weight_of(flare, sqrt(squares), s->length));
}

/* How much darker the image is on the axis than at the traced path beside it, as a share, beyond what is usual. */
static double darkness_of(const lf_image *image, const lf_node *node, lf_vec away)
{
    double values[2];
    lf_image_sample(image, (lf_vec[]){node->at, lf_add(node->at, away)}, 2, values);
    double traced = lf_min(values[1], node->lumen);
    return lf_max((traced - values[0] - 2 * image->noise) / lf_max(traced, 0.5) - 0.2, 0);
}

/* The traced path lies in the lumen. Where a tube is a poor model, as at a side branch's mouth, this keeps the other
 * priors from cutting the corner: gently at first, and firmly once the axis is through the wall. */
static void add_tether(lf_fit *fit, int n, lf_vec tangent, double length)
{
    const lf_node *node = &fit->graph->nodes.at[n];
    lf_vec away = lf_across(lf_sub(node->home, node->at), tangent);
    double slack = 0.2 * node->radius + 0.5, distance = lf_length(away);
    lf_term term = lf_along(fit->blocks.at[n], lf_unit(away), 1);
    if (distance > slack)
        lf_system_add_row(&fit->system, &term, 1, distance - slack, 16 * length / lf_square(slack));
    if (distance > 0.5)
        lf_system_add_row(&fit->system, &term, 1, distance,
                          1000 * lf_square(darkness_of(&fit->scan->image, node, away)));
}

/* A click is usually near the axis, which helps where an end lies in a bend and the image is poor. */
static void add_click(lf_fit *fit, int n)
{
    const lf_node *node = &fit->graph->nodes.at[n];
    lf_vec away = lf_sub(node->click, node->at);
    for (int k = 0; k < 3; k++) {
        lf_term term = lf_single(fit->blocks.at[n], k, 1);
        lf_system_add_row(&fit->system, &term, 1, away.v[k],
                          weight_of(click_miss, lf_length(away), lf_square(node->radius)));
    }
}

/* Two tubes side by side fit an oval lumen better than one, so a furcation would creep up its trunk like an opening
 * zip. Where two branches leave at less than the least angle, it is moved toward them instead. */
static void add_divergence(lf_fit *fit, int n)
{
    for (int i = 0; i < lf_degree(fit->graph, n); i++)
        for (int j = 0; j < i; j++) {
            lf_vec a = lf_toward(fit->graph, n, i), b = lf_toward(fit->graph, n, j);
            double shortfall = 1 - lf_distance(lf_unit(a), lf_unit(b)) / LEAST_ANGLE;
            lf_term term = lf_along(fit->blocks.at[n], lf_unit(lf_add(lf_unit(a), lf_unit(b))), 1);
            if (shortfall > 0)
                lf_system_add_row(&fit->system, &term, 1, shortfall * lf_min(lf_length(a), lf_length(b)), 1e4);
        }
}

/* Asks that a slot's `change` along a link be zero. `also` is anything else that the change depends on. */
static void add_drift(lf_fit *fit, const lf_link *link, int slot, lf_term also, double change, spread prior,
                      double scale)
{
    lf_term terms[] = {lf_single(fit->blocks.at[link->from], slot, -1), lf_single(fit->blocks.at[link->to], slot, 1),
                       also};
    lf_system_add_row(&fit->system, terms, 3, -change, weight_of(prior, change, scale));
}

static lf_term fade_term(const lf_fit *fit, double by)
{
    return lf_single(fit->learning ? 0 : -1, LF_SLOT_FADE, by);
}

static void add_link_priors(lf_fit *fit, const lf_frame *frame, bool fine)
{
    const lf_graph *graph = fit->graph;
    const lf_link *link = &graph->links.at[frame->link];
    const lf_node *a = &graph->nodes.at[link->from], *b = &graph->nodes.at[link->to];
    const lf_term nothing = {.block = -1};
    double length = length_of(graph, link->from, link->to), contrast = lf_max((a->lumen + b->lumen) / 2, 0.5);
    add_drift(fit, link, LF_SLOT_BACKGROUND, nothing, b->background - a->background, background_drift,
              lf_square(contrast) * length);
    /* Dimmer is not narrower: where the wall is resolved, the lumen drifts as much as it has been seen to. */
    const double shown =
        frame->by_calcium ? 0 : lf_clamp(lf_min(a->radius, b->radius) / fit->learnt->blur - LF_RESOLVED_WIDTH, 0, 1);
    const double uneven = lf_max(fit->scan->image.unevenness, fabs((a->lumen + b->lumen) / 2 - 1) - 0.1);
    const spread drift = {lumen_drift.deviation + LF_LUMEN_DRIFT * shown * uneven, 0};
    add_drift(fit, link, LF_SLOT_LUMEN, fade_term(fit, contrast * length),
              b->lumen - a->lumen + fit->learnt->fade * contrast * length, drift, lf_square(contrast) * length);
    if (lf_degree(graph, link->from) <= 2 && lf_degree(graph, link->to) <= 2)
        add_drift(fit, link, LF_SLOT_RADIUS, nothing, b->radius - a->radius, taper, length * a->radius);
    if (fine && lf_degree(graph, link->from) == 2 && lf_degree(graph, link->to) == 2) {
        stencil s = third_difference(graph, link->from, link->to);
        add_smoothness(fit, &s, lf_unit(lf_link_vector(graph, link)), jerk);
    }
}

static void add_node_priors(lf_fit *fit, int n, bool fine)
{
    const lf_graph *graph = fit->graph;
    if (lf_degree(graph, n) == 2) {
        stencil s = second_difference(graph, lf_neighbour(graph, n, 0), n, lf_neighbour(graph, n, 1));
        lf_vec tangent = lf_graph_tangent(graph, n);
        add_smoothness(fit, &s, tangent, fine ? bend : rough_bend);
        add_flare(fit, &s);
        add_tether(fit, n, tangent, s.length);
    } else if (lf_degree(graph, n) > 2) {
        add_divergence(fit, n);
    } else if (graph->nodes.at[n].point) {
        add_click(fit, n);
    }
}

void lf_add_priors(lf_fit *fit, bool fine)
{
    lf_term term = fade_term(fit, 1);
    lf_system_add_row(&fit->system, &term, 1, -fit->learnt->fade, weight_of(fade, fit->learnt->fade, 1));
    LF_EACH (const lf_frame, frame, fit->frames)
        add_link_priors(fit, frame, fine);
    for (int i = 0; i < fit->involved.count; i++)
        add_node_priors(fit, fit->involved.at[i], fine);
}
