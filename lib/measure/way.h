/* Finding ways through a fitted network. */
#ifndef LF_WAY_H
#define LF_WAY_H

#include "lib/base/array.h"

#include <lumenfit/network.h>

/* A leg is an edge in one direction: twice its index, plus one if it is taken backward. A way is a list of legs, each
 * starting where the one before it stops. */
typedef struct {
    const lf_network *network;
    int *first;       /* for each vertex, a leg that starts there, or -1 */
    int *next;        /* for each leg, another with the same start, or -1 */
    uint32_t *branch; /* for each edge, its branch's id */
} lf_map;

/* False if memory runs out. Free the map either way. */
bool lf_map_create(const lf_network *network, lf_map *map);
void lf_map_free(lf_map *map);

static inline uint32_t lf_leg_start(const lf_map *map, int leg)
{
    const lf_edge *edge = &map->network->edges[leg / 2];
    return leg % 2 ? edge->to : edge->from;
}

static inline uint32_t lf_leg_end(const lf_map *map, int leg)
{
    return lf_leg_start(map, leg ^ 1);
}

int lf_map_degree(const lf_map *map, uint32_t vertex);

/* The leg that follows, or -1 at an end or a furcation. */
int lf_leg_onward(const lf_map *map, int leg);

/* A furcation holds its widest branch's radius. Where the next vertex is close, that one has this branch's own. */
double lf_leg_end_radius(const lf_map *map, int leg);

bool lf_way_of_branch(const lf_branch *branch, lf_ints *way);

/* The leg by which the vessel goes on, or -1. It goes through a furcation where two branches of like width are in line.
 */
int lf_leg_through(const lf_map *map, int leg);

/* The whole vessel that a branch is part of. */
bool lf_way_of_vessel(const lf_map *map, const lf_branch *branch, lf_ints *way);

/* The shortest way between two points, by their ids. */
lf_status lf_way_between(const lf_map *map, uint32_t from, uint32_t to, lf_ints *way, lf_error *err);

#endif
