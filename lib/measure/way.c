#include "lib/measure/way.h"

#include "lib/base/error.h"
#include "lib/base/vec.h"
#include "lib/measure/constants.h"

bool lf_map_create(const lf_network *network, lf_map *map)
{
    *map =
        (lf_map){network, calloc(network->vertex_count + 1, sizeof(int)),
                 calloc(2 * network->edge_count + 1, sizeof(int)), calloc(network->edge_count + 1, sizeof(uint32_t))};
    if (!map->first || !map->next || !map->branch)
        return false;
    for (size_t v = 0; v < network->vertex_count; v++)
        map->first[v] = -1;
    for (int leg = 2 * (int)network->edge_count - 1; leg >= 0; leg--) {
        map->next[leg] = map->first[lf_leg_start(map, leg)];
        map->first[lf_leg_start(map, leg)] = leg;
    }
    for (const lf_branch *branch = network->branches; branch < network->branches + network->branch_count; branch++)
        for (uint32_t e = 0; e < branch->edge_count; e++)
            map->branch[branch->first_edge + e] = branch->id;
    return true;
}

void lf_map_free(lf_map *map)
{
    free(map->first);
    free(map->next);
    free(map->branch);
}

int lf_map_degree(const lf_map *map, uint32_t vertex)
{
    int degree = 0;
    for (int leg = map->first[vertex]; leg >= 0; leg = map->next[leg])
        degree++;
    return degree;
}

int lf_leg_onward(const lf_map *map, int leg)
{
    uint32_t vertex = lf_leg_end(map, leg);
    int first = map->first[vertex];
    return lf_map_degree(map, vertex) != 2 ? -1 : first == (leg ^ 1) ? map->next[first] : first;
}

double lf_leg_end_radius(const lf_map *map, int leg)
{
    const lf_vertex *vertices = map->network->vertices;
    double radius = vertices[lf_leg_end(map, leg)].radius;
    bool borrowed = lf_map_degree(map, lf_leg_end(map, leg)) > 2 && lf_leg_onward(map, leg ^ 1) >= 0 &&
                    lf_distance(lf_vec_load(vertices[lf_leg_start(map, leg)].position),
                                lf_vec_load(vertices[lf_leg_end(map, leg)].position)) < 4 * radius;
    return borrowed ? lf_min(radius, vertices[lf_leg_start(map, leg)].radius) : radius;
}

bool lf_way_of_branch(const lf_branch *branch, lf_ints *way)
{
    if (!LF_RESIZE(*way, branch->edge_count))
        return false;
    for (int e = 0; e < way->count; e++)
        way->at[e] = 2 * ((int)branch->first_edge + e);
    return true;
}

/* The mean radius of the branch that starts with `leg`, and its direction there. */
static double radius_along(const lf_map *map, int leg, lf_vec *heading)
{
    const lf_vertex *vertices = map->network->vertices, *start = &vertices[lf_leg_start(map, leg)];
    double sum = 0;
    int count = 0;
    for (; leg >= 0 && count < 24; leg = lf_leg_onward(map, leg), count++) {
        const lf_vertex *at = &vertices[lf_leg_end(map, leg)];
        sum += at->radius;
        if (count < 3)
            *heading = lf_unit(lf_sub(lf_vec_load(at->position), lf_vec_load(start->position)));
    }
    return sum / count;
}

/* Of the pairs at a furcation, the widest is the vessel. */
int lf_leg_through(const lf_map *map, int leg)
{
    int best[2] = {lf_leg_onward(map, leg), leg ^ 1};
    double widest = 0;
    const uint32_t vertex = lf_leg_end(map, leg);
    for (int a = map->first[vertex]; a >= 0 && lf_map_degree(map, vertex) > 2; a = map->next[a])
        for (int b = map->next[a]; b >= 0; b = map->next[b]) {
            lf_vec p = {0}, q = {0};
            const double first = radius_along(map, a, &p), second = radius_along(map, b, &q);
            const double least = lf_min(first, second);
            if (least > widest && least > LF_LIKE_WIDTH * lf_max(first, second) && lf_dot(p, q) < LF_IN_LINE) {
                widest = least;
                best[0] = a;
                best[1] = b;
            }
        }
    return best[1] == (leg ^ 1) ? best[0] : best[0] == (leg ^ 1) ? best[1] : -1;
}

/* Each leg has at most one before it and one after, so the way either ends or comes back to where it began. */
bool lf_way_of_vessel(const lf_map *map, const lf_branch *branch, lf_ints *way)
{
    const int own = 2 * (int)branch->first_edge;
    int first = own;
    for (int back = lf_leg_through(map, first ^ 1); back >= 0; back = lf_leg_through(map, first ^ 1))
        if ((first = back ^ 1) == own)
            break;
    way->count = 0;
    for (int leg = first; leg >= 0 && (leg != first || !way->count); leg = lf_leg_through(map, leg))
        if (!LF_PUSH(*way, leg))
            return false;
    return true;
}

typedef struct {
    double distance;
    int arrival; /* the leg that the best way so far ends with, or -1 */
} visit;

/* Bellman and Ford's method with a queue, which meets each vertex of a tree once. */
static bool spread(const lf_map *map, uint32_t source, visit *visits)
{
    const lf_vertex *vertices = map->network->vertices;
    for (size_t v = 0; v < map->network->vertex_count; v++)
        visits[v] = (visit){v == source ? 0 : INFINITY, -1};
    lf_ints queue = {0};
    bool ok = LF_PUSH(queue, (int)source);
    for (int q = 0; ok && q < queue.count; q++)
        for (int from = queue.at[q], leg = map->first[from]; ok && leg >= 0; leg = map->next[leg]) {
            uint32_t to = lf_leg_end(map, leg);
            double distance = visits[from].distance +
                              lf_distance(lf_vec_load(vertices[from].position), lf_vec_load(vertices[to].position));
            if (distance < visits[to].distance) {
                visits[to] = (visit){distance, leg};
                ok = LF_PUSH(queue, (int)to);
            }
        }
    free(queue.at);
    return ok;
}

static lf_status vertex_of_point(const lf_network *network, uint32_t point, uint32_t *out, lf_error *err)
{
    for (*out = 0; point && *out < network->vertex_count; ++*out)
        if (network->vertices[*out].point == point)
            return LF_OK;
    return LF_FAIL(err, LF_ERR_ARGUMENT, "the network has no point with the id %u", point);
}

lf_status lf_way_between(const lf_map *map, uint32_t from, uint32_t to, lf_ints *way, lf_error *err)
{
    uint32_t start, end;
    LF_TRY(vertex_of_point(map->network, from, &start, err));
    LF_TRY(vertex_of_point(map->network, to, &end, err));
    if (start == end)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "a way needs two different points");
    visit *visits = calloc(map->network->vertex_count + 1, sizeof *visits);
    bool ok = visits && spread(map, end, visits);
    way->count = 0;
    for (uint32_t v = start; ok && visits[v].arrival >= 0; v = lf_leg_start(map, visits[v].arrival))
        ok = LF_PUSH(*way, visits[v].arrival ^ 1);
    free(visits);
    if (ok && !way->count)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "points %u and %u lie in separate pieces of the network", from, to);
    return ok ? LF_OK : LF_NO_MEMORY(err);
}
