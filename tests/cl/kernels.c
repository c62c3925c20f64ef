/* The OpenCL device against the reference. */
#include "host/backend/device.h"
#include "host/selftest.h"
#include "tests/helpers.h"

static void expect_passed(const lf_check *checks, int count)
{
    for (int c = 0; c < count; c++)
        expect_at_most(checks[c].difference, checks[c].tolerance, checks[c].name, __FILE__, __LINE__);
}

/* Blobs of random brightness on a sheared, anisotropic grid whose sizes are no multiples of a brick's. */
static void compare_on_random_image(lf_device *device, uint64_t seed, int side, int work, int scales)
{
    lf_random random = {seed};
    lf_volume_layout layout = {
        {side + 3, side, side - 5},
        LF_FLOAT32,
        {{0.5, 0.1}, {0, 0.5 + 0.2 * (double)(seed % 3)}, {0.1, 0, 0.5 * (double)(1 + seed % 4)}},
        0,
        0};
    int count = (int)lf_voxel_count(&layout);
    float *voxels = calloc((size_t)count, sizeof *voxels);
    REQUIRE(voxels);
    for (int v = 0; v < count; v++) {
        int x = v % (side + 3), y = v / (side + 3) % side, z = v / (side + 3) / side;
        voxels[v] = (float)(0.3 + sin(0.4 * x) * cos(0.3 * y + 0.2 * z) + lf_uniform(&random, -0.2, 0.2));
    }
    lf_volume *volume;
    MUST(lf_volume_wrap(&layout, voxels, &volume, &err));
    lf_image image = lf_image_of(volume);
    image.widest = scales > 4 ? 1000 : 0;
    lf_check checks[LF_KERNEL_CHECKS];
    MUST(lf_compare_kernels((lf_device *[]){device, reference()}, &image, work, seed, checks, &err));
    expect_passed(checks, LF_KERNEL_CHECKS);
    lf_volume_free(volume);
    free(voxels);
}

static void compare_random_masks(uint64_t seed, int cones)
{
    lf_check checks[LF_MASK_CHECKS];
    MUST(lf_compare_mask_kernels((lf_device *[]){opencl(), reference()}, cones, seed, checks, &err));
    expect_passed(checks, LF_MASK_CHECKS);
}

static void a_few_bricks_and_lines_match(void)
{
    compare_on_random_image(opencl(), 5, 18, 6, 4);
    compare_random_masks(5, 3);
}

static void masks_of_random_cones_match(void)
{
    for (uint64_t seed = 0; seed < 6; seed++)
        compare_random_masks(seed, 8 + 14 * (int)seed);
}

static void random_lines_at_and_past_the_border_match(void)
{
    for (uint64_t seed = 0; seed < 6; seed++)
        compare_on_random_image(opencl(), seed, 20 + 9 * (int)seed, 150, seed % 2 ? LF_MAX_SCALES : 4);
}

static void the_selftest_passes(void)
{
    for (uint64_t seed = 1; seed <= 2; seed++) {
        lf_check checks[LF_SELFTEST_CHECKS];
        MUST(lf_device_selftest(opencl(), seed, checks, &err));
        expect_passed(checks, LF_SELFTEST_CHECKS);
    }
}

static void a_full_pool_is_refilled(void)
{
    lf_phantom phantom = make_phantom("small-tree", 1);
    lf_scan scans[2] = {{.image = lf_image_of(phantom.volume)}, {.image = lf_image_of(phantom.volume)}};
    lf_device small = *opencl();
    small.info.largest_allocation = sizeof(float) * 100 * LF_BRICK_VOXELS;
    MUST(lf_scan_open(&scans[0], &small, &err));
    MUST(lf_scan_open(&scans[1], opencl(), &err));
    for (int b = 0; b < 144; b++) {
        lf_cost_brick costs[2];
        for (int s = 0; s < 2; s++)
            MUST(scans[s].backend->trace_cost(scans[s].backend, &(lf_brick){{b % 12, b / 12, b % 7}}, 1, &costs[s],
                                              &err));
        CU_ASSERT(memcmp((const char *)&costs[0], (const char *)&costs[1], sizeof *costs) == 0);
    }
    lf_scan_close(&scans[0]);
    lf_scan_close(&scans[1]);
    lf_phantom_free(&phantom);
}

SUITE(kernels, TEST(a_few_bricks_and_lines_match), TEST(random_lines_at_and_past_the_border_match),
      TEST(masks_of_random_cones_match), TEST(the_selftest_passes), TEST(a_full_pool_is_refilled));
