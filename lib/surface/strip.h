/* The row of triangles between two closed loops of vertices. */
#ifndef LF_STRIP_H
#define LF_STRIP_H

#include "lib/base/vec.h"

#include <stdint.h>

/* At least three vertices with consecutive indices. */
typedef struct {
    const lf_vec *places;
    int first, count;
} lf_loop;

/* Writes a triangle for each vertex of either loop. They face outward if both loops run anticlockwise round the way
 * from `behind` to `ahead`. */
void lf_strip(lf_loop behind, lf_loop ahead, uint32_t (*triangles)[3]);

#endif
