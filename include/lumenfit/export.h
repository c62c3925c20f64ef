/* A fitted network's centrelines, in the files of other programs. Lengths are millimetres, and each file states its
 * frame. On failure an existing file is left as it was. */
#ifndef LUMENFIT_EXPORT_H
#define LUMENFIT_EXPORT_H

#include <lumenfit/network.h>

#ifdef __cplusplus
extern "C" {
#endif

/* VTK PolyData (.vtp) as VMTK wants it: a smooth polyline from an inlet to each outlet, each with points of its own.
 * The second arm of a loop, and a second inlet, get a further path each. */
LF_API lf_status lf_export_paths(const lf_network *network, const char *path, lf_error *err);

/* VTK PolyData (.vtp) with the network's own vertices, and a polyline for each branch. */
LF_API lf_status lf_export_graph(const lf_network *network, const char *path, lf_error *err);

/* 3D Slicer markups (.mrk.json): a curve for each branch, with its radii. */
LF_API lf_status lf_export_curves(const lf_network *network, const char *path, lf_error *err);

/* SWC, which holds only trees. `loops_cut`, if not NULL, receives how many loops were opened. */
LF_API lf_status lf_export_swc(const lf_network *network, const char *path, size_t *loops_cut, lf_error *err);

#ifdef __cplusplus
}
#endif
#endif
