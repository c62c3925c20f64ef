#include "host/fit/remesh.h"

typedef struct {
    double priority;
    int link;
} candidate;

static int by_priority(const void *a, const void *b)
{
    const candidate *p = a, *q = b;
    return p->priority != q->priority ? (p->priority < q->priority) - (p->priority > q->priority) : p->link - q->link;
}

static bool is_live(const lf_graph *graph, const lf_link *link)
{
    return graph->nodes.at[link->from].active || graph->nodes.at[link->to].active;
}

/* A furcation's radius is its widest branch's, which says nothing about a thinner one. */
static bool bisect_link(lf_graph *graph, int link, int old_nodes)
{
    lf_link whole = graph->links.at[link];
    int node = lf_graph_split(graph, link, 0.5);
    if (node < 0)
        return false;
    lf_node *nodes = graph->nodes.at;
    nodes[whole.from].active = nodes[whole.to].active = true;
    bool forks[] = {whole.from < old_nodes && lf_degree(graph, whole.from) > 2,
                    whole.to < old_nodes && lf_degree(graph, whole.to) > 2};
    if (forks[0] != forks[1])
        nodes[node].radius = nodes[forks[0] ? whole.to : whole.from].radius;
    return true;
}

bool lf_bisect(lf_graph *graph, lf_wanted_length wanted, const void *model, double stretch, int most, int *done)
{
    candidate *queue = malloc(((size_t)graph->links.count + 1) * sizeof *queue);
    if (!queue)
        return false;
    int count = 0, old_nodes = graph->nodes.count;
    for (int l = 0; l < graph->links.count; l++) {
        const lf_link *link = &graph->links.at[l];
        if (is_live(graph, link) && lf_link_length(graph, link) > stretch * wanted(graph, link, model))
            queue[count++] = (candidate){lf_link_length(graph, link) * link->misfit, l};
    }
    if (count > most)
        qsort(queue, (size_t)count, sizeof *queue, by_priority);
    *done = lf_imin(count, most);
    bool ok = true;
    for (int c = 0; ok && c < *done; c++)
        ok = bisect_link(graph, queue[c].link, old_nodes);
    free(queue);
    return ok && (*done == 0 || lf_graph_tidy(graph));
}

/* How much a node matters: the lesser of a link's two gives way. */
static int standing(const lf_graph *graph, int node)
{
    const lf_node *n = &graph->nodes.at[node];
    return n->pinned || n->root || lf_degree(graph, node) == 1 ? 3 : lf_degree(graph, node) > 2 ? 2 : n->point != 0;
}

static bool share_a_neighbour(const lf_graph *graph, int a, int b)
{
    for (int i = 0; i < lf_degree(graph, a); i++)
        for (int j = 0; j < lf_degree(graph, b); j++)
            if (lf_neighbour(graph, a, i) == lf_neighbour(graph, b, j))
                return true;
    return false;
}

static bool turns_back(const lf_graph *graph, int node)
{
    return lf_degree(graph, node) == 2 && lf_straightness(graph, node) < 0.2;
}

/* An end takes in no furcation, since its branch would vanish; no point is lost; and no loop closes up. */
static bool may_merge(const lf_graph *graph, int kept, int lost)
{
    const lf_node *nodes = graph->nodes.at;
    return nodes[lost].active && standing(graph, lost) < 3 && !(nodes[kept].point && nodes[lost].point) &&
           !(lf_degree(graph, kept) == 1 && lf_degree(graph, lost) > 2) && !share_a_neighbour(graph, kept, lost);
}

/* `touched` marks the nodes whose lists of links no longer hold. */
static void merge(lf_graph *graph, int link, int kept, int lost, bool *touched)
{
    lf_node *keeper = &graph->nodes.at[kept], *loser = &graph->nodes.at[lost];
    if (standing(graph, kept) == standing(graph, lost))
        keeper->at = lf_between(keeper->at, loser->at, 0.5);
    if (loser->point) {
        keeper->point = loser->point;
        keeper->click = loser->click;
    }
    keeper->active = touched[lost] = true;
    for (int k = 0; k < lf_degree(graph, lost); k++) {
        lf_link *moved = &graph->links.at[lf_incident(graph, lost, k)];
        touched[lf_other_end(moved, lost)] = true;
        *(moved->from == lost ? &moved->from : &moved->to) = kept;
    }
    lf_graph_cut(graph, link);
}

bool lf_collapse(lf_graph *graph, lf_wanted_length wanted, const void *model, double shrink)
{
    bool *touched = calloc((size_t)graph->nodes.count + 1, sizeof *touched), merged = false;
    if (!touched)
        return false;
    for (int l = 0; l < graph->links.count; l++) {
        const lf_link *link = &graph->links.at[l];
        if (!is_live(graph, link) || touched[link->from] || touched[link->to])
            continue;
        int kept = standing(graph, link->from) >= standing(graph, link->to) ? link->from : link->to,
            lost = lf_other_end(link, kept);
        double length = lf_link_length(graph, link) / wanted(graph, link, model);
        if (length < (turns_back(graph, lost) ? 1.5 : shrink) && may_merge(graph, kept, lost)) {
            merge(graph, l, kept, lost, touched);
            merged = true;
        }
    }
    free(touched);
    return !merged || lf_graph_tidy(graph);
}

void lf_place_points(lf_graph *graph)
{
    for (int n = 0; n < graph->nodes.count; n++) {
        lf_node *node = &graph->nodes.at[n];
        if (node->active && node->pinned) {
            node->at = node->click;
        } else if (node->active && node->point && lf_degree(graph, n) == 1) {
            lf_vec inward = lf_graph_tangent(graph, n);
            double room = lf_link_length(graph, &graph->links.at[lf_incident(graph, n, 0)]);
            node->at = lf_step(node->at, inward, lf_min(lf_dot(lf_sub(node->click, node->at), inward), 0.75 * room));
        }
    }
}

bool lf_spread_activity(lf_graph *graph, int links)
{
    bool *reached = calloc((size_t)graph->nodes.count + 1, sizeof *reached);
    if (!reached)
        return false;
    for (int pass = 0; pass < links; pass++) {
        LF_EACH (const lf_link, link, graph->links)
            if (is_live(graph, link))
                reached[link->from] = reached[link->to] = true;
        for (int n = 0; n < graph->nodes.count; n++)
            graph->nodes.at[n].active |= reached[n];
    }
    free(reached);
    return true;
}

int lf_count_active(const lf_graph *graph)
{
    int count = 0;
    LF_EACH (const lf_node, node, graph->nodes)
        count += node->active;
    return count;
}
