#include "tests/meshes.h"

#include "lib/base/array.h"
#include "lib/base/vec.h"

typedef struct {
    const lf_surface *surface;
    int *first, *next; /* lists of the corners at each vertex; corner 3t + k is number k of triangle t */
} corners;

static uint32_t vertex_at(const lf_surface *s, int corner, int step)
{
    return s->triangles[corner / 3][(corner + step) % 3];
}

static lf_vec place_at(const lf_surface *s, int corner, int step)
{
    return lf_vec_load(s->vertices[vertex_at(s, corner, step)]);
}

static lf_vec normal_at(const lf_surface *s, int corner)
{
    lf_vec a = place_at(s, corner, 0);
    return lf_cross(lf_sub(place_at(s, corner, 1), a), lf_sub(place_at(s, corner, 2), a));
}

static double degrees_between(lf_vec a, lf_vec b)
{
    return acos(lf_clamp(lf_dot(lf_unit(a), lf_unit(b)), -1, 1)) * 180 / LF_PI;
}

/* The first corner at which an edge runs from `from` to `to`, or -1. */
static int find_edge(const corners *c, uint32_t from, uint32_t to)
{
    int corner = c->first[from];
    while (corner >= 0 && vertex_at(c->surface, corner, 1) != to)
        corner = c->next[corner];
    return corner;
}

static bool has_one_fan(const corners *c, uint32_t vertex)
{
    int count = 0, start = c->first[vertex], walked = 0;
    for (int corner = start; corner >= 0; corner = c->next[corner], count++)
        if (find_edge(c, vertex_at(c->surface, corner, 1), vertex) < 0)
            start = corner;
    for (int corner = start; corner >= 0 && walked <= count && (!walked || corner != start); walked++)
        corner = find_edge(c, vertex, vertex_at(c->surface, corner, 2));
    return count > 0 && walked == count;
}

static void examine_edges(const corners *c, mesh_facts *facts)
{
    const lf_surface *s = c->surface;
    for (int corner = 0; corner < 3 * (int)s->triangle_count; corner++) {
        int back = find_edge(c, vertex_at(s, corner, 1), vertex_at(s, corner, 0));
        facts->faults += find_edge(c, vertex_at(s, corner, 0), vertex_at(s, corner, 1)) != corner;
        facts->rim_edges += back < 0;
        double fold = back > corner ? degrees_between(normal_at(s, corner), normal_at(s, back)) : 0;
        if (fold > facts->sharpest_fold) {
            facts->sharpest_fold = fold;
            lf_vec_store(place_at(s, corner, 0), facts->where);
        }
    }
    for (uint32_t v = 0; v < s->vertex_count; v++)
        facts->faults += !has_one_fan(c, v);
    facts->euler = (int)s->vertex_count - ((int)s->triangle_count + facts->rim_edges) / 2;
}

static void examine_triangles(const lf_surface *s, mesh_facts *facts)
{
    for (int corner = 0; corner < 3 * (int)s->triangle_count; corner += 3) {
        facts->area += lf_length(normal_at(s, corner)) / 2;
        facts->volume += lf_dot(normal_at(s, corner), place_at(s, corner, 0)) / 6;
        double least = 60;
        for (int k = 0; k < 3; k++)
            least = lf_min(least, degrees_between(lf_sub(place_at(s, corner, k + 1), place_at(s, corner, k)),
                                                  lf_sub(place_at(s, corner, k + 2), place_at(s, corner, k))));
        facts->least_angle = lf_min(facts->least_angle, least);
        facts->share_over_30 += (least > 30) / (double)s->triangle_count;
    }
}

/* Whether the edge that starts at `edge` passes through the triangle that starts at `triangle`. */
static bool pierces(const lf_surface *s, int edge, int triangle)
{
    for (int k = 0; k < 6; k++)
        if (vertex_at(s, edge, k % 2) == vertex_at(s, triangle, k / 2))
            return false;
    lf_vec from = place_at(s, edge, 0), along = lf_sub(place_at(s, edge, 1), from), normal = normal_at(s, triangle);
    double slope = lf_dot(normal, along), height = lf_dot(normal, lf_sub(place_at(s, triangle, 0), from));
    if (lf_square(slope) < 1e-16 * lf_dot(normal, normal) * lf_dot(along, along) || height / slope < 0 ||
        height / slope > 1)
        return false;
    lf_vec at = lf_step(from, along, height / slope);
    for (int k = 0; k < 3; k++)
        if (lf_dot(normal, lf_cross(lf_sub(place_at(s, triangle, k), at), lf_sub(place_at(s, triangle, k + 1), at))) <
            0)
            return false;
    return true;
}

typedef struct {
    double low[3], high[3];
    int corner;
} box;

static int by_low_x(const void *a, const void *b)
{
    double difference = ((const box *)a)->low[0] - ((const box *)b)->low[0];
    return (difference > 0) - (difference < 0);
}

static void find_intersections(const lf_surface *s, box *boxes, mesh_facts *facts)
{
    for (int t = 0; t < (int)s->triangle_count; t++) {
        lf_vec a = place_at(s, 3 * t, 0), b = place_at(s, 3 * t, 1), c = place_at(s, 3 * t, 2);
        boxes[t].corner = 3 * t;
        for (int k = 0; k < 3; k++) {
            boxes[t].low[k] = lf_min(a.v[k], lf_min(b.v[k], c.v[k]));
            boxes[t].high[k] = lf_max(a.v[k], lf_max(b.v[k], c.v[k]));
        }
    }
    qsort(boxes, s->triangle_count, sizeof *boxes, by_low_x);
    for (const box *a = boxes, *end = a + s->triangle_count; a < end; a++)
        for (const box *b = a + 1; b < end && b->low[0] <= a->high[0]; b++) {
            if ((b->low[1] > a->high[1]) | (a->low[1] > b->high[1]) | (b->low[2] > a->high[2]) |
                (a->low[2] > b->high[2]))
                continue;
            for (int k = 0; k < 3; k++)
                if (pierces(s, a->corner + k, b->corner) || pierces(s, b->corner + k, a->corner)) {
                    facts->intersections++;
                    lf_vec_store(place_at(s, a->corner, k), facts->where);
                }
        }
}

mesh_facts examine_mesh(const lf_surface *surface)
{
    mesh_facts facts = {.least_angle = 60};
    corners c = {surface, calloc(surface->vertex_count, sizeof(int)), calloc(3 * surface->triangle_count, sizeof(int))};
    box *boxes = calloc(surface->triangle_count, sizeof *boxes);
    if (!c.first || !c.next || !boxes)
        abort();
    for (size_t v = 0; v < surface->vertex_count; v++)
        c.first[v] = -1;
    for (int corner = 0; corner < 3 * (int)surface->triangle_count; corner++) {
        c.next[corner] = c.first[vertex_at(surface, corner, 0)];
        c.first[vertex_at(surface, corner, 0)] = corner;
    }
    examine_edges(&c, &facts);
    examine_triangles(surface, &facts);
    find_intersections(surface, boxes, &facts);
    free(c.first);
    free(c.next);
    free(boxes);
    return facts;
}
