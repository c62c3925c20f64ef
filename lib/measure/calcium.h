/* Calcium is several times as bright as the lumen, and its blur spreads over the wall beside it. This finds it on a
 * section's plane, so that its bloom can be taken off. Lengths are in units of the blur, and the lumen's grey is 1. */
#ifndef LF_CALCIUM_H
#define LF_CALCIUM_H

#include "lib/measure/constants.h"
#include "lib/measure/contour.h"

#define LF_MAX_PATCH 39

/* A square of pixels one unit apart, row by row, with the plane's origin in the middle. */
typedef struct {
    int size; /* odd */
    float at[LF_MAX_PATCH * LF_MAX_PATCH];
} lf_patch;

static inline lf_flat lf_patch_spot(const lf_patch *patch, int pixel)
{
    const int half = patch->size / 2, row = pixel / patch->size;
    return (lf_flat){pixel % patch->size - half, row - half};
}

/* The greatest value within `reach` pixels of a spot, along each axis. */
double lf_patch_peak(const lf_patch *patch, lf_flat spot, int reach);

#define LF_MAX_GRAINS 256

/* Points whose blurred images add up to the calcium's. */
typedef struct {
    int count;
    float u[LF_MAX_GRAINS], v[LF_MAX_GRAINS], height[LF_MAX_GRAINS];
} lf_calcium;

/* Explains what the greys have beyond the lumen within `wall`, which may be NULL. */
void lf_calcium_find(const lf_patch *greys, const lf_wall *wall, lf_calcium *calcium);

double lf_calcium_bloom(const lf_calcium *calcium, lf_flat spot);

/* The middle and the radius of what is left of the greys within `reach` of the origin, once the bloom is taken off.
 * False if nothing is. */
bool lf_calcium_leaves(const lf_calcium *calcium, const lf_patch *greys, double reach, lf_flat *middle, double *radius);

#endif
