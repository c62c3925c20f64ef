/* Networks made vertex by vertex. */
#ifndef DRAWING_H
#define DRAWING_H

#include "lib/base/text.h"
#include "tests/helpers.h"

typedef struct {
    lf_text vertices, edges;
    int count;
} drawing;

/* Adds a vertex, joined to number `from` unless that is negative, and returns its number. */
int draw(drawing *d, int from, lf_vec at, double radius, const char *label);

/* Leaves the network in the file "drawn.json" too. */
lf_network *finish(drawing *d);

#endif
