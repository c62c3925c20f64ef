/* A quick look at a link's cross-section, straight from the image. */
#ifndef LF_PROBE_H
#define LF_PROBE_H

#include "cl/layout.h"
#include "host/image/image.h"

#define LF_PROBE_VOXELS 3 /* that one interpolated value averages, roughly */

typedef struct {
    lf_vec start, end, across[2];
    double radius[2];
} lf_tube;

/* A tube of one radius, a voxel each way from `at`. */
lf_tube lf_tube_at(lf_vec at, lf_vec heading, double radius);

lf_vec lf_sector_direction(const lf_tube *tube, int sector);

double lf_length_in_voxels(const lf_image *image, const lf_tube *tube);

/* The mean grey value in each direction, `voxels` voxels and `radii` radii outside the wall. Returns how many
 * independent voxels each mean is worth. */
double lf_probe_ring(const lf_image *image, const lf_tube *tube, double voxels, double radii, double out[LF_SECTORS]);

/* The mean grey value within half a radius of the axis. Returns how many independent voxels each section is worth. */
double lf_probe_core(const lf_image *image, const lf_tube *tube, double *out);

/* One of `count` directions spread evenly over the sphere, from the lowest z up. */
static inline lf_vec lf_sphere_direction(int index, int count)
{
    const double z = (2 * index + 1.0) / count - 1, angle = index * LF_PI * (3 - sqrt(5));
    return lf_xyz(sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z);
}

double lf_sector_median(const double sectors[LF_SECTORS]);

#endif
