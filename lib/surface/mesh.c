#include "lib/surface/mesh.h"

void lf_mesh_free(lf_mesh *mesh)
{
    free(mesh->vertices.at);
    free(mesh->from.at);
    free(mesh->twin.at);
}

bool lf_mesh_add_triangle(lf_mesh *mesh, int a, int b, int c)
{
    return LF_PUSH(mesh->from, a) && LF_PUSH(mesh->from, b) && LF_PUSH(mesh->from, c);
}

static void pair(lf_mesh *mesh, int a, int b)
{
    mesh->twin.at[a] = b;
    mesh->twin.at[b] = a;
}

bool lf_mesh_link(lf_mesh *mesh)
{
    lf_ints earlier = {0}; /* for each half-edge, another with the same start, or -1 */
    if (!LF_RESIZE(mesh->twin, mesh->from.count) || !LF_RESIZE(earlier, mesh->from.count))
        return false;
    LF_EACH (lf_mesh_vertex, vertex, mesh->vertices)
        vertex->half = -1;
    for (int half = 0; half < mesh->from.count; half++) {
        if (mesh->from.at[half] < 0)
            continue;
        earlier.at[half] = lf_half_start(mesh, half)->half;
        lf_half_start(mesh, half)->half = half;
        for (int back = lf_half_start(mesh, lf_half_next(half))->half; back >= 0; back = earlier.at[back])
            if (lf_half_to(mesh, back) == mesh->from.at[half]) {
                pair(mesh, half, back);
                break;
            }
    }
    free(earlier.at);
    return true;
}

/* Cuts a half-edge's triangle at `middle`, and returns the half-edge that goes on from there. */
static int cut_triangle(lf_mesh *mesh, int half, int middle)
{
    int next = lf_half_next(half), added = mesh->from.count, *from = mesh->from.at;
    mesh->from.count = mesh->twin.count = added + 3;
    from[added] = middle;
    from[added + 1] = from[next];
    from[added + 2] = from[lf_half_previous(half)];
    from[next] = middle;
    lf_half_start(mesh, added + 1)->half = added + 1;
    pair(mesh, added + 1, mesh->twin.at[next]);
    pair(mesh, added + 2, next);
    return added;
}

bool lf_mesh_split(lf_mesh *mesh, int half)
{
    int twin = mesh->twin.at[half], middle = mesh->vertices.count;
    lf_mesh_vertex a = *lf_half_start(mesh, half), b = *lf_half_start(mesh, twin);
    if (!LF_RESERVE(mesh->from, mesh->from.count + 6) || !LF_RESERVE(mesh->twin, mesh->from.count + 6) ||
        !LF_PUSH(mesh->vertices,
                 (lf_mesh_vertex){lf_between(a.at, b.at, 0.5), (a.edge + b.edge) / 2, lf_half_next(half), false, -1}))
        return false;
    pair(mesh, twin, cut_triangle(mesh, half, middle));
    pair(mesh, half, cut_triangle(mesh, twin, middle));
    return true;
}

/* Whether an edge joins the start of `first` to `vertex`. */
static bool joined(const lf_mesh *mesh, int first, int vertex)
{
    for (LF_AROUND(mesh, half, first))
        if (lf_half_to(mesh, half) == vertex)
            return true;
    return false;
}

/* Takes away a half-edge's triangle, and closes its other two edges on each other. */
static void close_triangle(lf_mesh *mesh, int half)
{
    int back = mesh->twin.at[lf_half_next(half)], out = mesh->twin.at[lf_half_previous(half)];
    pair(mesh, back, out);
    lf_half_start(mesh, back)->half = back;
    lf_half_start(mesh, out)->half = out;
    mesh->from.at[half] = mesh->from.at[lf_half_next(half)] = mesh->from.at[lf_half_previous(half)] = -1;
}

bool lf_mesh_collapse(lf_mesh *mesh, int half)
{
    int twin = mesh->twin.at[half], kept = mesh->from.at[twin];
    int left = mesh->from.at[lf_half_previous(half)], right = mesh->from.at[lf_half_previous(twin)], others = 0;
    for (LF_AROUND(mesh, out, half)) {
        int to = lf_half_to(mesh, out);
        if (to != kept && to != left && to != right &&
            (joined(mesh, twin, to) || (mesh->vertices.at[kept].fixed && mesh->vertices.at[to].fixed)))
            return false;
        others++;
    }
    for (LF_AROUND(mesh, out, twin))
        others++;
    if (others <= 6) /* a tetrahedron */
        return false;
    lf_half_start(mesh, half)->half = -1;
    for (LF_AROUND(mesh, out, half))
        mesh->from.at[out] = kept;
    close_triangle(mesh, half);
    close_triangle(mesh, twin);
    return true;
}

bool lf_mesh_flip(lf_mesh *mesh, int half)
{
    int *from = mesh->from.at, twin = mesh->twin.at[half], next = lf_half_next(half), twin_next = lf_half_next(twin);
    int left = from[lf_half_previous(half)], right = from[lf_half_previous(twin)];
    if ((mesh->vertices.at[left].fixed && mesh->vertices.at[right].fixed) ||
        joined(mesh, lf_half_previous(half), right))
        return false;
    int outer = mesh->twin.at[next], twin_outer = mesh->twin.at[twin_next];
    from[next] = right;
    from[twin_next] = left;
    pair(mesh, half, twin_outer);
    pair(mesh, twin, outer);
    pair(mesh, next, twin_next);
    lf_half_start(mesh, half)->half = half;
    lf_half_start(mesh, twin)->half = twin;
    return true;
}
