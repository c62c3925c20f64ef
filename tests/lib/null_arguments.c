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

static void extractors_refuse_it(void)
{
    lf_extractor *extractor;
    lf_network *network;
    const double place[3] = {0};
    REFUSED(lf_extractor_create(NULL, reference(), NULL, &extractor, &err));
    REFUSED(lf_extractor_load(NULL, NULL, &err));
    REFUSED(lf_extractor_add_point(NULL, place, LF_OUTLET, NULL, NULL, &err));
    REFUSED(lf_extractor_move_point(NULL, 1, place, &err));
    REFUSED(lf_extractor_set_label(NULL, 1, NULL, &err));
    REFUSED(lf_extractor_remove_point(NULL, 1, &err));
    REFUSED(lf_extractor_connect(NULL, 1, 2, &err));
    REFUSED(lf_extractor_disconnect(NULL, 1, 2, &err));
    REFUSED(lf_extractor_get_points(NULL, &network, &err));
    REFUSED(lf_extractor_update(NULL, &err));
    REFUSED(lf_extractor_grow(NULL, NULL, &err));
    REFUSED(lf_extractor_undo(NULL, &err));
    REFUSED(lf_extractor_redo(NULL, &err));
    CU_ASSERT(!lf_extractor_get_network(NULL) && !lf_extractor_get_profile(NULL) && !lf_network_find_point(NULL, 1));
}

static void what_is_made_from_a_network_refuses_it(void)
{
    lf_phantom p = make_phantom("curve", 1);
    lf_course *course;
    lf_volume *volume;
    lf_projections *projections;
    MUST(lf_course_of_branch(p.truth, NULL, p.truth->branches->id, &course, &err));
    REFUSED(lf_course_straighten(course, NULL, 0, &volume, &err));
    REFUSED(lf_course_set_reference(NULL, 0, 1, &err));
    REFUSED(lf_course_of_branch(NULL, NULL, 1, &course, &err));
    REFUSED(lf_course_between(p.truth, NULL, 1, 2, NULL, &err));
    REFUSED(lf_survey_create(p.truth, NULL, NULL, &err));
    REFUSED(lf_network_check(NULL, NULL, &err));
    REFUSED(lf_network_write(p.truth, NULL, &err));
    REFUSED(lf_network_compare(p.truth, NULL, NULL, &err));
    REFUSED(lf_mask_create(NULL, p.volume, LF_MASK_BINARY, reference(), &volume, &err));
    REFUSED(lf_surface_create(p.truth, NULL, NULL, NULL, &err));
    REFUSED(lf_projections_create(p.truth, NULL, 99, 99, &projections, &err));
    REFUSED(lf_compare_paths(p.truth, NULL, NULL, &err));
    REFUSED(lf_compare_masks(p.volume, NULL, NULL, &err));
    REFUSED(lf_centreline_read(NULL, LF_SPACE_RAS, NULL, &err));
    REFUSED(lf_phantom_create(NULL, NULL, &p, &err));
    lf_course_free(course);
    lf_phantom_free(&p);
    lf_phantom_free(NULL);
}

SUITE(null_arguments, TEST(extractors_refuse_it), TEST(what_is_made_from_a_network_refuses_it),
      TEST(volumes_and_devices_refuse_it), TEST(readers_and_writers_refuse_it));
