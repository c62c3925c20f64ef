/* Even triangles on a solid's wall, after Botsch and Kobbelt (2004). */
#include "lib/surface/mesh.h"

#define LONGEST 1.4 /* in wanted edges */
#define SHORTEST 0.72

/* Whether an edge is longer than `limit` times what its ends want. */
static bool exceeds(const lf_mesh_vertex *a, const lf_mesh_vertex *b, double limit)
{
    lf_vec offset = lf_sub(a->at, b->at);
    return lf_dot(offset, offset) > lf_square(limit * (a->edge + b->edge) / 2);
}

/* Whether the triangles at the start of `first`, but for the two along it, stay sound if that vertex becomes `merged`.
 */
static bool may_move(const lf_mesh *mesh, int first, const lf_mesh_vertex *merged)
{
    int other = lf_half_to(mesh, first);
    for (LF_AROUND(mesh, half, first)) {
        const lf_mesh_vertex *b = lf_half_start(mesh, lf_half_next(half)),
                             *c = lf_half_start(mesh, lf_half_previous(half));
        if (half == first || c == &mesh->vertices.at[other])
            continue;
        if (exceeds(merged, b, 1.15 * LONGEST) && !exceeds(lf_half_start(mesh, half), b, 1.15 * LONGEST))
            return false;
        if (lf_dot(lf_area_normal(lf_half_at(mesh, half), b->at, c->at), lf_area_normal(merged->at, b->at, c->at)) < 0)
            return false;
    }
    return true;
}

static void try_collapse(lf_mesh *mesh, int half)
{
    int twin = mesh->twin.at[half];
    lf_mesh_vertex *a = lf_half_start(mesh, half), *b = lf_half_start(mesh, twin), merged = *b;
    if (!b->fixed) {
        merged.at = lf_between(a->at, b->at, 0.5);
        merged.edge = (a->edge + b->edge) / 2;
    }
    if (may_move(mesh, half, &merged) && (b->fixed || may_move(mesh, twin, &merged)) && lf_mesh_collapse(mesh, half)) {
        b->at = merged.at;
        b->edge = merged.edge;
    }
}

static void collapse_below(lf_mesh *mesh, double limit)
{
    for (int half = 0; half < mesh->from.count; half++)
        if (lf_is_free_edge(mesh, half) &&
            !exceeds(lf_half_start(mesh, half), lf_half_start(mesh, mesh->twin.at[half]), limit))
            try_collapse(mesh, lf_half_start(mesh, half)->fixed ? mesh->twin.at[half] : half);
}

void lf_mesh_coarsen(lf_mesh *mesh)
{
    collapse_below(mesh, SHORTEST / 2);
    collapse_below(mesh, SHORTEST);
}

static void project(lf_mesh_vertex *vertex, const lf_solid *solid)
{
    for (int step = 0; step < 4; step++) {
        lf_sounding s = lf_solid_sound(solid, vertex->at);
        double slope = lf_length(s.outward) + 1e-9, distance = lf_clamp(s.height / slope, -s.edge, s.edge);
        vertex->at = lf_step(vertex->at, s.outward, -distance / slope);
        vertex->edge = s.edge;

        if (fabs(distance) < 0.2 * s.edge)
            break;
    }
}

static bool split_long(lf_mesh *mesh, const lf_solid *solid)
{
    for (int half = 0, count = mesh->from.count; half < count; half++)
        if (lf_is_free_edge(mesh, half) &&
            exceeds(lf_half_start(mesh, half), lf_half_start(mesh, mesh->twin.at[half]), LONGEST)) {
            if (!lf_mesh_split(mesh, half))
                return false;
            project(&mesh->vertices.at[mesh->vertices.count - 1], solid);
        }
    return true;
}

/* Delaunay's rule, where it makes no sharper fold. */
static void flip_edges(lf_mesh *mesh)
{
    for (int half = 0; half < mesh->from.count; half++) {
        if (!lf_is_free_edge(mesh, half))
            continue;
        int twin = mesh->twin.at[half];
        lf_vec a = lf_half_at(mesh, half), b = lf_half_at(mesh, twin), c = lf_half_at(mesh, lf_half_previous(half)),
               d = lf_half_at(mesh, lf_half_previous(twin));
        double at_c = lf_dot(lf_sub(a, c), lf_sub(b, c)), at_d = lf_dot(lf_sub(a, d), lf_sub(b, d));
        if (at_c >= 0 && at_d >= 0)
            continue;
        lf_vec left = lf_area_normal(a, b, c), right = lf_area_normal(b, a, d);
        if (at_c * lf_length(right) + at_d * lf_length(left) < 0 &&
            lf_cosine(lf_area_normal(a, d, c), lf_area_normal(b, c, d)) > lf_min(lf_cosine(left, right), 0.5))
            lf_mesh_flip(mesh, half);
    }
}

/* Moves a vertex along the mesh to the middle of its triangles, and then onto the wall. */
static void settle(lf_mesh *mesh, lf_mesh_vertex *vertex, const lf_solid *solid)
{
    lf_vec normal = lf_xyz(0, 0, 0), pull = normal;
    double weights = 1e-300;
    for (LF_AROUND(mesh, half, vertex->half)) {
        const lf_mesh_vertex *b = lf_half_start(mesh, lf_half_next(half)),
                             *c = lf_half_start(mesh, lf_half_previous(half));
        lf_vec to_b = lf_sub(b->at, vertex->at), to_c = lf_sub(c->at, vertex->at), face = lf_cross(to_b, to_c);
        double weight = lf_length(face) / lf_square(lf_square(vertex->edge + b->edge + c->edge));
        normal = lf_add(normal, face);
        pull = lf_step(pull, lf_add(to_b, to_c), weight / 2);
        weights += weight;
    }
    vertex->at = lf_step(vertex->at, lf_across(pull, lf_unit(normal)), 1 / weights);
    project(vertex, solid);
}

bool lf_mesh_refit(lf_mesh *mesh, const lf_solid *solid, int rounds)
{
    LF_EACH (lf_mesh_vertex, vertex, mesh->vertices)
        if (vertex->half >= 0 && !vertex->fixed)
            project(vertex, solid);
    for (int round = 0; round < rounds; round++) {
        if (!round || round < rounds - 1) {
            flip_edges(mesh);
            if (!split_long(mesh, solid))
                return false;
            collapse_below(mesh, SHORTEST);
        }
        flip_edges(mesh);
        LF_EACH (lf_mesh_vertex, vertex, mesh->vertices)
            if (vertex->half >= 0 && !vertex->fixed)
                settle(mesh, vertex, solid);
    }
    flip_edges(mesh);
    return true;
}
