/* SWC: a row for each vertex, naming its parent. A loop's last vertex is written twice, which opens the loop. */
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/measure/way.h"

#include <lumenfit/export.h>
#include <lumenfit/measure.h>

/* The types below this one are parts of a neuron, or "undefined", which some readers refuse. */
enum { CUSTOM_TYPE = 5 };

typedef struct {
    lf_map map;
    int *rows;    /* for each vertex, its first row's number, or 0 */
    bool *passed; /* for each edge */
    lf_ints ends; /* the vertices that branches have led to, in that order */
    int row_count;
    size_t loops;
    lf_text text;
} writer;

/* Returns whether the vertex is new. */
static bool put_row(writer *w, uint32_t vertex, int parent)
{
    const lf_vertex *v = &w->map.network->vertices[vertex];
    bool again = w->rows[vertex];
    if (again)
        lf_text_print(&w->text, "# a loop is cut here: the next row is row %d again\n", w->rows[vertex]);
    lf_text_print(&w->text, "%d %d %.9g %.9g %.9g %.6g %d\n", ++w->row_count, CUSTOM_TYPE, v->position[0],
                  v->position[1], v->position[2], v->radius, parent);
    if (again)
        w->loops++;
    else
        w->rows[vertex] = w->row_count;
    return !again;
}

static bool put_branch(writer *w, int leg)
{
    uint32_t vertex;
    do {
        w->passed[leg / 2] = true;
        vertex = lf_leg_end(&w->map, leg);
        if (!put_row(w, vertex, w->rows[lf_leg_start(&w->map, leg)]))
            return true;
        leg = lf_leg_onward(&w->map, leg);
    } while (leg >= 0);
    return LF_PUSH(w->ends, (int)vertex);
}

/* Edges are followed either way, so that a piece with several inlets stays one tree. */
static bool put_piece(writer *w, uint32_t root)
{
    put_row(w, root, -1);
    w->ends.count = 0;
    bool ok = LF_PUSH(w->ends, (int)root);
    for (int k = 0; ok && k < w->ends.count; k++)
        for (int leg = w->map.first[w->ends.at[k]]; ok && leg >= 0; leg = w->map.next[leg])
            ok = w->passed[leg / 2] || put_branch(w, leg);
    return ok;
}

lf_status lf_export_swc(const lf_network *network, const char *path, size_t *loops_cut, lf_error *err)
{
    LF_REQUIRE(err, network, path);
    LF_TRY(lf_network_check(network, NULL, err));
    writer w = {.rows = calloc(network->vertex_count, sizeof(int)),
                .passed = calloc(network->edge_count, sizeof(bool))};
    bool ok = lf_map_create(network, &w.map) && w.rows && w.passed;
    lf_text_print(&w.text, "# lumenfit %s\n# millimetres, SPACE=RAS\n# index type x y z radius parent\n", lf_version());
    for (size_t e = 0; ok && e < network->edge_count; e++)
        ok = w.passed[e] || put_piece(&w, network->edges[e].from);
    w.text.failed |= !ok;
    lf_map_free(&w.map);
    free(w.rows);
    free(w.passed);
    free(w.ends.at);
    LF_TRY(lf_text_save(&w.text, path, err));
    if (loops_cut)
        *loops_cut = w.loops;
    return LF_OK;
}
