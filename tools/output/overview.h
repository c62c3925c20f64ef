/* The three projections side by side, with the network over them. */
#ifndef OVERVIEW_H
#define OVERVIEW_H

#include "tools/output/canvas.h"

#include <lumenfit/projection.h>

typedef struct {
    lf_projections *projections;
    int left[3], top[3]; /* where each view starts */
    uint8_t *greys;      /* the scan alone, of the canvas's size */
    canvas canvas;
} overview;

/* Without `flat` the canvas has the network alone, to be laid over the greys. Free the overview even after a failure.
 */
lf_status overview_create(const lf_network *network, const lf_volume *volume, bool flat, overview *self, lf_error *err);
void overview_free(overview *self);

/* Where a view shows a world position, and a radius in millimetres. */
dot overview_place(const overview *self, int view, const double position[3], double radius);

#endif
