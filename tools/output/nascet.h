/* A carotid bifurcation's three points, and its table of grades. */
#ifndef NASCET_H
#define NASCET_H

#include "tools/output/rows.h"

enum { CCA, ICA, ECA, CAROTID_ARTERIES };
extern const char *const carotid_names[CAROTID_ARTERIES];

/* Indices into the network's points: by label, and those without one in order. */
lf_status find_carotid_points(const lf_network *network, size_t points[CAROTID_ARTERIES], lf_error *err);

/* Sets `from->carotid`, if it is not set. */
lf_status results_carotid(results *from, lf_error *err);

/* One row, for `from->carotid`, in a table of narrowing_columns. */
void add_nascet_row(table *rows, const results *from);

#endif
