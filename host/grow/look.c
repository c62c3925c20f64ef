#include "host/grow/look.h"

#include "host/fit/probe.h"

#define ENCLOSED 0.65 /* the share of its contrast that a vessel keeps in its worst direction */
#define RESOLVED 2    /* voxels of radius, from which the core shows the lumen's own grey value */
#define WIDE 4        /* the radius from which blur no longer dims it */
#define LEAST_SHOWN 5 /* the length of such vessel before that value is relied on */

/* The contrast that a section needs. Texture counts up to a point, since fat beside muscle is no reason for doubt. */
#define LEAST_CONTRAST 0.12 /* of the lumen */
#define OVER_NOISE 1.5
#define OVER_TEXTURE 5
#define PLAIN_CONTRAST 0.45

#define DIMMEST 0.6              /* of the lumen; flow dims an artery this much on MRA */
#define DIMMEST_BEYOND_WALL 0.85 /* for a wider vessel */

#define LUMEN_MEMORY 30 /* lengths */
#define TEXTURE_MEMORY 10

typedef struct {
    double core;
    double contrast;  /* over what surrounds it, or 0 if that does not enclose it */
    double texture;   /* how much the surroundings vary */
    double brightest; /* of the core and, since a thin one may owe its grey value to that, of what touches it */
    bool resolved;
} section;

/* A neighbour may touch a vessel on one side. A plate goes on to two opposite sides, and the rim of something large to
 * half of them. The radius is rough, so the darker of two rings counts. */
static section cut_across(const lf_image *image, lf_bead bead, lf_vec heading)
{
    lf_vec u = lf_normal_to(heading), v = lf_cross(heading, u);
    double ring[LF_SECTORS], far[LF_SECTORS], across = -INFINITY;
    lf_tube tube = {lf_step(bead.at, heading, -1), lf_step(bead.at, heading, 1), {u, v}, {bead.radius, bead.radius}};
    lf_probe_ring(image, &tube, 0.7, 0.1, ring);
    lf_probe_ring(image, &tube, 1.7, 0.5, far);
    section s = {.resolved = bead.radius > RESOLVED * sqrt(lf_image_stretch(image, u) * lf_image_stretch(image, v))};
    tube.radius[0] = tube.radius[1] = 0.7 * bead.radius;
    lf_probe_core(image, &tube, &s.core);
    s.brightest = lf_max(s.core, lf_image_at(image, bead.at));
    double usual = lf_sector_median(far);
    for (int k = 0; k < LF_SECTORS; k++) {
        s.brightest = s.resolved ? s.brightest : lf_max(s.brightest, ring[k]);
        ring[k] = lf_min(ring[k], far[k]);
        far[k] = fabs(far[k] - usual);
    }
    s.texture = lf_sector_median(far) / 0.6745;
    for (int k = 0; k < LF_SECTORS / 2; k++)
        across = lf_max(across, lf_min(ring[k], ring[k + LF_SECTORS / 2]));
    s.contrast = s.core - lf_max(across, lf_sector_median(ring));
    s.contrast = s.contrast > ENCLOSED * (s.core - lf_quantile(ring, LF_SECTORS, 0.25)) ? s.contrast : 0;
    return s;
}

/* Enough to cross from a vessel's axis into a branch, or to pass a furcation, a sac or calcium. */
static double full_trust(double radius)
{
    return 2.5 * radius + 5;
}

lf_look lf_first_look(const lf_image *image, lf_bead bead)
{
    lf_look look = {.vessel = true, .trust = full_trust(bead.radius), .lumen = 1, .width = bead.radius};
    if (bead.radius > 1.25 * RESOLVED * sqrt(lf_image_coarsest(image))) {
        look.shown = LEAST_SHOWN;
        look.lumen = lf_max(cut_across(image, bead, lf_xyz(0, 0, 1)).core, LEAST_CONTRAST);
    }
    return look;
}

/* One contrast agent fills a network, and blur dims only what is thin. So what is much brighter than the way so far is
 * bone, what is much wider behind bone is marrow, and what is dimmer is a vein or an organ. */
static bool is_foreign(const section *s, double radius, const lf_look *look, double noise)
{
    double dimmest = look->crossed_wall && radius > look->width ? DIMMEST_BEYOND_WALL : DIMMEST;
    return look->glare > LF_BONE_GLARE ||
           (look->crossed_bone && (look->glare > LF_NEAR_BONE_GLARE || radius > 1.6 * look->width)) ||
           (s->resolved && look->shown >= LEAST_SHOWN && s->core + noise < dimmest * look->lumen);
}

lf_look lf_next_look(const lf_image *image, const lf_look *last, lf_bead bead, lf_vec heading, double length,
                     bool on_ridge)
{
    section s = cut_across(image, bead, heading);
    double step = length - last->length, noise = image->noise;
    lf_look look = *last;
    look.length = length;
    look.texture = lf_mix(last->texture, s.texture, lf_min(step / TEXTURE_MEMORY, 1));
    /* Blur and slow flow dim even a resolved vessel somewhat, so a wider one may be brighter. */
    double expected = last->lumen * lf_clamp(sqrt(bead.radius / last->width), 1, last->width > WIDE ? 1 : 1.5);
    look.glare = last->shown < LEAST_SHOWN ? 0 : (s.brightest - 2 * noise) / expected;
    double needed =
        lf_max(lf_clamp(OVER_TEXTURE * look.texture / last->lumen, LEAST_CONTRAST, PLAIN_CONTRAST) * last->lumen,
               OVER_NOISE * noise);
    bool tube = on_ridge && s.contrast > needed;
    look.vessel = tube && !is_foreign(&s, bead.radius, &look, noise);
    look.trust =
        lf_max(last->trust - step, look.vessel ? lf_min(last->trust + step, full_trust(bead.radius)) : -INFINITY);
    look.crossed_wall |= !tube;
    look.crossed_bone |= look.glare > LF_BONE_GLARE;
    if (look.vessel && s.resolved) {
        look.shown += step;
        double share = lf_min(step / lf_min(look.shown, LUMEN_MEMORY), 1);
        look.lumen = lf_max(lf_mix(last->lumen, s.core, share), LEAST_CONTRAST);
        look.width = lf_mix(last->width, bead.radius, share);
        look.crossed_wall = look.crossed_bone = false;
    }
    return look;
}
