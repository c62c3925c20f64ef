/* Work that needs more voxels than the pool holds. */
#include "host/backend/device.h"
#include "host/selftest.h"
#include "tests/helpers.h"

#define BRICK_BYTES (sizeof(float) * LF_BRICK_VOXELS)

static lf_status compare_with(lf_device *small, lf_check checks[LF_KERNEL_CHECKS])
{
    lf_phantom phantom = make_phantom("small-tree", 1);
    lf_image image = lf_image_of(phantom.volume);
    const lf_status status = lf_compare_kernels((lf_device *[]){small, opencl()}, &image, 100, 1, checks, &err);
    lf_phantom_free(&phantom);
    return status;
}

static void it_is_split_and_gives_the_same_sums(void)
{
    lf_device small = *opencl();
    lf_check checks[LF_KERNEL_CHECKS];
    small.pool_bytes = 60 * BRICK_BYTES; /* less than some single lines need */
    MUST(compare_with(&small, checks));
    for (int c = 0; c < LF_KERNEL_CHECKS; c++)
        AT_MOST(checks[c].difference, 0);
}

static void one_brick_too_large_for_the_device_is_named(void)
{
    lf_device small = *opencl();
    lf_check checks[LF_KERNEL_CHECKS];
    small.info.largest_allocation = 2 * BRICK_BYTES;
    FAILS_WITH(compare_with(&small, checks), "ran out of memory in holding the voxels");
}

SUITE(pools, TEST(it_is_split_and_gives_the_same_sums), TEST(one_brick_too_large_for_the_device_is_named));
