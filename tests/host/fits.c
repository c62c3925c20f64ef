/* Whole extractions against the phantoms' truth. Limits are about 1.5 times what is measured. */
#include "tests/helpers.h"
#include "tests/lesion.h"

static void expect_kind(const char *kind, lf_phantom_options imaging, const lf_options *options, double centre,
                        double radius)
{
    lf_phantom phantom;
    MUST(lf_phantom_create(kind, &imaging, &phantom, &err));
    lf_extractor *extractor = extract(phantom.volume, phantom.points, options);
    EXPECT_FIT(extractor, phantom.truth, centre, radius);
    lf_extractor_free(extractor);
    lf_phantom_free(&phantom);
}

static void trees_loops_and_rings_are_fitted(void)
{
    expect_kind("small-tree", lf_phantom_defaults(), NULL, 0.05, 0.02);
    expect_kind("loop", lf_phantom_defaults(), NULL, 0.04, 0.02);
    expect_kind("ring", lf_phantom_defaults(), NULL, 0.03, 0.02);
    expect_kind("fork", lf_phantom_defaults(), NULL, 0.12, 0.06);
}

static void a_stent_graft_is_fitted(void)
{
    expect_kind("graft", lf_phantom_defaults(), NULL, 0.4, 0.5);
}

static void noise_free_noisy_and_thick_slices_are_fitted(void)
{
    expect_kind("taper", (lf_phantom_options){1, {1, 1, 1}, 0, 0, 0}, NULL, 0.01, 0.02);
    expect_kind("curve", (lf_phantom_options){1, {2, 2, 2}, 0.56, 0, 0.2}, NULL, 0.45, 0.23);
    expect_kind("curve", (lf_phantom_options){1, {0.5, 0.5, 4}, 0.1, 0, 0.2}, NULL, 0.1, 0.04);
}

static void a_fading_lumen_keeps_its_radius(void)
{
    expect_kind("curve", (lf_phantom_options){1, {1, 1, 1}, 0.05, 1, 0.7}, NULL, 0.05, 0.04);
}

static void a_thin_branch_leaves_a_wide_trunk(void)
{
    lf_phantom phantom = make_phantom("trunk", 1);
    lf_extractor *extractor = extract(phantom.volume, phantom.points, NULL);
    const lf_network *network = lf_extractor_get_network(extractor);
    AT_MOST(score_of(extractor, phantom.truth).centre_mean, 0.25);
    AT_MOST(fabs(vertex_of(network, 1)->radius - 15) + fabs(vertex_of(network, 3)->radius - 1.5), 0.15);
    CU_ASSERT(network->branch_count == 3 && network->gap_count == 0);
    lf_extractor_free(extractor);
    lf_phantom_free(&phantom);
}

static void ends_keep_their_place_and_slide_to_the_centre(void)
{
    lf_phantom phantom = make_phantom("taper", 2);
    lf_point *points = phantom.points->points;
    const lf_vec on_axis[] = {lf_vec_load(points[0].position), lf_vec_load(points[1].position)};
    points[0].position[1] += 7;   /* on the wall */
    points[1].position[2] -= 8.9; /* a voxel outside it */
    lf_extractor *extractor = extract(phantom.volume, phantom.points, NULL);
    EXPECT_FIT(extractor, phantom.truth, 0.1, 0.05);
    for (uint32_t id = 1; id <= 2; id++)
        AT_MOST(lf_distance(lf_vec_load(vertex_of(lf_extractor_get_network(extractor), id)->position), on_axis[id - 1]),
                0.6);
    lf_extractor_free(extractor);
    lf_phantom_free(&phantom);
}

static void the_blur_and_the_grey_values_are_learnt(void)
{
    lf_phantom phantom;
    MUST(lf_phantom_create("hairpin", &(lf_phantom_options){1, {0.5, 0.5, 0.5}, 0.05, 1.1, 0}, &phantom, &err));
    lf_extractor *extractor = extract(phantom.volume, phantom.points, NULL);
    const lf_network *network = lf_extractor_get_network(extractor);
    AT_MOST(fabs(network->imaging.blur - 0.5 * sqrt(1.1 * 1.1 + 1 / 12.0)), 0.04);
    AT_MOST(fabs(network->imaging.noise - 50), 8);
    AT_MOST(fabs(network->imaging.background), 30);
    AT_MOST(fabs(along_branch(network, 0, 0.2)->lumen - 1000), 50);
    lf_extractor_free(extractor);
    lf_phantom_free(&phantom);
}

static lf_options paper_options(bool straight)
{
    lf_options options = lf_options_defaults();
    options.model = LF_MODEL_PAPER;
    options.paper.min_radius = 2;
    options.paper.max_radius = 9;
    options.straight = straight;
    return options;
}

static void the_paper_model_reaches_the_papers_results(void)
{
    static const char *const kinds[] = {"curve", "taper", "fork"};
    for (int trial = 0; trial < 6; trial++) {
        lf_phantom phantom = make_phantom(kinds[trial / 2], 4);
        lf_options options = paper_options(trial == 3);
        options.paper.strain_factor = trial % 2 ? 10 : 5;
        lf_extractor *extractor = extract(phantom.volume, phantom.points, &options);
        lf_score score = score_of(extractor, phantom.truth);
        AT_MOST(score.centre_max, sqrt(12) / 3);
        AT_MOST(2 * score.radius_max, 1);
        CU_ASSERT(score.topology == 0);
        AT_MOST(lf_distance(lf_vec_load(vertex_of(lf_extractor_get_network(extractor), 1)->position),
                            lf_vec_load(phantom.points->points[0].position)),
                1e-9);
        lf_extractor_free(extractor);
        lf_phantom_free(&phantom);
    }
}

/* A rod that is straight, turns through a quarter circle of radius 10, and is straight again; in voxels. */
static double from_elbow(double x, double y)
{
    return x < 80 ? fabs(y - 10) : y > 20 ? fabs(x - 90) : fabs(hypot(x - 80, y - 20) - 10);
}

/* The start is two straight lines that meet outside the bend, so every further vertex is an inserted one. */
static void insertion_puts_vertices_at_the_bends(void)
{
    enum { SIDE = 104, DEPTH = 16 };
    static float voxels[SIDE * SIDE * DEPTH];
    lf_random random = {1};
    for (int v = 0; v < LF_COUNT(voxels); v++) {
        const int y = v / SIDE % SIDE, z = v / SIDE / SIDE;
        voxels[v] = (float)(lf_clamp(3.5 - hypot(from_elbow(v % SIDE, y), z - 8), 0, 1) + 0.1 * lf_gaussian(&random));
    }
    lf_volume *volume;
    lf_extractor *extractor;
    lf_options options = paper_options(true);
    MUST(lf_volume_wrap(&(lf_volume_layout){{SIDE, SIDE, DEPTH}, LF_FLOAT32, {{1}, {0, 1}, {0, 0, 1}}, 0, 0}, voxels,
                        &volume, &err));
    MUST(lf_extractor_create(volume, opencl(), &options, &extractor, &err));
    const double corners[][3] = {{4, 10, 8}, {88, 12, 8}, {90, 96, 8}};
    for (uint32_t id = 1; id <= 3; id++) {
        MUST(lf_extractor_add_point(extractor, corners[id - 1], id == 2 ? LF_WAYPOINT : LF_OUTLET, NULL, NULL, &err));
        MUST(id == 1 ? LF_OK : lf_extractor_connect(extractor, id - 1, id, &err));
    }
    MUST(lf_extractor_update(extractor, &err));
    const lf_network *network = lf_extractor_get_network(extractor);
    double lengths[2] = {0}, counts[2] = {0};
    for (const lf_edge *edge = network->edges; edge < network->edges + network->edge_count; edge++) {
        lf_vec a = lf_vec_load(network->vertices[edge->from].position),
               b = lf_vec_load(network->vertices[edge->to].position);
        bool bent = a.x + b.x > 160 && a.y + b.y < 40;
        lengths[bent] += lf_distance(a, b);
        counts[bent]++;
        AT_MOST(from_elbow(a.x, a.y), 0.5);
    }
    AT_MOST(lengths[1] / counts[1], 0.7 * lengths[0] / counts[0]);

    lf_extractor_free(extractor);
    lf_volume_free(volume);
}

static void the_papers_bounds_hold(void)
{
    lf_phantom phantom = make_phantom("taper", 1);
    lf_options options = paper_options(true);
    options.paper.min_radius = 5;
    options.paper.max_radius = 5.5;
    lf_extractor *extractor = extract(phantom.volume, phantom.points, &options);
    const lf_network *network = lf_extractor_get_network(extractor);
    for (size_t v = 0; v < network->vertex_count; v++)
        AT_MOST(fabs(network->vertices[v].radius - 5.25), 0.25 + 1e-9);
    lf_extractor_free(extractor);
    options.paper.max_radius = 4;
    FAILS_WITH(lf_extractor_create(phantom.volume, opencl(), &options, &extractor, &err), "below the least");
    lf_phantom_free(&phantom);
}

static void a_sheet_of_calcium_is_no_lumen(void)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        lesion shape = lesion_defaults(seed);
        shape.narrowest[0] = shape.narrowest[1] = 1.25;
        shape.crescent = 2;
        lesion_study study;
        MUST(study_lesion(&shape, opencl(), &study, &err));
        const lf_network *network = lf_extractor_get_network(study.extractor);
        double least = INFINITY;
        for (size_t v = 0; v < network->vertex_count; v++)
            least = lf_min(least, network->vertices[v].radius);
        AT_MOST(fabs(least - 1.25), 0.2);
        free_study(&study);
    }
}

SUITE(fits, TEST(a_sheet_of_calcium_is_no_lumen), TEST(trees_loops_and_rings_are_fitted), TEST(a_stent_graft_is_fitted),
      TEST(noise_free_noisy_and_thick_slices_are_fitted), TEST(a_fading_lumen_keeps_its_radius),
      TEST(a_thin_branch_leaves_a_wide_trunk), TEST(ends_keep_their_place_and_slide_to_the_centre),
      TEST(the_blur_and_the_grey_values_are_learnt), TEST(the_paper_model_reaches_the_papers_results),
      TEST(insertion_puts_vertices_at_the_bends), TEST(the_papers_bounds_hold));
