#include "host/image/probe.h"

#include <string.h>

#define MAX_SECTIONS 4

_Static_assert(LF_SECTORS == 16, "the table of cosines is for 16");

lf_vec lf_sector_direction(const lf_tube *tube, int sector)
{
    static const double cosines[LF_SECTORS] = {1,  0.92388,  0.70711,  0.38268,  0, -0.38268, -0.70711, -0.92388,
                                               -1, -0.92388, -0.70711, -0.38268, 0, 0.38268,  0.70711,  0.92388};
    return lf_step(lf_scale(tube->across[0], cosines[sector]), tube->across[1], cosines[(sector + 12) % LF_SECTORS]);
}

lf_tube lf_tube_at(lf_vec at, lf_vec heading, double radius)
{
    const lf_vec u = lf_normal_to(heading);
    return (lf_tube){lf_step(at, heading, -1), lf_step(at, heading, 1), {u, lf_cross(heading, u)}, {radius, radius}};
}

double lf_length_in_voxels(const lf_image *image, const lf_tube *tube)
{
    return lf_length(lf_affine_turn(&image->grid_to_index, lf_sub(tube->end, tube->start)));
}

double lf_probe_ring(const lf_image *image, const lf_tube *tube, double voxels, double radii, double out[LF_SECTORS])
{
    int sections = lf_iclamp((int)(lf_length_in_voxels(image, tube) / 2 + 0.5), 1, MAX_SECTIONS);
    lf_vec at[LF_SECTORS * MAX_SECTIONS];
    double values[LF_SECTORS * MAX_SECTIONS];
    for (int s = 0; s < LF_SECTORS; s++) {
        lf_vec direction = lf_sector_direction(tube, s);
        double gap = voxels * lf_image_stretch(image, direction);
        for (int i = 0; i < sections; i++) {
            double t = (i + 0.5) / sections;
            at[s * sections + i] = lf_step(lf_between(tube->start, tube->end, t), direction,
                                           (1 + radii) * lf_mix(tube->radius[0], tube->radius[1], t) + gap);
        }
    }
    lf_image_sample(image, at, LF_SECTORS * sections, values);
    for (int s = 0; s < LF_SECTORS; s++) {
        out[s] = 0;
        for (int i = 0; i < sections; i++)
            out[s] += values[s * sections + i] / sections;
    }
    return LF_PROBE_VOXELS * sections;
}

double lf_probe_core(const lf_image *image, const lf_tube *tube, double *out)
{
    enum { SPOKES = 4, MOST = 8 };
    double length = lf_length_in_voxels(image, tube), values[MOST * SPOKES];
    int sections = lf_iclamp((int)ceil(length), 1, MOST);
    lf_vec at[MOST * SPOKES];
    for (int i = 0; i < sections * SPOKES; i++) {
        int section = i / SPOKES;
        double t = (section + 0.5) / sections;
        at[i] = lf_step(lf_between(tube->start, tube->end, t),
                        lf_sector_direction(tube, (4 * i + 2 * (section & 1)) % LF_SECTORS),
                        0.45 * lf_mix(tube->radius[0], tube->radius[1], t));
    }
    lf_image_sample(image, at, sections * SPOKES, values);
    *out = 0;
    for (int i = 0; i < sections * SPOKES; i++)
        *out += values[i] / (sections * SPOKES);
    double width = 0.9 * (tube->radius[0] + tube->radius[1]) /
                   (lf_image_stretch(image, tube->across[0]) + lf_image_stretch(image, tube->across[1]));
    return lf_min(lf_square(1.4 + 0.7 * width), LF_PROBE_VOXELS * SPOKES);
}

double lf_sector_median(const double sectors[LF_SECTORS])
{
    double copy[LF_SECTORS];
    memcpy(copy, sectors, sizeof copy);
    double upper = lf_quantile(copy, LF_SECTORS, 0.5), lower = copy[0];
    for (int s = 1; s < LF_SECTORS / 2; s++)
        lower = lf_max(lower, copy[s]);
    return (lower + upper) / 2;
}
