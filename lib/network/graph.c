#include "lib/network/graph.h"

#include "lib/network/network.h"

void lf_graph_free(lf_graph *graph)
{
    free(graph->nodes.at);
    free(graph->links.at);
    free(graph->chains.at);
    free(graph->first_incident.at);
    free(graph->incident.at);
    *graph = (lf_graph){0};
}

bool lf_graph_copy(lf_graph *graph, const lf_graph *source)
{
    graph->last_branch = source->last_branch;
    return LF_COPY(graph->nodes, source->nodes) && LF_COPY(graph->links, source->links) &&
           LF_COPY(graph->chains, source->chains) && LF_COPY(graph->first_incident, source->first_incident) &&
           LF_COPY(graph->incident, source->incident);
}

int lf_graph_add_node(lf_graph *graph, lf_node node)
{
    return LF_PUSH(graph->nodes, node) ? graph->nodes.count - 1 : -1;
}

bool lf_graph_add_link(lf_graph *graph, int from, int to)
{
    return from >= 0 && to >= 0 && LF_PUSH(graph->links, (lf_link){.from = from, .to = to});
}

int lf_graph_split(lf_graph *graph, int link, double t)
{
    lf_link rest = graph->links.at[link];
    const lf_node *a = &graph->nodes.at[rest.from], *b = &graph->nodes.at[rest.to];
    rest.from = lf_graph_add_node(graph, (lf_node){.at = lf_between(a->at, b->at, t),
                                                   .home = lf_between(a->home, b->home, t),
                                                   .radius = lf_mix(a->radius, b->radius, t),
                                                   .background = lf_mix(a->background, b->background, t),
                                                   .lumen = lf_mix(a->lumen, b->lumen, t),
                                                   .support = NAN,
                                                   .active = true});
    if (rest.from < 0 || !LF_PUSH(graph->links, rest))
        return -1;
    graph->links.at[link].to = rest.from;
    return rest.from;
}

bool lf_graph_index(lf_graph *graph)
{
    if (!LF_ZEROS(graph->first_incident, graph->nodes.count + 2) || !LF_RESIZE(graph->incident, 2 * graph->links.count))
        return false;
    int *first = graph->first_incident.at;
    LF_EACH (const lf_link, link, graph->links)
        if (link->from >= 0) {
            first[link->from + 2]++;
            first[link->to + 2]++;
        }
    for (int n = 0; n < graph->nodes.count; n++)
        first[n + 2] += first[n + 1];
    for (int l = 0; l < graph->links.count; l++)
        if (graph->links.at[l].from >= 0) {
            graph->incident.at[first[graph->links.at[l].from + 1]++] = l;
            graph->incident.at[first[graph->links.at[l].to + 1]++] = l;
        }
    return true;
}

/* A breadth-first walk that moves `old` into `tidy`, whose arrays have room for all of it. */
typedef struct {
    lf_graph *old, tidy;
    int *met;    /* for each old node, its new index plus one */
    int *origin; /* for each new node, its old index */
    int done;    /* new nodes whose chains have been followed */
} walk;

static void meet(walk *w, int node)
{
    if (w->met[node] || lf_degree(w->old, node) == 0)
        return;
    w->origin[w->tidy.nodes.count] = node;
    w->tidy.nodes.at[w->tidy.nodes.count++] = w->old->nodes.at[node];
    w->met[node] = w->tidy.nodes.count;
}

static void follow_chain(walk *w, int node, int next)
{
    lf_chain chain = {w->tidy.links.count, 0};
    for (bool more = true; more; chain.count++) {
        lf_link link = w->old->links.at[next];
        int reached = lf_other_end(&link, node);
        more = !w->met[reached] && lf_degree(w->old, reached) == 2;
        meet(w, reached);
        lf_graph_cut(w->old, next);
        link.from = w->met[node] - 1;
        link.to = w->met[reached] - 1;
        w->tidy.links.at[w->tidy.links.count++] = link;
        if (more)
            next = lf_incident(w->old, reached, lf_incident(w->old, reached, 0) == next);
        node = reached;
    }
    w->tidy.chains.at[w->tidy.chains.count++] = chain;
}

static void spread(walk *w)
{
    for (; w->done < w->tidy.nodes.count; w->done++) {
        int node = w->origin[w->done];
        for (int k = 0; k < lf_degree(w->old, node); k++)
            if (w->old->links.at[lf_incident(w->old, node, k)].from >= 0)
                follow_chain(w, node, lf_incident(w->old, node, k));
    }
}

/* A piece without a root starts at an end, else at a furcation, else (a ring) anywhere. */
static void walk_pieces(walk *w)
{
    int count = w->old->nodes.count;
    for (int n = 0; n < count; n++)
        if (w->old->nodes.at[n].root)
            meet(w, n);
    spread(w);
    for (int pass = 0; pass < 3; pass++)
        for (int n = 0; n < count; n++)
            if (pass == 0 ? lf_degree(w->old, n) == 1 : pass == 2 || lf_degree(w->old, n) > 2) {
                meet(w, n);
                spread(w);
            }
}

bool lf_graph_tidy(lf_graph *graph)
{
    int nodes = graph->nodes.count, links = graph->links.count;
    int *scratch = calloc(2 * (size_t)nodes + 1, sizeof *scratch);
    walk w = {.old = graph, .tidy.last_branch = graph->last_branch, .met = scratch};
    bool ok = scratch && lf_graph_index(graph) && LF_RESERVE(w.tidy.nodes, nodes) && LF_RESERVE(w.tidy.links, links) &&
              LF_RESERVE(w.tidy.chains, links);
    if (ok) {
        w.origin = scratch + nodes;
        walk_pieces(&w);
        ok = lf_graph_index(&w.tidy);
    }
    free(scratch);
    lf_graph_free(graph);
    *graph = w.tidy;
    return ok;
}

bool lf_graph_name_branches(lf_graph *graph)
{
    bool *taken = calloc((size_t)graph->last_branch + 1, sizeof *taken);
    if (!taken)
        return false;
    taken[0] = true;
    LF_EACH (const lf_chain, chain, graph->chains) {
        lf_link *links = &graph->links.at[chain->first];
        int heir = 0;
        while (heir < chain->count && taken[links[heir].branch])
            heir++;
        uint32_t id = heir < chain->count ? links[heir].branch : ++graph->last_branch;
        if (heir < chain->count)
            taken[id] = true;
        for (int l = 0; l < chain->count; l++)
            links[l].branch = id;
    }
    free(taken);
    return true;
}

int lf_graph_find_point(const lf_graph *graph, uint32_t point)
{
    for (int n = 0; n < graph->nodes.count; n++)
        if (graph->nodes.at[n].point == point)
            return n;
    return -1;
}

lf_place lf_graph_nearest(const lf_graph *graph, lf_vec at)
{
    lf_place best = {.link = -1, .distance = INFINITY};
    for (int l = 0; l < graph->links.count; l++) {
        const lf_link *link = &graph->links.at[l];
        if (link->from < 0)
            continue;
        const lf_node *a = &graph->nodes.at[link->from], *b = &graph->nodes.at[link->to];
        lf_vec from_start = lf_sub(at, a->at), along = lf_sub(b->at, a->at);
        /* Most links fail this bound, which needs no division. */
        if (lf_dot(from_start, from_start) > 2 * (best.distance + lf_dot(along, along)))
            continue;
        double t = lf_nearest_on_segment(at, a->at, b->at);
        lf_vec gap = lf_step(from_start, along, -t);
        if (lf_dot(gap, gap) < best.distance)
            best = (lf_place){l, t, lf_dot(gap, gap), lf_mix(a->radius, b->radius, t)};
    }
    best.distance = sqrt(best.distance);
    return best;
}

lf_vec lf_graph_tangent(const lf_graph *graph, int node)
{
    lf_vec ahead = lf_unit(lf_toward(graph, node, lf_degree(graph, node) - 1));
    return lf_degree(graph, node) == 1 ? ahead : lf_unit(lf_sub(ahead, lf_unit(lf_toward(graph, node, 0))));
}

lf_vec lf_graph_along(const lf_graph *graph, int node, int k, double length)
{
    for (int link = lf_incident(graph, node, k);;) {
        int next = lf_other_end(&graph->links.at[link], node);
        double step = lf_link_length(graph, &graph->links.at[link]);
        if (step >= length || lf_degree(graph, next) != 2)
            return lf_between(graph->nodes.at[node].at, graph->nodes.at[next].at, lf_min(length / (step + 1e-12), 1));
        length -= step + 1e-9;
        link = lf_incident(graph, next, lf_incident(graph, next, 0) == link);
        node = next;
    }
}

bool lf_graph_import(lf_graph *graph, const lf_network *network)
{
    int first_node = graph->nodes.count, first_link = graph->links.count;
    for (size_t v = 0; v < network->vertex_count; v++) {
        const lf_vertex *vertex = &network->vertices[v];
        lf_node node = {.at = lf_vec_load(vertex->position),
                        .radius = vertex->radius,
                        .radius_error = network->radius_errors ? network->radius_errors[v] : 0,
                        .background = vertex->background,
                        .lumen = vertex->lumen,
                        .support = vertex->support,
                        .point = vertex->point,
                        .unresolved = vertex->unresolved};
        node.root = vertex->point &&
                    lf_is_inlet(network->points, network->point_count, lf_network_find_point(network, vertex->point));
        if (lf_graph_add_node(graph, node) < 0)
            return false;
    }
    for (size_t e = 0; e < network->edge_count; e++)
        if (!lf_graph_add_link(graph, first_node + (int)network->edges[e].from, first_node + (int)network->edges[e].to))
            return false;
    for (size_t b = 0; b < network->branch_count; b++) {
        const lf_branch *branch = &network->branches[b];
        graph->last_branch = branch->id > graph->last_branch ? branch->id : graph->last_branch;
        for (uint32_t e = 0; e < branch->edge_count; e++)
            graph->links.at[(uint32_t)first_link + branch->first_edge + e].branch = branch->id;
    }
    return true;
}

bool lf_graph_export(const lf_graph *graph, lf_network *network)
{
    network->vertices = calloc((size_t)graph->nodes.count + 1, sizeof *network->vertices);
    network->edges = calloc((size_t)graph->links.count + 1, sizeof *network->edges);
    network->branches = calloc((size_t)graph->chains.count + 1, sizeof *network->branches);
    network->radius_errors = calloc((size_t)graph->nodes.count + 1, sizeof *network->radius_errors);
    if (!network->vertices || !network->edges || !network->branches || !network->radius_errors)
        return false;
    for (int n = 0; n < graph->nodes.count; n++)
        network->radius_errors[n] = graph->nodes.at[n].radius_error;
    LF_EACH (const lf_node, node, graph->nodes)
        network->vertices[network->vertex_count++] = (lf_vertex){{node->at.x, node->at.y, node->at.z},
                                                                 node->radius,
                                                                 node->lumen,
                                                                 node->background,
                                                                 node->support,
                                                                 node->point,
                                                                 node->unresolved};
    LF_EACH (const lf_chain, chain, graph->chains) {
        lf_branch branch = {graph->links.at[chain->first].branch, (uint32_t)chain->first, (uint32_t)chain->count, 0};
        for (int l = chain->first; l < chain->first + chain->count; l++) {
            const lf_link *link = &graph->links.at[l];
            network->edges[network->edge_count++] = (lf_edge){(uint32_t)link->from, (uint32_t)link->to};
            branch.length += lf_link_length(graph, link);
        }
        network->branches[network->branch_count++] = branch;
    }
    return true;
}
