/* The wall of one knot. */
#ifndef LF_PATCH_H
#define LF_PATCH_H

#include "lib/surface/mesh.h"

#define LF_MAX_KNOT_RATIO 1000 /* of its greatest radius to its least */

/* Fills an empty mesh. Its fixed vertices with a name are those of the ports, taken from the surface's `vertices`.
 * Those without one only close the ports: their triangles are no part of the wall. `flawed` is set if the wall passes
 * through itself, and LF_ERR_ARGUMENT means that there is none. */
lf_status lf_patch_create(const lf_piece *pieces, int count, const lf_vec *vertices, lf_mesh *mesh, bool *flawed);

#endif
