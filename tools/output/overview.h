/* Two rows of three projections, with the network over them: a slab that holds it, and below that the whole depth. */
#ifndef OVERVIEW_H
#define OVERVIEW_H

#include "tools/output/canvas.h"

#include <lumenfit/measure.h>
#include <lumenfit/projection.h>

enum { OVERVIEW_VIEWS = 6 };

typedef struct {
    lf_projections *projections, *whole;
    int left[OVERVIEW_VIEWS], top[OVERVIEW_VIEWS]; /* where each view starts */
    uint8_t *greys;                                /* the scan alone, of the canvas's size */
    canvas canvas;
} overview;

/* Without `flat` the canvas has the network alone, to be laid over the greys. Free the overview even after a failure.
 */
lf_status overview_create(const lf_network *network, const lf_survey *survey, const lf_volume *volume, bool flat,
                          overview *self, lf_error *err);
void overview_free(overview *self);

/* Where a view shows a world position, and a radius in millimetres. */
dot overview_place(const overview *self, int view, const double position[3], double radius);

#endif
