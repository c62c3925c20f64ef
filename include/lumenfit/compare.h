/* A result against a reference: networks by the Rotterdam measures, masks by their overlap and their surfaces. Lengths
 * are millimetres. A value that cannot be given is NaN. */
#ifndef LUMENFIT_COMPARE_H
#define LUMENFIT_COMPARE_H

#include <lumenfit/network.h>
#include <lumenfit/volume.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LF_MAX_PATH_LENGTH 10000 /* millimetres from an inlet to an outlet */

/* The measures of Schaap et al. (2009). */
typedef struct {
    double ov; /* overlap, per cent */
    double of; /* overlap until the first error, per cent */
    double ot; /* overlap with the part that is 1.5 mm wide or more, per cent */
    double ai; /* mean distance inside the vessel */
} lf_overlap;

typedef struct {
    uint32_t inlet, outlet; /* vertex indices in the reference */
    uint32_t match;         /* the index of the vertex where the result's best-fitting path ends */
    double length;          /* of the reference's path */
    lf_overlap overlap;
} lf_path_score;

/* Read its fields freely. Only the library makes and frees one. */
typedef struct {
    lf_path_score *paths; /* one for each outlet of the reference */
    size_t path_count;
    lf_overlap mean;  /* each measure over the paths that have it */
    size_t unmatched; /* the result's paths that are no reference path's match; the measures do not see them */
} lf_comparison;

/* Scores each inlet-to-outlet path of `reference`, which needs radii, against the path of `result` that fits best. */
LF_API lf_status lf_compare_paths(const lf_network *result, const lf_network *reference, lf_comparison **out,
                                  lf_error *err);

/* Accepts NULL. */
LF_API void lf_comparison_free(lf_comparison *comparison);

/* Reads the challenge's reference.txt or result.txt, with "x y z [radius ...]" on each line from proximal to distal,
 * as a network of one branch. An unknown `space` means LPS. Without radii, they are 0, and the network serves
 * only as the result in lf_compare_paths(). */
LF_API lf_status lf_centreline_read(const char *path, lf_space space, lf_network **out, lf_error *err);

typedef struct {
    double dice;                                    /* 0 to 1 */
    double mean_distance, distance95, max_distance; /* from each surface voxel of either mask to the other's nearest */
    double result_volume, reference_volume;
} lf_mask_score;

/* A voxel of 0.5 or more is inside. The masks may be on different grids. Fails if one is empty, or is a scan. */
LF_API lf_status lf_compare_masks(const lf_volume *result, const lf_volume *reference, lf_mask_score *out,
                                  lf_error *err);

#ifdef __cplusplus
}
#endif
#endif
