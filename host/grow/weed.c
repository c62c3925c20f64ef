/* Taking out again what should not have grown. */
#include "host/grow/grow.h"
#include "host/trace/prune.h"
#include "lib/measure/constants.h"

static double chain_length(const lf_graph *graph, lf_chain chain)
{
    double length = 0;
    for (int l = chain.first; l < chain.first + chain.count; l++)
        length += lf_link_length(graph, &graph->links.at[l]);
    return length;
}

static bool is_bare_end(const lf_graph *graph, int node)
{
    return lf_degree(graph, node) == 1 && !graph->nodes.at[node].point;
}

/* A furcation has the least support of its links, so alone it says nothing about one of them. */
static bool is_unsupported(const lf_graph *graph, const lf_link *link)
{
    bool from = graph->nodes.at[link->from].support < 0.5, to = graph->nodes.at[link->to].support < 0.5;
    return (from && to) || (from && lf_degree(graph, link->from) <= 2) || (to && lf_degree(graph, link->to) <= 2);
}

/* A chain that is too thin only in part may be narrowed, and lead to more. */
static void cut_faint(lf_graph *graph, lf_chain chain, double min_radius)
{
    bool thin = chain.count > 2;
    for (int l = chain.first + 1; l < chain.first + chain.count; l++)
        thin &= graph->nodes.at[graph->links.at[l].from].radius < min_radius;
    for (int l = chain.first; l < chain.first + chain.count; l++)
        if (lf_is_grown(graph, l) && (thin || is_unsupported(graph, &graph->links.at[l])))
            lf_prune_link(graph, l);
}

/* Whether one of the chain's first `kept` nodes is further from every other vessel's axis than `margin` and a share of
 * both radii. The chain's own links are hidden meanwhile. */
static bool stands_clear(lf_graph *graph, lf_chain chain, int kept, double share, double margin)
{
    lf_link *links = &graph->links.at[chain.first];
    int from = links[0].from;
    for (int l = 0; l < chain.count; l++)
        lf_graph_cut(graph, chain.first + l);
    bool clear = false;
    for (int step = 0; step < kept && !clear; step++) {
        const lf_node *node = &graph->nodes.at[links[(step + kept / 2) % kept].to];
        const lf_place other = lf_graph_nearest(graph, node->at);
        clear = other.distance > share * (other.radius + lf_min(node->radius, other.radius)) + margin;
    }
    for (int l = 0; l < chain.count; from = links[l++].to)
        links[l].from = from;
    return clear;
}

/* An unevenly bright lumen has several ridges, and the search may follow more than one. */
static bool shares_a_lumen(lf_graph *graph, lf_chain chain, int kept)
{
    return !stands_clear(graph, chain, kept, LF_ONE_LUMEN, 0);
}

/* A side branch is a stub if it is short and keeps close to other vessels. The measure is the thinnest vessel at its
 * furcation, since a trunk that goes on past a twig is no stub. The vessel behind an inlet needs only a length. */
static bool is_stub(lf_graph *graph, lf_chain chain, int kept)
{
    const lf_link *links = &graph->links.at[chain.first];
    int base = links[0].from;
    double length = chain_length(graph, (lf_chain){chain.first, kept}), parent = INFINITY;
    double own = graph->nodes.at[links[(kept - 1) * 2 / 3].to].radius;
    bool sac = true; /* it is wider than all that it meets */
    for (int k = 0; k < lf_degree(graph, base); k++)
        if (lf_incident(graph, base, k) != chain.first) {
            double radius = graph->nodes.at[lf_neighbour(graph, base, k)].radius;
            parent = lf_min(parent, radius);
            sac &= own > 1.25 * radius;
        }
    if (lf_degree(graph, base) == 1 || (lf_degree(graph, base) == 2 && own > parent / 2))
        return length < graph->nodes.at[base].radius + 2;
    own = lf_max(sac ? own : lf_min(own, parent), 1.3);
    return length < parent + 2 * own + 2 || (length < 6 * (parent + own) ? !stands_clear(graph, chain, kept, 1.05, 3)
                                                                         : shares_a_lumen(graph, chain, kept));
}

/* Cuts back a chain with a bare end to where it is thick enough, or all of it if that leaves a stub. */
static void trim_chain(lf_graph *graph, lf_chain chain, double min_radius)
{
    const lf_link *links = &graph->links.at[chain.first];
    const lf_node *nodes = graph->nodes.at;
    int kept = chain.count;
    while (kept && nodes[links[kept - 1].to].radius < min_radius)
        kept--;
    /* The search goes on into the rounded tip of a vessel, which is no place for an outlet. */
    if (kept > 2 && nodes[links[kept - 1].to].radius < 0.82 * nodes[links[kept - 1].from].radius)
        kept--;
    if (kept && is_stub(graph, chain, kept))
        kept = 0;
    for (int l = chain.count - 1; l >= kept && lf_is_grown(graph, chain.first + l) && !nodes[links[l].to].point; l--)
        lf_prune_link(graph, chain.first + l);
}

/* Where a vessel has grown on from just short of a given end, that end's point moves to the furcation. */
static void absorb_end(lf_graph *graph, lf_chain chain, int end, int fork)
{
    lf_node *from = &graph->nodes.at[end], *to = &graph->nodes.at[fork];
    if (lf_degree(graph, end) != 1 || !from->point || from->pinned || lf_degree(graph, fork) != 3 || to->point ||
        chain.count > 3 || chain_length(graph, chain) > to->radius + 2)
        return;
    bool grown = false;
    for (int k = 0; k < 3; k++)
        grown |= lf_is_grown(graph, lf_incident(graph, fork, k));
    for (int l = chain.first + 1; l < chain.first + chain.count; l++)
        grown &= !graph->nodes.at[graph->links.at[l].from].point;
    if (!grown)
        return;
    to->point = from->point;
    to->click = from->click;
    to->root = from->root;
    for (int l = chain.first; l < chain.first + chain.count; l++)
        lf_prune_link(graph, l);
}

static bool has_all_links(const lf_graph *graph, int node)
{
    bool all = true;
    for (int k = 0; k < lf_degree(graph, node); k++)
        all &= graph->links.at[lf_incident(graph, node, k)].from >= 0;
    return all;
}

/* A furcation loses at most one chain in a pass, since the others may then be one. */
static bool trim_ends(lf_graph *graph, double min_radius)
{
    LF_EACH (const lf_chain, chain, graph->chains) {
        int first = graph->links.at[chain->first].from, last = graph->links.at[chain->first + chain->count - 1].to;
        if (!has_all_links(graph, first) || !has_all_links(graph, last))
            continue;
        if (is_bare_end(graph, last))
            trim_chain(graph, *chain, min_radius);
        else if (lf_degree(graph, last) == 1)
            absorb_end(graph, *chain, last, first);
        else
            absorb_end(graph, *chain, first, last);
    }
    return lf_graph_tidy(graph);
}

/* A link that no shortest way takes closes a loop. */
static bool open_false_loops(lf_graph *graph)
{
    lf_ways ways = {0};
    const bool ok = lf_ways_from_roots(graph, &ways);
    for (int c = 0; ok && c < graph->chains.count; c++) {
        const lf_chain chain = graph->chains.at[c];
        const lf_link *links = &graph->links.at[chain.first];
        bool closes = false,
             spare = has_all_links(graph, links->from) && has_all_links(graph, links[chain.count - 1].to);
        for (int l = 0; l < chain.count; l++) {
            closes |=
                ways.by_link.at[links[l].from] != chain.first + l && ways.by_link.at[links[l].to] != chain.first + l;
            spare &= lf_is_grown(graph, chain.first + l) && (l == 0 || !graph->nodes.at[links[l].from].point);
        }
        const bool cutting = closes && spare && shares_a_lumen(graph, chain, chain.count);
        for (int l = 0; cutting && l < chain.count; l++)
            lf_prune_link(graph, chain.first + l);
    }
    lf_ways_free(&ways);
    return ok && lf_graph_tidy(graph);
}

bool lf_weed(lf_graph *graph, double min_radius)
{
    LF_EACH (const lf_chain, chain, graph->chains)
        cut_faint(graph, *chain, min_radius);
    if (!lf_graph_tidy(graph) || !lf_prune_loose(graph) || !open_false_loops(graph))
        return false;
    for (int before = -1; before != graph->links.count;) {
        before = graph->links.count;
        if (!trim_ends(graph, min_radius))
            return false;
    }
    return true;
}
