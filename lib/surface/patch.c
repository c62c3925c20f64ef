/* A lattice gives the knot's shape, closed by a tip in each collar. Each tip is opened and sewn to its port, and the
 * whole is then drawn onto the true wall. */
#include "lib/surface/patch.h"

#include "lib/surface/strip.h"

#define CELL 0.7      /* of the least radius */
#define WIDEST_SPAN 8 /* the most cells in the greatest radius, at first */
#define THINNEST 1.3  /* the least radius that a lattice is sure to catch, in cells */
#define SHRINK 0.75
#define ATTEMPTS 6
#define ROUNDS 5

typedef struct {
    lf_mesh *mesh;
    lf_solid solid;
    const lf_vec *vertices; /* the surface's */
    bool failed;            /* memory ran out */
} patch;

/* Gathers the vertices round a collar's tip into one, and returns it, or -1. */
static int gather_tip(patch *p, const lf_piece *piece, int side)
{
    lf_mesh *mesh = p->mesh;
    const lf_ring *end = piece->ends[side];
    lf_vec onward = lf_scale(end->tangent, side ? 1 : -1), aim = lf_step(end->centre, onward, end->radius / 3);
    lf_mesh_vertex *tip = NULL;
    double least = INFINITY;
    LF_EACH (lf_mesh_vertex, vertex, mesh->vertices)
        if (vertex->half >= 0 && lf_distance(vertex->at, aim) < least) {
            least = lf_distance(vertex->at, aim);
            tip = vertex;
        }
    if (!tip || tip->fixed)
        return -1;
    tip->fixed = true;
    lf_solid own = {.pieces = piece, .count = 1};
    for (bool merged = true; merged;) {
        merged = false;
        for (LF_AROUND(mesh, half, tip->half)) {
            const lf_mesh_vertex *other = lf_half_start(mesh, mesh->twin.at[half]);
            if (other->fixed)
                return -1;
            bool deep = lf_distance(other->at, end->centre) < end->widest &&
                        (lf_dot(lf_sub(other->at, end->centre), onward) > 0 ||
                         lf_solid_sound(&own, other->at).height < -0.3 * end->radius);
            if ((merged = deep && lf_mesh_collapse(mesh, mesh->twin.at[half])))
                break;
        }
    }
    return (int)(tip - mesh->vertices.at);
}

/* Appends a port's vertices, anticlockwise round the way out, and the triangles by which `tip` closes them. */
static bool add_port(patch *p, const lf_ring *port, int side, int tip, lf_vec *places)
{
    lf_mesh *mesh = p->mesh;
    int first = mesh->vertices.count, count = port->vertex_count;
    mesh->vertices.at[tip].at = port->centre;
    for (int i = 0; i < count; i++) {
        int name = port->first_vertex + (side ? i : count - 1 - i);
        places[i] = p->vertices[name];
        if (!LF_PUSH(mesh->vertices, (lf_mesh_vertex){places[i], port->edge, -1, true, name}) ||
            !lf_mesh_add_triangle(mesh, tip, first + i, first + (i + 1) % count))
            return false;
    }
    return true;
}

/* Replaces the triangles at a tip by a strip to the port. The mesh is then to be linked again. */
static bool sew_port(patch *p, const lf_ring *port, int side, int tip)
{
    lf_mesh *mesh = p->mesh;
    lf_ints rim = {0};
    bool ok = true;
    for (LF_AROUND(mesh, half, mesh->vertices.at[tip].half)) {
        ok = ok && LF_PUSH(rim, lf_half_to(mesh, half));
        mesh->from.at[half] = mesh->from.at[lf_half_next(half)] = mesh->from.at[lf_half_previous(half)] = -1;
    }
    int count = rim.count + port->vertex_count, first = mesh->vertices.count;
    lf_vec *places = malloc((size_t)count * sizeof *places);
    uint32_t(*strip)[3] = malloc((size_t)count * sizeof *strip);
    ok = ok && places && strip && add_port(p, port, side, tip, places + rim.count);
    for (int i = 0; ok && i < rim.count; i++)
        places[i] = mesh->vertices.at[rim.at[i]].at;
    if (ok)
        lf_strip((lf_loop){places, 0, rim.count}, (lf_loop){places + rim.count, first, port->vertex_count}, strip);
    for (int i = 0; ok && i < 3 * count; i++) {
        int vertex = (int)strip[i / 3][i % 3];
        ok = LF_PUSH(mesh->from, vertex < first ? rim.at[vertex] : vertex);
    }
    free(rim.at);
    free(places);
    free(strip);
    return ok;
}

/* False also if the lattice was too coarse to tell the tips apart. */
static bool open_ports(patch *p)
{
    lf_ints tips = {0};
    p->failed = !LF_ZEROS(tips, 2 * p->solid.count);
    bool ok = !p->failed;
    for (int i = 0; ok && i < tips.count; i++)
        if (p->solid.pieces[i / 2].ports[i % 2])
            ok = (tips.at[i] = gather_tip(p, &p->solid.pieces[i / 2], i % 2)) >= 0;
    for (int i = 0; ok && i < tips.count; i++)
        if (p->solid.pieces[i / 2].ports[i % 2])
            p->failed = !(ok = sew_port(p, p->solid.pieces[i / 2].ports[i % 2], i % 2, tips.at[i]));
    free(tips.at);
    if (ok)
        p->failed = !(ok = lf_mesh_link(p->mesh));
    return ok;
}

static int handles_of(const lf_mesh *mesh)
{
    return (2 - mesh->vertices.count + mesh->from.count / 6) / 2;
}

/* A swollen tube is let down by degrees, so that the crease where it leaves a wide one can follow. */
static bool draw_onto_wall(patch *p, double thinnest, double least_radius)
{
    for (lf_solid swollen = {p->solid.pieces, p->solid.count, false, thinnest};
         (swollen.thinnest *= SHRINK) > least_radius;)
        if (!lf_mesh_refit(p->mesh, &swollen, 2))
            return false;
    return lf_mesh_refit(p->mesh, &p->solid, ROUNDS);
}

lf_status lf_patch_create(const lf_piece *pieces, int count, const lf_vec *vertices, lf_mesh *mesh, bool *flawed)
{
    patch p = {mesh, {.pieces = pieces, .count = count}, vertices, false};
    double least = INFINITY, greatest = 0;
    for (const lf_piece *piece = pieces; piece < pieces + count; piece++)
        for (const lf_ring *ring = piece->ends[0]; ring <= piece->ends[1]; ring++) {
            least = lf_min(least, ring->radius);
            greatest = lf_max(greatest, ring->radius);
        }
    for (int attempt = 0, handles = 0; attempt < ATTEMPTS && greatest <= LF_MAX_KNOT_RATIO * least; attempt++) {
        double cell = lf_max(CELL * least, greatest / WIDEST_SPAN) * pow(SHRINK, attempt);
        if (!lf_mesh_wrap(mesh, &(lf_solid){pieces, count, true, THINNEST * cell}, cell, (double)attempt / ATTEMPTS))
            return LF_ERR_MEMORY;
        /* A handle is real if a second lattice finds it too. */
        bool doubtful = handles_of(mesh) != 0 && handles_of(mesh) != handles && attempt < ATTEMPTS - 2;
        handles = handles_of(mesh);
        if (doubtful)
            continue;
        lf_mesh_coarsen(mesh);
        bool opened = open_ports(&p);
        if (p.failed || (opened && !draw_onto_wall(&p, THINNEST * cell, least)))
            return LF_ERR_MEMORY;
        *flawed = !opened || lf_mesh_is_tangled(mesh);
        if (opened && (!*flawed || attempt == ATTEMPTS - 1))
            return LF_OK;
    }
    return LF_ERR_ARGUMENT;
}
