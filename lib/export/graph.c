/* The network as PolyData, with its branches sharing their end points. */
#include "lib/base/array.h"
#include "lib/base/error.h"
#include "lib/base/vec.h"
#include "lib/export/labels.h"
#include "lib/export/vtp.h"

#include <lumenfit/export.h>
#include <lumenfit/measure.h>

typedef struct {
    LF_ARRAY(lf_vec) points;
    lf_doubles radii, support;
    LF_ARRAY(const char *) labels;
    LF_ARRAY(uint32_t) corners, ends, ids;
} graph;

static bool collect(const lf_network *network, graph *out)
{
    bool ok = true;
    for (uint32_t v = 0; ok && v < network->vertex_count; v++) {
        const lf_vertex *vertex = &network->vertices[v];
        ok = LF_PUSH(out->points, lf_vec_load(vertex->position)) && LF_PUSH(out->radii, vertex->radius) &&
             LF_PUSH(out->support, vertex->support) && LF_PUSH(out->labels, lf_vertex_label(network, v));
    }
    for (const lf_branch *b = network->branches; ok && b < network->branches + network->branch_count; b++) {
        ok = LF_PUSH(out->corners, network->edges[b->first_edge].from);
        for (uint32_t e = 0; ok && e < b->edge_count; e++)
            ok = LF_PUSH(out->corners, network->edges[b->first_edge + e].to);
        ok = ok && LF_PUSH(out->ends, (uint32_t)out->corners.count) && LF_PUSH(out->ids, b->id);
    }
    return ok;
}

static lf_status save(const graph *all, const char *path, lf_error *err)
{
    const lf_vtp_array point_data[] = {{"Radius", LF_VTP_DOUBLE, 1, all->radii.at, 0},
                                       {"MaximumInscribedSphereRadius", LF_VTP_DOUBLE, 1, all->radii.at, 0},
                                       {"Support", LF_VTP_DOUBLE, 1, all->support.at, 0},
                                       {"Label", LF_VTP_STRING, 1, all->labels.at, 0},
                                       {0}};
    const lf_vtp_array cell_data[] = {{"BranchId", LF_VTP_INT, 1, all->ids.at, 0}, {0}};
    return lf_vtp_write(&(lf_vtp){LF_VTP_DOUBLE, all->points.at, (size_t)all->points.count, all->corners.at,
                                  all->ends.at, (size_t)all->ends.count, point_data, cell_data, NULL, false},
                        path, err);
}

lf_status lf_export_graph(const lf_network *network, const char *path, lf_error *err)
{
    LF_REQUIRE(err, network, path);
    LF_TRY(lf_network_check(network, NULL, err));
    graph all = {0};
    lf_status status = collect(network, &all) ? save(&all, path, err) : LF_NO_MEMORY(err);
    free(all.points.at);
    free(all.radii.at);
    free(all.support.at);
    free(all.labels.at);
    free(all.corners.at);
    free(all.ends.at);
    free(all.ids.at);
    return status;
}
