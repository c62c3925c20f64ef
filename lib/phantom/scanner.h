/* From what is in each voxel to what a scanner shows there. */
#ifndef LF_SCANNER_H
#define LF_SCANNER_H

#include "lib/phantom/scene.h"

/* Applies the scene's blur, gain ramp and noise to `image`, which it spoils. Returns false if memory runs out. */
bool lf_scanner_acquire(lf_scene *scene, const int size[3], float *image, int16_t *voxels);

#endif
