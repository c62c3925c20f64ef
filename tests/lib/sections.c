/* Outlines and grades from the grey values. */
#include "lib/measure/contour.h"
#include "tests/helpers.h"
#include "tests/lesion.h"

static float share_at(const lf_contour *shape, const lf_matrix *to_blur, lf_flat spot, lf_blurred *out)
{
    static lf_wall wall;
    lf_contour_wall(shape, LF_CONTOUR_TERMS, to_blur, 128, &wall);
    lf_wall_blur(&wall, &spot, 1, out);
    return out->share[0];
}

static void the_blurred_shape_matches_closed_forms_and_differences(void)
{
    lf_random random = {3};
    lf_blurred model, other;
    for (int trial = 0; trial < 30; trial++) {
        const double radius = lf_uniform(&random, 0.4, 4);
        lf_contour shape = {{0}};
        AT_MOST(fabs(share_at(&shape, &(lf_matrix){radius, 0, 0, radius}, (lf_flat){0, 0}, &model) -
                     (1 - exp(-radius * radius / 2))),
                1e-3);
        const lf_matrix to_blur = {radius, 0, lf_uniform(&random, -0.5, 0.5), 2};
        for (int t = 0; t < LF_CONTOUR_TERMS; t++)
            shape.term[t] = lf_uniform(&random, -1, 1) * (t < LF_RIPPLES ? 0.4 : 0.03);
        const lf_flat spot = {lf_uniform(&random, -radius, radius), lf_uniform(&random, -2, 2)};
        share_at(&shape, &to_blur, spot, &model);
        for (int t = 0; t < LF_CONTOUR_TERMS; t++) {
            lf_contour above = shape, below = shape;
            above.term[t] += 0.01;
            below.term[t] -= 0.01;
            AT_MOST(fabs((share_at(&above, &to_blur, spot, &other) - share_at(&below, &to_blur, spot, &other)) / 0.02 -
                         model.slope[t][0]),
                    0.005);
        }
    }
}

static lesion_study study(const lesion *shape)
{
    lesion_study s;
    MUST(study_lesion(shape, opencl(), &s, &err));
    return s;
}

static lesion elliptic(uint64_t seed, double ratio)
{
    lesion l = lesion_defaults(seed);
    l.healthy[0] = l.narrowest[0] = 0.8;
    l.healthy[1] = l.narrowest[1] = 0.8 * ratio;
    l.spacing[2] = 0.4;
    l.blur = 0.28;
    l.noise = 8;
    return l;
}

static void ellipses_of_four_voxels_are_measured_whatever_lies_by_them(void)
{
    for (int trial = 0; trial < 5; trial++) {
        lesion l = elliptic(10 + (uint64_t)trial, trial ? 1 + 0.5 * trial : 3);
        l.calcium = trial == 2;
        l.side_branch = trial == 3 ? 0.5 : 0;
        l.dark_voxel = trial == 4;
        lesion_study s = study(&l);
        WITHIN_SHARE(s.middle->section.area, LF_PI * l.healthy[0] * l.healthy[1], trial < 2 ? 0.03 : 0.05);
        WITHIN_SHARE(s.middle->section.least_width, 2 * l.healthy[0], 0.05);
        WITHIN_SHARE(s.middle->section.greatest_width, 2 * l.healthy[1], 0.05);
        WITHIN_SHARE(s.course->volume, LF_PI * l.healthy[0] * l.healthy[1] * s.course->length, 0.02);
        CU_ASSERT(s.course->narrowing_count == 0);
        WITHIN_SHARE(s.middle->radius, sqrt(l.healthy[0] * l.healthy[1]), 0.07);
        AT_MOST(s.course->tortuosity, 0.01);
        free_study(&s);
    }
}

/* On these the first disc settles in a tip of the lumen, or takes it for a thin and bright one. */
static void wide_and_barely_resolved_ellipses_are_found(void)
{
    for (int trial = 0; trial < 6; trial++) {
        lesion l = trial ? lesion_defaults(70 + (uint64_t)trial) : elliptic(70, 3);
        l.healthy[0] = l.narrowest[0] = trial ? 0.8 : 2;
        l.healthy[1] = l.narrowest[1] = 3 * l.healthy[0];
        lesion_study s = study(&l);
        WITHIN_SHARE(s.course->mean_radius, sqrt(3) * l.healthy[0], 0.025);
        WITHIN_SHARE(s.middle->radius, sqrt(3) * l.healthy[0], trial ? 0.2 : 0.03);
        free_study(&s);
    }
}

/* r = R (1 + c cos 3t) has the area of pi R^2 (1 + c^2 / 2), and while it is convex its width is nearly 2 R. */
static void a_rounded_triangle_is_followed(void)
{
    lesion l = lesion_defaults(20);
    l.corners = 0.1;
    lesion_study s = study(&l);
    lf_section section = s.middle->section;
    CU_ASSERT(section.kind == LF_SECTION_OUTLINE);
    WITHIN_SHARE(section.area, LF_PI * 6.25 * 1.005, 0.02);
    WITHIN_SHARE(section.least_width, 5, 0.03);
    WITHIN_SHARE(lf_quantile(section.reach, LF_OUTLINE_POINTS, 0), 2.25, 0.04);
    WITHIN_SHARE(lf_quantile(section.reach, LF_OUTLINE_POINTS, 1), 2.75, 0.04);
    free_study(&s);
}

/* The mean error of the grade by diameter, over lesions from 30 to 85 % or over slits. */
static double grading_error(lesion l, bool slit)
{
    double error = 0;
    for (int trial = 0; trial < 3; trial++, l.seed++) {
        l.narrowest[0] = slit ? 0.5 : 2.5 * (0.7 - 0.275 * trial);
        l.narrowest[1] = slit ? 2 : l.narrowest[0];
        l.eccentricity = trial % 2;
        lesion_study s = study(&l);
        REQUIRE(s.course->narrowing_count == 1);
        error += fabs(s.course->narrowings->by_diameter - (100 - 40 * l.narrowest[0])) / 3;
        free_study(&s);
    }
    return error;
}

static void stenoses_are_graded(void)
{
    lesion ball = lesion_defaults(40), sheet = lesion_defaults(50);
    ball.calcium = 1.3;
    sheet.crescent = 2;
    AT_MOST(grading_error(lesion_defaults(30), false), 3);
    AT_MOST(grading_error(ball, false), 5);
    AT_MOST(grading_error(sheet, false), 5);
    AT_MOST(grading_error(lesion_defaults(60), true), 7);
}

static void healthy_phantoms_have_no_stenosis_and_a_gap_is_named(void)
{
    static const char *const kinds[] = {"small-tree", "aneurysm", "kissing", "hairpin", "occlusion"};
    for (int k = 0; k < LF_COUNT(kinds); k++) {
        lf_phantom p = make_phantom(kinds[k], 7);
        lf_extractor *extractor = extract(p.volume, p.points, NULL);
        lf_survey *survey;
        MUST(lf_survey_create(lf_extractor_get_network(extractor), p.volume, &survey, &err));
        for (const lf_course *c = survey->courses; c < survey->courses + survey->course_count; c++)
            CU_ASSERT(k < 4 ? c->narrowing_count == 0
                            : c->narrowing_count == 1 && c->narrowings->finding == LF_GAP &&
                                  isnan(c->narrowings->by_diameter));
        lf_survey_free(survey);
        lf_extractor_free(extractor);
        lf_phantom_free(&p);
    }
}

static void another_scan_and_bare_points_are_refused(void)
{
    RUNS("lumenfit phantom hairpin -o a && lumenfit phantom aneurysm -o b && lumenfit phantom taper -o c", 0, "");
    RUNS("lumenfit measure a/truth.json --volume a/volume.nii.gz", 0, "curvature");
    RUNS("lumenfit measure a/truth.json --volume b/volume.nii.gz", 1, "from another scan: this one shows no vessel");
    RUNS("lumenfit stenosis c/truth.json --volume a/volume.nii.gz", 1, "from another scan");
    RUNS("lumenfit phantom small-tree -o d && lumenfit extract d/volume.nii.gz d/points.json -o d.json -o d.stl", 0,
         "");
    lf_volume *scan, *moved;
    MUST(lf_volume_read("d/volume.nii.gz", &scan, &err));
    lf_volume_layout layout = *lf_volume_get_layout(scan);
    layout.to_world[0][3] += 0.5;
    MUST(lf_volume_wrap(&layout, lf_volume_get_voxels(scan), &moved, &err));
    MUST(lf_volume_write(moved, "moved.nii", &err));
    lf_volume_free(moved);
    lf_volume_free(scan);
    RUNS("lumenfit export d.json -v moved.nii -o d.nii", 1, "off the middle of this one's vessels");
    RUNS("lumenfit stenosis a/points.json", 1, "without radii");
    RUNS("lumenfit export a/points.json -o x.measures.csv", 1, "without radii");
    RUNS("lumenfit measure a/truth.json b/truth.json -v a/volume.nii.gz", 2, "once for each network");
}

SUITE(sections, TEST(the_blurred_shape_matches_closed_forms_and_differences),
      TEST(ellipses_of_four_voxels_are_measured_whatever_lies_by_them),
      TEST(wide_and_barely_resolved_ellipses_are_found), TEST(a_rounded_triangle_is_followed),
      TEST(stenoses_are_graded), TEST(healthy_phantoms_have_no_stenosis_and_a_gap_is_named),
      TEST(another_scan_and_bare_points_are_refused));
