/* Pictures of a scan round a network. Lengths are world millimetres (RAS). */
#ifndef LUMENFIT_PROJECTION_H
#define LUMENFIT_PROJECTION_H

#include <lumenfit/network.h>
#include <lumenfit/volume.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A parallel projection. The pixel (x, y) shows the line through `origin + pixel * (x * right + y * down)`. */
typedef struct {
    int width, height;
    double pixel, origin[3];
    double right[3], down[3]; /* unit vectors */
    uint8_t *shades;          /* row after row from the top; vessels are bright, even if they are dark in the scan */
} lf_projection;

/* Read its fields freely. Only the library makes and frees one. */
typedef struct {
    lf_projection views[3];   /* coronal, sagittal and axial, at one scale: along the scan's axes nearest to those */
    double background, lumen; /* typical grey values beside and inside the vessels */
} lf_projections;

/* Projects the greatest intensities within a curved slab that holds the network and fills the view, so that bone
 * before or behind a vessel does not hide it. The views fit side by side into `width` by `height` pixels, each from 16
 * to 16384. */
LF_API lf_status lf_projections_create(const lf_network *network, const lf_volume *volume, int width, int height,
                                       lf_projections **out, lf_error *err);

/* The same views through the whole depth of the network's box, which show the vessels that it leaves out too. */
LF_API lf_status lf_projections_create_whole(const lf_network *network, const lf_volume *volume, int width, int height,
                                             lf_projections **out, lf_error *err);

/* The projections' window: the shade, from 0 to 1, of a value in a picture whose greatest is `brightest`. Both are
 * scaled so that the background is 0 and the lumen 1. It is linear up to the lumen and logarithmic above. */
LF_API double lf_projection_shade(double value, double brightest);

/* Accepts NULL. */
LF_API void lf_projections_free(lf_projections *projections);

#ifdef __cplusplus
}
#endif
#endif
