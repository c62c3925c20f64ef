/* A volume as the tracing and the fit see it. Positions are in the grid frame, a rigid copy of the world whose unit is
 * the finest voxel spacing and whose axes follow the volume's. Grey values are scaled so that the background is 0 and
 * the clicked lumen 1. So nothing downstream depends on a scan's units, orientation, gain or polarity. */
#ifndef LF_IMAGE_H
#define LF_IMAGE_H

#include "lib/volume/volume.h"

typedef struct {
    const lf_volume *volume;
    int size[3];
    lf_affine index_to_grid, grid_to_index, grid_to_world, world_to_grid;
    double unit;       /* of the grid frame, in millimetres */
    double spacing[3]; /* in the grid frame */

    double zero, gain; /* scaled = (stored - zero) * gain */
    double noise;      /* its standard deviation, as the differences between nearby voxels show it */

    double widest; /* the greatest radius seen at a click */
} lf_image;

/* Sets the frames. Grey values stay as they are until lf_image_calibrate(). */
lf_image lf_image_of(const lf_volume *volume);

/* Learns the background, the lumen, the noise and the widest radius from the surroundings of the clicks. Returns false
 * if the image is flat round all of them. */
bool lf_image_calibrate(lf_image *image, const lf_vec *clicks, int count);

/* Interpolates scaled grey values at `count` positions, which it overwrites. */
void lf_image_sample(const lf_image *image, lf_vec *positions, int count, double *out);

static inline double lf_image_at(const lf_image *image, lf_vec position)
{
    double grey;
    lf_image_sample(image, &position, 1, &grey);
    return grey;
}

/* A scaled grey value in the scan's own units. */
double lf_image_grey(const lf_image *image, double scaled);

static inline double lf_image_coarsest(const lf_image *image)
{
    return lf_max(lf_max(image->spacing[0], image->spacing[1]), image->spacing[2]);
}

/* The size of a voxel as seen along a unit vector. */
static inline double lf_image_stretch(const lf_image *image, lf_vec direction)
{
    const lf_vec *step = image->index_to_grid.column;
    return lf_length(lf_xyz(lf_dot(step[0], direction), lf_dot(step[1], direction), lf_dot(step[2], direction)));
}

#endif
