/* The image at each scale of the tracing, and the filters that read it. Coarse layers are made where they are asked
 * for, so that the work follows the vessels and not the volume. */
#ifndef LF_PYRAMID_H
#define LF_PYRAMID_H

#include "cl/layout.h"
#include "host/image/image.h"
#include "lib/base/array.h"

typedef struct {
    const lf_image *image;
    int scale_count, page_count;
    lf_layer layers[LF_MAX_SCALES];
    lf_scale_plan plans[LF_MAX_SCALES];
    LF_ARRAY(lf_filter) filters;
    uint16_t *cells[LF_MAX_SCALES]; /* from layer 1 on */
    bool *made[LF_MAX_SCALES];      /* for each block of cells */
} lf_pyramid;

/* A range of cells, both ends included. */
typedef struct {
    int low[3], high[3];
} lf_box;

/* `pyramid` starts as zeros, and needs lf_pyramid_free() even if memory runs out. */
bool lf_pyramid_create(lf_pyramid *pyramid, const lf_image *image);
void lf_pyramid_free(lf_pyramid *pyramid);

/* The radius of the vessel that gives a cost brick's `scale`. */
double lf_radius_at_scale(int scale);

/* The radius that the coarsest scale is for. */
double lf_pyramid_widest(const lf_pyramid *pyramid);

/* The cells of layer `scale` that a brick's filters read. They may reach past the border. */
lf_box lf_pyramid_patch(const lf_pyramid *pyramid, int scale, lf_brick brick);

/* Copies a box of a layer, x fastest. The border continues outward. */
void lf_pyramid_read(lf_pyramid *pyramid, int layer, lf_box box, float *out);

#endif
