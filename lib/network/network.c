#include "lib/network/network.h"

#include "lib/base/error.h"

#include <math.h>
#include <string.h>

void lf_sketch_free(lf_sketch *sketch)
{
    free(sketch->points.at);
    free(sketch->connections.at);
    *sketch = (lf_sketch){0};
}

bool lf_sketch_copy(lf_sketch *sketch, const lf_sketch *source)
{
    sketch->last_id = source->last_id;
    return LF_COPY(sketch->points, source->points) && LF_COPY(sketch->connections, source->connections);
}

static lf_point *find_point(lf_point *points, size_t count, uint32_t id)
{
    if (id >= 1 && id <= count && points[id - 1].id == id)
        return &points[id - 1];
    for (size_t p = 0; p < count; p++)
        if (points[p].id == id)
            return &points[p];
    return NULL;
}

lf_point *lf_sketch_find(const lf_sketch *sketch, uint32_t id)
{
    return find_point(sketch->points.at, (size_t)sketch->points.count, id);
}

const lf_point *lf_network_find_point(const lf_network *network, uint32_t id)
{
    return network ? find_point(network->points, network->point_count, id) : NULL;
}

int lf_sketch_find_connection(const lf_sketch *sketch, uint32_t from, uint32_t to)
{
    LF_EACH (const lf_connection, c, sketch->connections)
        if ((c->from == from && c->to == to) || (c->from == to && c->to == from))
            return (int)(c - sketch->connections.at);
    return -1;
}

int lf_sketch_degree(const lf_sketch *sketch, uint32_t id)
{
    int degree = 0;
    LF_EACH (const lf_connection, c, sketch->connections)
        degree += c->from == id || c->to == id;
    return degree;
}

lf_status lf_sketch_add(lf_sketch *sketch, const double position[3], lf_role role, const char *label, lf_error *err)
{
    lf_point point = {.id = sketch->last_id + 1, .role = role, .position = {position[0], position[1], position[2]}};
    if (sketch->points.count >= LF_MAX_POINTS)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "there are more points than the limit of %d", LF_MAX_POINTS);
    if ((unsigned)role > LF_ANCHOR)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "%d is not a point's role", (int)role);
    if (!isfinite(position[0] + position[1] + position[2]))
        return LF_FAIL(err, LF_ERR_ARGUMENT, "a point's position is not finite");
    if (label && strlen(label) >= sizeof point.label)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "a label is longer than the limit of %d bytes", LF_LABEL_SIZE - 1);
    if (label)
        memcpy(point.label, label, strlen(label) + 1);
    if (!LF_PUSH(sketch->points, point))
        return LF_NO_MEMORY(err);
    sketch->last_id = point.id;
    return LF_OK;
}

lf_status lf_sketch_connect(lf_sketch *sketch, uint32_t from, uint32_t to, lf_error *err)
{
    if (!lf_sketch_find(sketch, from) || !lf_sketch_find(sketch, to))
        return LF_FAIL(err, LF_ERR_ARGUMENT, "no point has the id %u", lf_sketch_find(sketch, from) ? to : from);
    if (from == to)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "a point cannot be connected to itself");
    if (lf_sketch_find_connection(sketch, from, to) >= 0)
        return LF_OK;
    if (sketch->connections.count >= 2 * LF_MAX_POINTS)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "there are more connections than the limit of %d", 2 * LF_MAX_POINTS);
    return LF_PUSH(sketch->connections, (lf_connection){from, to}) ? LF_OK : LF_NO_MEMORY(err);
}

void lf_settle_inlets(lf_sketch *sketch)
{
    int counts[LF_ANCHOR + 1] = {0};
    LF_EACH (const lf_point, point, sketch->points)
        counts[point->role]++;
    if (counts[LF_INLET] && counts[LF_OUTLET])
        return;
    LF_EACH (lf_point, point, sketch->points)
        if (point->role == LF_INLET || point->role == LF_OUTLET)
            point->role = point == sketch->points.at ? LF_INLET : LF_OUTLET;
}

bool lf_is_inlet(const lf_point *points, size_t count, const lf_point *point)
{
    if (point->role == LF_INLET || point != points)
        return point->role == LF_INLET;
    for (size_t p = 0; p < count; p++)
        if (points[p].role == LF_INLET)
            return false;
    return true;
}

lf_network *lf_network_create(const lf_sketch *sketch)
{
    lf_sketch copy = {0};
    lf_network *network = malloc(sizeof *network);
    if (!network || !lf_sketch_copy(&copy, sketch)) {
        lf_sketch_free(&copy);
        free(network);
        return NULL;
    }
    *network = (lf_network){.points = copy.points.at,
                            .point_count = (size_t)copy.points.count,
                            .connections = copy.connections.at,
                            .connection_count = (size_t)copy.connections.count};
    return network;
}

void lf_network_free(lf_network *network)
{
    if (!network)
        return;
    free(network->points);
    free(network->connections);
    free(network->vertices);
    free(network->radius_errors);
    free(network->edges);
    free(network->branches);
    free(network->gaps);
    free(network);
}
