/* Public calls that are given NULL where they need a value. */
#include "tests/helpers.h"

#define REFUSED(call) CONTAINS((call) == LF_ERR_ARGUMENT ? err.message : "(another status)", "was given NULL")

static void volumes_and_devices_refuse_it(void)
{
    lf_phantom p = make_phantom("curve", 1);
    lf_volume *volume;
    lf_check checks[LF_SELFTEST_CHECKS];
    REFUSED(lf_volume_read(NULL, &volume, &err));
    REFUSED(lf_volume_read("v.nii", NULL, &err));
    REFUSED(lf_volume_wrap(NULL, checks, &volume, &err));
    REFUSED(lf_volume_wrap(lf_volume_get_layout(p.volume), NULL, &volume, &err));
    REFUSED(lf_volume_write(NULL, "v.nii", &err));
    REFUSED(lf_volume_write(p.volume, NULL, &err));
    REFUSED(lf_device_open(LF_DEVICE_REFERENCE, NULL, &err));
    REFUSED(lf_device_selftest(NULL, 1, checks, &err));
    REFUSED(lf_device_selftest_masks(reference(), 1, NULL, &err));
    double least = 0;
    lf_volume_find_range(NULL, &least, NULL);
    CU_ASSERT(isnan(least) && isnan(lf_volume_sample(NULL, NULL)) && !lf_is_volume(NULL) &&
              !lf_volume_was_read_from(NULL, NULL));
    CU_ASSERT(!lf_volume_get_layout(NULL) && !lf_volume_get_voxels(NULL) && !lf_volume_get_frames(NULL) &&
              !*lf_volume_get_format(NULL) && !*lf_volume_get_warning(NULL));
    CU_ASSERT(!lf_device_get_info(NULL) && !*lf_device_get_warning(NULL) && !*lf_device_get_build_logs(NULL) &&
              lf_device_list(NULL, 1) == lf_device_list(NULL, 0));
    lf_phantom_free(&p);
}

static void readers_and_writers_refuse_it(void)
{
    lf_phantom p = make_phantom("curve", 1);
    lf_course *course;
    REFUSED(lf_network_read("n.json", NULL, &err));
    REFUSED(lf_export_paths(NULL, "n.vtp", &err));
    REFUSED(lf_export_graph(p.truth, NULL, &err));
    REFUSED(lf_export_curves(p.truth, NULL, &err));
    REFUSED(lf_export_swc(NULL, "n.swc", NULL, &err));
    REFUSED(lf_surface_write(NULL, LF_SURFACE_STL, LF_SURFACE_RAS, "n.stl", &err));
    REFUSED(lf_carotid_grade(NULL, NULL, 1, 2, 3, &course, &err));
    lf_phantom_free(&p);
}

SUITE(null_arguments, TEST(volumes_and_devices_refuse_it), TEST(readers_and_writers_refuse_it));
