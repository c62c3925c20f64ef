/* The reply to every click. The vertices go as binary, since printing them would take longer than most updates. */
#include "lib/base/error.h"
#include "lib/base/roles.h"
#include "tools/view/replies.h"

static json_t *describe_points(const lf_network *network)
{
    json_t *list = json_array();
    for (const lf_point *point = network->points; point && point < network->points + network->point_count; point++)
        list = append_item(list, json_pack("{s:I, s:s, s:s, s:o}", "id", (json_int_t)point->id, "role",
                                           lf_role_names[point->role], "label", point->label, "position",
                                           position_as_json(point->position)));
    return list;
}

static json_t *describe_branches(const lf_network *network)
{
    json_t *list = json_array();
    for (size_t b = 0; b < network->branch_count; b++) {
        const lf_branch *branch = &network->branches[b];
        const lf_edge *first = &network->edges[branch->first_edge], *last = first + branch->edge_count - 1;
        list = append_item(list, json_pack("{s:I, s:I, s:f, s:[II]}", "id", (json_int_t)branch->id, "vertexCount",
                                           (json_int_t)branch->edge_count + 1, "length", branch->length, "ends",
                                           (json_int_t)network->vertices[first->from].point,
                                           (json_int_t)network->vertices[last->to].point));
    }
    return list;
}

static json_t *describe_gaps(const lf_network *network)
{
    json_t *list = json_array();
    for (size_t g = 0; g < network->gap_count; g++)
        list = append_item(list,
                           json_pack("{s:I, s:o, s:f}", "branch", (json_int_t)network->gaps[g].branch, "position",
                                     position_as_json(network->gaps[g].position), "length", network->gaps[g].length));
    return list;
}

static void put_vertex(lf_text *reply, const lf_vertex *vertex)
{
    const float row[] = {(float)vertex->position[0], (float)vertex->position[1], (float)vertex->position[2],
                         (float)vertex->radius, (float)vertex->support};
    lf_text_bytes(reply, row, sizeof row);
}

lf_status reply_network(editor *self, json_t *request, lf_text *reply, lf_error *err)
{
    (void)request, (void)err;
    const lf_network *network = self->results.network;
    start_parcel(reply, json_pack("{s:o, s:o, s:o, s:f, s:f, s:i, s:i, s:I, s:f}", "points", describe_points(network),
                                  "branches", describe_branches(network), "gaps", describe_gaps(network), "lumen",
                                  network->imaging.lumen, "background", network->imaging.background, "undoable",
                                  self->undoable, "redoable", self->redoable, "touched", (json_int_t)self->touched,
                                  "seconds", self->seconds));
    for (size_t b = 0; b < network->branch_count; b++) {
        const lf_edge *edges = &network->edges[network->branches[b].first_edge];
        put_vertex(reply, &network->vertices[edges->from]);
        for (uint32_t e = 0; e < network->branches[b].edge_count; e++)
            put_vertex(reply, &network->vertices[edges[e].to]);
    }
    return LF_OK;
}

lf_status reply_edit(editor *self, json_t *request, lf_text *reply, lf_error *err)
{
    LF_TRY(editor_edit(self, request, err));
    return reply_network(self, request, reply, err);
}

lf_status reply_saved(editor *self, json_t *request, lf_text *reply, lf_error *err)
{
    (void)request;
    LF_TRY(editor_save(self, err));
    start_parcel(reply, json_object());
    return LF_OK;
}
