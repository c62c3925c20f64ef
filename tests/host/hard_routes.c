/* Routes that are hard to judge: through a clot, across a wall, into bone, and from clicks far off the axis. */
#include "tests/studio.h"

#define ORIGIN XYZ(0, 0, 0)
#define CLOT 9.0 /* half its length */

/* An artery of 7 mm whose middle is soft tissue, like its wall. */
static const lf_network *fit_closed_artery(studio *s, double background)
{
    *s = open_studio((setting){.size = {26, 26, 62}, .voxel = {0.6}, .background = background});
    upright(s, 0, 3.9, 45);
    for (int side = -1; side <= 1; side += 2)
        cut(s, upright(s, 0, 3.5, LUMEN), XYZ(0, 0, side * CLOT), XYZ(0, 0, -side));
    scan_soft(s, 0.42, 19);
    return FIT(s, XYZ(0, 0, -23), XYZ(0, 0, 23));
}

static void expect_gap_at_the_clot(const lf_network *network)
{
    double length = 0;
    for (size_t g = 0; g < network->gap_count; g++) {
        length += network->gaps[g].length;
        AT_MOST(fabs(network->gaps[g].position[2]), CLOT);
    }
    WITHIN_SHARE(length, 2 * CLOT, 0.4);
}

/* Against air, the clot is three quarters as bright as the lumen. */
static void a_clot_in_lung_is_an_occlusion(void)
{
    studio s;
    expect_gap_at_the_clot(fit_closed_artery(&s, -830));
    close_studio(&s);
}

static void the_vessel_beside_an_occlusion_has_support(void)
{
    studio s;
    const lf_network *network = fit_closed_artery(&s, 45);
    expect_gap_at_the_clot(network);
    int unsupported = 0;
    for (const lf_vertex *v = network->vertices; v < network->vertices + network->vertex_count; v++)
        unsupported += fabs(v->position[2]) > CLOT + 4 && v->support < 0.5;
    AT_MOST(unsupported, 0);
    close_studio(&s);
}

#define WALL 0.94 /* about two voxels */

static studio paint_neighbours(double radius)
{
    studio s = open_studio((setting){.size = {20, 14, 36}, .voxel = {0.5}});
    for (int side = -1; side <= 1; side += 2)
        upright(&s, side * (radius + WALL / 2), radius, LUMEN);
    return s;
}

static bool crossing_is_a_gap(studio *s, double radius)
{
    return FIT(s, XYZ(-radius - WALL / 2, 0, -13), XYZ(radius + WALL / 2, 0, 13))->gap_count > 0;
}

static void a_step_between_two_tubes_of_a_mask_is_a_gap(void)
{
    for (int wide = 0; wide < 2; wide++) {
        const double radius = wide ? 2 : 1;
        studio s = paint_neighbours(radius);
        scan_as_mask(&s, NULL);
        CU_ASSERT(crossing_is_a_gap(&s, radius));
        close_studio(&s);
    }
}

static void a_step_across_a_dark_wall_is_a_gap(void)
{
    studio s = paint_neighbours(1.05);
    int silent = 0;
    for (int scan = 0; scan < 8; scan++) {
        scan_soft(&s, 0.32, 15);
        silent += !crossing_is_a_gap(&s, 1.05);
    }
    AT_MOST(silent, 0);
    close_studio(&s);
}

static void two_clicks_lead_from_an_aorta_into_a_twig(void)
{
    const lf_vec inlet = XYZ(-14, 0, -22);
    studio s = open_studio((setting){.size = {70, 42, 62}, .voxel = {0.7}});
    upright(&s, -14, 14, LUMEN);
    rod(&s, XYZ(-14, 0, 0), XYZ(45, 0, 0), 1.4, LUMEN);
    scan_sharp(&s, 0.46, 22);
    const lf_network *network = FIT(&s, inlet, XYZ(28, 0, 0));
    AT_MOST(lf_distance(lf_vec_load(vertex_of(network, 1)->position), inlet), 3);
    AT_MOST(area_near(&s, ORIGIN, INFINITY, 1), LF_PI * lf_square(1.1 * 14));
    close_studio(&s);
}

/* From the root of the aorta up, over the arch, and down. `share` runs from 0 to 1. */
static lf_vec along_arch(double share)
{
    const double turn = lf_clamp((share - 0.25) / 0.3, 0, 1) * LF_PI;
    const double drop = 290 * (lf_max(0.25 - share, 0) + lf_max(share - 0.55, 0));
    return XYZ(28 * cos(turn), 4 * sin(5 * share), 42 + 28 * sin(turn) - drop);
}

/* The spine lies against the descending aorta. So does a vein of the lung, which offers a short cut through the heart
 * to the root. All are equally bright. */
static void landmarks_off_the_axis_of_an_aorta_mark_one_branch(void)
{
    const double radius = 12;
    lf_vec through[41], clicks[9];
    studio s = open_studio((setting){.size = {120, 56, 176}, .voxel = {1.4, 1.4, 1}, .level = true});
    for (int level = 0; level < 6; level++)
        rod(&s, XYZ(-50, 6, 24.0 * level - 72), XYZ(-50, 6, 24.0 * level - 69), 10, LUMEN);
    ball(&s, XYZ(6, 0, -22), 11, LUMEN);
    bent(&s, CLICKS(XYZ(6, 0, -22), XYZ(-8, 1, -18), XYZ(-11.5, 2, -8), XYZ(-9, 3, 4)), 2.5, LUMEN);
    for (int i = 0; i < LF_COUNT(through); i++)
        through[i] = along_arch(i / 40.0);
    bent(&s, through, LF_COUNT(through), radius, LUMEN);
    scan_soft(&s, 0.7, 25);
    lf_random random = {1};
    for (int round = 0; round < 3; round++) {
        for (int c = 0; c < LF_COUNT(clicks); c++)
            clicks[c] = lf_step(along_arch(0.92 - 0.11 * c), lf_unit(lf_random_offset(&random, 1)), radius / 2);
        const lf_network *network = fit_clicks(&s, clicks, LF_COUNT(clicks));
        AT_MOST((double)network->branch_count, 1);
        CU_ASSERT(network->gap_count == 0);
    }
    close_studio(&s);
}

/* An artery with two branches lies against a ridge of bone. Struts of bone as wide as a vessel lead away from it. */
static studio paint_skull_base(lf_vec tips[6])
{
    studio s = open_studio((setting){.size = {44, 36, 48}, .voxel = {0.5, 0.5, 0.7}, .lumen = 330});
    rod(&s, XYZ(-5, 0, -12), XYZ(-5, 0, 6), 3.2, 900);
    for (int strut = 0; strut < 6; strut++) {
        const lf_vec foot = XYZ(-5, 0, 3.4 * strut - 11);
        tips[strut] = lf_step(foot, lf_unit(XYZ(-1, strut % 3 - 1, 0.25 * (strut - 2.5))), 11);
        rod(&s, foot, lf_between(foot, tips[strut], 1.3), 1.1 + 0.2 * strut, 1000 - 70.0 * strut);
    }
    upright(&s, 0, 2, LUMEN);
    bent(&s, CLICKS(XYZ(0, 0, -6), XYZ(9, 4, -3), XYZ(26, 7, -6)), 1.3, LUMEN);
    bent(&s, CLICKS(XYZ(0, 0, 10), XYZ(8, -5, 14), XYZ(26, -9, 15)), 1, LUMEN);
    scan_soft(&s, 0.45, 22);
    return s;
}

static void a_branch_to_a_click_in_bone_is_a_gap(void)
{
    lf_vec tips[6];
    studio s = paint_skull_base(tips);
    CU_ASSERT(FIT(&s, XYZ(0, 0, -20), XYZ(0, 0, 20))->gap_count == 0);
    int silent = 0;
    for (int strut = 0; strut < LF_COUNT(tips); strut++)
        silent += FIT(&s, XYZ(0, 0, -20), XYZ(0, 0, 20), tips[strut])->gap_count == 0;
    AT_MOST(silent, 0);
    close_studio(&s);
}

/* The artery and its branches have about 95 mm within the scan, and the bone would add 100. */
static void growing_from_the_edge_of_the_lumen_finds_the_same_tree(void)
{
    lf_vec tips[6];
    studio s = paint_skull_base(tips);
    const double length = network_length(grow_from(&s, XYZ(0, 0, -18)));
    WITHIN_SHARE(length, 95, 0.15);
    const lf_vec edges[] = {XYZ(1.8, 0, -18), XYZ(0, -1.9, 2), XYZ(9, 4, -1.8)};
    for (int e = 0; e < LF_COUNT(edges); e++)
        WITHIN_SHARE(network_length(grow_from(&s, edges[e])), length, 0.05);
    close_studio(&s);
}

SUITE(hard_routes, TEST(a_clot_in_lung_is_an_occlusion), TEST(the_vessel_beside_an_occlusion_has_support),
      TEST(a_step_between_two_tubes_of_a_mask_is_a_gap), TEST(a_step_across_a_dark_wall_is_a_gap),
      TEST(two_clicks_lead_from_an_aorta_into_a_twig), TEST(landmarks_off_the_axis_of_an_aorta_mark_one_branch),
      TEST(a_branch_to_a_click_in_bone_is_a_gap), TEST(growing_from_the_edge_of_the_lumen_finds_the_same_tree));
