/* A volume as the tracing and the fit see it. Positions are in the grid frame, a rigid copy of the world whose unit is
 * the finest voxel spacing and whose axes follow the volume's. Grey values are scaled so that the background is 0 and
 * the clicked lumen 1. So nothing downstream depends on a scan's units, orientation, gain or polarity. */
#ifndef LF_IMAGE_H
#define LF_IMAGE_H

#include "lib/measure/constants.h"
#include "lib/network/graph.h"
#include "lib/volume/volume.h"

typedef struct {
    const lf_volume *volume;
    int size[3];
    lf_affine index_to_grid, grid_to_index, grid_to_world, world_to_grid;
    double unit;       /* of the grid frame, in millimetres */
    double spacing[3]; /* in the grid frame */

    double zero, gain; /* scaled = (stored - zero) * gain */
    double noise;      /* its standard deviation, as the differences between nearby voxels show it */

    /* The contrast agent's range. Above it lie calcium and bone, and below it, in lung, clots and walls. */
    double ceiling, tissue;
    double unevenness; /* the standard deviation of the lumen's grey value along the network */
    double scatter;    /* the usual variance of its surroundings, which is infinite until that is known */
    bool bony;         /* bone lies near the network, as it does on CT */
    bool learnt;       /* from a network, and not only from clicks */

    double widest; /* the greatest radius seen at a click */
} lf_image;

/* What is brighter than this is no vessel at all. Where no bone has been seen, a vessel may be brighter than any so
 * far.
 */
static inline double lf_image_bone(const lf_image *image)
{
    return image->bony ? image->ceiling : lf_max(image->ceiling, LF_FIRST_CEILING);
}

/* Sets the frames. Grey values stay as they are until lf_image_calibrate(). */
lf_image lf_image_of(const lf_volume *volume);

/* Learns the background, the lumen, the noise and the widest radius from the surroundings of the clicks. Returns false
 * if the image is flat round all of them. */
bool lf_image_calibrate(lf_image *image, const lf_vec *clicks, int count);

/* Learns the grey values again along a traced or fitted graph, which is tidy. Returns false, and changes nothing,
 * if too little of it is a vessel. */
bool lf_image_learn(lf_image *image, const lf_graph *graph);

/* Whether the voxels are several labels, and not grey values. */
bool lf_image_has_labels(const lf_image *image);

/* Interpolates scaled grey values at `count` positions, which it overwrites. */
void lf_image_sample(const lf_image *image, lf_vec *positions, int count, double *out);

static inline double lf_image_at(const lf_image *image, lf_vec position)
{
    double grey;
    lf_image_sample(image, &position, 1, &grey);
    return grey;
}

/* The nearest position among the voxels' centres. */
lf_vec lf_image_inside(const lf_image *image, lf_vec position);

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
