/* The extractor's edits, which change the wanted points and nothing else. */
#include "host/extractor.h"
#include "lib/base/error.h"

#include <stdio.h>
#include <string.h>

lf_point_name lf_name_point(const lf_point *point)
{
    lf_point_name name;
    snprintf(name.text, sizeof name.text, point->label[0] ? "point %u (\"%s\")" : "point %u%s", point->id,
             point->label);
    return name;
}

static lf_status explain_outside(const lf_volume *volume, const lf_point *point, lf_error *err)
{
    lf_vec low = lf_affine_apply(&volume->to_world, lf_xyz(-0.5, -0.5, -0.5)), high = low,
           at = lf_vec_load(point->position);
    for (int axis = 0; axis < 3; axis++)
        for (int k = 0; k < 3; k++) {
            double extent = volume->to_world.column[axis].v[k] * (double)volume->layout.size[axis];
            (extent < 0 ? &low : &high)->v[k] += extent;
        }
    return LF_FAIL(err, LF_ERR_ARGUMENT,
                   "%s at RAS (%.6g, %.6g, %.6g) is outside the volume, which lies within (%.6g, %.6g, %.6g) to (%.6g, "
                   "%.6g, %.6g)%s",
                   lf_name_point(point).text, at.x, at.y, at.z, low.x, low.y, low.z, high.x, high.y, high.z,
                   lf_volume_contains(volume, lf_xyz(-at.x, -at.y, at.z))
                       ? "; it would be inside with x and y negated, so LPS and RAS may be mixed up"
                       : "");
}

/* A point must lie in the volume, and apart from the first `count` others of a sketch. */
static lf_status check_point(const lf_extractor *x, const lf_sketch *sketch, int count, const lf_point *point,
                             lf_error *err)
{
    lf_vec at = lf_vec_load(point->position);
    if (!lf_volume_contains(x->scan.image.volume, at))
        return explain_outside(x->scan.image.volume, point, err);
    for (const lf_point *other = sketch->points.at; other < sketch->points.at + count; other++)
        if (other->id != point->id && lf_distance(lf_vec_load(other->position), at) < 0.01 * x->scan.image.unit)
            return LF_FAIL(err, LF_ERR_ARGUMENT, "%s is at the same place as %s; remove one of them",
                           lf_name_point(point).text, lf_name_point(other).text);
    return LF_OK;
}

static lf_status take_sketch(const lf_extractor *x, const lf_network *network, lf_sketch *sketch, lf_error *err)
{
    if (!LF_ASSIGN(sketch->points, network->points, network->point_count) ||
        !LF_ASSIGN(sketch->connections, network->connections, network->connection_count))
        return LF_NO_MEMORY(err);
    for (int p = 0; p < sketch->points.count; p++) {
        LF_TRY(check_point(x, sketch, p, &sketch->points.at[p], err));
        sketch->last_id = sketch->points.at[p].id > sketch->last_id ? sketch->points.at[p].id : sketch->last_id;
    }
    for (size_t v = 0; v < network->vertex_count; v++) {
        const lf_image *image = &x->scan.image;
        lf_vec index = lf_affine_apply(&image->volume->to_index, lf_vec_load(network->vertices[v].position));
        for (int k = 0; k < 3; k++)
            if (!(fabs(index.v[k] - 0.5 * image->size[k]) < image->size[k] + LF_MAX_RADIUS))
                return LF_FAIL(err, LF_ERR_ARGUMENT,
                               "vertex %zu lies far outside the volume; is the network from another scan?", v);
    }
    return LF_OK;
}

/* The graph stands for the points that have a vertex. An end or an anchor that lies far from its vertex has been moved
 * since, so there the graph stands for where it was. */
static bool take_graph(const lf_extractor *x, const lf_network *network, const lf_sketch *wanted, lf_state *loaded)
{
    if (!lf_graph_import(&loaded->graph, network))
        return false;
    LF_EACH (const lf_point, point, wanted->points) {
        int n = lf_graph_find_point(&loaded->graph, point->id);
        if (n < 0)
            continue;
        const lf_node *node = &loaded->graph.nodes.at[n];
        lf_point was = *point;
        if (point->role != LF_WAYPOINT &&
            lf_distance(node->at, lf_vec_load(point->position)) > 2 * node->radius + 4 * x->scan.image.unit)
            lf_vec_store(node->at, was.position);
        if (!LF_PUSH(loaded->sketch.points, was))
            return false;
    }
    LF_EACH (const lf_connection, c, wanted->connections)
        if (lf_sketch_find(&loaded->sketch, c->from) && lf_sketch_find(&loaded->sketch, c->to) &&
            !LF_PUSH(loaded->sketch.connections, *c))
            return false;
    return lf_graph_tidy(&loaded->graph);
}

lf_status lf_extractor_load(lf_extractor *extractor, const lf_network *network, lf_error *err)
{
    LF_REQUIRE(err, extractor, network);
    lf_sketch wanted = {0};
    lf_state loaded = {0};
    lf_status status = take_sketch(extractor, network, &wanted, err);
    if (status == LF_OK && !take_graph(extractor, network, &wanted, &loaded))
        status = LF_NO_MEMORY(err);
    lf_sketch_free(status == LF_OK ? &extractor->wanted : &wanted);
    lf_state_free(status == LF_OK ? &extractor->loaded : &loaded);
    LF_TRY(status);
    extractor->wanted = wanted;
    extractor->loaded = loaded;
    extractor->reloaded = true;
    lf_note_edit(extractor);
    return LF_OK;
}

lf_status lf_extractor_add_point(lf_extractor *extractor, const double position[3], lf_role role, const char *label,
                                 uint32_t *id, lf_error *err)
{
    LF_REQUIRE(err, extractor, position);
    lf_sketch *wanted = &extractor->wanted;
    LF_TRY(lf_sketch_add(wanted, position, role, label, err));
    lf_status status =
        check_point(extractor, wanted, wanted->points.count, &wanted->points.at[wanted->points.count - 1], err);
    if (status != LF_OK) {
        wanted->points.count--;
        wanted->last_id--;
        return status;
    }
    if (id)
        *id = wanted->last_id;
    lf_note_edit(extractor);
    return LF_OK;
}

static lf_status find_point(lf_extractor *x, uint32_t id, lf_point **out, lf_error *err)
{
    *out = lf_sketch_find(&x->wanted, id);
    return *out ? LF_OK : LF_FAIL(err, LF_ERR_ARGUMENT, "no point has the id %u", id);
}

lf_status lf_extractor_move_point(lf_extractor *extractor, uint32_t id, const double position[3], lf_error *err)
{
    LF_REQUIRE(err, extractor, position);
    lf_point *point;
    LF_TRY(find_point(extractor, id, &point, err));
    lf_point moved = *point;
    lf_vec_store(lf_vec_load(position), moved.position);
    LF_TRY(check_point(extractor, &extractor->wanted, extractor->wanted.points.count, &moved, err));
    *point = moved;
    lf_note_edit(extractor);
    return LF_OK;
}

/* A scratch point puts the label through the checks that every label passes. */
lf_status lf_extractor_set_label(lf_extractor *extractor, uint32_t id, const char *label, lf_error *err)
{
    LF_REQUIRE(err, extractor);
    lf_point *point;
    LF_TRY(find_point(extractor, id, &point, err));
    lf_sketch scratch = {0};
    lf_status status = lf_sketch_add(&scratch, point->position, point->role, label, err);
    if (status == LF_OK) {
        memcpy(point->label, scratch.points.at[0].label, sizeof point->label);
        lf_note_edit(extractor);
    }
    lf_sketch_free(&scratch);
    return status;
}

static void drop_connection(lf_sketch *sketch, int index)
{
    lf_connection *gone = &sketch->connections.at[index];
    memmove(gone, gone + 1, (size_t)(--sketch->connections.count - index) * sizeof *gone);
}

lf_status lf_extractor_remove_point(lf_extractor *extractor, uint32_t id, lf_error *err)
{
    LF_REQUIRE(err, extractor);
    lf_sketch *wanted = &extractor->wanted;
    lf_point *point;
    LF_TRY(find_point(extractor, id, &point, err));
    uint32_t neighbours[2] = {0};
    int degree = 0;
    for (int c = wanted->connections.count - 1; c >= 0; c--) {
        lf_connection connection = wanted->connections.at[c];
        if (connection.from == id || connection.to == id) {
            neighbours[degree++ % 2] = connection.from == id ? connection.to : connection.from;
            drop_connection(wanted, c);
        }
    }
    memmove(point, point + 1, (size_t)(wanted->points.at + --wanted->points.count - point) * sizeof *point);
    lf_note_edit(extractor);
    return degree == 2 ? lf_sketch_connect(wanted, neighbours[1], neighbours[0], err) : LF_OK;
}

/* A bare point of the network hangs on its inlet. Once it has a connection that must be said, or it would come loose.
 */
static lf_status keep_joined(lf_extractor *x, uint32_t id, lf_error *err)
{
    const lf_graph *graph = &x->state.graph;
    int node = lf_graph_find_point(graph, id);
    if (node < 0 || x->reloaded || lf_sketch_degree(&x->wanted, id))
        return LF_OK;
    while (!graph->nodes.at[node].root && lf_neighbour(graph, node, 0) < node)
        node = lf_neighbour(graph, node, 0);
    uint32_t inlet = graph->nodes.at[node].point;
    return inlet != id && lf_sketch_find(&x->wanted, inlet) ? lf_sketch_connect(&x->wanted, inlet, id, err) : LF_OK;
}

lf_status lf_extractor_connect(lf_extractor *extractor, uint32_t from, uint32_t to, lf_error *err)
{
    LF_REQUIRE(err, extractor);
    int before = extractor->wanted.connections.count;
    lf_status status = keep_joined(extractor, from, err);
    if (status == LF_OK)
        status = keep_joined(extractor, to, err);
    if (status == LF_OK)
        status = lf_sketch_connect(&extractor->wanted, from, to, err);
    if (status == LF_OK)
        lf_note_edit(extractor);
    else
        extractor->wanted.connections.count = before;
    return status;
}

lf_status lf_extractor_disconnect(lf_extractor *extractor, uint32_t from, uint32_t to, lf_error *err)
{
    LF_REQUIRE(err, extractor);
    int index = lf_sketch_find_connection(&extractor->wanted, from, to);
    if (index < 0)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "points %u and %u are not connected", from, to);
    drop_connection(&extractor->wanted, index);
    lf_note_edit(extractor);
    return LF_OK;
}

lf_status lf_extractor_get_points(const lf_extractor *extractor, lf_network **out, lf_error *err)
{
    LF_REQUIRE(err, extractor, out);
    lf_network *points = lf_network_create(&extractor->wanted);
    if (!points)
        return LF_NO_MEMORY(err);
    *out = points;
    return LF_OK;
}
