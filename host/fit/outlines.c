/* A disc fitted to a flat lumen fills only its short axis, and one beside a sheet of calcium takes that in. Where the
 * grey values round a node's wall are far from even, its outline is fitted, and gives the centroid and the area. */
#include "host/fit/disc.h"
#include "host/fit/remesh.h"
#include "lib/measure/section.h"

#define UNEVEN 0.45      /* the range of the grey values round the wall, as a share of the lumen */
#define PASSES 5         /* each starts from a better axis, and so cuts more squarely */
#define LEAST_SEEN 0.7   /* of the outline */
#define SMALL_ERROR 0.13 /* of the radius; an outline is noisier than a disc, which is kept up to this */

typedef struct {
    const lf_image *image;
    lf_graph *graph;
    lf_graph before; /* shares all but its nodes, which are as this pass found them */
    lf_optics optics;
    double least_start; /* if not 0, the discs' radii and lumen values are in doubt, and fits start from this radius */
} refitting;

/* With no resolved vessel to show the blur, discs can take a flat lumen for a thin, bright and very blurred one. */
static bool are_discs_in_doubt(const lf_fit *fit)
{
    bool doubt = fit->learnt->blur > LF_USUAL_BLUR;
    LF_EACH (const lf_node, node, fit->graph->nodes)
        doubt &= node->radius < 2 * fit->learnt->blur;
    return doubt;
}

/* A ring of calcium is even, but too bright. */
static bool is_uneven(const lf_image *image, const lf_graph *graph, int n)
{
    const lf_node *node = &graph->nodes.at[n];
    const lf_tube tube = lf_tube_of(graph, &graph->links.at[lf_incident(graph, n, 0)]);
    double wall[LF_SECTORS];
    const double voxels = lf_probe_ring(image, &tube, 0, 0, wall);
    return lf_quantile(wall, LF_SECTORS, 0.93) - lf_quantile(wall, LF_SECTORS, 0.07) >
               UNEVEN * node->lumen + 3 * image->noise / sqrt(voxels) ||
           lf_image_at(image, lf_step(node->at, tube.across[0], 0.65 * node->radius)) >
               image->ceiling + 3 * image->noise;
}

/* Whether a ball reaches into another chain's vessel, whose lumen the outline may then have taken in. */
static bool meets_another(const lf_graph *graph, const lf_chain *own, lf_vec at, double radius)
{
    for (int l = 0; l < graph->links.count; l++) {
        const lf_node *a = &graph->nodes.at[graph->links.at[l].from], *b = &graph->nodes.at[graph->links.at[l].to];
        const double t = lf_nearest_on_segment(at, a->at, b->at);
        if ((l < own->first || l >= own->first + own->count) &&
            lf_distance(at, lf_between(a->at, b->at, t)) < radius + lf_mix(a->radius, b->radius, t))
            return true;
    }
    return false;
}

/* A disc wanders from side to side in a flat lumen, so the direction is taken over some radii. */
static lf_vec direction_at(const lf_graph *graph, int n)
{
    const double reach = 3 * graph->nodes.at[n].radius + 2;
    const lf_vec ahead = lf_graph_along(graph, n, 0, reach);
    return lf_unit(
        lf_sub(ahead, lf_degree(graph, n) == 1 ? graph->nodes.at[n].at : lf_graph_along(graph, n, 1, reach)));
}

/* In a sharp bend no cut is square, and any looks flat. */
static bool is_straight(const lf_graph *graph, int n)
{
    const lf_node *node = &graph->nodes.at[n];
    const double reach = 2 * node->radius + 2;
    return lf_degree(graph, n) == 2 && lf_dot(lf_unit(lf_sub(lf_graph_along(graph, n, 0, reach), node->at)),
                                              lf_unit(lf_sub(lf_graph_along(graph, n, 1, reach), node->at))) < -0.9;
}

static bool by_active(const lf_graph *graph, int n)
{
    return graph->nodes.at[n].active || graph->nodes.at[lf_neighbour(graph, n, 0)].active ||
           graph->nodes.at[lf_neighbour(graph, n, lf_degree(graph, n) - 1)].active;
}

static bool is_flat(const lf_fitted *fitted)
{
    const lf_flat axes = lf_contour_axes(&fitted->shape);
    return axes.v > 1.35 * axes.u;
}

/* The origin of a side branch looks flat too, but not like an ellipse. The flatter a lumen is, the more the discs have
 * overrated the blur, and the wider it is, the less a misfit matters. Calcium only ever adds to a disc. */
static bool is_convincing(const lf_fitted *fitted, double noise, double radius)
{
    const lf_flat axes = lf_contour_axes(&fitted->shape);
    const double allowed = 0.02 + 1.2 * noise + 0.08 * lf_clamp(axes.v / axes.u - 1.8, 0, 1) +
                           lf_clamp(0.02 * (radius * axes.u - 3), 0, 0.1);
    return fitted->by_calcium || (fitted->spanned && radius * axes.u > 4) ||
           (is_flat(fitted) && fitted->misfit < allowed);
}

/* Returns whether the node took its outline's place and size. One that is `active` has done so before. */
static bool refit_node(const refitting *r, const lf_chain *chain, int n)
{
    const lf_image *image = r->image;
    lf_graph *graph = r->graph;
    lf_node *node = &graph->nodes.at[n];
    const lf_vec tangent = direction_at(&r->before, n), u = lf_normal_to(tangent), v = lf_cross(tangent, u);
    const bool suspect = r->least_start > 0 && node->lumen > 1.4;
    const double start = suspect ? lf_max(node->radius, r->least_start) : node->radius;
    lf_station station = {.radius = start * image->unit, .lumen = suspect ? 1.1 : node->lumen};
    lf_vec_store(lf_affine_apply(&image->grid_to_world, node->at), station.position);
    lf_vec_store(lf_unit(lf_affine_turn(&image->grid_to_world, u)), station.normal);
    lf_vec_store(lf_unit(lf_affine_turn(&image->grid_to_world, v)), station.binormal);
    const lf_fitted fitted = lf_section_fit(&r->optics, &station, NULL);
    const double *term = fitted.shape.term;
    const lf_vec at = lf_step(node->at, lf_step(lf_scale(u, term[LF_SHIFT]), v, term[LF_SHIFT + 1]), start);
    /* In a wide lumen, a disc that is off by a voxel makes the axis wander. */
    const double shift = hypot(term[LF_SHIFT], term[LF_SHIFT + 1]);
    const double error =
        lf_max(fabs(log(start / node->radius) + term[LF_SIZE]), shift * start > 1 ? 1.5 * shift : shift / 3);
    const bool continues = by_active(graph, n) && (!suspect || is_flat(&fitted));
    const bool begins =
        (fitted.by_calcium || is_straight(&r->before, n)) && is_convincing(&fitted, r->optics.noise, start);
    const bool wanted = node->active || (error > SMALL_ERROR && (continues || begins));
    if (!wanted || (fitted.seen < LEAST_SEEN && !fitted.spanned) ||
        meets_another(graph, chain, at, start * lf_contour_axes(&fitted.shape).v))
        return false;
    node->lumen = station.lumen;
    node->at = node->pinned ? node->at : at;
    node->radius = lf_clamp(start * exp(term[LF_SIZE]), LF_MIN_RADIUS, LF_MAX_RADIUS);
    return true;
}

/* Each outline has its own error, which must not pass for bends. A disc among outlines is drawn along with them. */
static void smooth_active(lf_graph *graph)
{
    for (int n = 0; n < graph->nodes.count; n++) {
        lf_node *node = &graph->nodes.at[n];
        if (!isnan(node->support) || lf_degree(graph, n) != 2 || !by_active(graph, n))
            continue;
        const lf_node *before = &graph->nodes.at[lf_neighbour(graph, n, 0)],
                      *after = &graph->nodes.at[lf_neighbour(graph, n, 1)];
        const bool stranded = !node->active && before->active && after->active;
        if (!node->pinned)
            node->at = lf_between(node->at, lf_between(before->at, after->at, 0.5), stranded ? 1 : 0.5);
        if (stranded)
            node->radius = (before->radius + after->radius) / 2;
    }
}

bool lf_refit_uneven(lf_fit *fit)
{
    const lf_image *image = &fit->scan->image;
    lf_graph *graph = fit->graph;
    const bool doubt = are_discs_in_doubt(fit);
    const double blur = doubt ? LF_USUAL_BLUR : fit->learnt->blur;
    refitting r = {image,
                   graph,
                   *graph,
                   {.volume = image->volume,
                    .background = image->zero,
                    .contrast = 1 / image->gain,
                    .noise = hypot(0.6 * image->noise, 0.02),
                    .variance = lf_square(image->unit) * (blur * blur + 1.0 / 6),
                    .growth = 0.5,
                    .unevenness = image->unevenness,
                    .network_contrast = 1,
                    .ellipses_only = true},
                   doubt ? 1.5 * fit->learnt->blur : 0};
    LF_EACH (lf_node, node, graph->nodes)
        node->active = false;
    for (int pass = 0; pass < PASSES && (pass == 0 || lf_count_active(graph)); pass++) {
        if (!LF_COPY(fit->earlier, graph->nodes))
            return false;
        r.before.nodes.at = fit->earlier.at;
        LF_EACH (const lf_chain, chain, graph->chains)
            for (int step = 0; step <= chain->count; step++) {
                const int i = pass % 2 ? chain->count - step : step;
                const int n = i ? graph->links.at[chain->first + i - 1].to : graph->links.at[chain->first].from;
                const bool own = (i > 0 && i < chain->count) || lf_degree(graph, n) == 1;
                if (own && isnan(graph->nodes.at[n].support) &&
                    (by_active(graph, n) || (pass == 0 && (doubt || is_uneven(image, graph, n)))))
                    graph->nodes.at[n].active |= refit_node(&r, chain, n);
            }
        smooth_active(graph);
    }
    return true;
}
