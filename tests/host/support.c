/* Where the image shows no vessel, the result says so. */
#include "tests/helpers.h"
#include "tests/lesion.h"

static lf_vec thinnest_place(const lf_network *network)
{
    lf_vec sum = {0};
    double least = INFINITY, count = 0;
    for (size_t v = 0; v < network->vertex_count; v++)
        least = lf_min(least, network->vertices[v].radius);
    for (size_t v = 0; v < network->vertex_count; v++)
        if (network->vertices[v].radius == least) {
            sum = lf_add(sum, lf_vec_load(network->vertices[v].position));
            count++;
        }
    return lf_scale(sum, 1 / count);
}

static void an_occlusion_is_found_and_placed(void)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        lf_phantom phantom = make_phantom("occlusion", seed);
        lf_extractor *extractor = extract(phantom.volume, phantom.points, NULL);
        const lf_network *network = lf_extractor_get_network(extractor);
        REQUIRE(network->gap_count == 1);
        CU_ASSERT(network->gaps[0].branch == network->branches[0].id);
        AT_MOST(lf_distance(lf_vec_load(network->gaps[0].position), thinnest_place(phantom.truth)), 3);
        AT_MOST(fabs(network->gaps[0].length - 6), 4);
        CU_ASSERT(vertex_of(network, 1)->support == 1);
        lf_extractor_free(extractor);
        lf_phantom_free(&phantom);
    }
}

static void a_click_in_the_background_is_found(void)
{
    lf_random random = {1};
    for (uint64_t seed = 1; seed <= 3; seed++) {
        lf_phantom phantom = make_phantom("stenosis", seed);
        lf_vec end = lf_vec_load(along_branch(phantom.truth, 0, 0.9)->position),
               before = lf_vec_load(along_branch(phantom.truth, 0, 0.85)->position);
        lf_vec click = lf_step(end, lf_random_across(&random, lf_unit(lf_sub(end, before))), 2.5 + 5);
        lf_vec_store(click, phantom.points->points[1].position);
        lf_extractor *extractor = extract(phantom.volume, phantom.points, NULL);
        const lf_network *network = lf_extractor_get_network(extractor);
        REQUIRE(network->gap_count > 0);
        AT_MOST(lf_distance(lf_vec_load(network->gaps[network->gap_count - 1].position), click), 8);
        lf_extractor_free(extractor);
        lf_phantom_free(&phantom);
    }
}

enum { SIDE = 48 };

/* Two points at opposite corners of an image made by `paint`. */
static lf_status extract_painted(double (*paint)(int x, int y, int z, lf_random *random), size_t *gaps)
{
    static float voxels[SIDE * SIDE * SIDE];
    lf_random random = {7};
    for (int v = 0; v < LF_COUNT(voxels); v++)
        voxels[v] = (float)paint(v % SIDE, v / SIDE % SIDE, v / SIDE / SIDE, &random);
    lf_volume *volume;
    lf_extractor *extractor;
    MUST(lf_volume_wrap(&(lf_volume_layout){{SIDE, SIDE, SIDE}, LF_FLOAT32, {{1}, {0, 1}, {0, 0, 1}}, 0, 0}, voxels,
                        &volume, &err));
    MUST(lf_extractor_create(volume, opencl(), NULL, &extractor, &err));
    MUST(lf_extractor_add_point(extractor, (double[]){0, 18, 24}, LF_INLET, NULL, NULL, &err));
    MUST(lf_extractor_add_point(extractor, (double[]){SIDE - 1, 30, 24}, LF_OUTLET, NULL, NULL, &err));
    lf_status status = lf_extractor_update(extractor, &err);
    *gaps = lf_extractor_get_network(extractor)->gap_count;
    lf_extractor_free(extractor);
    lf_volume_free(volume);
    return status;
}

static double noise(int x, int y, int z, lf_random *random)
{
    (void)x, (void)y, (void)z;
    return lf_gaussian(random);
}

static double two_vessels(int x, int y, int z, lf_random *random)
{
    return (hypot(abs(y - 24) - 6, z - 24) < 3.5) + 0.1 * noise(x, y, z, random);
}

static double close_vessels(int x, int y, int z, lf_random *random)
{
    return lf_clamp((6.1 - hypot(abs(y - 24) - 6, z - 24)) / 2, 0, 1) + 0.05 * noise(x, y, z, random);
}

static double one_vessel(int x, int y, int z, lf_random *random)
{
    return (hypot(y - 18 - x / 4.0, z - 24) < 3.5) + 0.1 * noise(x, y, z, random);
}

static double flat(int x, int y, int z, lf_random *random)
{
    return 7 + 0 * noise(x, y, z, random);
}

static void noise_and_separate_vessels_have_no_support(void)
{
    size_t gaps;
    MUST(extract_painted(noise, &gaps));
    CU_ASSERT(gaps > 0);
    MUST(extract_painted(two_vessels, &gaps));
    CU_ASSERT(gaps == 1);
    MUST(extract_painted(close_vessels, &gaps));
    CU_ASSERT(gaps == 1);
    FAILS_WITH(extract_painted(flat, &gaps), "flat round every point");
}

/* The fronts would flood the whole of this volume before they met. */
static void a_search_through_much_background_is_cut_short(void)
{
    enum { WIDTH = 150, LENGTH = 1500 };
    uint8_t *voxels = calloc((size_t)WIDTH * WIDTH * LENGTH, 1);
    REQUIRE(voxels);
    for (int v = 0; v < 40 * 9; v++) {
        size_t across = (size_t)(74 + v % 3) * WIDTH + (size_t)(74 + v / 3 % 3), z = (size_t)v / 9;
        voxels[(z < 20 ? z : LENGTH - 40 + z) * WIDTH * WIDTH + across] = 100;
    }
    lf_volume *volume;
    lf_extractor *extractor;
    MUST(lf_volume_wrap(&(lf_volume_layout){{WIDTH, WIDTH, LENGTH}, LF_UINT8, {{1}, {0, 1}, {0, 0, 1}}, 0, 0}, voxels,
                        &volume, &err));
    MUST(lf_extractor_create(volume, opencl(), NULL, &extractor, &err));
    MUST(lf_extractor_add_point(extractor, (double[]){75, 75, 3}, LF_INLET, NULL, NULL, &err));
    MUST(lf_extractor_add_point(extractor, (double[]){75, 75, LENGTH - 4}, LF_OUTLET, NULL, NULL, &err));
    MUST(lf_extractor_update(extractor, &err));
    const lf_network *network = lf_extractor_get_network(extractor);
    REQUIRE(network->gap_count == 1);
    AT_MOST(fabs(network->gaps[0].length - (LENGTH - 40)), 20);
    AT_MOST((double)lf_extractor_get_profile(extractor)->bricks_traced, 12000);
    lf_extractor_free(extractor);
    lf_volume_free(volume);
    free(voxels);
}

static void a_vessel_may_leave_the_volume(void)
{
    size_t gaps;
    MUST(extract_painted(one_vessel, &gaps));
    CU_ASSERT(gaps == 0);
}

static void a_radius_under_the_blur_is_marked(void)
{
    lf_phantom phantom = make_phantom("stenosis", 1);
    lf_extractor *extractor = extract(phantom.volume, phantom.points, NULL);
    const lf_network *network = lf_extractor_get_network(extractor);
    int marked = 0;
    for (const lf_vertex *v = network->vertices; v < network->vertices + network->vertex_count; v++) {
        marked += v->unresolved;
        CU_ASSERT(!v->unresolved || v->radius < 1);
    }
    CU_ASSERT(marked > 0 && network->gap_count == 0);
    lf_extractor_free(extractor);
    lf_phantom_free(&phantom);
}

static void fat_beside_muscle_is_no_texture(void)
{
    for (uint64_t seed = 1; seed <= 4; seed++) {
        lesion shape = lesion_defaults(seed);
        shape.fat = true;
        lesion_study study;
        MUST(study_lesion(&shape, opencl(), &study, &err));
        CU_ASSERT(lf_extractor_get_network(study.extractor)->gap_count == 0);
        free_study(&study);
    }
}

SUITE(support, TEST(fat_beside_muscle_is_no_texture), TEST(an_occlusion_is_found_and_placed),
      TEST(a_click_in_the_background_is_found), TEST(noise_and_separate_vessels_have_no_support),
      TEST(a_search_through_much_background_is_cut_short), TEST(a_vessel_may_leave_the_volume),
      TEST(a_radius_under_the_blur_is_marked));
