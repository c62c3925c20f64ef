/* Making networks, for the library's own use. */
#ifndef LF_NETWORK_H
#define LF_NETWORK_H

#include "lib/base/array.h"

#include <lumenfit/network.h>

/* What the user said: points and their connections. A zeroed one is empty. */
typedef struct {
    LF_ARRAY(lf_point) points;
    LF_ARRAY(lf_connection) connections;
    uint32_t last_id;
} lf_sketch;

void lf_sketch_free(lf_sketch *sketch);
bool lf_sketch_copy(lf_sketch *sketch, const lf_sketch *source);

/* The point with that id, or NULL. */
lf_point *lf_sketch_find(const lf_sketch *sketch, uint32_t id);

/* The index of the connection between two points, either way round, or -1. */
int lf_sketch_find_connection(const lf_sketch *sketch, uint32_t from, uint32_t to);

int lf_sketch_degree(const lf_sketch *sketch, uint32_t id);

/* Appends a point with the id `last_id` + 1. `label` may be NULL. */
lf_status lf_sketch_add(lf_sketch *sketch, const double position[3], lf_role role, const char *label, lf_error *err);

/* Connecting two points again changes nothing. */
lf_status lf_sketch_connect(lf_sketch *sketch, uint32_t from, uint32_t to, lf_error *err);

/* Unless there are both inlets and outlets, the first point is the one inlet. Waypoints and anchors keep their roles.
 */
void lf_settle_inlets(lf_sketch *sketch);

/* Whether branches run away from `point`, one of `points`: it is an inlet, or the first where there is none. */
bool lf_is_inlet(const lf_point *points, size_t count, const lf_point *point);

/* A network with a copy of the sketch and nothing else, or NULL if memory runs out. */
lf_network *lf_network_create(const lf_sketch *sketch);

#endif
