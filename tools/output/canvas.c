#include "tools/output/canvas.h"

#include "lib/base/base64.h"
#include "lib/base/vec.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

#define MARGIN 2.0 /* pixels */

bool canvas_create(canvas *self, int width, int height)
{
    size_t count = (size_t)width * (size_t)height;
    *self = (canvas){width, height, calloc(count, sizeof *self->pixels), calloc(count, sizeof *self->depth)};
    return self->pixels && self->depth;
}

void canvas_free(canvas *self)
{
    free(self->pixels);
    free(self->depth);
}

void canvas_stroke(canvas *self, dot from, dot to)
{
    const lf_vec a = lf_xyz(from.x, from.y, 0), b = lf_xyz(to.x, to.y, 0);
    const double reach = lf_max(from.radius, to.radius) + MARGIN;
    int low[2], end[2];
    for (int k = 0; k < 2; k++) {
        low[k] = (int)lf_clamp(lf_min(a.v[k], b.v[k]) - reach, 0, k ? self->height : self->width);
        end[k] = (int)lf_clamp(lf_max(a.v[k], b.v[k]) + reach + 1, 0, k ? self->height : self->width);
    }
    for (int y = low[1]; y < end[1]; y++)
        for (int x = low[0]; x < end[0]; x++) {
            double t = lf_nearest_on_segment(lf_xyz(x, y, 0), a, b);
            double depth =
                MARGIN + lf_mix(from.radius, to.radius, t) - lf_distance(lf_xyz(x, y, 0), lf_between(a, b, t));
            float *kept = &self->depth[y * self->width + x];
            *kept = (float)lf_max(*kept, depth);
        }
}

void canvas_letter(canvas *self, dot at, const char *words)
{
    /* For each character, the x and y of the corners of one line through a grid of 5 by 7. */
    static const char characters[] = "RLAPSI0125.m";
    static const char *const lines[] = {"060030414233032346",
                                        "000646",
                                        "0620463414",
                                        "06003041423303",
                                        "413010010213334445361605",
                                        "103020261636",
                                        "103041453616050110",
                                        "1120261636",
                                        "01103041420646",
                                        "400003334445361605",
                                        "2626",
                                        "06020312232623324346"};
    const double unit = 1.8;
    for (const char *c = words; *c; c++) {
        const char *known = strchr(characters, *c);
        double left = at.x + unit * (6.0 * (double)(c - words) - 3.0 * (double)strlen(words) + 1),
               top = at.y - 3 * unit;
        for (const char *p = known ? lines[known - characters] : "00"; p[2]; p += 2)
            canvas_stroke(self, (dot){left + unit * (p[0] - '0'), top + unit * (p[1] - '0'), at.radius},
                          (dot){left + unit * (p[2] - '0'), top + unit * (p[3] - '0'), at.radius});
    }
}

static colour over(colour below, colour paint, double share)
{
    double own = share * paint.alpha / 255, alpha = own + (1 - own) * below.alpha / 255, t = own / alpha;
    return (colour){(uint8_t)lf_mix(below.red, paint.red, t), (uint8_t)lf_mix(below.green, paint.green, t),
                    (uint8_t)lf_mix(below.blue, paint.blue, t), (uint8_t)(255.5 * alpha)};
}

static void paint_shape(canvas *self, colour paint, bool outline)
{
    for (int i = 0; i < self->width * self->height; i++)
        if (self->depth[i] > 0) {
            double depth = self->depth[i] - MARGIN, share = outline ? 1 - fabs(depth) : lf_min(0.5 + depth, 1);
            if (share > 0)
                self->pixels[i] = over(self->pixels[i], paint, share);
            self->depth[i] = 0;
        }
}

void canvas_fill(canvas *self, colour paint)
{
    paint_shape(self, paint, false);
}

void canvas_outline(canvas *self, colour paint)
{
    paint_shape(self, paint, true);
}

void put_png(lf_text *out, const void *pixels, int width, int height, bool coloured)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = coloured ? PNG_FORMAT_RGBA : PNG_FORMAT_GRAY,
                       .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *file = malloc(size);
    if (file && png_image_write_to_memory(&image, file, &size, 0, pixels, 0, NULL))
        lf_text_bytes(out, file, size);
    else
        out->failed = true;
    free(file);
}

void put_png_address(lf_text *out, const void *pixels, int width, int height, bool coloured)
{
    lf_text file = {0};
    put_png(&file, pixels, width, height, coloured);
    lf_text_put(out, "\"data:image/png;base64,");
    lf_text_base64(out, file.at, file.size);
    lf_text_put(out, "\"");
    out->failed |= file.failed;
    free(file.at);
}
