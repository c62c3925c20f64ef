#include "host/grow/look.h"

#include "host/image/evidence.h"
#include "lib/measure/constants.h"

/* Enough to cross from a vessel's axis into a branch, or to pass a furcation, a sac or calcium. */
static double full_trust(double radius)
{
    return 2.5 * radius + 5;
}

/* Blur dims only what is thin. On CT one contrast agent fills the arteries evenly, but on MRA flow dims them too. */
static bool is_vein(const lf_image *image, const lf_evidence *e, double lumen)
{
    const double dimmest = image->bony ? LF_VEIN_ON_CT : LF_VEIN * lf_min(lumen, 1) - image->unevenness;
    return e->width > LF_PLAIN_WIDTH && e->core + 2 * image->noise / sqrt(e->voxels) < dimmest;
}

lf_look lf_first_look(const lf_image *image, lf_bead bead)
{
    return (lf_look){
        .vessel = true, .trust = full_trust(bead.radius), .lumen = lf_image_at(image, bead.at), .width = bead.radius};
}

lf_look lf_next_look(const lf_image *image, const lf_look *last, lf_bead bead, lf_vec heading, double length,
                     bool on_ridge)
{
    const lf_tube section = lf_tube_at(bead.at, heading, bead.radius);
    const lf_evidence e = lf_evidence_at(image, &section);
    const double step = length - last->length, recent = lf_min(step / LF_TEXTURE_LENGTH, 1);
    lf_look look = *last;
    look.length = length;
    look.scatter = last->scatter > 0 ? last->scatter * pow(e.scatter / last->scatter, recent) : e.scatter;
    const double contrast = e.core - lf_max(e.flanks, e.surround);
    const bool enclosed = contrast > LF_ENCLOSED * (e.core - e.darkest);
    const bool tube =
        on_ridge && enclosed && contrast > LF_CONVINCING * lf_evidence_deviation(image, look.scatter, e.voxels);
    look.bone = lf_is_too_bright(image, &e) || (last->behind_bone && bead.radius > LF_MARROW * last->width);
    const bool vein = is_vein(image, &e, last->lumen);
    look.vessel = tube && !look.bone && !vein && !lf_is_only_tissue(image, &e);
    look.behind_bone = !look.vessel && (last->behind_bone || lf_max(e.core, e.brightest) > lf_image_bone(image));
    look.trust = last->trust - (look.behind_bone ? LF_BY_CALCIUM : 1) * step;
    if (look.vessel) {
        look.trust = lf_max(look.trust, lf_min(last->trust + step, full_trust(bead.radius)));
        look.lumen = lf_mix(last->lumen, e.core, recent);
        look.width = lf_mix(last->width, bead.radius, bead.radius > last->width ? recent : recent / 4);
    }
    return look;
}
