/* A carotid bifurcation's three points, and its table of grades. */
#ifndef NASCET_H
#define NASCET_H

#include "tools/output/rows.h"

enum { CCA, ICA, ECA, CAROTID_ARTERIES };
extern const char *const carotid_names[CAROTID_ARTERIES];

#define UNSURE_OF_ORDER                                                                                                \
    "only the order of the points tells the ICA from the ECA, which look alike; label them to be sure"

/* Indices into the network's points: by label, and those without one in order. */
typedef struct {
    size_t at[CAROTID_ARTERIES];
    bool named[CAROTID_ARTERIES];
} carotid_points;

lf_status find_carotid_points(const lf_network *network, carotid_points *out, lf_error *err);

/* The point at the end of the branch that the point `id` marks a place on, or else `id`. */
uint32_t furthest_point(const lf_network *network, uint32_t id);

/* Sets `from->carotid`, if it is not set. Points that were taken in order are checked against the fork's shape. */
lf_status results_carotid(results *from, lf_error *err);

/* One row, for `from->carotid`, in a table of narrowing_columns. */
void add_nascet_row(table *rows, const results *from);

#endif
