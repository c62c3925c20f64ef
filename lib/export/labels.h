/* The names that exported vertices carry. */
#ifndef LF_LABELS_H
#define LF_LABELS_H

#include <lumenfit/network.h>

/* That of the point which the vertex stands for, or "". */
static inline const char *lf_vertex_label(const lf_network *network, uint32_t vertex)
{
    uint32_t id = network->vertices[vertex].point;
    const lf_point *point = id ? lf_network_find_point(network, id) : NULL;
    return point ? point->label : "";
}

#endif
