/* The flat faces at a surface's ends. */
#ifndef LF_CAPS_H
#define LF_CAPS_H

#include "lib/surface/tubes.h"

/* Appends the caps, with their vertices and triangles unless the surface is `open`, and counts the buried ends. False
 * if memory runs out. */
bool lf_surface_add_caps(lf_surface *surface, const lf_network *network, const lf_survey *survey, const lf_tubes *tubes,
                         bool open);

/* What a cap on this ring adds at most. Its triangles are fewer than twice this plus the ring's own vertices. */
size_t lf_cap_vertices(const lf_ring *ring);

#endif
