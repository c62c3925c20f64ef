/* Growing from one point finds the vessels that are joined to it, and nothing else. */
#include "tests/helpers.h"

static lf_phantom phantom;
static lf_extractor *x;

/* With the first `count` of the phantom's points. */
static void begin(const char *kind, uint64_t seed, size_t count, const lf_options *options)
{
    phantom = make_phantom(kind, seed);
    MUST(lf_extractor_create(phantom.volume, opencl(), options, &x, &err));
    for (size_t p = 0; p < count; p++)
        MUST(lf_extractor_add_point(x, phantom.points->points[p].position, p ? LF_OUTLET : LF_INLET, NULL, NULL, &err));
}

static void end(void)
{
    lf_extractor_free(x);
    lf_phantom_free(&phantom);
}

static const lf_network *grow(const lf_grow_options *options)
{
    MUST(lf_extractor_grow(x, options, &err));
    check_network(lf_extractor_get_network(x));
    return lf_extractor_get_network(x);
}

static const lf_network *update(void)
{
    MUST(lf_extractor_update(x, &err));
    check_network(lf_extractor_get_network(x));
    return lf_extractor_get_network(x);
}

static double length_of(const lf_network *network)
{
    double length = 0;
    for (size_t b = 0; b < network->branch_count; b++)
        length += network->branches[b].length;
    return length;
}

static int loops_of(const lf_network *network)
{
    return (int)network->edge_count + 1 - (int)network->vertex_count;
}

/* The truth stops at the clicks, up to 6 mm short of each end. */
static void expect_whole(void)
{
    const lf_network *network = lf_extractor_get_network(x);
    double more = length_of(network) - length_of(phantom.truth);
    CU_ASSERT(score_of(x, phantom.truth).topology == 0 && network->gap_count == 0);
    AT_MOST(-more, 2);
    AT_MOST(more, 8.0 * (double)phantom.points->point_count);
}

static void grow_each(const char *kind, uint64_t seeds)
{
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        begin(kind, seed, 1, NULL);
        grow(NULL);
        expect_whole();
        end();
    }
}

static void trees_and_loops_are_found(void)
{
    grow_each("small-tree", 3);
    grow_each("loop", 2);
    grow_each("ring", 1);
    grow_each("trunk", 1);
}

static void a_touching_vessel_is_left(void)
{
    grow_each("kissing", 7);
    grow_each("crossing", 3);
    grow_each("hairpin", 1);
}

static void bone_veins_chambers_and_sacs_are_left(void)
{
    grow_each("carotid", 2);
    grow_each("coronary", 1);
    grow_each("aneurysm", 1);
}

static void a_narrowing_is_passed_and_an_occlusion_is_not(void)
{
    grow_each("stenosis", 1);
    begin("occlusion", 1, 1, NULL);
    AT_MOST(length_of(grow(NULL)), 0.8 * length_of(phantom.truth));
    CU_ASSERT(lf_extractor_get_network(x)->gap_count == 0);
    end();
}

static void nothing_grows_in_noise(void)
{
    begin("hairpin", 1, 0, NULL);
    FAILS_WITH(lf_extractor_grow(x, NULL, &err), "no point to grow from");
    MUST(lf_extractor_add_point(x, (double[]){4, 4, 4}, LF_INLET, NULL, NULL, &err));
    FAILS_WITH(lf_extractor_grow(x, NULL, &err), "no vessel leads away from point 1");
    CU_ASSERT(lf_extractor_get_network(x)->vertex_count == 0);
    end();
}

/* The click is on a bright spot, half way from the axis to the wall. */
static void a_mottled_lumen_is_one_vessel(void)
{
    enum { SIDE = 64 };
    static float voxels[SIDE * SIDE * SIDE];
    for (int v = 0; v < LF_COUNT(voxels); v++) {
        int i = v % SIDE - SIDE / 2, j = v / SIDE % SIDE - SIDE / 2, k = v / SIDE / SIDE - SIDE / 2;
        double spots = 0.45 * sin(1.1 * (i - 6)) * cos(1.1 * j) * exp(-(lf_square(i - 6) + j * j + k * k) / 12);
        voxels[v] = (float)(lf_clamp(12.5 - hypot(i, j), 0, 1) + spots);
    }
    lf_volume *volume;
    MUST(lf_volume_wrap(&(lf_volume_layout){{SIDE, SIDE, SIDE}, LF_FLOAT32, {{1}, {0, 1}, {0, 0, 1}}, 0, 0}, voxels,
                        &volume, &err));
    MUST(lf_extractor_create(volume, opencl(), NULL, &x, &err));
    MUST(lf_extractor_add_point(x, (double[]){38, 32, 32}, LF_INLET, NULL, NULL, &err));
    const lf_network *network = grow(NULL);
    AT_MOST(fabs(network->imaging.background), 0.05);
    AT_MOST(fabs(vertex_of(network, 1)->radius - 12), 0.5);
    lf_extractor_free(x);
    lf_volume_free(volume);
}

static void the_bounds_hold(void)
{
    begin("small-tree", 1, 1, NULL);
    FAILS_WITH(lf_extractor_grow(x, &(lf_grow_options){.reach = NAN}, &err), "0 or more");
    FAILS_WITH(lf_extractor_grow(x, &(lf_grow_options){.min_radius = 9}, &err), "within the bounds");
    const lf_network *network = grow(&(lf_grow_options){.reach = 15});
    CU_ASSERT(length_of(network) > 15);
    for (size_t v = 0; v < network->vertex_count; v++)
        AT_MOST(lf_distance(lf_vec_load(network->vertices[v].position), lf_vec_load(network->points[0].position)), 17);
    MUST(lf_extractor_undo(x, &err));
    MUST(lf_extractor_add_point(x, phantom.points->points[0].position, LF_INLET, NULL, NULL, &err));
    network = grow(&(lf_grow_options){.min_radius = 1});
    CU_ASSERT(network->point_count == 4); /* the inlet, the end behind it, and the two wide branches */
    for (size_t v = 0; v < network->vertex_count; v++)
        AT_MOST(0.9, network->vertices[v].radius);
    grow(NULL);
    expect_whole();
    end();
}

static void given_points_are_kept_and_passed(void)
{
    lf_options paper = lf_options_defaults();
    paper.model = LF_MODEL_PAPER;
    for (int model = 0; model < 2; model++) {
        begin("small-tree", 2, 2, model ? &paper : NULL);
        const lf_network *network = grow(NULL);
        expect_whole();
        size_t points = network->point_count;
        CU_ASSERT(vertex_of(network, 1) && vertex_of(network, 2));
        CU_ASSERT(grow(NULL)->point_count == points);
        end();
    }
}

static void a_grown_network_is_an_ordinary_one(void)
{
    begin("loop", 3, 1, NULL);
    lf_network *points, *saved;
    MUST(lf_network_write(grow(NULL), "grown.json", &err));
    MUST(lf_network_read("grown.json", &saved, &err));
    MUST(lf_extractor_get_points(x, &points, &err));
    for (int cold = 0; cold < 2; cold++) {
        MUST(lf_extractor_load(x, cold ? points : saved, &err));
        update();
        CU_ASSERT(score_of(x, saved).topology == 0);
        AT_MOST(score_of(x, saved).centre_mean, 0.1);
    }
    MUST(lf_extractor_load(x, saved, &err));
    REQUIRE(points->connection_count == 4);
    MUST(lf_extractor_disconnect(x, points->connections[2].from, points->connections[2].to, &err));
    CU_ASSERT(loops_of(update()) == 0);
    CU_ASSERT(loops_of(grow(NULL)) == 1);
    lf_network_free(points);
    lf_network_free(saved);
    end();
}

static void a_grown_branch_can_be_pruned(void)
{
    begin("small-tree", 4, 1, NULL);
    const lf_network *network = grow(NULL);
    size_t branches = network->branch_count;
    MUST(lf_extractor_remove_point(x, network->points[network->point_count - 1].id, &err));
    CU_ASSERT(update()->branch_count == branches - 2);
    end();
}

static bool count_down(void *patience, const char *stage, double fraction)
{
    (void)stage, (void)fraction;
    return (*(int *)patience)-- != 0;
}

static void growing_is_one_step_and_can_be_cancelled(void)
{
    int patience = -1, attempts = 0;
    lf_options options = lf_options_defaults();
    options.progress = count_down;
    options.user = &patience;
    begin("small-tree", 5, 2, &options);
    size_t before = update()->vertex_count;
    for (patience = 0; lf_extractor_grow(x, NULL, &err) == LF_ERR_CANCELLED; patience = 3 * ++attempts)
        CU_ASSERT(lf_extractor_get_network(x)->vertex_count == before);
    CU_ASSERT(attempts > 3);
    expect_whole();
    MUST(lf_extractor_undo(x, &err));
    CU_ASSERT(lf_extractor_get_network(x)->vertex_count == before && lf_extractor_get_network(x)->point_count == 2);
    MUST(lf_extractor_redo(x, &err));
    expect_whole();
    end();
}

static void the_command_grows(void)
{
    lf_network *one;
    begin("small-tree", 1, 1, NULL);
    MUST(lf_extractor_get_points(x, &one, &err));
    MUST(lf_network_write(one, "one.json", &err));
    RUNS("lumenfit phantom small-tree --seed 1 -o p && lumenfit extract p/volume.nii.gz one.json --grow -o grown.json",
         0, "7 branches");
    RUNS("lumenfit extract p/volume.nii.gz one.json --grow --min-radius 1 --reach 60 -o grown.json", 0, "3 branches");
    RUNS("lumenfit extract p/volume.nii.gz one.json --reach 9 -o grown.json", 2, "need --grow");
    RUNS("lumenfit extract p/volume.nii.gz one.json --grow --reach=-1 -o grown.json", 2, "0 or more");
    RUNS("lumenfit extract p/volume.nii.gz one.json -o grown.json", 1, "--grow");
    lf_network_free(one);
    end();
}

SUITE(growing, TEST(trees_and_loops_are_found), TEST(a_touching_vessel_is_left),
      TEST(bone_veins_chambers_and_sacs_are_left), TEST(a_narrowing_is_passed_and_an_occlusion_is_not),
      TEST(nothing_grows_in_noise), TEST(a_mottled_lumen_is_one_vessel), TEST(the_bounds_hold),
      TEST(given_points_are_kept_and_passed), TEST(a_grown_network_is_an_ordinary_one),
      TEST(a_grown_branch_can_be_pruned), TEST(growing_is_one_step_and_can_be_cancelled), TEST(the_command_grows));
