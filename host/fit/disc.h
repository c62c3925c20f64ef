/* The default model's parts. A node's unknowns are its position, radius, background and lumen; the scan has two more,
 * its blur and its fade. Residuals are in units of the noise, so that the priors hold for any scan. */
#ifndef LF_DISC_H
#define LF_DISC_H

#include "host/fit/fit.h"
#include "host/image/probe.h"

enum { LF_SLOT_BLUR, LF_SLOT_FADE }; /* of block 0 */
enum { LF_SLOT_RADIUS = 3, LF_SLOT_BACKGROUND, LF_SLOT_LUMEN };

/* The node whose radius a link has at `node`, one of its ends. Branches differ in width where they meet, so at a
 * furcation each keeps the radius of its own next node. */
static inline int lf_radius_node(const lf_graph *graph, const lf_link *link, int node)
{
    int other = lf_other_end(link, node);
    return lf_degree(graph, node) > 2 && lf_degree(graph, other) <= 2 ? other : node;
}

/* At its start (0) or its end (1). */
static inline double lf_link_radius(const lf_graph *graph, const lf_link *link, int end)
{
    return graph->nodes.at[lf_radius_node(graph, link, end ? link->to : link->from)].radius;
}

static inline lf_tube lf_tube_of(const lf_graph *graph, const lf_link *link)
{
    const lf_node *nodes = graph->nodes.at;
    lf_vec axis = lf_unit(lf_link_vector(graph, link)), u = lf_normal_to(axis);
    return (lf_tube){nodes[link->from].at,
                     nodes[link->to].at,
                     {u, lf_cross(axis, u)},
                     {lf_link_radius(graph, link, 0), lf_link_radius(graph, link, 1)}};
}

/* Gives freshly traced nodes, whose lumen is NaN, their first grey values. */
void lf_guess_greys(const lf_image *image, lf_graph *graph);

/* Sets each line's offsets and doubts from what lies round it. Offsets are used only once the walls are `placed`. */
void lf_survey_surroundings(lf_fit *fit, bool placed);

/* `fine` says that the lines are short enough to follow the curvature. */
void lf_add_priors(lf_fit *fit, bool fine);

/* Corrects the nodes just fitted whose lumen is far from a disc. Returns false if memory runs out. */
bool lf_refit_uneven(lf_fit *fit);

#endif
