/* Synthetic angiograms with exact truth. */
#ifndef LUMENFIT_PHANTOM_H
#define LUMENFIT_PHANTOM_H

#include <lumenfit/network.h>
#include <lumenfit/volume.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each value that is negative is the kind's own. */
typedef struct {
    uint64_t seed;     /* chooses the shape, the clicks and the noise */
    double spacing[3]; /* of the voxels, in millimetres */
    double noise;      /* its standard deviation, as a share of the lumen's contrast */
    double blur;       /* the Gaussian's standard deviation, in voxels */
    double ramp;       /* how much the gain changes across the volume; 0.2 is the paper's "20 % INU" */
} lf_phantom_options;

typedef struct {
    lf_volume *volume;
    lf_network *points; /* what a user would click: bare points or a sketch */
    lf_network *truth;  /* the wanted vessels, from click to click */
} lf_phantom;

LF_API lf_phantom_options lf_phantom_defaults(void);

/* The name of kind number `index`, or NULL past the last. `about`, if not NULL, receives a short description. */
LF_API const char *lf_phantom_kind(size_t index, const char **about);

/* `options` may be NULL for the defaults. The same arguments give the same phantom. */
LF_API lf_status lf_phantom_create(const char *kind, const lf_phantom_options *options, lf_phantom *out, lf_error *err);

/* Frees the three parts and clears them. */
LF_API void lf_phantom_free(lf_phantom *phantom);

#ifdef __cplusplus
}
#endif
#endif
