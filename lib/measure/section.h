/* Fitting a section's shape to the grey values. */
#ifndef LF_SECTION_H
#define LF_SECTION_H

#include "lib/measure/contour.h"
#include "lib/measure/equations.h"
#include "lib/volume/volume.h"

#define LF_USUAL_BLUR 1.25 /* voxels, at most; where discs find more, the lumen may be flat instead */

/* How a scan shows its vessels, when read by trilinear interpolation. */
typedef struct {
    const lf_volume *volume;
    double background, contrast; /* grey values, which become 0 and 1 */
    double noise;                /* as a share of the contrast */
    double variance, growth;     /* of the blur, along the finest axis; its growth with the square of the spacing */
    double network_background, network_contrast; /* the same two in the network's grey values; the contrast may be 0 */
    double unevenness;   /* of the lumen's grey value along the network, as a share of the contrast */
    double least_change; /* with no scan: of a vessel's width, in millimetres, that noise and blur do not explain */
    bool ellipses_only;  /* leave out the ripples, which is quicker */
} lf_optics;

/* Learns them at a few places spread over a fitted network. `volume` may be NULL; the contrast is then 0. */
lf_optics lf_optics_learn(const lf_network *network, const lf_volume *volume);

/* The blur in a station's plane, in millimetres: the geometric mean over its directions. */
double lf_blur_across(const lf_optics *optics, const lf_station *station);

/* Beside a shape's terms, these are unknown for the scan as a whole. The first two are relative changes. */
enum { LF_CONTRAST, LF_VARIANCE, LF_GROWTH, LF_OPTICS_TERMS };
_Static_assert(LF_CONTOUR_TERMS + LF_OPTICS_TERMS <= LF_UNKNOWNS, "they are solved for together");

typedef struct {
    lf_contour shape;
    lf_section_kind kind;
    double seen;   /* the share of the wall that the image shows, from 0 to 1 */
    double misfit; /* of the grey values there, as a share of the lumen's */
    bool by_calcium;
    bool spanned; /* the network's circle lay in one corner of this lumen */
} lf_fitted;

/* If `evidence` is not NULL, what this section says about the optics is added to its first LF_OPTICS_TERMS rows. */
lf_fitted lf_section_fit(const lf_optics *optics, const lf_station *station, lf_equations *evidence);

#endif
