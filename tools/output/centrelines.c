/* The outputs that hold the centrelines and their radii. */
#include "lib/base/error.h"
#include "tools/output/output.h"
#include "tools/output/table.h"

#include <lumenfit/export.h>

static lf_status write_paths(results *from, const char *path, lf_error *err)
{
    return lf_export_paths(from->network, path, err);
}

static lf_status write_graph(results *from, const char *path, lf_error *err)
{
    return lf_export_graph(from->network, path, err);
}

static lf_status write_curves(results *from, const char *path, lf_error *err)
{
    return lf_export_curves(from->network, path, err);
}

static lf_status write_swc(results *from, const char *path, lf_error *err)
{
    size_t loops;
    LF_TRY(lf_export_swc(from->network, path, &loops, err));
    if (loops)
        snprintf(from->note, sizeof from->note, "SWC holds only trees, so %zu %s cut open", loops,
                 loops == 1 ? "loop was" : "loops were");
    return LF_OK;
}

static void add_vertex(table *rows, const lf_network *network, uint32_t branch, uint32_t index)
{
    const lf_vertex *vertex = &network->vertices[index];
    const lf_point *point = vertex->point ? lf_network_find_point(network, vertex->point) : NULL;
    TABLE_ADD(rows, NUMBER(branch), NUMBER(index), POSITION(vertex->position), NUMBER(vertex->radius),
              NUMBER(vertex->support), WORDS(point ? point->label : ""));
}

static lf_status write_vertices(results *from, const char *path, lf_error *err)
{
    static const column columns[] = {{.key = "branch"},  {.key = "vertex"}, {.key = "r"},
                                     {.key = "a"},       {.key = "s"},      {.key = "radius_mm"},
                                     {.key = "support"}, {.key = "label"},  {0}};
    const lf_network *network = from->network;
    LF_TRY(lf_network_check(network, NULL, err));
    table rows = {.columns = columns};
    for (const lf_branch *b = network->branches; b < network->branches + network->branch_count; b++) {
        add_vertex(&rows, network, b->id, network->edges[b->first_edge].from);
        for (uint32_t e = 0; e < b->edge_count; e++)
            add_vertex(&rows, network, b->id, network->edges[b->first_edge + e].to);
    }
    return table_save(&rows, path, err);
}

const output_kind centreline_outputs[] = {
    {".vtp", "centrelines as paths from inlet to outlet, for VMTK", 0, write_paths},
    {".graph.vtp", "centrelines as branches with shared nodes, for VTK", 0, write_graph},
    {".mrk.json", "centrelines as 3D Slicer curves with radii", 0, write_curves},
    {".csv", "a table of each branch's vertices", 0, write_vertices},
    {".swc", "centrelines as trees, with any loops cut", 0, write_swc},
    {0}};
