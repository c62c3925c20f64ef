/* A closed manifold of triangles, and the edits that keep it one. Half-edges 3t to 3t + 2 go round triangle t.
 * Functions that return a bool give false when memory runs out, unless they say otherwise. */
#ifndef LF_MESH_H
#define LF_MESH_H

#include "lib/base/array.h"
#include "lib/surface/solid.h"

typedef struct {
    lf_vec at;
    double edge; /* the length wanted of its edges */
    int half;    /* a half-edge that starts here, or -1 once the vertex is gone */
    bool fixed;  /* it stays where it is, and edges between two such are neither made nor changed */
    int name;    /* its index in the surface, or -1 */
} lf_mesh_vertex;

typedef struct {
    LF_ARRAY(lf_mesh_vertex) vertices;
    lf_ints from; /* for each half-edge, its first vertex, or -1 once the triangle is gone */
    lf_ints twin;
} lf_mesh;

static inline int lf_half_next(int half)
{
    return half % 3 == 2 ? half - 2 : half + 1;
}

static inline int lf_half_previous(int half)
{
    return half % 3 == 0 ? half + 2 : half - 1;
}

static inline int lf_half_to(const lf_mesh *mesh, int half)
{
    return mesh->from.at[lf_half_next(half)];
}

static inline lf_mesh_vertex *lf_half_start(const lf_mesh *mesh, int half)
{
    return &mesh->vertices.at[mesh->from.at[half]];
}

static inline lf_vec lf_half_at(const lf_mesh *mesh, int half)
{
    return lf_half_start(mesh, half)->at;
}

/* True for one half of each edge that may be changed. */
static inline bool lf_is_free_edge(const lf_mesh *mesh, int half)
{
    return mesh->from.at[half] >= 0 && half < mesh->twin.at[half] &&
           !(lf_half_start(mesh, half)->fixed && lf_half_start(mesh, mesh->twin.at[half])->fixed);
}

/* Twice the triangle's area long. */
static inline lf_vec lf_area_normal(lf_vec a, lf_vec b, lf_vec c)
{
    return lf_cross(lf_sub(b, a), lf_sub(c, a));
}

static inline double lf_cosine(lf_vec a, lf_vec b)
{
    return lf_dot(a, b) / sqrt(lf_dot(a, a) * lf_dot(b, b) + 1e-300);
}

/* The head of a for loop that walks `half` anticlockwise over the half-edges that start where `first` does. */
#define LF_AROUND(mesh, half, first)                                                                                   \
    int half = (first), half##_first = (half), half##_more = 1;                                                        \
    half##_more;                                                                                                       \
    (half) = (mesh)->twin.at[lf_half_previous(half)], half##_more = (half) != half##_first

void lf_mesh_free(lf_mesh *mesh);

bool lf_mesh_add_triangle(lf_mesh *mesh, int a, int b, int c);

/* Finds the twins, and each vertex's half-edge, once the triangles close. */
bool lf_mesh_link(lf_mesh *mesh);

/* Puts a new vertex in the middle of an edge. */
bool lf_mesh_split(lf_mesh *mesh, int half);

/* Merges a half-edge's first vertex into its second. False, with no change, if the result would be no manifold. */
bool lf_mesh_collapse(lf_mesh *mesh, int half);

/* Turns an edge to join the other two corners of its triangles, unless those are joined. Returns whether it did. */
bool lf_mesh_flip(lf_mesh *mesh, int half);

/* Replaces the mesh by the outer wall of a tipped solid, as a lattice finds it. `shift`, from 0 to 1, moves the
 * lattice. */
bool lf_mesh_wrap(lf_mesh *mesh, const lf_solid *solid, double cell, double shift);

/* Merges vertices whose edges are too short. */
void lf_mesh_coarsen(lf_mesh *mesh);

/* Moves the vertices onto the solid's wall, and makes the triangles even. */
bool lf_mesh_refit(lf_mesh *mesh, const lf_solid *solid, int rounds);

/* Whether the mesh passes through itself. It is searched only at sharp creases, which is where that happens. */
bool lf_mesh_is_tangled(const lf_mesh *mesh);

#endif
