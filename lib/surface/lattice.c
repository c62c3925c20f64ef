/* Marching tetrahedra, from each one that the wall cuts to its neighbours. A cube holds six, each a path from its
 * lowest corner to its highest, so they fit face to face and the result is a closed manifold in one piece. */
#include "lib/surface/mesh.h"

#define AXIS_BITS 20

/* A lattice point's three indices, packed so that places add like vectors. */
typedef int64_t place;

typedef struct {
    place where; /* 0 in an empty slot */
    int node;
} slot;

typedef struct {
    place where;
    double height, edge;
    int cuts[7];      /* for each edge to a higher corner of its cube, the vertex on it plus one, or 0 */
    unsigned entered; /* a bit for each tetrahedron that starts here */
} node;

typedef struct {
    int nodes[4];
} tetrahedron;

typedef struct {
    const lf_solid *solid;
    lf_mesh *mesh;
    lf_vec origin;
    double cell;
    LF_ARRAY(node) nodes;
    LF_ARRAY(slot) slots; /* a hash table of the nodes; a power of two of them */
    LF_ARRAY(tetrahedron) queue;
} lattice;

static const place X = 1, Y = (place)1 << AXIS_BITS, Z = (place)1 << 2 * AXIS_BITS;

static lf_vec position_of(const lattice *l, place where)
{
    lf_vec indices =
        lf_xyz((double)(where & (Y - 1)), (double)(where >> AXIS_BITS & (Y - 1)), (double)(where >> 2 * AXIS_BITS));
    return lf_step(l->origin, indices, l->cell);
}

/* A step within a cube, as a bit for each axis. */
static int axes_of(place step)
{
    return (int)((step | step >> (AXIS_BITS - 1) | step >> (2 * AXIS_BITS - 2)) & 7);
}

static slot *slot_of(const lattice *l, place where)
{
    unsigned mask = (unsigned)l->slots.count - 1, i = (unsigned)((uint64_t)where * 0x9e3779b97f4a7c15U >> 36);
    while (l->slots.at[i & mask].where && l->slots.at[i & mask].where != where)
        i++;
    return &l->slots.at[i & mask];
}

/* The node's index, or -1 if memory runs out. */
static int node_at(lattice *l, place where)
{
    if (2 * l->nodes.count >= l->slots.count) {
        if (!LF_ZEROS(l->slots, lf_imax(4 * l->slots.count, 4096)))
            return -1;
        for (int n = 0; n < l->nodes.count; n++)
            *slot_of(l, l->nodes.at[n].where) = (slot){l->nodes.at[n].where, n};
    }
    slot *s = slot_of(l, where);
    if (!s->where) {
        lf_sounding sounding = lf_solid_sound(l->solid, position_of(l, where));
        if (!LF_PUSH(l->nodes, (node){.where = where, .height = sounding.height, .edge = sounding.edge}))
            return -1;
        *s = (slot){where, l->nodes.count - 1};
    }
    return s->node;
}

/* The vertex between two of a tetrahedron's corners. There is room for it. */
static int cut(lattice *l, const tetrahedron *t, int i, int j)
{
    node *a = &l->nodes.at[t->nodes[lf_imin(i, j)]], *b = &l->nodes.at[t->nodes[lf_imax(i, j)]];
    int *vertex = &a->cuts[axes_of(b->where - a->where) - 1];
    if (!*vertex) {
        double share = lf_clamp(a->height / (a->height - b->height), 0.05, 0.95);
        l->mesh->vertices.at[l->mesh->vertices.count] =
            (lf_mesh_vertex){.at = lf_between(position_of(l, a->where), position_of(l, b->where), share),
                             .edge = lf_mix(a->edge, b->edge, share),
                             .name = -1};
        *vertex = ++l->mesh->vertices.count;
    }
    return *vertex - 1;
}

static int axis_of_step(const lattice *l, const tetrahedron *t, int step)
{
    return axes_of(l->nodes.at[t->nodes[step + 1]].where - l->nodes.at[t->nodes[step]].where) / 2;
}

static bool enter(lattice *l, tetrahedron t)
{
    unsigned bit = 1U << (3 * axis_of_step(l, &t, 0) + axis_of_step(l, &t, 1)),
             *entered = &l->nodes.at[t.nodes[0]].entered;
    if (*entered & bit)
        return true;
    *entered |= bit;
    return LF_PUSH(l->queue, t);
}

/* Into the neighbour beyond the face opposite corner `i`. */
static bool cross_face(lattice *l, tetrahedron t, int i)
{
    const node *nodes = l->nodes.at;
    int mirrored =
        node_at(l, nodes[t.nodes[(i + 3) % 4]].where + nodes[t.nodes[(i + 1) % 4]].where - nodes[t.nodes[i]].where);
    const int *n = t.nodes;
    t.nodes[i] = mirrored;
    return mirrored >= 0 && enter(l, i == 0   ? (tetrahedron){{n[1], n[2], n[3], mirrored}}
                                     : i == 3 ? (tetrahedron){{mirrored, n[0], n[1], n[2]}}
                                              : t);
}

static bool march(lattice *l, tetrahedron t)
{
    /* For each set of inner corners, the edges that are cut, anticlockwise from outside in a right-handed one. */
    static const char edges[16][9] = {"",         "010203", "131210", "02031312", "202123",   "21230301",
                                      "10132320", "031323", "323130", "01023231", "30321210", "321202",
                                      "20213130", "012131", "302010", ""};
    int inner = 0, corners[4] = {0}, count = 0;
    for (int i = 0; i < 4; i++)
        inner |= (l->nodes.at[t.nodes[i]].height < 0) << i;
    if (!LF_RESERVE(l->mesh->vertices, l->mesh->vertices.count + 4))
        return false;
    for (const char *e = edges[inner]; *e; e += 2)
        corners[count++] = cut(l, &t, e[0] - '0', e[1] - '0');
    bool left_handed = (axis_of_step(l, &t, 0) + 1) % 3 != axis_of_step(l, &t, 1), ok = true;
    for (int i = 2; ok && i < count; i++)
        ok = lf_mesh_add_triangle(l->mesh, corners[0], corners[i - 1 + left_handed], corners[i - left_handed]);
    for (int i = 0; ok && i < 4; i++)
        if ((inner | 1 << i) != 15 && (inner & ~(1 << i)) != 0)
            ok = cross_face(l, t, i);
    return ok;
}

/* Comes from outside along the x axis, toward the place `middle`, which is inside. */
static bool find_wall(lattice *l, place middle)
{
    double far = 0, cell = l->cell;
    for (const lf_piece *piece = l->solid->pieces; piece < l->solid->pieces + l->solid->count; piece++)
        for (const lf_ring *ring = piece->ends[0]; ring <= piece->ends[1]; ring++)
            far = lf_max(far, position_of(l, middle).x - ring->centre.x + 2 * ring->widest);
    place where = middle - (place)(far / cell) - 3;
    while (where < middle && lf_solid_sound(l->solid, position_of(l, where)).height >= 0)
        where += X;
    tetrahedron t = {{node_at(l, where - X)}};
    for (int i = 1; i < 4; i++)
        if (t.nodes[i - 1] < 0 || (t.nodes[i] = node_at(l, where + (i > 1) * Y + (i > 2) * Z)) < 0)
            return false;
    return enter(l, t);
}

bool lf_mesh_wrap(lf_mesh *mesh, const lf_solid *solid, double cell, double shift)
{
    lattice l = {.solid = solid, .mesh = mesh, .cell = cell};
    const lf_ring *core = solid->pieces->cores[0];
    place middle = (X + Y + Z) << (AXIS_BITS - 1);
    l.origin = lf_step(lf_sub(core->centre, position_of(&l, middle)), lf_xyz(0.2, 0.3, -0.25), shift * cell);
    mesh->vertices.count = mesh->from.count = 0;
    bool ok = find_wall(&l, middle);
    for (int q = 0; ok && q < l.queue.count; q++)
        ok = march(&l, l.queue.at[q]);
    free(l.nodes.at);
    free(l.slots.at);
    free(l.queue.at);
    return ok && lf_mesh_link(mesh);
}
