/* The image is learnt along the network, so the result does not depend on the click, and tells lumen from what is not.
 */
#include "host/image/evidence.h"
#include "tests/studio.h"

#define ORIGIN XYZ(0, 0, 0)

/* As on time-of-flight MRA, each generation is dimmer: the twig has a third of the trunk's contrast. */
static studio paint_fading_tree(void)
{
    studio s = open_studio((setting){.size = {64, 20, 50}, .voxel = {0.5}, .background = 30, .lumen = 330});
    rod(&s, XYZ(8, 0, 6), XYZ(40, 0, 14), 0.8, 140);
    rod(&s, XYZ(-10, 0, 0), XYZ(8, 0, 6), 1.2, 195);
    rod(&s, XYZ(-24, 0, -6), XYZ(-10, 0, 0), 1.6, 260);
    rod(&s, XYZ(-24, 0, -6), XYZ(-24, 0, 30), 2, LUMEN);
    rod(&s, XYZ(-24, 0, -30), XYZ(-24, 0, -6), 2.7, LUMEN);
    scan_soft(&s, 0.35, 6);
    return s;
}

static void every_click_grows_the_same_network(void)
{
    studio s = paint_fading_tree();
    const lf_vec clicks[] = {XYZ(-24, 0.8, -14), XYZ(-24, 0, 15), XYZ(0, 0, 3.3), XYZ(24, 0, 10)};
    for (int c = 0; c < LF_COUNT(clicks); c++) {
        const lf_network *network = grow_from(&s, clicks[c]);
        WITHIN_SHARE(network_length(network), 109, 0.06);
        WITHIN_SHARE(network->imaging.lumen, 330, 0.08);
        CU_ASSERT(network->branch_count == 3 && count_findings(&s, NULL) == 0);
    }
    close_studio(&s);
}

static void a_grown_network_has_its_inlet_at_the_widest_end(void)
{
    studio s = paint_fading_tree();
    const lf_network *network = grow_from(&s, XYZ(0, 0, 3.3));
    int inlets = 0;
    for (const lf_point *p = network->points; p < network->points + network->point_count; p++)
        if (p->role == LF_INLET) {
            inlets++;
            AT_MOST(lf_distance(lf_vec_load(p->position), XYZ(-24, 0, -25)), 5);
            CU_ASSERT(network->vertices[network->edges[0].from].point == p->id);
        }
    CU_ASSERT(inlets == 1 && network->points[0].role == LF_WAYPOINT);
    close_studio(&s);
}

/* Two bright streaks run along a dimmer lumen, as behind a bend on MRA. */
static void a_streaked_lumen_is_one_vessel(void)
{
    studio s = open_studio((setting){.size = {22, 22, 80}, .voxel = {0.5}, .background = 30, .lumen = 330});
    upright(&s, 0, 3, LUMEN);
    rod(&s, XYZ(0, 0, -12), XYZ(0, 0, 12), 3.1, 230);
    for (int side = -1; side <= 1; side += 2)
        rod(&s, XYZ(1.9 * side, 0, -15), XYZ(1.9 * side, 0, 15), 1.05, LUMEN);
    scan_soft(&s, 0.3, 6);
    CU_ASSERT(grow_from(&s, XYZ(0.4, 0, -28))->branch_count == 1);
    close_studio(&s);
}

static void a_click_on_a_bright_streak_finds_the_background(void)
{
    studio s = open_studio((setting){.size = {26, 26, 40}, .voxel = {0.5}, .background = 30});
    upright(&s, 0, 4.5, 230);
    ball(&s, ORIGIN, 0.9, 380);
    scan_soft(&s, 0.3, 5);
    const lf_network *network = grow_from(&s, ORIGIN);
    WITHIN_SHARE(radius_of_rank(network, 0.5), 4.5, 0.05);
    AT_MOST(fabs(network->imaging.background - 30), 10);
    close_studio(&s);
}

static void clicks_in_dim_vessels_do_not_set_the_lumen(void)
{
    studio s = paint_fading_tree();
    WITHIN_SHARE(FIT(&s, XYZ(-24, 0, -20), XYZ(0, 0, 3.3), XYZ(6, 0, 5.3))->imaging.lumen, 330, 0.08);
    close_studio(&s);
}

static int sections_by_calcium(studio *s)
{
    int count = 0;
    FIT(s, XYZ(0, 0, -26), XYZ(0, 0, 26));
    for (size_t i = 0; i < survey_of(s)->courses->station_count; i++)
        count += survey_of(s)->courses->stations[i].by_calcium;
    return count;
}

static void a_bright_spot_is_calcium_only_in_an_even_lumen(void)
{
    for (int uneven = 0; uneven < 2; uneven++) {
        studio s = open_studio((setting){.size = {16, 16, 60}, .voxel = {0.5}});
        upright(&s, 0, 2.5, LUMEN);
        ball(&s, XYZ(2, 0, -12), 1.5, 535);
        dim(&s, XYZ(0, 0, 12), 14, uneven ? 0.45 : 0.09);
        scan_soft(&s, 0.3, 6);
        CU_ASSERT((sections_by_calcium(&s) == 0) == uneven);
        close_studio(&s);
    }
}

/* What lies beside a bend or a furcation changes along the vessel as texture would. */
static void a_place_is_not_much_rougher_than_its_network(void)
{
    const lf_image image = {.noise = 0.02, .scatter = 0.001};
    const double usual = lf_evidence_deviation(&image, image.scatter, 9);
    AT_MOST(1.2 * usual, lf_evidence_deviation(&image, 2 * image.scatter, 9));
    AT_MOST(lf_evidence_deviation(&image, 100 * image.scatter, 9), 2 * usual);
}

/* As the two anterior cerebral arteries are, by a communicating artery that is too short to see. */
static void thin_vessels_that_meet_are_joined(void)
{
    for (int crossing = 0; crossing < 2; crossing++) {
        studio s = open_studio((setting){.size = {36, 36, 36}, .voxel = {0.5}});
        const double radius = crossing ? 0.75 : 0.95, gap = 2 * radius;
        const lf_vec way = crossing ? XYZ(0, 1, 0) : XYZ(0, 0.3, 1);
        upright(&s, 0, radius, LUMEN);
        rod(&s, lf_step(XYZ(gap, 0, 0), way, -30), lf_step(XYZ(gap, 0, 0), way, 30), radius, LUMEN);
        scan_soft(&s, 0.35, 12);
        AT_MOST(62, network_length(grow_from(&s, XYZ(0, 0, -14))));
        close_studio(&s);
    }
}

static void a_dim_vein_is_left_where_there_is_no_bone(void)
{
    studio s = open_studio((setting){.size = {36, 16, 44}, .voxel = {0.5}});
    bent(&s, CLICKS(XYZ(-4.5, 0, 0), XYZ(-9, 0, 10), XYZ(-14, 0, 28)), 3, 210);
    upright(&s, 0, 2.2, LUMEN);
    scan_soft(&s, 0.4, 10);
    WITHIN_SHARE(network_length(grow_from(&s, XYZ(0, 0, -14))), 44, 0.1);
    close_studio(&s);
}

static void texture_is_no_vessel(void)
{
    for (int grain = 2; grain <= 3; grain++) {
        studio s = open_studio((setting){.size = {56, 56, 56}, .voxel = {1}, .grain = grain, .seed = (uint64_t)grain});
        ball(&s, XYZ(-20, 0, 0), 2, LUMEN);
        ball(&s, XYZ(20, 0, 0), 2, LUMEN);
        scan_soft(&s, 0.5, 150);
        CU_ASSERT(FIT(&s, XYZ(-20, 0, 0), XYZ(20, 0, 0))->gap_count > 0);
        close_studio(&s);
    }
}

static void grow_phantom(const char *kind, uint64_t seed, double most_beyond)
{
    lf_phantom phantom = make_phantom(kind, seed);
    lf_extractor *x;
    MUST(lf_extractor_create(phantom.volume, opencl(), NULL, &x, &err));
    MUST(lf_extractor_add_point(x, phantom.points->points[0].position, LF_INLET, NULL, NULL, &err));
    MUST(lf_extractor_grow(x, NULL, &err));
    const double beyond = network_length(lf_extractor_get_network(x)) - network_length(phantom.truth);
    AT_MOST(-beyond, 2);
    AT_MOST(beyond, most_beyond);
    lf_extractor_free(x);
    lf_phantom_free(&phantom);
}

static void growing_passes_a_plaque_and_leaves_the_vein(void)
{
    grow_phantom("calcified", 2, 16);
    grow_phantom("calcified", 3, 16);
}

static void an_aorta_among_organs_has_support(void)
{
    lf_phantom phantom = make_phantom("abdomen", 1);
    lf_extractor *x = extract(phantom.volume, phantom.points, NULL);
    EXPECT_FIT(x, phantom.truth, 0.35, 0.25);
    lf_extractor_free(x);
    lf_phantom_free(&phantom);
}

/* Blur makes the strut no brighter than the lumen. The vein, which touches the artery, is two thirds as bright. */
static void on_ct_a_thin_strut_and_a_vein_are_left(void)
{
    studio s = open_studio((setting){.size = {44, 30, 44}, .voxel = {0.5}});
    rod(&s, XYZ(12, 9, -20), XYZ(12, 9, 20), 4, 1100);
    rod(&s, XYZ(1.5, 0, -4), XYZ(18, -6, -2), 0.6, 650);
    bent(&s, CLICKS(XYZ(-4.5, 0, 0), XYZ(-9, 0, 10), XYZ(-14, 0, 28)), 3, 255);
    upright(&s, 0, 2.2, LUMEN);
    scan_soft(&s, 0.4, 10);
    WITHIN_SHARE(network_length(grow_from(&s, XYZ(0, 0, -14))), 44, 0.1);
    close_studio(&s);
}

/* The wide vessel has little contrast with what lies round it, and a thin one nearly joins its ends. */
static void a_route_stays_in_a_wide_vessel_among_bright_organs(void)
{
    studio s = open_studio((setting){.size = {130, 70, 120}, .voxel = {1.4}, .level = true});
    lf_vec through[13];
    for (int i = 0; i < LF_COUNT(through); i++)
        through[i] = XYZ(36 * cos(i * LF_PI / 12), 0, 4 + 34 * sin(i * LF_PI / 12));
    cut(&s, rod(&s, XYZ(-40, 0, 20), XYZ(40, 0, 20), 70, 290), XYZ(0, 0, -15), XYZ(0, 0, -1));
    rod(&s, XYZ(-14.6, 0, -42), XYZ(14.6, 0, -42), 2.2, LUMEN);
    bent(&s, through, LF_COUNT(through), 18, LUMEN);
    for (int side = -1; side <= 1; side += 2)
        rod(&s, XYZ(36 * side, 0, 4), XYZ(36 * side, 0, -70), 18, LUMEN);
    scan_soft(&s, 0.7, 12);
    CU_ASSERT(network_length(FIT(&s, XYZ(-36, 0, -42), XYZ(36, 0, -42))) > 160);
    close_studio(&s);
}

SUITE(learning, TEST(every_click_grows_the_same_network), TEST(a_grown_network_has_its_inlet_at_the_widest_end),
      TEST(a_streaked_lumen_is_one_vessel), TEST(a_click_on_a_bright_streak_finds_the_background),
      TEST(clicks_in_dim_vessels_do_not_set_the_lumen), TEST(a_bright_spot_is_calcium_only_in_an_even_lumen),
      TEST(a_place_is_not_much_rougher_than_its_network), TEST(thin_vessels_that_meet_are_joined),
      TEST(a_dim_vein_is_left_where_there_is_no_bone), TEST(texture_is_no_vessel),
      TEST(growing_passes_a_plaque_and_leaves_the_vein), TEST(an_aorta_among_organs_has_support),
      TEST(on_ct_a_thin_strut_and_a_vein_are_left), TEST(a_route_stays_in_a_wide_vessel_among_bright_organs));
