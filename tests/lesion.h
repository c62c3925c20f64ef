/* A scan of one gently bent artery with a lesion whose section is known exactly. It shares no code with the phantoms.
 */
#ifndef LESION_H
#define LESION_H

#include <lumenfit/lumenfit.h>

/* Lengths are millimetres. The lesion's middle is the volume's, and its flanks follow a cosine. */
typedef struct {
    uint64_t seed;       /* chooses the tilt, the section's turn, the lumen's brightness and the noise */
    double healthy[2];   /* the section's half axes away from the lesion */
    double narrowest[2]; /* and at its middle */
    double half_length;
    double eccentricity;            /* 1 puts the lumen that is left against the healthy wall */
    double corners;                 /* how far the section is drawn toward a triangle, as a share of its radius */
    double calcium;                 /* the radius of a ball of it that touches the narrowest lumen, or 0 */
    double crescent;                /* the angle, in radians, that a sheet of it covers there, or 0 */
    double side_branch;             /* the radius of one that leaves at the middle, or 0 */
    bool dark_voxel;                /* inside the wall, at the middle */
    bool fat;                       /* on one side, where there is otherwise muscle */
    double spacing[3], blur, noise; /* the noise is in Hounsfield units */
} lesion;

/* A healthy 5 mm artery on CTA. */
lesion lesion_defaults(uint64_t seed);

typedef struct {
    float *voxels;
    lf_volume *volume;
    lf_extractor *extractor; /* after an update from a point near each end */
    lf_course *course;
    const lf_station *middle;
} lesion_study;

lf_status study_lesion(const lesion *shape, lf_device *device, lesion_study *out, lf_error *err);
void free_study(lesion_study *study);

#endif
