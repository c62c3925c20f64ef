#include "host/image/evidence.h"

#include "lib/measure/constants.h"

enum { NEAR, FAR = NEAR + LF_SECTORS, INNER = FAR + 2 * LF_SECTORS, PLACES = INNER + LF_SECTORS };

/* The variance of values that come in pairs, from the lower quartile of their differences, which sees no edges. */
static double scatter_of(const double *values, int pairs)
{
    double changes[LF_SECTORS];
    for (int i = 0; i < pairs; i++, values += 2)
        changes[i] = fabs(values[1] - values[0]);
    return lf_square(lf_quantile(changes, pairs, 0.25) / LF_QUARTILE_DEVIATION) / 2;
}

/* The radius may be rough, and a neighbour close, so the darker of two rings counts in each direction. Texture is as
 * uneven within a chance streak as round it, so a lumen that is even along its length rules that out. */
lf_evidence lf_evidence_at(const lf_image *image, const lf_tube *tube)
{
    const lf_vec middle = lf_between(tube->start, tube->end, 0.5), axis = lf_cross(tube->across[0], tube->across[1]);
    const double radius = (tube->radius[0] + tube->radius[1]) / 2, lag = 0.5 * radius + lf_image_stretch(image, axis);
    lf_evidence e = {
        .flanks = -INFINITY,
        .width = radius / sqrt(lf_image_stretch(image, tube->across[0]) * lf_image_stretch(image, tube->across[1]))};
    e.voxels = lf_probe_core(image, tube, &e.core);
    lf_vec at[PLACES];
    for (int s = 0; s < LF_SECTORS; s++) {
        const lf_vec direction = lf_sector_direction(tube, s);
        const double voxel = lf_image_stretch(image, direction);
        const lf_vec far = lf_step(middle, direction, 1.45 * radius + 1.9 * voxel);
        at[NEAR + s] = lf_step(middle, direction, 1.1 * radius + 0.9 * voxel);
        at[FAR + 2 * s] = lf_step(far, axis, -lag);
        at[FAR + 2 * s + 1] = lf_step(far, axis, lag);
        at[INNER + s] =
            lf_step(lf_step(middle, lf_sector_direction(tube, s & ~1), 0.45 * radius), axis, s & 1 ? lag : -lag);
    }
    double greys[PLACES], *ring = greys + NEAR;
    lf_image_sample(image, at, PLACES, greys);
    const double white = lf_square(image->noise);
    e.scatter = lf_max(
        lf_min(scatter_of(greys + FAR, LF_SECTORS), LF_INNER_SCATTER * scatter_of(greys + INNER, LF_SECTORS / 2)),
        0.1 * white + 1e-4);
    e.brightest = -INFINITY;
    for (int s = 0; s < LF_SECTORS; s++) {
        e.brightest = lf_max(e.brightest, ring[s]);
        ring[s] = lf_min(ring[s] + 0.3 * image->noise, (greys[FAR + 2 * s] + greys[FAR + 2 * s + 1]) / 2);
    }
    for (int s = 0; s < LF_SECTORS / 2; s++)
        e.flanks = lf_max(e.flanks, lf_min(ring[s], ring[s + LF_SECTORS / 2]));
    e.surround = lf_sector_median(ring);
    e.darkest = lf_max(lf_quantile(ring, LF_SECTORS, 0.25), lf_min(e.surround, 0));
    return e;
}

/* White noise averages out over the core, and texture does not. Far more scatter than usual comes from a bend or a
 * furcation, and is no texture. */
double lf_evidence_deviation(const lf_image *image, double scatter, double voxels)
{
    const double white = lf_square(image->noise),
                 texture = lf_max(lf_min(scatter, LF_MOST_SCATTER * image->scatter) - 0.6 * white, 0);
    return sqrt(LF_TEXTURE_SHARE * texture + LF_NOISE_SHARE * white / voxels + lf_square(LF_LEAST_DEVIATION));
}

/* A thin core may owe its grey value to what touches it. And blur dims it, so where there is bone, a thin strut that is
 * as bright as the lumen is denser than that. */
bool lf_is_too_bright(const lf_image *image, const lf_evidence *e)
{
    const double dimmed = LF_BONE * (1 - 0.6 / lf_square(lf_max(e->width, 1.3)));
    return (e->width > LF_RESOLVED_WIDTH ? e->core : lf_max(e->core, e->brightest)) >
               lf_image_bone(image) + 2 * image->noise ||
           (image->bony && e->core > dimmed + 2 * image->noise / sqrt(e->voxels));
}

bool lf_is_only_tissue(const lf_image *image, const lf_evidence *e)
{
    return e->width > LF_PLAIN_WIDTH && e->core < image->tissue;
}

bool lf_holds_calcium(const lf_image *image, const lf_tube *tube, double radii)
{
    double ring[LF_SECTORS];
    lf_probe_ring(image, tube, 0, radii - 1, ring);
    return lf_quantile(ring, LF_SECTORS, 0.9) > image->ceiling + 2 * image->noise;
}
