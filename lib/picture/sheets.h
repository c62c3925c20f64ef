/* The greatest intensities along each of the scan's axes, on the scan's own grid. */
#ifndef LF_SHEETS_H
#define LF_SHEETS_H

#include "lib/volume/volume.h"

#include <lumenfit/network.h>

/* The sheet along axis k has the other two axes, in their order. Its shades run from 0 to 1. */
typedef struct {
    int low[3], size[3]; /* the box of voxels that is projected */
    double background, lumen;
    float *shades[3];
} lf_sheets;

/* Projects the network's box, widened by `margin` millimetres: the `whole` of it, or a slab that holds the network.
 * False if memory runs out; free the sheets either way. */
bool lf_sheets_create(const lf_network *network, const lf_volume *volume, double margin, bool whole, lf_sheets *sheets);
void lf_sheets_free(lf_sheets *sheets);

/* The shade of sheet `axis` at a voxel index, by bilinear interpolation; 0 outside the box. */
double lf_sheet_shade(const lf_sheets *sheets, int axis, lf_vec index);

#endif
