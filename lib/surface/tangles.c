#include "lib/surface/mesh.h"

#define SHARP (-0.2) /* cosines between neighbours' normals */
#define SHUT (-0.98)

static lf_vec normal_at(const lf_mesh *mesh, int half)
{
    return lf_area_normal(lf_half_at(mesh, half), lf_half_at(mesh, lf_half_next(half)),
                          lf_half_at(mesh, lf_half_previous(half)));
}

/* Whether the half-edge `edge` passes through the triangle of `half`, with which it has no vertex in common. */
static bool pierces(const lf_mesh *mesh, int edge, int half)
{
    lf_vec from = lf_half_at(mesh, edge), to = lf_half_at(mesh, lf_half_next(edge));
    int turns = 0;
    for (int k = 0; k < 3; k++, half = lf_half_next(half)) {
        if (mesh->from.at[half] == mesh->from.at[edge] || mesh->from.at[half] == lf_half_to(mesh, edge))
            return false;
        turns += lf_dot(lf_area_normal(from, lf_half_at(mesh, half), lf_half_at(mesh, lf_half_next(half))),
                        lf_sub(to, from)) > 0;
    }
    lf_vec normal = normal_at(mesh, half), corner = lf_half_at(mesh, half);
    return turns % 3 == 0 && lf_dot(normal, lf_sub(from, corner)) * lf_dot(normal, lf_sub(to, corner)) < 0;
}

/* Whether the triangles round the start of `half` meet any others. */
static bool is_crossed(const lf_mesh *mesh, int half)
{
    const lf_mesh_vertex *vertex = lf_half_start(mesh, half);
    for (int other = 0; other < mesh->from.count; other++) {
        if (mesh->from.at[other] < 0)
            continue;
        lf_vec offset = lf_sub(lf_half_at(mesh, other), vertex->at);
        if (lf_dot(offset, offset) > lf_square(3 * vertex->edge))
            continue;
        for (LF_AROUND(mesh, around, half))
            if (pierces(mesh, other, around) || pierces(mesh, around, other))
                return true;
    }
    return false;
}

/* Whether the triangle of `half` closes a port, and the one across `half` stands on its outer side. */
static bool passes_port(const lf_mesh *mesh, int half)
{
    const lf_mesh_vertex *apex = lf_half_start(mesh, lf_half_previous(half));
    return apex->fixed && apex->name < 0 &&
           lf_dot(normal_at(mesh, half), lf_sub(lf_half_at(mesh, lf_half_previous(mesh->twin.at[half])), apex->at)) > 0;
}

bool lf_mesh_is_tangled(const lf_mesh *mesh)
{
    for (int half = 0; half < mesh->from.count; half++) {
        if (mesh->from.at[half] >= 0 && passes_port(mesh, half))
            return true;
        if (!lf_is_free_edge(mesh, half))
            continue;
        int twin = mesh->twin.at[half];
        double cosine = lf_cosine(normal_at(mesh, half), normal_at(mesh, twin));
        if (cosine < SHUT ||
            (cosine < SHARP && (is_crossed(mesh, lf_half_previous(half)) || is_crossed(mesh, lf_half_previous(twin)))))
            return true;
    }
    return false;
}
