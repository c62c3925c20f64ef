#include "host/fit/support.h"

#include "host/fit/disc.h"
#include "host/fit/remesh.h"
#include "host/image/evidence.h"
#include "lib/measure/uncertainty.h"

typedef struct {
    lf_evidence evidence;
    double length; /* in voxels; 0 if the link has not been examined */
} link_evidence;

/* Surroundings as bright as a plainly filled core are more of its lumen, as at a furcation or in a sac. The less even
 * the lumen, the dimmer that may be. */
static double contrast_of(const lf_image *image, const lf_evidence *e)
{
    if (lf_is_only_tissue(image, e))
        return 0;
    return e->core - (e->core > LF_FILLED * lf_square(LF_CALCIUM / image->ceiling) ? lf_min(e->surround, 1 - LF_FILLED)
                                                                                   : e->surround);
}

/* The mean of the chain's contrasts or scatters round one of its links, over a Gaussian of this width. */
static double pool(const lf_image *image, const link_evidence *links, int count, int link, double width, bool scatter)
{
    double sum = 0, total = 1e-9;
    for (int way = -1; way <= 1; way += 2) {
        double away = 0;
        for (int l = link; l >= 0 && l < count && links[l].length > 0 && away < 3 * width; l += way) {
            const double weight = exp(-0.5 * lf_square(away / width)) * links[l].length * (l == link ? 0.5 : 1);
            sum += weight * (scatter ? log(links[l].evidence.scatter) : contrast_of(image, &links[l].evidence));
            total += weight;
            away += l + way >= 0 && l + way < count ? (links[l].length + links[l + way].length) / 2 : 0;
        }
    }
    return sum / total;
}

/* The noisier the scan, the longer the stretch that is judged as one. */
static double deviations_at(const lf_image *image, const link_evidence *links, int count, int link)
{
    const double scatter =
        exp(pool(image, links, count, link, LF_TEXTURE_LENGTH / 2 + links[link].evidence.width, true));
    const double deviation = lf_evidence_deviation(image, scatter, links[link].evidence.voxels);
    return pool(image, links, count, link, lf_clamp(lf_square(6 * LF_SUPPORTED * deviation), 2, 8), false) / deviation;
}

/* Whether a vessel runs through `at`, for `reach` each way, in some other direction than `heading`. */
static bool passes_by(const lf_image *image, lf_vec at, lf_vec heading, double reach)
{
    enum { DIRECTIONS = 400, PLACES = 4 };
    const double least = LF_FILLED * lf_image_at(image, at);
    for (int d = 0; d < DIRECTIONS / 2; d++) {
        const lf_vec way = lf_sphere_direction(d, DIRECTIONS);
        lf_vec places[PLACES];
        double greys[PLACES];
        for (int i = 0; i < PLACES; i++)
            places[i] = lf_step(at, way, reach * (i < PLACES / 2 ? i - 2 : i - 1) / 2);
        if (fabs(lf_dot(way, heading)) > 0.72)
            continue;
        lf_image_sample(image, places, PLACES, greys);
        if (lf_quantile(greys, PLACES, 0) > least && lf_quantile(greys, PLACES, 1) < image->ceiling)
            return true;
    }
    return false;
}

/* A narrowing dims a vessel too, but lies in line with it. A wall has a vessel passing by on each side. */
static bool crosses_a_wall(const lf_image *image, const lf_graph *graph, int link)
{
    enum { PLACES = 4 };
    const lf_link *step = &graph->links.at[link];
    const lf_vec from = graph->nodes.at[step->from].at, to = graph->nodes.at[step->to].at;
    const lf_vec heading = lf_unit(lf_sub(to, from));
    lf_vec wall = from;
    double dark = INFINITY;
    for (int i = 0; i < PLACES; i++) {
        const lf_vec at = lf_between(from, to, (i + 0.5) / PLACES);
        const double grey = lf_image_at(image, at);
        wall = grey < dark ? at : wall;
        dark = lf_min(dark, grey);
    }
    const lf_tube across = lf_tube_at(wall, heading, 0);
    double round[LF_SECTORS];
    lf_probe_ring(image, &(lf_tube){wall, wall, {across.across[0], across.across[1]}, {0}}, 1, 0, round);
    dark = lf_max(dark, lf_quantile(round, LF_SECTORS, 0.3));
    const double depth = 2.5 * lf_image_stretch(image, heading);
    const lf_vec sides[] = {lf_step(wall, heading, -depth), lf_step(wall, heading, depth)};
    if (dark + image->noise > LF_WALL * lf_min(lf_min(lf_image_at(image, sides[0]), lf_image_at(image, sides[1])), 1))
        return false;
    for (int end = 0; end < 2; end++) {
        double radius = 0;
        for (int l = link, i = 0; i < 6 && l >= 0 && l < graph->links.count; i++, l += end ? 1 : -1) {
            const lf_node *node = &graph->nodes.at[end ? graph->links.at[l].to : graph->links.at[l].from];
            radius = lf_distance(node->at, wall) < 2 * node->radius + 2 * depth ? lf_max(radius, node->radius) : radius;
        }
        if (!passes_by(image, sides[end], heading, 1.5 * radius + 2.5))
            return false;
    }
    return true;
}

/* Calcium may outshine a short stretch of a vessel. A long one, or one at an end, is bone. */
static bool lies_in_bone(const lf_image *image, const lf_graph *graph, lf_chain chain, const link_evidence *links,
                         int link)
{
    const double bright = lf_image_bone(image) + 2 * image->noise;
    int first = link, last = link;
    if (links[link].evidence.core <= bright)
        return false;
    while (first > 0 && links[first - 1].evidence.core > bright)
        first--;
    while (last + 1 < chain.count && links[last + 1].evidence.core > bright)
        last++;
    const int from = graph->links.at[chain.first + first].from, to = graph->links.at[chain.first + last].to;
    return lf_degree(graph, from) == 1 || lf_degree(graph, to) == 1 ||
           lf_distance(graph->nodes.at[from].at, graph->nodes.at[to].at) >
               LF_LONGEST_PLAQUE * (graph->nodes.at[from].radius + graph->nodes.at[to].radius) / 2;
}

/* An end that the fit has drawn far from its click has found some vessel, but not one at the click. Nor is a
 * click in bone in one. */
static bool has_strayed(const lf_image *image, const lf_graph *graph, int n)
{
    const lf_node *node = &graph->nodes.at[n];
    lf_vec away = lf_sub(node->click, node->at);
    return lf_degree(graph, n) == 1 && node->point &&
           (lf_length(away) > 1.3 * node->radius + 2.5 * lf_image_stretch(image, lf_unit(away)) ||
            lf_image_at(image, node->click) > lf_image_bone(image) + 3 * image->noise);
}

static void judge_nodes(const lf_image *image, const lf_learnt *learnt, const double *ratios, lf_graph *graph)
{
    for (int n = 0; n < graph->nodes.count; n++) {
        lf_node *node = &graph->nodes.at[n];
        if (!isnan(node->support))
            continue;
        double ratio = INFINITY, residual = image->noise;
        for (int k = 0; k < lf_degree(graph, n); k++) {
            ratio = lf_min(ratio, ratios[lf_incident(graph, n, k)]);
            residual = lf_max(residual, graph->links.at[lf_incident(graph, n, k)].residual);
        }
        node->support = has_strayed(image, graph, n) ? 0 : lf_clamp(ratio / 2, 0, 1);
        /* Below this the profile keeps its width, and only its height falls with the radius. */
        lf_tube tube = lf_tube_of(graph, &graph->links.at[lf_incident(graph, n, 0)]);
        double voxel = sqrt(lf_image_stretch(image, tube.across[0]) * lf_image_stretch(image, tube.across[1]));
        node->unresolved = node->radius < lf_max(1.5 * learnt->blur, 1.2) * voxel;
        node->radius_error =
            lf_radius_error(node->radius, lf_max(learnt->blur, LF_LEAST_BLUR) * voxel,
                            residual / lf_max(node->lumen - node->background, LF_LEAST_DEVIATION), image->unevenness);
    }
}

static void judge_links(const lf_image *image, const lf_graph *graph, link_evidence *links, double *ratios)
{
    for (int l = 0; l < graph->links.count; l++)
        if (graph->nodes.at[graph->links.at[l].from].active) {
            const lf_tube tube = lf_tube_of(graph, &graph->links.at[l]);
            links[l] = (link_evidence){lf_evidence_at(image, &tube), lf_length_in_voxels(image, &tube) + 1e-9};
        }
    LF_EACH (const lf_chain, chain, graph->chains) {
        const link_evidence *own = links + chain->first;
        for (int l = 0; l < chain->count; l++)
            if (own[l].length > 0 && !crosses_a_wall(image, graph, chain->first + l) &&
                !lies_in_bone(image, graph, *chain, own, l))
                ratios[chain->first + l] = deviations_at(image, own, chain->count, l) / LF_SUPPORTED;
    }
}

bool lf_check_support(const lf_image *image, const lf_learnt *learnt, lf_graph *graph)
{
    int count = graph->links.count;
    link_evidence *links = calloc((size_t)count + 1, sizeof *links);
    double *ratios = calloc((size_t)count + 1, sizeof *ratios);
    LF_EACH (lf_node, node, graph->nodes)
        node->active = isnan(node->support);
    bool ok = links && ratios && lf_spread_activity(graph, 8); /* as far as pooling reaches */
    if (ok && count) {
        judge_links(image, graph, links, ratios);
        judge_nodes(image, learnt, ratios, graph);
    }
    LF_EACH (lf_node, node, graph->nodes)
        node->active = false;
    free(links);
    free(ratios);
    return ok;
}

bool lf_find_gaps(const lf_graph *graph, lf_gaps *gaps)
{
    const lf_node *nodes = graph->nodes.at;
    LF_EACH (const lf_chain, chain, graph->chains)
        for (int l = chain->first, end = l + chain->count; l < end; l++) {
            int first = l;
            double length = 0;
            for (;
                 l < end && lf_min(nodes[graph->links.at[l].from].support, nodes[graph->links.at[l].to].support) < 0.5;
                 l++)
                length += lf_link_length(graph, &graph->links.at[l]);
            if (l == first)
                continue;
            const lf_link *middle = &graph->links.at[(first + l) / 2];
            lf_vec at = lf_between(nodes[middle->from].at, nodes[middle->to].at, (l - first) % 2 ? 0.5 : 0);
            if (!LF_PUSH(*gaps, (lf_gap){middle->branch, {at.x, at.y, at.z}, length}))
                return false;
        }
    return true;
}
