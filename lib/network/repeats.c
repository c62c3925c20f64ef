/* Vertices that another program has written twice. */
#include "lib/base/vec.h"
#include "lib/network/json.h"

#define SAME_PLACE 0.01 /* of the radius; rounding may have moved the copy */
#define DROPPED UINT32_MAX

static bool coincide(const lf_vertex *a, const lf_vertex *b)
{
    return lf_distance(lf_vec_load(a->position), lf_vec_load(b->position)) < SAME_PLACE * lf_min(a->radius, b->radius);
}

/* Marks the vertices that go in `numbers`, and closes up the edges. */
static void join_edges(lf_network *network, uint32_t *numbers)
{
    const lf_vertex *vertices = network->vertices;
    uint32_t count = 0;
    for (lf_branch *branch = network->branches; branch < network->branches + network->branch_count; branch++) {
        const uint32_t first = count;
        for (uint32_t e = branch->first_edge; e < branch->first_edge + branch->edge_count; e++) {
            const lf_edge edge = network->edges[e];
            lf_edge *last = count > first ? &network->edges[count - 1] : NULL;
            const lf_vertex *between = &vertices[edge.from];
            if (last && !between->point && last->from != edge.to &&
                (coincide(between, &vertices[last->from]) || coincide(between, &vertices[edge.to]))) {
                numbers[edge.from] = DROPPED;
                last->to = edge.to;
            } else {
                network->edges[count++] = edge;
            }
        }
        branch->first_edge = first;
        branch->edge_count = count - first;
    }
    network->edge_count = count;
}

bool lf_drop_repeated_vertices(lf_network *network)
{
    if (!network->edge_count)
        return true;
    uint32_t *numbers = calloc(network->vertex_count, sizeof *numbers), count = 0;
    if (!numbers)
        return false;
    join_edges(network, numbers);
    for (size_t v = 0; v < network->vertex_count; v++)
        if (numbers[v] != DROPPED) {
            network->vertices[count] = network->vertices[v];
            numbers[v] = count++;
        }
    network->vertex_count = count;
    for (size_t e = 0; e < network->edge_count; e++)
        network->edges[e] = (lf_edge){numbers[network->edges[e].from], numbers[network->edges[e].to]};
    free(numbers);
    return true;
}
