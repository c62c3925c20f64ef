/* Drawing smooth strokes, and writing PNG. */
#ifndef CANVAS_H
#define CANVAS_H

#include "lib/base/text.h"

#include <stdint.h>

/* A place in pixels, with a stroke's half width there. */
typedef struct {
    double x, y, radius;
} dot;

typedef struct {
    uint8_t red, green, blue, alpha;
} colour;

/* Strokes gather into one shape, which filling or outlining paints and forgets. */
typedef struct {
    int width, height;
    colour *pixels;
    float *depth; /* how far each pixel lies inside the shape, plus a margin; 0 is well outside */
} canvas;

/* It starts transparent. False if memory runs out; free it either way. */
bool canvas_create(canvas *self, int width, int height);
void canvas_free(canvas *self);

void canvas_stroke(canvas *self, dot from, dot to);

/* Writes the anatomical letters, the digits 0, 1, 2 and 5, '.' and 'm', centred on `at`. */
void canvas_letter(canvas *self, dot at, const char *words);

void canvas_fill(canvas *self, colour paint);
void canvas_outline(canvas *self, colour paint);

/* Appends a PNG file of colours, or of grey bytes. */
void put_png(lf_text *out, const void *pixels, int width, int height, bool coloured);

/* Appends the same as a data URL, in quotation marks. */
void put_png_address(lf_text *out, const void *pixels, int width, int height, bool coloured);

#endif
