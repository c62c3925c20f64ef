/* Vessels past the limit on radii. */
#include "tests/helpers.h"

#define EXTRACT "lumenfit extract scan.nii --space ras -o n.json"

/* The voxels are a tenth of a millimetre wide, and far longer the other ways, to keep the scan small. */
static void write_tube(double radius)
{
    static uint8_t voxels[24][44][440];
    lf_random random = {1};
    for (int v = 0; v < 24 * 44 * 440; v++) {
        const int x = v % 440, y = v / 440 % 44;
        voxels[v / 440 / 44][y][x] =
            (uint8_t)(60 + 120 * (hypot(0.1 * x - 22, y - 22) < radius) + 6 * lf_gaussian(&random));
    }
    lf_volume *volume;
    MUST(lf_volume_wrap(
        &(lf_volume_layout){{440, 44, 24}, LF_UINT8, .to_world = {{0.1, 0, 0, -22}, {0, 1, 0, -22}, {0, 0, 1}}}, voxels,
        &volume, &err));
    MUST(lf_volume_write(volume, "scan.nii", &err));
    CU_ASSERT(lf_volume_sample(volume, (double[]){-22, -22, 0}) == voxels[0][0][0]);
    CU_ASSERT(isnan(lf_volume_sample(volume, (double[]){0, 0, -1})));
    lf_volume_free(volume);
}

static void the_limit_is_named(void)
{
    write_tube(18);
    RUNS(EXTRACT " --point 0,0,9 --point 0,0,14", 1, "past the limit on radii: resample the scan");
    RUNS("test ! -e n.json", 0, "");
}

static void points_beside_a_vessel_are_not_blamed_on_it(void)
{
    write_tube(2);
    RUNS(EXTRACT " --point 12,0,9 --point 12,0,14", 3, "has no support");
}

SUITE(wide_vessels, TEST(the_limit_is_named), TEST(points_beside_a_vessel_are_not_blamed_on_it));
