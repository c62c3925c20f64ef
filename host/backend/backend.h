/* A back end: the batch operations on one image. Everything above this table is written once. */
#ifndef LF_BACKEND_H
#define LF_BACKEND_H

#include "host/image/pyramid.h"

#include <lumenfit/extractor.h>

#define LF_MAX_COST_BATCH 1024

typedef struct lf_backend lf_backend;

/* Every count is above zero. */
struct lf_backend {
    /* For up to LF_MAX_COST_BATCH bricks, each of which starts inside the volume. */
    lf_status (*trace_cost)(lf_backend *self, const lf_brick *bricks, int count, lf_cost_brick *out, lf_error *err);

    /* Finds each line's voxels and keeps them, with the lines, for normal_equations(). `voxels` receives the counts. */
    lf_status (*project)(lf_backend *self, const lf_line *lines, int count, const lf_rival *rivals, int rival_count,
                         int *voxels, lf_error *err);

    /* Takes and gives one item for each line of the last projection. */
    lf_status (*normal_equations)(lf_backend *self, lf_shape shape, const lf_parameters *parameters, lf_normal *out,
                                  lf_error *err);

    /* Brick b has the cones from first_cones[b] up to first_cones[b + 1]. */
    lf_status (*voxelise)(lf_backend *self, const lf_sampling *sampling, const lf_cone *cones, const int *first_cones,
                          int count, lf_mask_brick *out, lf_error *err);

    void (*release)(lf_backend *self);
};

/* The device and the pyramid must outlive the back end. Without a pyramid, it can only voxelise. */
lf_status lf_backend_create(lf_device *device, lf_pyramid *pyramid, lf_backend **out, lf_error *err);
lf_status lf_reference_create(lf_pyramid *pyramid, lf_backend **out, lf_error *err);
lf_status lf_opencl_create(lf_device *device, lf_pyramid *pyramid, lf_backend **out, lf_error *err);

/* Accepts NULL. */
void lf_backend_free(lf_backend *backend);

/* The LF_DISC_ENTRIES values that lf_disc() interpolates. */
const float *lf_disc_table(void);

/* How many runs of 8 voxels a line's box has. */
static inline int lf_chunk_count(const lf_line *line)
{
    return (line->size[0] + 7) / 8 * line->size[1] * line->size[2];
}

#endif
