/* The one measure of whether a vessel is there: how far a tube's core stands above what surrounds it, in standard
 * deviations of what noise and texture give where there is none. Growing, the check and the calibration all use it. */
#ifndef LF_EVIDENCE_H
#define LF_EVIDENCE_H

#include "host/image/probe.h"

typedef struct {
    double core;      /* the mean grey value near the axis */
    double surround;  /* the median round the wall */
    double flanks;    /* the greatest that two opposite sides both reach, as they do on a plate or in a valley */
    double darkest;   /* the lower quartile round the wall */
    double brightest; /* of all that touches the wall */
    double scatter;   /* the variance of the surroundings along the vessel */
    double voxels;    /* that the core is worth */
    double width;     /* the radius, in the voxels that lie across the vessel */
} lf_evidence;

lf_evidence lf_evidence_at(const lf_image *image, const lf_tube *tube);

/* The standard deviation of `core - surround` where there is no vessel. `scatter` is best a mean over some length. */
double lf_evidence_deviation(const lf_image *image, double scatter, double voxels);

/* Whether the core has a grey value that the contrast agent cannot have: that of bone, calcium or mere tissue. */
bool lf_is_too_bright(const lf_image *image, const lf_evidence *e);
bool lf_is_only_tissue(const lf_image *image, const lf_evidence *e);

/* Whether calcium or bone lies so many radii from a tube's axis. */
bool lf_holds_calcium(const lf_image *image, const lf_tube *tube, double radii);

#endif
