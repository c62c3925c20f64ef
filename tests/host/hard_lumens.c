/* Lumens that are hard to size: beside calcium or a flap, in thick slices or coarse noise, very thin or very long. */
#include "tests/studio.h"

#define ORIGIN XYZ(0, 0, 0)

static double diameter_of(double area)
{
    return 2 * sqrt(area / LF_PI);
}

/* A plaque as wide as the lumen, centred on its wall, leaves it all but a lens. */
static void calcium_is_not_lumen(void)
{
    const double radius = 2.2, open = (LF_PI / 3 + sqrt(3) / 2) * radius * radius;
    studio s = open_studio((setting){.size = {16, 16, 38}, .voxel = {0.4}});
    upright(&s, 0, radius, LUMEN);
    rod(&s, XYZ(0, radius, -3.5), XYZ(0, radius, 3.5), radius, 1050);
    scan_soft(&s, 0.33, 14);
    FIT(&s, XYZ(0, 0, -16), XYZ(0, 0, 16));
    WITHIN_SHARE(area_near(&s, ORIGIN, 2.5, 0.5), open, 0.19);
    close_studio(&s);
}

static void a_horseshoe_of_calcium_beside_a_vein_is_graded(void)
{
    studio s = open_studio((setting){.size = {30, 18, 60}, .voxel = {0.5, 0.5, 0.7}, .background = 65, .lumen = 420});
    upright(&s, -9, 4.4, 275);
    cut(&s, rod(&s, XYZ(-0.7, 0, -3), XYZ(-0.7, 0, 3), 3.5, 1250), XYZ(0.8, 0, 0), XYZ(1, 0, 0));
    narrow(&s, upright(&s, 0, 2.3, LUMEN), ORIGIN, 0.55, 3, 5);
    scan_soft(&s, 0.57, 12);
    const lf_network *network = FIT(&s, XYZ(0, 0, -25), XYZ(0, 0, 25));
    double grade, off_axis = 0;
    for (size_t v = 0; v < network->vertex_count; v++)
        off_axis = lf_max(off_axis, hypot(network->vertices[v].position[0], network->vertices[v].position[1]));
    AT_MOST(off_axis, 0.7);
    CU_ASSERT(network->gap_count == 0);
    CU_ASSERT(count_findings(&s, &grade) == 1);
    AT_MOST(fabs(grade - 55), 12);
    close_studio(&s);
}

/* The true lumen is a segment of the aorta's circle. */
static void a_flap_bounds_the_true_lumen(void)
{
    const double radius = 14, chord = 4, half_angle = acos(chord / radius);
    studio s = open_studio((setting){.size = {44, 44, 76}, .voxel = {0.8}, .lumen = 340});
    cut(&s, upright(&s, 0, radius, LUMEN), XYZ(chord, 0, 0), XYZ(-1, 0, 0));
    cut(&s, upright(&s, 0, radius, LUMEN), XYZ(chord - 2, 0, 0), XYZ(1, 0, 0));
    scan_soft(&s, 0.5, 17);
    CU_ASSERT(FIT(&s, XYZ(9, 0, -28), XYZ(9, 0, 28))->gap_count == 0);
    WITHIN_SHARE(area_near(&s, ORIGIN, INFINITY, 0.5), radius * radius * (half_angle - sin(2 * half_angle) / 2), 0.2);
    close_studio(&s);
}

static int limb_at(lf_vec at)
{
    return at.z < 2.5 ? 1 : at.x < 0 ? 2 : 3;
}

/* Labels are names, so a limb with a lower one is not dimmer or narrower. Refusing the map is right too. */
static void labels_are_not_grey_values(void)
{
    lf_vec clicks[3];
    studio s = open_studio((setting){.size = {38, 18, 42}, .voxel = {0.6}});
    paint_fork(&s, 2.6, 1.9, clicks);
    scan_as_mask(&s, limb_at);
    if (try_clicks(&s, clicks, 3) == LF_OK) {
        const lf_survey *survey = survey_of(&s);
        CU_ASSERT(survey->course_count == 3);
        for (const lf_course *limb = survey->courses; limb < survey->courses + survey->course_count; limb++)
            AT_MOST(fabs(limb->mean_radius - (limb->stations[limb->station_count / 2].position[2] < 0 ? 2.6 : 1.9)),
                    0.2);
        CU_ASSERT(count_findings(&s, NULL) == 0);
    } else {
        CONTAINS(err.message, "label");
    }
    close_studio(&s);
}

static void correlated_noise_makes_no_stenosis(void)
{
    lf_vec clicks[3];
    studio s = open_studio((setting){.size = {34, 12, 40}, .voxel = {0.5}, .lumen = 295, .grain = 0.8});
    paint_fork(&s, 1.4, 1, clicks);
    int findings = 0;
    for (int scan = 0; scan < 12; scan++) {
        scan_soft(&s, 0.38, 50);
        fit_clicks(&s, clicks, 3);
        findings += count_findings(&s, NULL);
    }
    AT_MOST(findings, 0);
    close_studio(&s);
}

static void a_dim_furcation_keeps_its_width(void)
{
    lf_vec clicks[3];
    studio s = open_studio((setting){.size = {36, 14, 42}, .voxel = {0.5}});
    paint_fork(&s, 2.1, 1.5, clicks);
    dim(&s, ORIGIN, 9, 0.7);
    scan_soft(&s, 0.33, 15);
    const lf_network *network = fit_clicks(&s, clicks, 3);
    CU_ASSERT(network->gap_count == 0);
    AT_MOST(1.5 - radius_of_rank(network, 0), 0.4);
    close_studio(&s);
}

static void thick_slices_do_not_widen_a_slanted_tube(void)
{
    const lf_vec way = lf_unit(XYZ(1, 0, 0.45));
    studio s = open_studio((setting){.size = {44, 16, 32}, .voxel = {0.4, 0.4, 2}, .level = true});
    rod(&s, lf_scale(way, -30), lf_scale(way, 30), 1, LUMEN);
    scan_soft(&s, 0.28, 12);
    FIT(&s, lf_scale(way, -17), lf_scale(way, 17));
    WITHIN_SHARE(diameter_of(area_near(&s, ORIGIN, INFINITY, 0.5)), 2, 0.125);
    close_studio(&s);
}

static void expect_sized_or_marked(studio *s, double radius)
{
    const lf_network *network = FIT(s, XYZ(0, 0, -12), XYZ(0, 0, 12));
    size_t marked = 0;
    for (size_t v = 0; v < network->vertex_count; v++)
        marked += network->vertices[v].unresolved;
    if (2 * marked <= network->vertex_count)
        WITHIN_SHARE(radius_of_rank(network, 0.5), radius, 0.25);
}

static void a_tube_one_voxel_wide_is_sized_or_marked_unresolved(void)
{
    studio s = open_studio((setting){.size = {16, 16, 32}, .voxel = {0.5}, .lumen = 410});
    upright(&s, 0, 0.26, LUMEN);
    scan_soft(&s, 0.33, 8);
    expect_sized_or_marked(&s, 0.26);
    scan_sharp(&s, 0.33, 12);
    expect_sized_or_marked(&s, 0.26);
    scan_mr(&s, 0.7, 8);
    expect_sized_or_marked(&s, 0.26);
    close_studio(&s);
}

static lf_vec along_aorta(double z)
{
    return XYZ(9 * sin(z / 70), 6 * cos(z / 95), z);
}

static void a_long_aorta_keeps_its_radius(void)
{
    studio s = open_studio((setting){.size = {52, 46, 720}, .voxel = {1}, .lumen = 430, .grain = -1, .level = true});
    for (int part = 0; part < 3; part++) {
        lf_vec through[26];
        for (int i = 0; i < LF_COUNT(through); i++)
            through[i] = along_aorta(250.0 * part + 10 * i - 375);
        bent(&s, through, LF_COUNT(through), 10, LUMEN);
    }
    scan_soft(&s, 0.4, 20);
    const lf_network *network = FIT(&s, along_aorta(-345), along_aorta(345));
    WITHIN_SHARE(radius_of_rank(network, 0), 10, 0.05);
    WITHIN_SHARE(radius_of_rank(network, 1), 10, 0.05);
    close_studio(&s);
}

static void a_side_branch_is_measured_outside_its_parent(void)
{
    studio s = open_studio((setting){.size = {62, 34, 60}, .voxel = {0.8}});
    upright(&s, -14, 10.5, LUMEN);
    rod(&s, XYZ(-14, 0, 0), XYZ(40, 0, 0), 2.4, LUMEN);
    scan_soft(&s, 0.55, 15);
    FIT(&s, XYZ(-14, 0, -22), XYZ(-14, 0, 22), XYZ(21, 0, 0));
    const lf_survey *survey = survey_of(&s);
    double thinnest = INFINITY;
    for (size_t c = 0; c < survey->course_count; c++)
        thinnest = lf_min(thinnest, survey->courses[c].mean_radius);
    CU_ASSERT(survey->course_count == 3);
    WITHIN_SHARE(thinnest, 2.4, 0.06);
    close_studio(&s);
}

SUITE(hard_lumens, TEST(calcium_is_not_lumen), TEST(a_horseshoe_of_calcium_beside_a_vein_is_graded),
      TEST(a_flap_bounds_the_true_lumen), TEST(labels_are_not_grey_values), TEST(correlated_noise_makes_no_stenosis),
      TEST(a_dim_furcation_keeps_its_width), TEST(thick_slices_do_not_widen_a_slanted_tube),
      TEST(a_tube_one_voxel_wide_is_sized_or_marked_unresolved), TEST(a_long_aorta_keeps_its_radius),
      TEST(a_side_branch_is_measured_outside_its_parent));
