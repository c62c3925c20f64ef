/* A volume as a browser can hold it. */
#ifndef VOXELS_H
#define VOXELS_H

#include "tools/view/replies.h"

/* Makes a parcel of `head`, with a "grid" added to it, and the voxels in 16 bits. A volume too large for a texture is
 * averaged in blocks. */
void pack_voxels(lf_text *reply, json_t *head, const lf_volume *volume);

#endif
