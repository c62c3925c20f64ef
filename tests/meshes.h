/* What can be said of a surface from its triangles alone. */
#ifndef MESHES_H
#define MESHES_H

#include <lumenfit/surface.h>

typedef struct {
    int rim_edges;     /* with a triangle on one side only */
    int faults;        /* edges that are walked twice the same way, and vertices that have not exactly one fan */
    int intersections; /* of an edge with a triangle that does not share a corner with it */
    int euler;         /* vertices - edges + triangles */
    double volume, area;
    double least_angle, sharpest_fold; /* degrees */
    double share_over_30;              /* of the triangles, by their least angle */
    double where[3];                   /* an intersection, or else the sharpest fold */
} mesh_facts;

mesh_facts examine_mesh(const lf_surface *surface);

#endif
