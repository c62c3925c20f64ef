#include "host/fit/support.h"

#include "host/fit/disc.h"

#include "host/fit/remesh.h"

#define LEAST_CONTRAST 0.12 /* of the clicked lumen's; a stenosis of 85 % keeps about 0.3 */
#define LEAST_SIGNAL 1.6    /* times the noise, for each voxel of length; a path picked out of pure noise reaches 1.3 */
#define LEAST_OVER_TEXTURE 3.4 /* smoothed noise reaches 3, and the poorest real scan tried 6 */
#define DIM 0.75               /* of the contrast close by */
#define PLAIN_RADIUS 2         /* voxels; a thinner vessel dims and brightens as it crosses the grid */
#define SHARP_TURN 0.2         /* a cosine */
#define BRIGHT 0.25            /* surroundings above this are another lumen, which is no sign of a gap */

typedef struct {
    double contrast, needed; /* of the core over its surroundings */
    double length;           /* in voxels */
    double texture;          /* how much the surroundings vary */
} evidence;

/* The standard deviation round a ring, from the lower quartile of the differences between its sectors. Unlike a median,
 * that does not see the step between fat on one side and muscle on the other. */
static double texture_of(const double ring[LF_SECTORS])
{
    double differences[LF_SECTORS * LF_SECTORS / 2];
    int count = 0;
    for (int i = 0; i < LF_SECTORS; i++)
        for (int j = 0; j < i; j++)
            differences[count++] = fabs(ring[i] - ring[j]);
    return 2.22 * lf_quantile(differences, count, 0.25);
}

static evidence examine(const lf_image *image, const lf_graph *graph, const lf_link *link)
{
    lf_tube tube = lf_tube_of(graph, link);
    double core, ring[LF_SECTORS], section = lf_probe_core(image, &tube, &core);
    double voxels = lf_probe_ring(image, &tube, 2, 0.2, ring), usual = lf_sector_median(ring);
    return (evidence){core - lf_min(usual, BRIGHT), lf_max(LEAST_SIGNAL * image->noise / sqrt(section), LEAST_CONTRAST),
                      lf_length_in_voxels(image, &tube), texture_of(ring) * sqrt(voxels / LF_PROBE_VOXELS)};
}

/* Pools a link's evidence with its neighbours' in the chain, over a length that grows with the noise. Returns the
 * contrast as a multiple of what is needed. */
static double pool(const evidence *links, int count, int link)
{
    double width = lf_clamp(36 * lf_square(links[link].needed), 0.5, 8), sum = 0, total = 1e-9;
    for (int way = -1; way <= 1; way += 2) {
        double away = 0;
        for (int l = link; l >= 0 && l < count && links[l].needed > 0 && away < 3 * width; l += way) {
            double weight = exp(-0.5 * lf_square(away / width)) * links[l].length * (l == link ? 0.5 : 1);
            sum += weight * links[l].contrast / links[l].needed;
            total += weight;
            away += l + way >= 0 && l + way < count ? (links[l].length + links[l + way].length) / 2 : 0;
        }
    }
    return sum / total;
}

/* A narrowing dims a vessel, but lies in line with it. A dim stretch with a sharp turn or an end on each side of it is
 * a step across the wall between two vessels. `links` and `link` count from the chain's start. */
static bool crosses_a_wall(const lf_graph *graph, lf_chain chain, const evidence *links, int link)
{
    const lf_link *dim = &graph->links.at[chain.first + link];
    lf_vec heading = lf_unit(lf_link_vector(graph, dim));
    for (int way = -1; way <= 1; way += 2) {
        bool bright = false, turned = false;
        double away = 0;
        for (int l = link + way; l >= 0 && l < chain.count; l += way) {
            const lf_link *next = &graph->links.at[chain.first + l];
            away += lf_link_length(graph, next);
            bright |= links[link].contrast + links[link].needed < DIM * lf_min(links[l].contrast, 1) &&
                      graph->nodes.at[next->to].radius > PLAIN_RADIUS;
            turned |= lf_dot(heading, lf_unit(lf_link_vector(graph, next))) < SHARP_TURN;
            turned |= lf_degree(graph, way < 0 ? next->from : next->to) == 1;
            if (away > 2 * graph->nodes.at[next->to].radius + 4)
                break;
        }
        if (!bright || !turned)
            return false;
    }
    return true;
}

/* Smooth noise is full of blobs, and a path can be threaded through them. But then the network as a whole stands out
 * no more than its surroundings do among themselves. */
static bool is_only_texture(const lf_image *image, const evidence *links, int count, double *scratch)
{
    for (int l = 0; l < count; l++)
        scratch[l] = links[l].contrast;
    double contrast = lf_quantile(scratch, count, 0.5);
    for (int l = 0; l < count; l++)
        scratch[l] = links[l].texture;
    double smooth2 = lf_square(lf_quantile(scratch, count, 0.5)) - lf_square(image->noise) / LF_PROBE_VOXELS;
    return contrast < LEAST_OVER_TEXTURE * sqrt(lf_max(smooth2, 0));
}

/* An end that the fit has drawn far from its click has found some vessel, but not one at the click. */
static bool has_strayed(const lf_image *image, const lf_graph *graph, int n)
{
    const lf_node *node = &graph->nodes.at[n];
    lf_vec away = lf_sub(node->click, node->at);
    return lf_degree(graph, n) == 1 && node->point &&
           lf_length(away) > 1.3 * node->radius + 2.5 * lf_image_stretch(image, lf_unit(away));
}

static void judge_nodes(const lf_image *image, const lf_learnt *learnt, const double *ratios, lf_graph *graph)
{
    for (int n = 0; n < graph->nodes.count; n++) {
        lf_node *node = &graph->nodes.at[n];
        if (!isnan(node->support))
            continue;
        double ratio = learnt->only_texture ? 0 : INFINITY;
        for (int k = 0; k < lf_degree(graph, n); k++)
            ratio = lf_min(ratio, ratios[lf_incident(graph, n, k)]);
        node->support = has_strayed(image, graph, n) ? 0 : lf_clamp(ratio / 2, 0, 1);
        /* Below this the profile keeps its width, and only its height falls with the radius. */
        lf_tube tube = lf_tube_of(graph, &graph->links.at[lf_incident(graph, n, 0)]);
        double voxel = sqrt(lf_image_stretch(image, tube.across[0]) * lf_image_stretch(image, tube.across[1]));
        node->unresolved = node->radius < lf_max(1.5 * learnt->blur, 0.7) * voxel;
    }
}

static void judge_links(const lf_image *image, lf_learnt *learnt, const lf_graph *graph, evidence *links,
                        double *ratios)
{
    for (int l = 0; l < graph->links.count; l++)
        if (graph->nodes.at[graph->links.at[l].from].active)
            links[l] = examine(image, graph, &graph->links.at[l]);
    if (lf_count_active(graph) == graph->nodes.count)
        learnt->only_texture = is_only_texture(image, links, graph->links.count, ratios);
    LF_EACH (const lf_chain, chain, graph->chains) {
        const evidence *own = links + chain->first;
        for (int l = 0; l < chain->count; l++)
            if (own[l].needed > 0)
                ratios[chain->first + l] = crosses_a_wall(graph, *chain, own, l) ? 0 : pool(own, chain->count, l);
    }
}

bool lf_check_support(const lf_image *image, lf_learnt *learnt, lf_graph *graph)
{
    int count = graph->links.count;
    evidence *links = calloc((size_t)count + 1, sizeof *links);
    double *ratios = calloc((size_t)count + 1, sizeof *ratios);
    LF_EACH (lf_node, node, graph->nodes)
        node->active = isnan(node->support);
    bool ok = links && ratios && lf_spread_activity(graph, 8); /* as far as pooling reaches */
    if (ok && count) {
        judge_links(image, learnt, graph, links, ratios);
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
