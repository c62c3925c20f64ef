/* Changing which nodes a graph has, and which of them are active. Each function takes a tidy graph, leaves it tidy,
 * and returns false when memory runs out. */
#ifndef LF_REMESH_H
#define LF_REMESH_H

#include "lib/network/graph.h"

/* The length that a model wants for a link. */
typedef double (*lf_wanted_length)(const lf_graph *graph, const lf_link *link, const void *model);

/* Bisects links that touch an active node and are longer than `stretch` times the wanted length. If those are more than
 * `most`, the ones with the greatest length times misfit go first (equation 11). `done` receives their number. */
bool lf_bisect(lf_graph *graph, lf_wanted_length wanted, const void *model, double stretch, int most, int *done);

/* Merges the active ends of links shorter than `shrink` times the wanted length, or turned back on themselves. This
 * lets a furcation slide along its branches, and two furcations become one. */
bool lf_collapse(lf_graph *graph, lf_wanted_length wanted, const void *model, double shrink);

/* Puts each active anchor on its click, and each other active end level with its click. */
void lf_place_points(lf_graph *graph);

/* Activates the nodes within `links` links of an active one. */
bool lf_spread_activity(lf_graph *graph, int links);

int lf_count_active(const lf_graph *graph);

#endif
