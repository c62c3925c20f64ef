/* A finding is a narrowing that the image shows, with a standard error. What the scan cannot tell is not graded. */
#include "lib/measure/way.h"
#include "lib/volume/volume.h"
#include "tests/studio.h"

#define ORIGIN XYZ(0, 0, 0)

static int count_of(studio *s, lf_finding finding, const lf_narrowing **last)
{
    const lf_survey *survey = survey_of(s);
    int count = 0;
    for (const lf_course *c = survey->courses; c < survey->courses + survey->course_count; c++)
        for (const lf_narrowing *n = c->narrowings; n && n < c->narrowings + c->narrowing_count; n++)
            if (n->finding == finding) {
                count++;
                *last = n;
            }
    return count;
}

static void a_dim_stretch_is_no_stenosis(void)
{
    for (int wide = 0; wide < 4; wide++) {
        studio s = open_studio((setting){.size = {16, 16, 44}, .voxel = {0.5}});
        upright(&s, 0, 0.8 + 0.35 * wide, LUMEN);
        dim(&s, ORIGIN, 7, 0.6);
        scan_mr(&s, 0.7, 8);
        FIT(&s, XYZ(0, 0, -19), XYZ(0, 0, 19));
        CU_ASSERT(count_findings(&s, NULL) == 0);
        close_studio(&s);
    }
}

static void a_narrowing_below_the_resolution_is_indeterminate(void)
{
    studio s = open_studio((setting){.size = {14, 14, 40}, .voxel = {0.5}});
    upright(&s, 5, 2, LUMEN);
    narrow(&s, upright(&s, -2, 0.65, LUMEN), XYZ(-2, 0, 0), 0.5, 1, 3);
    rod(&s, XYZ(5, 0, -16), XYZ(-2, 0, -16), 0.9, LUMEN);
    scan_soft(&s, 0.5, 3);
    FIT(&s, XYZ(5, 0, 14), XYZ(-2, 0, 15));
    const lf_narrowing *n = NULL;
    CU_ASSERT(count_findings(&s, NULL) == 0);
    REQUIRE(count_of(&s, LF_UNRESOLVED, &n) == 1);
    CU_ASSERT(isnan(n->by_diameter) && isnan(n->by_area) && isnan(n->error));
    MUST(lf_network_write(lf_extractor_get_network(s.extractor), "thin.json", &err));
    MUST(lf_volume_write(s.volume, "thin.nii", &err));
    RUNS("lumenfit stenosis thin.json --volume thin.nii -o thin.csv", 0, "");
    CONTAINS(read_text("thin.csv"), "\"indeterminate\",,,");
    CONTAINS(read_text("thin.csv"), "below the scan's resolution");
    close_studio(&s);
}

static void a_narrowing_in_the_bloom_of_calcium_is_indeterminate(void)
{
    studio s = open_studio((setting){.size = {18, 18, 50}, .voxel = {0.6}});
    rod(&s, XYZ(0, 0, -2), XYZ(0, 0, 2), 2.8, 1300);
    narrow(&s, upright(&s, 0, 1.5, LUMEN), ORIGIN, 0.3, 3, 3);
    scan_soft(&s, 0.65, 12);
    const lf_narrowing *n = NULL;
    CU_ASSERT(FIT(&s, XYZ(0, 0, -21), XYZ(0, 0, 21))->gap_count == 0);
    CU_ASSERT(count_findings(&s, NULL) == 0);
    CU_ASSERT(count_of(&s, LF_CALCIFIED, &n) == 1);
    close_studio(&s);
}

static void a_slight_waist_is_no_stenosis(void)
{
    for (int mild = 0; mild < 2; mild++) {
        studio s = open_studio((setting){.size = {18, 18, 60}, .voxel = {0.5}});
        narrow(&s, upright(&s, 0, 4, LUMEN), ORIGIN, mild ? 0.29 : 0.23, 3, 5);
        scan_soft(&s, 0.3, 5);
        FIT(&s, XYZ(0, 0, -26), XYZ(0, 0, 26));
        CU_ASSERT(count_findings(&s, NULL) == mild);
        close_studio(&s);
    }
}

/* Without the scan, only the radii can tell. */
static void a_step_down_that_hardly_recovers_is_no_stenosis(void)
{
    studio s = open_studio((setting){.size = {18, 18, 90}, .voxel = {0.5}});
    narrow(&s, upright(&s, 0, 2.2, LUMEN), XYZ(0, 0, 3), 0.12, 2, 4);
    rod(&s, XYZ(0, 0, -55), XYZ(0, 0, -5), 4.5, LUMEN);
    scan_soft(&s, 0.3, 5);
    const lf_network *network = FIT(&s, XYZ(0, 0, -40), XYZ(0, 0, 40));
    lf_course *course;
    MUST(lf_course_of_branch(network, NULL, network->branches->id, &course, &err));
    CU_ASSERT(course->narrowing_count == 0);
    lf_course_free(course);
    close_studio(&s);
}

static void sections_beside_calcium_are_less_sure(void)
{
    studio s = open_studio((setting){.size = {18, 18, 40}, .voxel = {0.5}});
    ball(&s, XYZ(3, 0, 0), 1.6, 1000);
    upright(&s, 0, 2.5, LUMEN);
    scan_soft(&s, 0.5, 5);
    FIT(&s, XYZ(0, 0, -16), XYZ(0, 0, 16));
    const lf_course *course = survey_of(&s)->courses;
    const lf_station *beside = &course->stations[course->station_count / 2];
    CU_ASSERT(beside->by_calcium);
    AT_MOST(3 * course->stations[course->station_count / 8].section.error, beside->section.error);
    close_studio(&s);
}

static void a_vessel_hardly_wider_than_the_blur_is_not_graded(void)
{
    studio s = open_studio((setting){.size = {14, 14, 40}, .voxel = {0.5}});
    upright(&s, 5, 2, LUMEN);
    narrow(&s, upright(&s, -2, 0.85, LUMEN), XYZ(-2, 0, 0), 0.55, 2, 3);
    rod(&s, XYZ(5, 0, -16), XYZ(-2, 0, -16), 0.9, LUMEN);
    scan_soft(&s, 0.7, 20);
    FIT(&s, XYZ(5, 0, 14), XYZ(-2, 0, 15));
    CU_ASSERT(count_findings(&s, NULL) == 0);
    close_studio(&s);
}

/* On time-of-flight MRA, fast flow is bright and slow flow at the wall is dim. */
static void a_jet_in_an_even_vessel_is_no_stenosis(void)
{
    studio s = open_studio((setting){.size = {14, 14, 60}, .voxel = {0.5}});
    upright(&s, 0, 2.5, LUMEN);
    rod(&s, XYZ(0, 0, -3), XYZ(0, 0, 3), 2.6, 170);
    rod(&s, XYZ(0, 0, -6), XYZ(0, 0, 6), 1.6, 510);
    scan_soft(&s, 0.35, 6);
    FIT(&s, XYZ(0, 0, -26), XYZ(0, 0, 26));
    CU_ASSERT(count_findings(&s, NULL) == 0);
    close_studio(&s);
}

static void the_arms_of_a_narrow_fork_are_not_one_vessel(void)
{
    for (int wide = 0; wide < 2; wide++) {
        studio s = open_studio((setting){.size = {44, 14, 50}, .voxel = {0.5}});
        const lf_vec left = wide ? XYZ(-18, 0, 3) : XYZ(-10, 0, 20), right = XYZ(-left.x, 0, left.z);
        rod(&s, ORIGIN, XYZ(0, 0, -30), 0.8, LUMEN);
        rod(&s, ORIGIN, lf_step(left, left, 1), 2, LUMEN);
        rod(&s, ORIGIN, lf_step(right, right, 1), 2, LUMEN);
        scan_soft(&s, 0.3, 5);
        const lf_network *network = FIT(&s, XYZ(0, 0, -20), left, right);
        lf_map map;
        REQUIRE(lf_map_create(network, &map));
        int through = 0;
        for (int leg = 0; leg < 2 * (int)network->edge_count; leg++)
            through += lf_map_degree(&map, lf_leg_end(&map, leg)) == 3 && lf_leg_through(&map, leg) >= 0;
        CU_ASSERT(through == 2 * wide);
        lf_map_free(&map);
        close_studio(&s);
    }
}

/* The vessel runs along the scan's face, and for a stretch half outside it. */
static void the_border_makes_no_stenosis(void)
{
    studio s = open_studio((setting){.size = {20, 14, 60}, .voxel = {0.5}, .level = true});
    bent(&s, CLICKS(XYZ(0, 0, -34), XYZ(3, 0, -16), XYZ(10, 0, 0), XYZ(3, 0, 16), XYZ(0, 0, 34)), 2, LUMEN);
    scan_soft(&s, 0.35, 10);
    const lf_network *network = FIT(&s, XYZ(0.5, 0, -26), XYZ(0.5, 0, 26));
    for (size_t v = 0; v < network->vertex_count; v++)
        CU_ASSERT(lf_volume_contains(s.volume, lf_vec_load(network->vertices[v].position)));
    CU_ASSERT(survey_of(&s)->courses->narrowing_count == 0);
    close_studio(&s);
}

static void a_stenosis_is_found_once_across_a_side_branch(void)
{
    studio s = open_studio((setting){.size = {30, 14, 50}, .voxel = {0.5}});
    narrow(&s, upright(&s, -7, 2, LUMEN), XYZ(-7, 0, 0), 0.55, 1.5, 3.5);
    rod(&s, XYZ(-7, 0, 0), XYZ(20, 0, 4), 0.55, LUMEN);
    scan_soft(&s, 0.33, 10);
    const lf_network *network = FIT(&s, XYZ(-7, 0, -21), XYZ(-7, 0, 21), XYZ(11, 0, 2.7));
    double grade = NAN;
    CU_ASSERT(network->branch_count == 3 && count_findings(&s, &grade) == 1);
    AT_MOST(fabs(grade - 55), 7);
    for (size_t b = 0; b < network->branch_count; b++) {
        lf_course *alone;
        MUST(lf_course_of_branch(network, s.volume, network->branches[b].id, &alone, &err));
        CU_ASSERT(alone->narrowing_count == survey_of(&s)->courses[b].narrowing_count);
        lf_course_free(alone);
    }
    close_studio(&s);
}

static void a_stenosis_is_found_at_the_origin_of_a_side_branch(void)
{
    studio s = open_studio((setting){.size = {50, 20, 36}, .voxel = {0.5}});
    narrow(&s, rod(&s, XYZ(-16, 0, 0), XYZ(30, 0, 0), 2, LUMEN), XYZ(-9.5, 0, 0), 0.55, 1.5, 3);
    upright(&s, -16, 5, LUMEN);
    scan_soft(&s, 0.33, 10);
    FIT(&s, XYZ(-16, 0, -14), XYZ(-16, 0, 14), XYZ(20, 0, 0));
    double grade;
    CU_ASSERT(count_findings(&s, &grade) == 1);
    AT_MOST(fabs(grade - 55), 7);
    close_studio(&s);
}

/* Seen from a thin limb, a stem that tapers toward its fork begins narrow and widens. */
static void a_stem_that_tapers_into_its_fork_has_no_stenosis(void)
{
    studio s = open_studio((setting){.size = {40, 14, 50}, .voxel = {0.5}});
    narrow(&s, rod(&s, XYZ(0, 0, 12), XYZ(0, 0, -30), 2.6, LUMEN), XYZ(0, 0, 11), 0.5, 4, 6);
    rod(&s, XYZ(-25, 0, 12), XYZ(25, 0, 12), 1.2, LUMEN);
    scan_soft(&s, 0.33, 10);
    FIT(&s, XYZ(-15, 0, 12), XYZ(15, 0, 12), XYZ(0, 0, -21));
    CU_ASSERT(count_findings(&s, NULL) == 0);
    close_studio(&s);
}

static void the_carotid_grade_and_the_survey_agree(void)
{
    int found = 0;
    for (int step = 0; step < 6; step++) {
        studio s = open_studio((setting){.size = {36, 16, 80}, .voxel = {0.6}});
        const lf_vec fork = XYZ(0, 0, -16), internal = XYZ(0.2, 0, 1), external = XYZ(-0.45, 0, 1);
        rod(&s, XYZ(0, 0, -45), fork, 3.2, LUMEN);
        rod(&s, fork, lf_step(fork, external, 40), 1.8, LUMEN);
        narrow(&s, rod(&s, fork, lf_step(fork, internal, 60), 2.5, LUMEN), lf_step(fork, internal, 8),
               0.15 + 0.1 * step, 1, 4);
        scan_soft(&s, 0.35, 12);
        const lf_network *network = FIT(&s, XYZ(0, 0, -35), lf_step(fork, internal, 50), lf_step(fork, external, 25));
        lf_course *graded;
        MUST(lf_carotid_grade(network, s.volume, 1, 2, 3, &graded, &err));
        CU_ASSERT((int)graded->narrowing_count == count_findings(&s, NULL));
        found += (int)graded->narrowing_count;
        lf_course_free(graded);
        close_studio(&s);
    }
    CU_ASSERT(found == 3 || found == 4);
}

typedef struct {
    double within, count;
} tally;

static void note(tally *t, double miss, double error)
{
    t->within += fabs(miss) < 2 * error;
    t->count++;
}

static void expect_calibrated(tally t)
{
    AT_MOST(0.9, t.within / t.count);
    AT_MOST(t.within / t.count, 0.99);
}

/* Of the healthy radius, in a stenosis that is flat for a millimetre each way. */
static double share_at(double z, double grade, double flank)
{
    return 1 - grade * (1 + cos(LF_PI * lf_clamp((fabs(z) - 1) / flank, 0, 1))) / 2;
}

static void most_true_radii_lie_within_two_standard_errors(void)
{
    tally vertices = {0}, sections = {0}, grades = {0};
    for (int size = 0; size < 4; size++) {
        const double radius = 0.8 * pow(1.6, size), grade = 0.4 + 0.08 * size, flank = 2 + radius;
        studio s = open_studio((setting){.size = {18, 18, 50}, .voxel = {0.5, 0.5, 0.7}, .seed = (uint64_t)size});
        narrow(&s, upright(&s, 0, radius, LUMEN), ORIGIN, grade, 1, flank);
        for (int scanner = 0; scanner < 3; scanner++) {
            (scanner == 0 ? scan_soft : scanner == 1 ? scan_sharp : scan_mr)(&s, scanner < 2 ? 0.33 : 0.7, 18);
            const lf_network *network = FIT(&s, XYZ(0, 0, -21), XYZ(0, 0, 21));
            const lf_course *course = survey_of(&s)->courses;
            for (const lf_vertex *v = network->vertices; v < network->vertices + network->vertex_count; v++)
                note(&vertices, v->radius - radius * share_at(v->position[2], grade, flank),
                     network->radius_errors[v - network->vertices]);
            for (const lf_station *at = course->stations; at < course->stations + course->station_count; at++)
                note(&sections, at->section.diameter - 2 * radius * share_at(at->position[2], grade, flank),
                     at->section.error);
            if (course->narrowing_count && course->narrowings->finding == LF_STENOSIS)
                note(&grades, course->narrowings->by_diameter - 100 * grade, course->narrowings->error);
            AT_MOST(network->radius_errors[0], 0.15);
        }
        close_studio(&s);
    }
    expect_calibrated(vertices);
    expect_calibrated(sections);
    CU_ASSERT(grades.count >= 9 && grades.within >= grades.count - 1);
}

static void standard_errors_are_saved_and_tabled(void)
{
    lf_network *saved;
    RUNS("lumenfit phantom stenosis -o p && lumenfit extract p/volume.nii.gz p/points.json -o n.json -o n.stenoses.csv "
         "-o n.sections.csv -o n.html",
         0, "1 branch");
    MUST(lf_network_read("n.json", &saved, &err));
    for (size_t v = 0; v < saved->vertex_count; v++)
        CU_ASSERT(saved->radius_errors[v] > 0.005 && saved->radius_errors[v] < 0.3);
    CONTAINS(read_text("n.stenoses.csv"), "diameter_percent_error,area_percent_error,reference,reason");
    CONTAINS(read_text("n.stenoses.csv"), "both sides");
    CONTAINS(read_text("n.sections.csv"), "shape,diameter_error_mm");
    RUNS("grep -c 'class=\"error\"' n.html", 0, "1");
    lf_network_free(saved);
}

SUITE(findings, TEST(a_vessel_hardly_wider_than_the_blur_is_not_graded), TEST(a_jet_in_an_even_vessel_is_no_stenosis),
      TEST(the_arms_of_a_narrow_fork_are_not_one_vessel), TEST(a_slight_waist_is_no_stenosis),
      TEST(a_step_down_that_hardly_recovers_is_no_stenosis), TEST(sections_beside_calcium_are_less_sure),
      TEST(a_dim_stretch_is_no_stenosis), TEST(a_narrowing_below_the_resolution_is_indeterminate),
      TEST(a_narrowing_in_the_bloom_of_calcium_is_indeterminate), TEST(the_border_makes_no_stenosis),
      TEST(a_stenosis_is_found_once_across_a_side_branch), TEST(a_stenosis_is_found_at_the_origin_of_a_side_branch),
      TEST(a_stem_that_tapers_into_its_fork_has_no_stenosis), TEST(the_carotid_grade_and_the_survey_agree),
      TEST(most_true_radii_lie_within_two_standard_errors), TEST(standard_errors_are_saved_and_tabled));
