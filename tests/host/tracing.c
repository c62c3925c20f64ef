#include "host/trace/front.h"
#include "tests/helpers.h"

enum { SIDE = 21, VOXELS = SIDE * SIDE * SIDE };

static lf_voxel voxel_number(int v)
{
    return (lf_voxel){{v % SIDE, v / SIDE % SIDE, v / SIDE / SIDE}};
}

static double step_cost(lf_costs *costs, lf_voxel a, lf_voxel b)
{
    double length = lf_distance(lf_xyz(a.at[0], a.at[1], a.at[2]), lf_xyz(b.at[0], b.at[1], b.at[2]));
    return length *
           (lf_costs_at(costs, a)->cost[lf_place_in_brick(a)] + lf_costs_at(costs, b)->cost[lf_place_in_brick(b)]) / 2;
}

/* Relaxes every step until nothing changes, sweeping forward and backward in turn. */
static void least_costs(lf_costs *costs, int source, double distance[VOXELS])
{
    for (int v = 0; v < VOXELS; v++) {
        distance[v] = v == source ? 0 : INFINITY;
        lf_costs_find(costs, lf_brick_of(voxel_number(v)));
    }
    MUST(lf_costs_compute(costs, &err));
    for (int sweep = 0, changed = 1; changed; sweep++) {
        changed = 0;
        for (int i = 0; i < 27 * VOXELS; i++) {
            int v = sweep % 2 ? VOXELS - 1 - i / 27 : i / 27,
                next = v + i % 3 - 1 + (i / 3 % 3 - 1 + (i / 9 % 3 - 1) * SIDE) * SIDE;
            lf_voxel a = voxel_number(v), b = voxel_number(next);
            if (next < 0 || next >= VOXELS || abs(a.at[0] - b.at[0]) > 1 || abs(a.at[1] - b.at[1]) > 1)
                continue;
            changed += distance[v] + step_cost(costs, a, b) < distance[next];
            distance[next] = lf_min(distance[next], distance[v] + step_cost(costs, a, b));
        }
    }
}

static void start_front(lf_front *front, lf_costs *costs, int source)
{
    lf_front_clear(front);
    lf_costs_find(costs, lf_brick_of(voxel_number(source)));
    MUST(lf_costs_compute(costs, &err));
    REQUIRE(lf_front_seed(front, costs, voxel_number(source)));
}

static lf_voxel voxel_of(lf_bead bead)
{
    return (lf_voxel){{(int)lround(bead.at.x), (int)lround(bead.at.y), (int)lround(bead.at.z)}};
}

static void fronts_find_the_cheapest_paths(void)
{
    static float voxels[VOXELS];
    static double least[VOXELS];
    lf_random random = {1};
    for (int v = 0; v < VOXELS; v++)
        voxels[v] = lf_uniform(&random, 0, 1) < 0.3 ? 1 : 0;
    lf_volume *volume;
    MUST(lf_volume_wrap(&(lf_volume_layout){{SIDE, SIDE, SIDE}, LF_FLOAT32, {{1}, {0, 1}, {0, 0, 1}}, 0, 0}, voxels,
                        &volume, &err));
    lf_scan scan = {.image = lf_image_of(volume)};
    lf_job job = {0};
    lf_costs all, lazy;
    lf_front from = {0}, to = {0};
    lf_path path = {0};
    MUST(lf_scan_open(&scan, opencl(), &err));
    REQUIRE(lf_costs_open(&all, &scan, &job) && lf_costs_open(&lazy, &scan, &job));
    least_costs(&all, 500, least);
    start_front(&from, &lazy, 500);
    for (int trial = 0; trial < 40; trial++) {
        int target = (int)(lf_random_bits(&random) % VOXELS);
        start_front(&to, &lazy, target);
        MUST(lf_front_connect(&from, &to, 1 + trial % 4, &lazy, &path, &err));
        double cost = 0;
        for (int i = 1; i < path.count; i++)
            cost += step_cost(&all, voxel_of(path.at[i - 1]), voxel_of(path.at[i]));
        AT_MOST(fabs(cost - least[target]), 1e-5 * least[target]);
    }
    free(path.at);
    lf_front_free(&from);
    lf_front_free(&to);
    lf_costs_close(&all);
    lf_costs_close(&lazy);
    lf_scan_close(&scan);
    lf_volume_free(volume);
}

static void hard_routes_are_found(void)
{
    static const char *const kinds[] = {"kissing", "hairpin", "aneurysm", "stenosis", "carotid"};
    for (int k = 0; k < LF_COUNT(kinds); k++)
        for (uint64_t seed = 5; seed <= 7; seed += 2) {
            lf_phantom phantom = make_phantom(kinds[k], seed);
            lf_extractor *extractor = extract(phantom.volume, phantom.points, NULL);
            EXPECT_FIT(extractor, phantom.truth, 0.06, 0.03);
            lf_extractor_free(extractor);
            lf_phantom_free(&phantom);
        }
}

static void a_point_along_a_vessel_is_a_waypoint(void)
{
    lf_phantom phantom = make_phantom("small-tree", 2);
    lf_extractor *extractor;
    uint32_t id;
    MUST(lf_extractor_create(phantom.volume, opencl(), NULL, &extractor, &err));
    MUST(lf_extractor_load(extractor, phantom.points, &err));
    MUST(lf_extractor_add_point(extractor, along_branch(phantom.truth, 1, 0.5)->position, LF_OUTLET, "on the way", &id,
                                &err));
    MUST(lf_extractor_update(extractor, &err));
    EXPECT_FIT(extractor, phantom.truth, 0.06, 0.03);
    CU_ASSERT_STRING_EQUAL(lf_network_find_point(lf_extractor_get_network(extractor), id)->label, "on the way");
    lf_extractor_free(extractor);
    lf_phantom_free(&phantom);
}

/* With the tips as inlets, branches run from each of them, and the piece is still one. */
static void several_inlets_make_one_network(void)
{
    lf_phantom phantom = make_phantom("small-tree", 3);
    for (size_t inlets = 2; inlets <= 5; inlets += 3) {
        for (size_t p = 0; p < phantom.points->point_count; p++)
            phantom.points->points[p].role = p == 1 || p == 2 || inlets == 5 ? LF_INLET : LF_OUTLET;
        lf_extractor *extractor = extract(phantom.volume, phantom.points, NULL);
        const lf_network *network = lf_extractor_get_network(extractor);
        EXPECT_FIT(extractor, phantom.truth, 0.08, 0.04);
        for (size_t e = 0; e < network->edge_count; e++)
            CU_ASSERT(network->vertices[network->edges[e].to].point != 2 &&
                      network->vertices[network->edges[e].to].point != 3);
        lf_extractor_free(extractor);
    }
    lf_phantom_free(&phantom);
}

/* The image alone takes the loop's wide side. A coarse mask of the narrow side decides otherwise. */
static void a_mask_gives_the_first_paths(void)
{
    enum { CELLS = 64 };
    static uint8_t labels[CELLS * CELLS * CELLS];
    lf_phantom phantom = make_phantom("loop", 1);
    const lf_network *truth = phantom.truth;
    for (size_t v = 0; v < truth->vertex_count; v++)
        for (int c = 0; fabs(truth->vertices[v].radius - 1.6) > 0.01 && c < 8; c++) {
            lf_vec at =
                lf_add(lf_scale(lf_vec_load(truth->vertices[v].position), 1 / 0.75), lf_xyz(c & 1, c >> 1 & 1, c >> 2));
            labels[((int)at.z * CELLS + (int)at.y) * CELLS + (int)at.x] = (uint8_t)(1 + v % 7);
        }
    lf_volume *mask;
    MUST(lf_volume_wrap(&(lf_volume_layout){{CELLS, CELLS, CELLS}, LF_UINT8, {{0.75}, {0, 0.75}, {0, 0, 0.75}}, 0, 0},
                        labels, &mask, &err));
    phantom.points->points[1] = phantom.points->points[5];
    phantom.points->point_count = 2;
    phantom.points->connection_count = 0;
    lf_options options = lf_options_defaults();
    for (int masked = 0; masked < 2; masked++) {
        options.mask = masked ? mask : NULL;
        lf_extractor *extractor = extract(phantom.volume, phantom.points, &options);
        AT_MOST(fabs(along_branch(lf_extractor_get_network(extractor), 0, 0.5)->radius - (masked ? 0.9 : 1.6)), 0.06);
        lf_extractor_free(extractor);
    }
    lf_volume_free(mask);
    lf_phantom_free(&phantom);
}

SUITE(tracing, TEST(fronts_find_the_cheapest_paths), TEST(hard_routes_are_found),
      TEST(a_point_along_a_vessel_is_a_waypoint), TEST(several_inlets_make_one_network),
      TEST(a_mask_gives_the_first_paths));
