/* One course in the report: two cuts along its axis at right angles, and under them its diameter, on the same axis of
 * distance. */
#include "lib/base/error.h"
#include "lib/base/vec.h"
#include "tools/output/page.h"
#include "tools/output/rows.h"

#include <lumenfit/straighten.h>
#include <stdlib.h>

enum { LEFT = 30, RIGHT = 34, WIDEST = 1100, PLOT = 84, GAP = 2, HEAD = 20, FOOT = 20 }; /* pixels */

typedef struct {
    lf_text *page;
    const lf_course *course;
    double scale;      /* pixels to a millimetre, along the course and in the cuts */
    double cut;        /* the height of each */
    double base, rise; /* of the plot: where 0 is, and the pixels to a millimetre */
} figure;

static double x_of(const figure *f, size_t station)
{
    return LEFT + f->scale * f->course->stations[station].distance;
}

/* The value of 1, 2 or 5 times a power of ten that is next above `least`. */
static double round_step(double least)
{
    double decade = pow(10, floor(log10(least)));
    return decade * (2 * decade >= least ? 2 : 5 * decade >= least ? 5 : 10);
}

/* The window follows the branch's own brightness, so that thin vessels show as well as trunks. */
static void shade_cut(const lf_volume *straight, int which, const lf_projections *greys, uint8_t *out)
{
    const int64_t side = lf_volume_get_layout(straight)->size[0], count = lf_volume_get_layout(straight)->size[2];
    const float *middle = (const float *)lf_volume_get_voxels(straight) + side * side / 2;
    double contrast = greys->lumen - greys->background, own = 0;
    for (int64_t s = 0; s < count; s++)
        own += (middle[s * side * side] - greys->background) / contrast / (double)count;
    contrast *= lf_max(own, 0.4);
    double brightest = 0;
    for (int64_t v = 0; v < side * side * count; v++)
        brightest = lf_max(brightest, (middle[v - side * side / 2] - greys->background) / contrast);
    for (int64_t y = side / 2; y >= -side / 2; y--)
        for (int64_t s = 0; s < count; s++) {
            double value = (middle[s * side * side + y * (which ? side : 1)] - greys->background) / contrast;
            *out++ = (uint8_t)(255 * lf_projection_shade(value, brightest));
        }
}

static void put_cut(const figure *f, const lf_volume *straight, int which, const lf_projections *greys)
{
    const int side = (int)lf_volume_get_layout(straight)->size[0], count = (int)f->course->station_count;
    const double top = which * (f->cut + GAP), step = f->scale * f->course->length / (count - 1);
    uint8_t *shades = malloc((size_t)side * (size_t)count + 1);
    f->page->failed |= !shades;
    if (!shades)
        return;
    shade_cut(straight, which, greys, shades);
    lf_text_print(f->page,
                  "<image x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" preserveAspectRatio=\"none\" href=",
                  LEFT - step / 2, top, step * count, f->cut);
    put_png_address(f->page, shades, count, side, false);
    lf_text_put(f->page, "/><path class=\"wall over\" d=\"");
    for (int sign = 1; sign >= -1; sign -= 2)
        for (size_t s = 0; s < f->course->station_count; s++) {
            const lf_section *section = &f->course->stations[s].section;
            double across = section->centre[which] + sign * section->reach[(which + 1 - sign) * LF_OUTLINE_POINTS / 4];
            lf_text_print(f->page, "%c%.1f %.1f", s ? ' ' : 'M', x_of(f, s), top + f->cut / 2 - f->scale * across);
        }
    lf_text_put(f->page, "\"/>");
    free(shades);
}

static void put_band(const figure *f, const char *class, size_t first, size_t last)
{
    lf_text_print(f->page, "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\"/>", class,
                  x_of(f, first), f->base - PLOT, lf_max(x_of(f, last) - x_of(f, first), 2), PLOT);
}

static const char *doubt_of(const lf_station *station)
{
    return station->support < 0.5 ? "unsupported" : station->shared ? "shared" : NULL;
}

static void put_doubts(const figure *f)
{
    const lf_station *stations = f->course->stations;
    for (size_t s = 1, first = 0; s <= f->course->station_count; s++)
        if (s == f->course->station_count || doubt_of(&stations[s]) != doubt_of(&stations[first])) {
            if (doubt_of(&stations[first]))
                put_band(f, doubt_of(&stations[first]), first, s - 1);
            first = s;
        }
}

static void put_axes(const figure *f)
{
    const double end = LEFT + f->scale * f->course->length, up = round_step(20 / f->rise),
                 on = round_step(44 / f->scale);
    for (int k = 0; k * up * f->rise <= PLOT; k++)
        lf_text_print(f->page,
                      "<path class=\"grid\" d=\"M%d %.1fH%.1f\"/><text class=\"end\" x=\"%d\" y=\"%.1f\">%g</text>",
                      LEFT, f->base - k * up * f->rise, end, LEFT - 5, f->base - k * up * f->rise + 4, k * up);
    for (int k = 0; k * on <= f->course->length; k++)
        lf_text_print(f->page, "<text x=\"%.1f\" y=\"%.1f\">%g%s</text>", LEFT + k * on * f->scale, f->base + 15,
                      k * on, (k + 1) * on > f->course->length ? " mm" : "");
}

/* From the least to the greatest width, or two standard errors to each side of the diameter. */
static void put_range(const figure *f, bool errors)
{
    const size_t count = f->course->station_count;
    lf_text_print(f->page, "<path class=\"%s\" d=\"M", errors ? "error" : "range");
    for (size_t i = 0; i < 2 * count; i++) {
        const size_t s = i < count ? i : 2 * count - 1 - i;
        const lf_section *section = &f->course->stations[s].section;
        const double width = errors      ? section->diameter + (i < count ? 2 : -2) * fmax(section->error, 0)
                             : i < count ? section->greatest_width
                                         : section->least_width;
        lf_text_print(f->page, " %.1f %.1f", x_of(f, s), f->base - f->rise * fmax(width, 0));
    }
    lf_text_put(f->page, "\"/>");
}

static void put_diameters(const figure *f)
{
    const lf_station *stations = f->course->stations;
    const size_t count = f->course->station_count;
    put_range(f, false);
    put_range(f, true);
    lf_text_put(f->page, "<path class=\"diameter\" d=\"M");
    for (size_t s = 0; s < count; s++)
        lf_text_print(f->page, " %.1f %.1f", x_of(f, s), f->base - f->rise * fmax(stations[s].section.diameter, 0));
    lf_text_put(f->page, "\"/>");
}

void put_grade(lf_text *page, const lf_narrowing *narrowing)
{
    if (narrowing->finding == LF_STENOSIS)
        lf_text_print(page, isnan(narrowing->error) ? "%.0f %%" : "%.0f ± %.0f %%", narrowing->by_diameter,
                      narrowing->error);
    else
        lf_text_put(page, narrowing->finding == LF_GAP ? "gap" : finding_name(narrowing->finding));
}

static void put_narrowing(const figure *f, const lf_narrowing *n)
{
    put_band(f, "narrowing", n->first, n->last);
    lf_text_print(f->page, "<path class=\"least\" d=\"M%.1f %.1fv-%d\"/><text class=\"grade\" x=\"%.1f\" y=\"%.1f\">",
                  x_of(f, n->narrowest), f->base, PLOT, x_of(f, n->narrowest), f->base - PLOT - 4);
    put_grade(f->page, n);
    lf_text_put(f->page, "</text>");
    for (int k = 0; k < 2 && n->finding == LF_STENOSIS; k++) {
        size_t s = k ? n->reference_after : n->reference_before;
        lf_text_print(f->page, "<circle class=\"reference\" cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\"/>", x_of(f, s),
                      f->base - f->rise * fmax(f->course->stations[s].section.least_width, 0));
    }
}

lf_status put_profile(lf_text *page, const lf_course *course, const lf_volume *volume, const lf_projections *greys,
                      lf_error *err)
{
    lf_volume *straight;
    LF_TRY(lf_course_straighten(course, volume, 0, &straight, err));
    const lf_volume_layout *layout = lf_volume_get_layout(straight);
    double across = (double)layout->size[0] * layout->to_world[0][0], widest = 2 * course->least_radius;
    for (size_t s = 0; s < course->station_count; s++)
        widest = fmax(widest, course->stations[s].section.greatest_width);
    double zoom = course->narrowing_count ? 2 : 1,
           scale = zoom * lf_clamp(230 / course->length, 56 / across, 90 / across);
    figure f = {page, course, lf_min(WIDEST / course->length, scale), .rise = PLOT / (1.1 * widest)};
    f.cut = f.scale * across;
    f.base = 2 * f.cut + GAP + HEAD + PLOT;
    const double width = LEFT + f.scale * course->length + RIGHT;
    lf_text_print(page, "<svg width=\"%.0f\" viewBox=\"0 0 %.0f %.0f\">", width, width, f.base + FOOT);
    put_cut(&f, straight, 0, greys);
    put_cut(&f, straight, 1, greys);
    put_doubts(&f);
    put_axes(&f);
    put_diameters(&f);
    for (size_t n = 0; n < course->narrowing_count; n++)
        put_narrowing(&f, &course->narrowings[n]);
    lf_text_put(page, "</svg>");
    lf_volume_free(straight);
    return LF_OK;
}
