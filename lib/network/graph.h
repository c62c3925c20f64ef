/* A network while it is being built or fitted: nodes, links and their topology, in any frame. */
#ifndef LF_GRAPH_H
#define LF_GRAPH_H

#include "lib/base/array.h"
#include "lib/base/vec.h"

#include <lumenfit/network.h>

#define LF_MAX_BRANCH_ID 10000000

typedef struct {
    lf_vec at;
    lf_vec home; /* where it was when the fit began */
    double radius, radius_error, background, lumen, support;
    uint32_t point; /* the id of the point that it stands for, or 0 */
    lf_vec click;   /* where that point is */
    bool root;      /* branches run away from it */
    bool pinned;    /* it stays at `click` */
    bool active;    /* the fit may change it */
    bool unresolved;
} lf_node;

/* The paper's intensity model, which belongs to a line and not to its ends. */
typedef struct {
    double radius, background, height, sharpness;
} lf_butterworth;

typedef struct {
    int from, to;    /* `from` is -1 once the link is cut */
    uint32_t branch; /* the id of the branch that it belonged to when branches were last named, or 0 */
    lf_butterworth profile;
    double misfit;   /* the sum of its voxels' squared residuals */
    double residual; /* their root mean square, or 0 if that is unknown */
} lf_link;

/* Consecutive links, each starting where the one before it stops. */
typedef struct {
    int first, count;
} lf_chain;

typedef struct {
    LF_ARRAY(lf_node) nodes;
    LF_ARRAY(lf_link) links;
    uint32_t last_branch; /* the greatest id given out */

    /* Valid from lf_graph_tidy() until the next change of topology. */
    LF_ARRAY(lf_chain) chains;
    lf_ints first_incident, incident;
} lf_graph;

/* Functions that return a bool give false, and those that return an index give -1, when memory runs out. */

void lf_graph_free(lf_graph *graph);
bool lf_graph_copy(lf_graph *graph, const lf_graph *source);

int lf_graph_add_node(lf_graph *graph, lf_node node);
bool lf_graph_add_link(lf_graph *graph, int from, int to);

/* Puts a new node on a link, at `t` from its start (0) to its end (1). The link becomes the first part. */
int lf_graph_split(lf_graph *graph, int link, double t);

static inline void lf_graph_cut(lf_graph *graph, int link)
{
    graph->links.at[link].from = -1;
}

/* Lists each node's links, which lf_degree() and its like need, and renumbers nothing. Tidying does this too. */
bool lf_graph_index(lf_graph *graph);

/* Drops cut links and the nodes left without any. Then orders the links chain by chain, running away from the roots,
 * and numbers the nodes as they are met. Tidying a tidy graph changes nothing. */
bool lf_graph_tidy(lf_graph *graph);

/* Gives each chain of a tidy graph a branch id: one that its links already carry if that is free, else a new one. */
bool lf_graph_name_branches(lf_graph *graph);

/* The node that stands for a point, or -1. */
int lf_graph_find_point(const lf_graph *graph, uint32_t point);

/* The place on the links that is nearest to `at`. `link` is -1 if there is none. */
typedef struct {
    int link;
    double t, distance, radius;
} lf_place;
lf_place lf_graph_nearest(const lf_graph *graph, lf_vec at);

static inline int lf_degree(const lf_graph *graph, int node)
{
    return graph->first_incident.at[node + 1] - graph->first_incident.at[node];
}

/* The node's link number `k`, from 0 to its degree less one. */
static inline int lf_incident(const lf_graph *graph, int node, int k)
{
    return graph->incident.at[graph->first_incident.at[node] + k];
}

static inline int lf_other_end(const lf_link *link, int node)
{
    return link->from == node ? link->to : link->from;
}

static inline int lf_neighbour(const lf_graph *graph, int node, int k)
{
    return lf_other_end(&graph->links.at[lf_incident(graph, node, k)], node);
}

/* From a node to its neighbour number `k`. */
static inline lf_vec lf_toward(const lf_graph *graph, int node, int k)
{
    return lf_sub(graph->nodes.at[lf_neighbour(graph, node, k)].at, graph->nodes.at[node].at);
}

/* The cosine of the angle through which the vessel turns at a node of degree 2. */
static inline double lf_straightness(const lf_graph *graph, int node)
{
    return -lf_dot(lf_unit(lf_toward(graph, node, 0)), lf_unit(lf_toward(graph, node, 1)));
}

static inline lf_vec lf_link_vector(const lf_graph *graph, const lf_link *link)
{
    return lf_sub(graph->nodes.at[link->to].at, graph->nodes.at[link->from].at);
}

static inline double lf_link_length(const lf_graph *graph, const lf_link *link)
{
    return lf_length(lf_link_vector(graph, link));
}

/* The vessel's direction at a node of degree 1 or 2, toward its last neighbour. */
lf_vec lf_graph_tangent(const lf_graph *graph, int node);

/* The position `length` along a node's link number `k` and those after it, or the next end or furcation. */
lf_vec lf_graph_along(const lf_graph *graph, int node, int k, double length);

/* Appends a network's vertices and edges, in its own frame and grey values. The graph is left untidy. */
bool lf_graph_import(lf_graph *graph, const lf_network *network);

/* Gives a network that has none the vertices, edges and branches of a tidy graph with named branches. */
bool lf_graph_export(const lf_graph *graph, lf_network *network);

#endif
