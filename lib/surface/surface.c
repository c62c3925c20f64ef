/* Putting a surface together from tubes, patches and caps. */
#include "lib/base/error.h"
#include "lib/base/parallel.h"
#include "lib/surface/caps.h"
#include "lib/surface/lumen.h"
#include "lib/surface/patch.h"
#include "lib/surface/strip.h"

typedef struct {
    int first, count; /* pieces */
    lf_mesh mesh;
    lf_status status;
    bool flawed;
} knot;

typedef struct {
    lf_tubes tubes;
    LF_ARRAY(lf_piece) pieces; /* knot after knot */
    LF_ARRAY(knot) knots;
    lf_ints first_triangles; /* of each tube */
    lf_surface *surface;
} builder;

lf_surface_options lf_surface_defaults(void)
{
    return (lf_surface_options){.fineness = 1};
}

static int by_knot(const void *first, const void *second)
{
    const lf_ring *a = ((const lf_piece *)first)->ends[0], *b = ((const lf_piece *)second)->ends[0];
    return a->knot != b->knot ? a->knot - b->knot : (int)(a - b);
}

/* The piece that starts at ring number `first`. */
static lf_piece piece_from(const lf_tubes *tubes, int first)
{
    const lf_ring *rings = tubes->rings.at;
    int last = first;
    while (lf_tube_goes_on(tubes, last, 1) && rings[last + 1].knot >= 0)
        last++;
    lf_piece piece = {{&rings[first], &rings[last]}, {&rings[first], &rings[last]}, {0}};
    for (int side = 0, step = -1; side < 2; side++, step += 2)
        if (lf_tube_goes_on(tubes, side ? last : first, step)) {
            piece.ports[side] = piece.ends[side] + step;
            while (!piece.cores[side]->core)
                piece.cores[side] -= step;
        }
    return piece;
}

static bool list_knots(builder *b)
{
    const lf_ring *rings = b->tubes.rings.at;
    for (int i = 0; i < b->tubes.rings.count; i++)
        if (rings[i].knot >= 0 && !(lf_tube_goes_on(&b->tubes, i, -1) && rings[i - 1].knot >= 0) &&
            !LF_PUSH(b->pieces, piece_from(&b->tubes, i)))
            return false;
    if (b->pieces.count)
        qsort(b->pieces.at, (size_t)b->pieces.count, sizeof *b->pieces.at, by_knot);
    for (int p = 0; p < b->pieces.count; p++) {
        if ((!p || b->pieces.at[p].ends[0]->knot != b->pieces.at[p - 1].ends[0]->knot) &&
            !LF_PUSH(b->knots, (knot){.first = p}))
            return false;
        b->knots.at[b->knots.count - 1].count++;
    }
    return true;
}

/* Makes room for so many more vertices and triangles. */
static bool enlarge(lf_surface *surface, size_t vertices, size_t triangles)
{
    void *grown = realloc(surface->vertices, (surface->vertex_count + vertices + 1) * sizeof *surface->vertices);
    if (!grown)
        return false;
    surface->vertices = grown;
    grown = realloc(surface->triangles, (surface->triangle_count + triangles + 1) * sizeof *surface->triangles);
    if (grown)
        surface->triangles = grown;
    return grown;
}

/* Gives each free ring its vertices, and each tube its triangles. */
static bool share_out(builder *b)
{
    lf_surface *surface = b->surface;
    LF_EACH (const lf_tube, tube, b->tubes.tubes) {
        if (!LF_PUSH(b->first_triangles, (int)surface->triangle_count))
            return false;
        int before = 0;
        for (int i = tube->first; i < tube->first + tube->count; i++) {
            lf_ring *ring = &b->tubes.rings.at[i];
            double wanted = ring->knot < 0 ? lf_max(lf_ring_perimeter(ring) / ring->edge - 0.2, 6) : 0;
            /* The triangles are best while the number stays the same. */
            ring->vertex_count = before && fabs(wanted - before) < 0.08 * before ? before : (int)lround(wanted);
            ring->first_vertex = (int)surface->vertex_count;
            surface->vertex_count += (size_t)ring->vertex_count;
            if (before && ring->vertex_count)
                surface->triangle_count += (size_t)(before + ring->vertex_count);
            before = ring->vertex_count;
        }
    }
    return enlarge(surface, 0, 0);
}

static bool mesh_tube(void *context, int index)
{
    const builder *b = context;
    const lf_tube *tube = &b->tubes.tubes.at[index];
    uint32_t(*triangles)[3] = b->surface->triangles + b->first_triangles.at[index];
    lf_loop behind = {0};
    for (int i = 0; i < tube->count; i++) {
        const lf_ring *ring = &b->tubes.rings.at[tube->first + i];
        lf_vec *places = (lf_vec *)b->surface->vertices + ring->first_vertex;
        lf_loop ahead = {places, ring->first_vertex, ring->vertex_count};
        lf_ring_place(ring, ahead.count, i % 2, places);
        if (behind.count && ahead.count) {
            lf_strip(behind, ahead, triangles);
            triangles += behind.count + ahead.count;
        }
        behind = ahead;
    }
    return true;
}

static bool mesh_knot(void *context, int index)
{
    const builder *b = context;
    knot *k = &b->knots.at[index];
    k->status =
        lf_patch_create(&b->pieces.at[k->first], k->count, (const lf_vec *)b->surface->vertices, &k->mesh, &k->flawed);
    return true;
}

static void append_patch(lf_surface *surface, lf_mesh *mesh)
{
    LF_EACH (lf_mesh_vertex, vertex, mesh->vertices)
        if (vertex->half >= 0 && !vertex->fixed) {
            vertex->name = (int)surface->vertex_count;
            lf_vec_store(vertex->at, surface->vertices[surface->vertex_count++]);
        }
    for (int half = 0; half < mesh->from.count; half += 3) {
        bool wall = mesh->from.at[half] >= 0;
        for (int k = 0; wall && k < 3; k++)
            wall = lf_half_start(mesh, half + k)->name >= 0;
        for (int k = 0; wall && k < 3; k++)
            surface->triangles[surface->triangle_count][k] = (uint32_t)lf_half_start(mesh, half + k)->name;
        surface->triangle_count += wall;
    }
}

/* Appends the patches, and leaves room for the caps. */
static lf_status append_patches(builder *b, lf_error *err)
{
    size_t vertices = 0, triangles = 0;
    LF_EACH (const knot, k, b->knots) {
        lf_vec at = b->pieces.at[k->first].cores[0]->centre;
        if (k->status == LF_ERR_MEMORY)
            return LF_NO_MEMORY(err);
        if (k->status != LF_OK)
            return LF_FAIL(err, k->status,
                           "no surface can be made near (%.1f, %.1f, %.1f): the vessels there are too tangled, or "
                           "their radii differ more than %d-fold",
                           at.x, at.y, at.z, LF_MAX_KNOT_RATIO);
        vertices += (size_t)k->mesh.vertices.count;
        triangles += (size_t)k->mesh.from.count / 3;
        b->surface->flaws += k->flawed;
    }
    for (int i = 0; i < 2 * b->tubes.tubes.count; i++) {
        const lf_ring *ring = &b->tubes.rings.at[lf_end_ring(&b->tubes.tubes.at[i / 2], i % 2)];
        vertices += lf_cap_vertices(ring);
        triangles += 2 * lf_cap_vertices(ring) + (size_t)ring->vertex_count;
    }
    if (!enlarge(b->surface, vertices, triangles))
        return LF_NO_MEMORY(err);
    LF_EACH (knot, k, b->knots)
        append_patch(b->surface, &k->mesh);
    b->surface->wall_count = b->surface->triangle_count;
    return LF_OK;
}

/* Each crossing gives the surface a handle, or joins two pieces, and so shows in Euler's number. */
static size_t count_crossings(const lf_network *network, const lf_surface *surface, const lf_tubes *tubes)
{
    double rims = 0, vertices = (double)surface->vertex_count;
    for (int i = 0; i < 2 * tubes->tubes.count; i++) {
        const lf_ring *ring = &tubes->rings.at[lf_end_ring(&tubes->tubes.at[i / 2], i % 2)];
        rims += ring->knot < 0 ? ring->vertex_count / 2.0 - 1 : 0;
    }
    double euler = vertices - (double)surface->wall_count / 2 - rims;
    return (size_t)lf_max((double)network->vertex_count - (double)network->edge_count - euler / 2, 0);
}

static lf_status build(builder *b, const lf_network *network, const lf_survey *survey,
                       const lf_surface_options *options, lf_error *err)
{
    LF_TRY(lf_tubes_create(network, survey, options, &b->tubes, err));
    if (!(b->surface = calloc(1, sizeof *b->surface)) || !list_knots(b) || !share_out(b))
        return LF_NO_MEMORY(err);
    lf_parallel(b->tubes.tubes.count, mesh_tube, b);
    lf_parallel(b->knots.count, mesh_knot, b);
    LF_TRY(append_patches(b, err));
    b->surface->crossings = count_crossings(network, b->surface, &b->tubes);
    return lf_surface_add_caps(b->surface, network, survey, &b->tubes, options->open) ? LF_OK : LF_NO_MEMORY(err);
}

static lf_status check_options(const lf_surface_options *options, lf_error *err)
{
    if (!(options->extension >= 0 && options->extension <= 100))
        return LF_FAIL(err, LF_ERR_ARGUMENT, "the extension must be from 0 to 100 diameters, not %g",
                       options->extension);
    if (!(options->fineness >= 0.5 && options->fineness <= 8))
        return LF_FAIL(err, LF_ERR_ARGUMENT, "the fineness must be from 0.5 to 8, not %g", options->fineness);
    return LF_OK;
}

lf_status lf_surface_create(const lf_network *network, const lf_survey *survey, const lf_surface_options *options,
                            lf_surface **out, lf_error *err)
{
    LF_REQUIRE(err, network, out);
    lf_surface_options chosen = options ? *options : lf_surface_defaults();
    LF_TRY(check_options(&chosen, err));
    lf_survey *own = NULL;
    builder b = {0};
    lf_status status = lf_lumen_survey(network, &survey, &own, err);
    if (status == LF_OK)
        status = build(&b, network, survey, &chosen, err);
    if (status == LF_OK)
        *out = b.surface;
    else
        lf_surface_free(b.surface);
    LF_EACH (knot, k, b.knots)
        lf_mesh_free(&k->mesh);
    free(b.tubes.rings.at);
    free(b.tubes.tubes.at);
    free(b.pieces.at);
    free(b.knots.at);
    free(b.first_triangles.at);
    lf_survey_free(own);
    return status;
}

void lf_surface_free(lf_surface *surface)
{
    if (!surface)
        return;
    free(surface->vertices);
    free(surface->triangles);
    free(surface->caps);
    free(surface);
}
