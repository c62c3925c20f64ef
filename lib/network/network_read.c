/* Reading lumenfit's own format. A vertex with a radius is a fitted one; a vertex without is a point of a sketch. */
#include "lib/base/error.h"
#include "lib/base/roles.h"
#include "lib/network/graph.h"
#include "lib/network/json.h"

typedef struct {
    const json_t *root;
    bool lps;
    bool guess_inlet; /* no role was given, so the first end is the inlet */
    lf_sketch sketch;
    lf_graph graph; /* a node for each vertex of the file; those without a radius get no link */
    lf_ints degrees;
    LF_ARRAY(lf_gap) gaps;
} reader;

typedef lf_status (*item_reader)(reader *r, const json_t *item, int index, lf_error *err);

static lf_status read_list(reader *r, const char *key, item_reader read_item, lf_error *err)
{
    const json_t *list = json_object_get(r->root, key);
    if (list && !json_is_array(list))
        return LF_FAIL(err, LF_ERR_FORMAT, "\"%s\" must be a list", key);
    for (size_t i = 0; i < json_array_size(list); i++)
        LF_TRY(lf_json_within(read_item(r, json_array_get(list, i), (int)i, err), key, i, err));
    return LF_OK;
}

static double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

/* Whether `value` is a whole number from 0 to `most`; 3.0 counts. */
static bool read_whole(const json_t *value, int most, int *out)
{
    double number = json_number_value(value);
    bool whole = json_is_number(value) && number >= 0 && number <= most && number == floor(number);
    *out = whole ? (int)number : 0;
    return whole;
}

static lf_status read_id(const json_t *value, uint32_t *out, lf_error *err)
{
    int id;
    if (!read_whole(value, LF_MAX_BRANCH_ID, &id) || id == 0)
        return LF_FAIL(err, LF_ERR_FORMAT, "an id must be a whole number from 1 to %d", LF_MAX_BRANCH_ID);
    *out = (uint32_t)id;
    return LF_OK;
}

/* Adds the point that `item` describes, with the next id. `role` holds where the item names none. */
static lf_status add_point(reader *r, const json_t *item, lf_role role, lf_error *err)
{
    const json_t *anchor = json_object_get(item, "anchor"), *label = json_object_get(item, "label");
    if (anchor && !json_is_boolean(anchor))
        return LF_FAIL(err, LF_ERR_FORMAT, "\"anchor\" must be true or false");
    if (label && !json_is_string(label) && !json_is_null(label))
        return LF_FAIL(err, LF_ERR_FORMAT, "\"label\" must be text in quotes");
    double position[3];
    int chosen;
    LF_TRY(lf_json_position(item, r->lps, position, err));
    LF_TRY(lf_json_choice(item, "role", lf_role_names, LF_COUNT(lf_role_names), (int)role, &chosen, err));
    r->guess_inlet &= chosen != LF_INLET;
    return lf_sketch_add(&r->sketch, position, json_is_true(anchor) ? LF_ANCHOR : (lf_role)chosen,
                         json_string_value(label), err);
}

static lf_status read_numbered_point(reader *r, const json_t *item, int index, lf_error *err)
{
    (void)index;
    if (!json_object_get(item, "id"))
        return LF_OK;
    uint32_t id, last = r->sketch.last_id;
    LF_TRY(read_id(json_object_get(item, "id"), &id, err));
    if (lf_sketch_find(&r->sketch, id))
        return LF_FAIL(err, LF_ERR_FORMAT, "an earlier point has the id %u too; leave \"id\" out of a new point", id);
    LF_TRY(add_point(r, item, LF_OUTLET, err));
    r->sketch.points.at[r->sketch.points.count - 1].id = id;
    r->sketch.last_id = id > last ? id : last;
    r->guess_inlet = false;
    return LF_OK;
}

static lf_status read_new_point(reader *r, const json_t *item, int index, lf_error *err)
{
    (void)index;
    return json_object_get(item, "id") ? LF_OK : add_point(r, item, LF_OUTLET, err);
}

static lf_status read_connection(reader *r, const json_t *item, int index, lf_error *err)
{
    (void)index;
    uint32_t from, to;
    if (json_array_size(item) != 2)
        return LF_FAIL(err, LF_ERR_FORMAT, "a connection must be a list of two point ids");
    LF_TRY(read_id(json_array_get(item, 0), &from, err));
    LF_TRY(read_id(json_array_get(item, 1), &to, err));
    return lf_sketch_connect(&r->sketch, from, to, err);
}

static lf_status read_ends(const reader *r, const json_t *item, int ends[2], lf_error *err)
{
    if (json_array_size(item) != 2)
        return LF_FAIL(err, LF_ERR_FORMAT, "an edge must be a list of two vertex numbers");
    for (size_t k = 0; k < 2; k++)
        if (!read_whole(json_array_get(item, k), r->degrees.count - 1, &ends[k]))
            return LF_FAIL(err, LF_ERR_FORMAT, "the edge leads to no vertex: there are %d, numbered from 0",
                           r->degrees.count);
    return ends[0] == ends[1] ? LF_FAIL(err, LF_ERR_FORMAT, "the edge joins vertex %d to itself", ends[0]) : LF_OK;
}

static lf_status count_edge(reader *r, const json_t *item, int index, lf_error *err)
{
    (void)index;
    int ends[2];
    LF_TRY(read_ends(r, item, ends, err));
    r->degrees.at[ends[0]]++;
    r->degrees.at[ends[1]]++;
    return LF_OK;
}

/* A vertex stands for the point that it names, or for a new one if it is not fitted, an end, an anchor or labelled. */
static lf_status find_point_of(reader *r, const json_t *item, int degree, lf_node *node, lf_error *err)
{
    bool anchor = json_is_true(json_object_get(item, "anchor"));
    if (json_object_get(item, "point")) {
        LF_TRY(read_id(json_object_get(item, "point"), &node->point, err));
        lf_point *point = lf_sketch_find(&r->sketch, node->point);
        if (!point)
            return LF_FAIL(err, LF_ERR_FORMAT, "it stands for point %u, which is not among \"points\"", node->point);
        if (anchor && point->role != LF_ANCHOR) {
            point->role = LF_ANCHOR;
            lf_vec_store(node->at, point->position);
        }
    } else if (node->radius == 0 || degree <= 1 || anchor || json_object_get(item, "label")) {
        LF_TRY(add_point(r, item, degree > 1 ? LF_WAYPOINT : LF_OUTLET, err));
        node->point = r->sketch.last_id;
    }
    return LF_OK;
}

static lf_status read_vertex(reader *r, const json_t *item, int index, lf_error *err)
{
    lf_node node = {.radius = number_at(item, "radius"),
                    .radius_error = lf_max(number_at(item, "radius_error"), 0),
                    .background = number_at(item, "background"),
                    .lumen = number_at(item, "lumen"),
                    .support = json_object_get(item, "support") ? number_at(item, "support") : 1,
                    .unresolved = json_is_true(json_object_get(item, "unresolved"))};
    LF_TRY(lf_json_position(item, r->lps, node.at.v, err));
    if (json_object_get(item, "radius") && !(node.radius > 0))
        return LF_FAIL(err, LF_ERR_FORMAT, "\"radius\" must be a number above 0, or be left out");
    LF_TRY(find_point_of(r, item, r->degrees.at[index], &node, err));
    return lf_graph_add_node(&r->graph, node) < 0 ? LF_NO_MEMORY(err) : LF_OK;
}

static lf_status read_edge(reader *r, const json_t *item, int index, lf_error *err)
{
    int ends[2];
    LF_TRY(read_ends(r, item, ends, err));
    if (!lf_graph_add_link(&r->graph, ends[0], ends[1]))
        return LF_NO_MEMORY(err);
    lf_node *nodes[] = {&r->graph.nodes.at[ends[0]], &r->graph.nodes.at[ends[1]]};
    if (nodes[0]->radius > 0 && nodes[1]->radius > 0)
        return LF_OK;
    lf_graph_cut(&r->graph, index);
    for (int k = 0; k < 2; k++)
        if (!nodes[k]->point) {
            LF_TRY(lf_sketch_add(&r->sketch, nodes[k]->at.v, LF_WAYPOINT, NULL, err));
            nodes[k]->point = r->sketch.last_id;
        }
    return lf_sketch_connect(&r->sketch, nodes[0]->point, nodes[1]->point, err);
}

static lf_status read_branch(reader *r, const json_t *item, int index, lf_error *err)
{
    (void)index;
    uint32_t id;
    int first, count;
    LF_TRY(read_id(json_object_get(item, "id"), &id, err));
    if (!read_whole(json_object_get(item, "first_edge"), r->graph.links.count, &first) ||
        !read_whole(json_object_get(item, "edge_count"), r->graph.links.count - first, &count))
        return LF_FAIL(err, LF_ERR_FORMAT, "\"first_edge\" and \"edge_count\" must name edges of the network");
    for (int l = first; l < first + count; l++)
        r->graph.links.at[l].branch = id;
    r->graph.last_branch = id > r->graph.last_branch ? id : r->graph.last_branch;
    return LF_OK;
}

static lf_status read_gap(reader *r, const json_t *item, int index, lf_error *err)
{
    (void)index;
    lf_gap gap = {.length = number_at(item, "length")};
    LF_TRY(read_id(json_object_get(item, "branch"), &gap.branch, err));
    LF_TRY(lf_json_position(item, r->lps, gap.position, err));
    return LF_PUSH(r->gaps, gap) ? LF_OK : LF_NO_MEMORY(err);
}

static lf_status read_preamble(reader *r, lf_error *err)
{
    static const char *const formats[] = {LF_FORMAT_NAME};
    int format, version;
    LF_TRY(lf_json_choice(r->root, "format", formats, 1, 0, &format, err));
    if (!read_whole(json_object_get(r->root, "version"), LF_FORMAT_VERSION, &version) || version == 0)
        return LF_FAIL(err, LF_ERR_FORMAT, "\"version\" must be %d; a greater one needs a newer lumenfit",
                       LF_FORMAT_VERSION);
    if (!json_object_get(r->root, "space"))
        return LF_FAIL(err, LF_ERR_FORMAT, "\"space\" is missing; it must be \"RAS\" or \"LPS\"");
    return lf_json_is_lps(r->root, "space", false, &r->lps, err);
}

/* Points that carry an id come first, so that the ids given to the others are free. */
static lf_status read_lists(reader *r, lf_error *err)
{
    if (!LF_ZEROS(r->degrees, json_array_size(json_object_get(r->root, "vertices"))))
        return LF_NO_MEMORY(err);
    LF_TRY(read_list(r, "points", read_numbered_point, err));
    LF_TRY(read_list(r, "edges", count_edge, err));
    LF_TRY(read_list(r, "vertices", read_vertex, err));
    LF_TRY(read_list(r, "points", read_new_point, err));
    LF_TRY(read_list(r, "connections", read_connection, err));
    LF_TRY(read_list(r, "edges", read_edge, err));
    LF_TRY(read_list(r, "branches", read_branch, err));
    return read_list(r, "gaps", read_gap, err);
}

/* An anchor that comes before every other end keeps its role, and is the inlet by being first. */
static void mark_inlets(reader *r)
{
    const lf_point *points = r->sketch.points.at;
    LF_EACH (lf_point, point, r->sketch.points)
        if (r->guess_inlet && point->role == LF_OUTLET && points[0].role != LF_ANCHOR) {
            point->role = LF_INLET;
            break;
        }
    LF_EACH (lf_node, node, r->graph.nodes)
        node->root =
            node->point && lf_is_inlet(points, (size_t)r->sketch.points.count, lf_sketch_find(&r->sketch, node->point));
}

static lf_status build(reader *r, lf_network **out, lf_error *err)
{
    int model;
    LF_TRY(lf_json_choice(r->root, "model", lf_model_names, LF_COUNT(lf_model_names), LF_MODEL_DISC, &model, err));
    mark_inlets(r);
    lf_network *network = lf_network_create(&r->sketch);
    if (!network || !lf_graph_tidy(&r->graph) || !lf_graph_name_branches(&r->graph) ||
        !lf_graph_export(&r->graph, network)) {
        lf_network_free(network);
        return LF_NO_MEMORY(err);
    }
    const json_t *imaging = json_object_get(r->root, "imaging");
    network->imaging = (lf_imaging){number_at(imaging, "background"), number_at(imaging, "lumen"),
                                    number_at(imaging, "noise"), number_at(imaging, "blur")};
    network->model = (lf_model)model;
    network->scan_mark = (uint32_t)json_integer_value(json_object_get(r->root, "scan_mark"));
    network->gaps = r->gaps.at;
    network->gap_count = (size_t)r->gaps.count;
    r->gaps.at = NULL;
    *out = network;
    return LF_OK;
}

lf_status lf_parse_network(const json_t *root, lf_network **out, lf_error *err)
{
    reader r = {.root = root, .guess_inlet = true};
    lf_status status = read_preamble(&r, err);
    if (status == LF_OK)
        status = read_lists(&r, err);
    if (status == LF_OK)
        status = build(&r, out, err);
    lf_sketch_free(&r.sketch);
    lf_graph_free(&r.graph);
    free(r.degrees.at);
    free(r.gaps.at);
    return status;
}
