#include "lib/measure/profile.h"

#include "lib/measure/constants.h"

enum { RAYS = 12, RINGS = 16, PLACES = 9 };

typedef struct {
    double signal, width;
} profile;

/* Each ring has the median over its directions, which a neighbour on one side does not change. */
static profile profile_at(const lf_optics *optics, const lf_station *station, double radius)
{
    const lf_affine *to_index = &optics->volume->to_index;
    const lf_vec u = lf_affine_turn(to_index, lf_vec_load(station->normal)),
                 v = lf_affine_turn(to_index, lf_vec_load(station->binormal));
    const double *shift = station->section.centre, step = (radius + 3 * lf_blur_across(optics, station)) / (RINGS - 1);
    const lf_vec centre =
        lf_step(lf_step(lf_affine_apply(to_index, lf_vec_load(station->position)), u, shift[0]), v, shift[1]);
    lf_vec rays[RAYS], places[RAYS];
    for (int k = 0; k < RAYS; k++)
        rays[k] = lf_step(lf_scale(u, cos(2 * LF_PI * k / RAYS)), v, sin(2 * LF_PI * k / RAYS));
    double rings[RINGS], greys[RAYS];
    for (int ring = 0; ring < RINGS; ring++) {
        for (int k = 0; k < RAYS; k++)
            places[k] = lf_step(centre, rays[k], ring * step);
        lf_volume_interpolate(optics->volume, places, RAYS, optics->background, 1 / optics->contrast, greys);
        rings[ring] = (lf_quantile(greys, RAYS, 0.45) + lf_quantile(greys, RAYS, 0.55)) / 2;
    }
    const double background = (rings[RINGS - 2] + rings[RINGS - 1]) / 2;
    profile found = {0};
    double half = 0;
    for (int ring = 0; ring < RINGS; ring++) {
        rings[ring] -= background;
        half = lf_max(half, rings[ring] / 2);
    }
    /* The far rings are wide, and would add mostly the error of the background. */
    for (int ring = 0; ring < RINGS && (ring < RINGS / 4 || rings[ring] > 0); ring++)
        found.signal += ring * lf_max(rings[ring] - half / 8, 0) * step * step;
    for (int ring = 1; ring < RINGS; ring++)
        if (rings[ring - 1] > half && rings[ring] <= half)
            found.width = step * (ring - (half - rings[ring]) / (rings[ring - 1] - rings[ring]));
    return found;
}

lf_comparison lf_compare_profiles(const lf_optics *optics, const lf_course *course, int narrowest, lf_stretch healthy,
                                  double radius)
{
    profile narrow = {0};
    for (int s = narrowest - 1; s <= narrowest + 1; s++) {
        const profile one = profile_at(optics, &course->stations[s], radius);
        narrow = (profile){narrow.signal + one.signal / 3, narrow.width + one.width / 3};
    }
    double signals[PLACES], widths[PLACES];
    for (int i = 0; i < PLACES; i++) {
        const int s = healthy.first + (healthy.last - healthy.first) * i / (PLACES - 1);
        const profile one = profile_at(optics, &course->stations[s], radius);
        signals[i] = lf_max(one.signal, 1e-9);
        widths[i] = lf_max(one.width, 1e-9);
    }
    const double width = lf_quantile(widths, PLACES, 0.5);
    for (int i = 0; i < PLACES; i++)
        widths[i] = fabs(widths[i] / width - 1);
    return (lf_comparison){lf_max(narrow.signal, 0) / lf_quantile(signals, PLACES, 0.5), narrow.width / width,
                           lf_quantile(widths, PLACES, 0.5) / LF_MEDIAN_DEVIATION};
}
