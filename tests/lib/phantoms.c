/* The scanner does to a phantom what it says, and each kind shows what it is for. */
#include "lib/volume/volume.h"
#include "tests/studio.h"

static double grey_at(const lf_volume *volume, lf_vec world)
{
    const lf_vec index = lf_affine_apply(&volume->to_index, world);
    double grey;
    lf_volume_interpolate(volume, &index, 1, 0, 1, &grey);
    return grey;
}

typedef struct {
    double mean, deviation, correlation; /* the last between neighbours in a row */
    double least, greatest;
} statistics;

/* Of the first `slices` slices. */
static statistics statistics_of(const lf_volume *volume, int64_t slices)
{
    const int16_t *voxels = volume->voxels;
    const int64_t count = volume->layout.size[0] * volume->layout.size[1] * slices - 1;
    double sum = 0, squares = 0, products = 0;
    statistics s;
    for (int64_t v = 0; v < count; v++) {
        sum += voxels[v];
        squares += lf_square(voxels[v]);
        products += (double)voxels[v] * voxels[v + 1];
    }
    s.mean = sum / (double)count;
    s.deviation = sqrt(squares / (double)count - s.mean * s.mean);
    s.correlation = (products / (double)count - s.mean * s.mean) / lf_square(s.deviation);
    lf_volume_find_range(volume, &s.least, &s.greatest);
    return s;
}

static void noise_has_its_size_and_its_grain(void)
{
    studio s = open_studio((setting){.size = {40, 40, 20}, .voxel = {0.5}, .grain = 0.9});
    scan_soft(&s, 0.4, 30);
    const statistics all = statistics_of(s.volume, 40);
    AT_MOST(fabs(all.mean - 45), 1.5);
    WITHIN_SHARE(all.deviation, 30, 0.03);
    WITHIN_SHARE(all.correlation, exp(-0.25 / lf_square(0.9)), 0.03);
    WITHIN_SHARE(statistics_of(s.volume, 1).deviation, 30, 0.08);
    close_studio(&s);
}

/* Where there is next to no signal, the magnitude follows Rayleigh's distribution. */
static void mr_noise_is_rician(void)
{
    studio s = open_studio((setting){.size = {30, 30, 20}, .voxel = {0.5}, .background = 0.01});
    scan_mr(&s, 0.7, 40);
    const statistics all = statistics_of(s.volume, 40);
    WITHIN_SHARE(all.mean, 40 * sqrt(LF_PI / 2), 0.02);
    WITHIN_SHARE(all.deviation, 40 * sqrt(2 - LF_PI / 2), 0.03);
    CU_ASSERT(all.least >= 0 && all.correlation > 0.05);
    close_studio(&s);
}

/* As a share of the contrast, for a scene of 200 and 1200. */
static double undershoot(const studio *s)
{
    return (200 - statistics_of(s->volume, 1).least) / 1000;
}

static void sharp_kernels_overshoot_and_mr_rings(void)
{
    studio s = open_studio((setting){.size = {24, 24, 8}, .voxel = {0.5}, .background = 200, .lumen = 1200});
    upright(&s, 0, 6, LUMEN);
    scan_soft(&s, 0.4, 0);
    AT_MOST(undershoot(&s), 0);
    scan_sharp(&s, 0.4, 0);
    AT_MOST(fabs(undershoot(&s) - 0.07), 0.03);
    WITHIN_SHARE(grey_at(s.volume, XYZ(0, 0, 0)), 1200, 0.002);
    scan_mr(&s, 0.5, 0);
    AT_MOST(fabs(undershoot(&s) - 0.09), 0.03);
    CU_ASSERT(grey_at(s.volume, XYZ(8, 0, 0)) > 210); /* the second ring */
    close_studio(&s);
}

static void thick_slices_are_not_blurred_as_pixels_are(void)
{
    studio s = open_studio((setting){.size = {16, 16, 18}, .voxel = {0.4, 0.4, 2}, .level = true});
    cut(&s, upright(&s, 0, 5, LUMEN), XYZ(0, 0, 1), XYZ(0, 0, 1));
    scan_soft(&s, 0.4, 0);
    WITHIN_SHARE(grey_at(s.volume, XYZ(0, 0, 0)), 360, 0.03);
    AT_MOST(grey_at(s.volume, XYZ(0, 0, 2)), 55);
    close_studio(&s);
}

static void a_shadow_dims_the_lumen_alone(void)
{
    studio s = open_studio((setting){.size = {24, 12, 30}, .voxel = {0.5}, .background = 100, .lumen = 500});
    upright(&s, 0, 2, LUMEN);
    ball(&s, XYZ(4.5, 0, 0), 1.5, 900);
    dim(&s, XYZ(0, 0, 0), 12, 0.6);
    scan_soft(&s, 0, 0);
    WITHIN_SHARE(grey_at(s.volume, XYZ(0, 0, 5)), 260, 0.01);
    WITHIN_SHARE(grey_at(s.volume, XYZ(0, 0, 9)), 380, 0.01);
    WITHIN_SHARE(grey_at(s.volume, XYZ(0, 0, 13)), 500, 0.01);
    WITHIN_SHARE(grey_at(s.volume, XYZ(4.5, 0, 0)), 900, 0.01);
    close_studio(&s);
}

/* Without noise and ramp, the scan along the true axis is as bright as the truth says. */
static statistics clean_kind(const char *kind, double *dimmest)
{
    lf_phantom_options options = lf_phantom_defaults();
    options.noise = options.ramp = 0;
    lf_phantom phantom;
    MUST(lf_phantom_create(kind, &options, &phantom, &err));
    *dimmest = INFINITY;
    for (const lf_vertex *v = phantom.truth->vertices; v < phantom.truth->vertices + phantom.truth->vertex_count; v++) {
        if (v->radius > 2.35)
            WITHIN_SHARE(grey_at(phantom.volume, lf_vec_load(v->position)), v->lumen, 0.12);
        *dimmest = lf_min(*dimmest, v->lumen);
    }
    const statistics all = statistics_of(phantom.volume, phantom.volume->layout.size[2]);
    lf_phantom_free(&phantom);
    return all;
}

static void each_kind_shows_what_it_is_for(void)
{
    double lumen, greatest;
    greatest = clean_kind("sharp", &lumen).greatest;
    CU_ASSERT(greatest > 1.04 * lumen);
    greatest = clean_kind("ringing", &lumen).greatest;
    CU_ASSERT(greatest > 1.08 * lumen);
    greatest = clean_kind("thick", &lumen).greatest;
    CU_ASSERT(greatest == lumen);
    greatest = clean_kind("uneven", &lumen).greatest;
    CU_ASSERT(greatest > 1.5 * lumen);
    greatest = clean_kind("calcified", &lumen).greatest;
    CU_ASSERT(greatest > 2 * lumen);
    const statistics abdomen = clean_kind("abdomen", &lumen);
    CU_ASSERT(abdomen.greatest > 2 * lumen && abdomen.least == -90);
    lf_phantom grainy = make_phantom("grainy", 1);
    CU_ASSERT(statistics_of(grainy.volume, 2).correlation > 0.6);
    lf_phantom_free(&grainy);
}

SUITE(phantoms, TEST(noise_has_its_size_and_its_grain), TEST(mr_noise_is_rician),
      TEST(sharp_kernels_overshoot_and_mr_rings), TEST(thick_slices_are_not_blurred_as_pixels_are),
      TEST(a_shadow_dims_the_lumen_alone), TEST(each_kind_shows_what_it_is_for));
