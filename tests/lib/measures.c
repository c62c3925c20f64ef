/* The measures of a network's shape, against curves whose values are known in closed form. */
#include "tests/drawing.h"

static lf_survey *survey_of(drawing *d)
{
    lf_network *network = finish(d);
    lf_survey *survey;
    MUST(lf_survey_create(network, NULL, &survey, &err));
    lf_network_free(network);
    return survey;
}

static void a_helix_has_its_measures_at_any_spacing(void)
{
    lf_random random = {1};
    for (int trial = 0; trial < 30; trial++) {
        const double a = lf_uniform(&random, 8, 20), b = lf_uniform(&random, 2, 6) * (trial % 2 ? 1 : -1), turn = 9;
        const double speed = hypot(a, b), spacing = lf_uniform(&random, 0.1, 3);
        drawing d = {0};
        for (double t = 0;;) {
            draw(&d, d.count - 1, lf_xyz(a * cos(t), a * sin(t), b * t), 1.5, NULL);
            if (t == turn)
                break;
            t = lf_min(t + lf_uniform(&random, 0.6, 1.2) * spacing / speed, turn);
        }
        lf_survey *survey = survey_of(&d);
        const lf_course *c = survey->courses;
        const double distance = hypot(2 * a * sin(turn / 2), b * turn);
        WITHIN_SHARE(c->length, speed * turn, 0.0005);
        WITHIN_SHARE(c->distance, distance, 1e-6);
        WITHIN_SHARE(c->tortuosity, speed * turn / distance - 1, 0.002);
        WITHIN_SHARE(c->curvature, a / (speed * speed), 0.01);
        WITHIN_SHARE(c->torsion, fabs(b) / (speed * speed), 0.03);
        WITHIN_SHARE(c->stations[c->station_count / 2].torsion, b / (speed * speed), 0.1);
        WITHIN_SHARE(c->volume, LF_PI * 2.25 * speed * turn, 0.0005);
        CU_ASSERT(c->narrowing_count == 0);
        for (const lf_station *s = c->stations + 1; s < c->stations + c->station_count; s++) {
            WITHIN_SHARE(lf_dot(lf_cross(lf_vec_load(s->normal), lf_vec_load(s->binormal)), lf_vec_load(s->tangent)), 1,
                         1e-9);
            AT_MOST(fabs(lf_dot(lf_vec_load(s->normal), lf_vec_load(s[-1].binormal))), 1e-3);
        }
        lf_survey_free(survey);
    }
}

static void a_cone_is_the_same_in_one_edge_or_many(void)
{
    for (int edges = 1; edges < 200; edges *= 5) {
        drawing d = {0};
        for (int i = 0; i <= edges; i++)
            draw(&d, i - 1, lf_scale(lf_xyz(20, 40, -40), (double)i / edges), lf_mix(4, 1, (double)i / edges), NULL);
        lf_survey *survey = survey_of(&d);
        const lf_course *c = survey->courses;
        WITHIN_SHARE(c->volume, LF_PI * 60 / 3 * (16 + 4 + 1), 2e-5); /* summed over the stations */
        WITHIN_SHARE(lf_course_resistance(c), 60 / 9.0 * (1 - 1 / 64.0), 1e-3);
        WITHIN_SHARE(c->mean_radius, 2.5, 1e-9);
        WITHIN_SHARE(c->least_radius + 10 * c->greatest_radius, 41, 1e-9);
        AT_MOST(c->curvature + c->torsion + c->tortuosity + (double)c->narrowing_count, 1e-9);
        lf_survey_free(survey);
    }
}

static void plane_curves_have_no_torsion(void)
{
    drawing wave = {0}, ring = {0};
    for (int i = 0; i < 60; i++) {
        draw(&wave, i - 1, lf_xyz(i, 3 * sin(i / 5.0), 4 * sin(i / 5.0)), 1, NULL);
        draw(&ring, i - 1, lf_xyz(10 * cos(i * LF_PI / 30), 10 * sin(i * LF_PI / 30), 0), 1, NULL);
    }
    lf_text_put(&ring.edges, ",[59, 0]");
    lf_survey *survey = survey_of(&wave);
    AT_MOST(survey->courses->torsion, 1e-6);
    lf_survey_free(survey);
    survey = survey_of(&ring);
    WITHIN_SHARE(survey->courses->length, 20 * LF_PI, 1e-4);
    WITHIN_SHARE(survey->courses->curvature, 0.1, 0.005);
    CU_ASSERT(isnan(survey->courses->tortuosity));
    lf_survey_free(survey);
}

/* A trunk of 30 mm along z, and arms of 20 and 40 mm that turn off by 20 and 50 degrees. */
static lf_network *fork_at(double spacing)
{
    drawing d = {0};
    const int count = (int)(10 / spacing);
    for (int i = 0; i <= 3 * count; i++)
        draw(&d, i - 1, lf_xyz(0, 0, 10.0 * i / count - 30), 3, i ? NULL : "in");
    for (int arm = 1; arm <= 2; arm++) {
        const double angle = (arm == 1 ? 20 : -50) * LF_PI / 180;
        for (int i = 1, from = 3 * count; i <= 2 * arm * count; i++)
            from = draw(&d, from, lf_scale(lf_xyz(sin(angle), 0, cos(angle)), 10.0 * i / count), 2,
                        i < 2 * arm * count ? NULL
                        : arm == 1          ? "=left"
                                            : "Right");
    }
    return finish(&d);
}

static void a_y_has_three_branches_and_three_angles(void)
{
    for (int i = 0; i < 3; i++) {
        lf_network *network = fork_at(0.2 * pow(5, i));
        lf_survey *s;
        lf_course *way;
        MUST(lf_survey_create(network, NULL, &s, &err));
        REQUIRE(s->course_count == 3 && s->angle_count == 3);
        WITHIN_SHARE(s->courses[0].volume, LF_PI * 9 * 30, 1e-9);
        /* The limb's wall emerges from the stem's ball at the root of 9 - 4. */
        WITHIN_SHARE(s->courses[2].volume, LF_PI * 4 * (40 - sqrt(5)), 0.007);
        WITHIN_SHARE(lf_course_resistance(&s->courses[2]), (40 - sqrt(5)) / 16, 0.007);
        WITHIN_SHARE(s->courses[1].greatest_radius, 2, 1e-9);
        WITHIN_SHARE(s->angles[0].angle, 160, 1e-6);
        WITHIN_SHARE(s->angles[1].angle, 130, 1e-6);
        WITHIN_SHARE(s->angles[2].angle, 70, 1e-6);
        CU_ASSERT(s->courses[1].stations[2].shared && !s->courses[1].stations[s->courses[1].station_count / 2].shared);
        MUST(lf_course_between(network, NULL, 3, 2, &way, &err));
        WITHIN_SHARE(way->length, 60, 1e-9);
        WITHIN_SHARE(way->distance, sqrt(2000 - 1600 * cos(70 * LF_PI / 180)), 1e-9);
        CU_ASSERT(way->narrowing_count == 0);
        FAILS_WITH(lf_course_between(network, NULL, 1, 9, &way, &err), "no point with the id 9");
        FAILS_WITH(lf_course_between(network, NULL, 2, 2, &way, &err), "two different points");
        FAILS_WITH(lf_course_of_branch(network, NULL, 4, &way, &err), "no branch with the id 4");
        lf_course_free(way);
        lf_survey_free(s);
        lf_network_free(network);
    }
}

static double bump(double s, double middle, double half_length)
{
    return fabs(s - middle) < half_length ? (1 + cos(LF_PI * (s - middle) / half_length)) / 2 : 0;
}

/* 100 mm of vessel, with the radius changed by these shares round 30 and 70 mm, and by `taper` over all. */
static lf_survey *profile(double first, double second, double taper)
{
    drawing d = {0};
    for (int s = 0; s <= 100; s++)
        draw(&d, s - 1, lf_xyz(s, 0, 0),
             2.5 * (1 + first * bump(s, 30, 7)) * (1 + second * bump(s, 70, 7)) * (1 + taper * s / 100),
             s == 5 ? "healthy" : NULL);
    return survey_of(&d);
}

static void narrowings_are_graded_and_bulbs_and_tapers_are_not(void)
{
    lf_random random = {2};
    for (int trial = 0; trial < 40; trial++) {
        const double grades[2] = {lf_uniform(&random, 30, 90), lf_uniform(&random, 30, 90)},
                     taper = lf_uniform(&random, -0.4, 0.1);
        lf_survey *s = profile(-grades[0] / 100, -grades[1] / 100, taper);
        REQUIRE(s->courses->narrowing_count == 2);
        for (int i = 0; i < 2; i++) {
            const lf_narrowing *n = &s->courses->narrowings[i];
            AT_MOST(fabs(n->by_diameter - grades[i]), 1);
            AT_MOST(fabs(n->by_area - (100 - lf_square(100 - grades[i]) / 100)), 1.5);
            AT_MOST(fabs(s->courses->stations[n->narrowest].distance - 30 - 40 * i), 0.6);
            CU_ASSERT(n->reference_before < n->first && n->last < n->reference_after);
        }
        lf_survey_free(s);
        s = profile(lf_uniform(&random, 0, 0.8), lf_uniform(&random, 0, 0.8), lf_uniform(&random, -0.7, 0.2));
        CU_ASSERT(s->courses->narrowing_count == 0);
        lf_survey_free(s);
    }
    lf_survey *s = profile(-0.97, 0, 0);
    CU_ASSERT(s->courses->narrowing_count == 1 && s->courses->narrowings->finding == LF_NEAR_OCCLUSION &&
              isnan(s->courses->narrowings->by_diameter));
    lf_survey_free(s);
}

static void the_commands_print_and_save_tables(void)
{
    lf_network_free(fork_at(1));
    RUNS("cp drawn.json y.json && lumenfit measure y.json", 0, "130.0");
    RUNS("lumenfit measure y.json drawn.json -o t.CSV && wc -l <t.CSV && cat t.CSV", 0,
         "7\nnetwork,branch,from,to,through,length_mm");
    CONTAINS(read_text("t.CSV"), "\"y.json\",2,\"furcation 30\",\"'=left\",,20,20,");
    RUNS("lumenfit measure y.json --between IN,right -o t.json && cat t.json", 0, "\"length_mm\": 70");
    RUNS("lumenfit measure y.json --angles -o t.csv && tail -1 t.csv", 0, ",2,3,70");
    RUNS("lumenfit measure y.json -b 2 --sections", 0, "12.57");
    RUNS("lumenfit export y.json -o a.measures.csv -o a.sections.csv -o angles.csv -o a.stenoses.csv && cat angles.csv",
         0, "angle_degrees");
    RUNS("lumenfit stenosis y.json", 0, "No stenosis.");
    RUNS("lumenfit measure y.json --between in,out", 1, "\"out\"; the labels are \"in\", \"=left\", \"Right\"");
    RUNS("lumenfit measure y.json -o y.json", 1, "one of the inputs");
    RUNS("lumenfit measure y.json -o y.xls", 2, ".csv or .json");
    RUNS("lumenfit measure y.json missing.json -o never.csv; test -e never.csv", 1, "missing.json");
    lf_survey_free(profile(0, -0.5, -0.4));
    RUNS("lumenfit measure drawn.json", 0, "healthy  100.00");
    RUNS("lumenfit stenosis drawn.json", 0, "stenosis          50      75");
    RUNS("lumenfit stenosis drawn.json --reference healthy", 0, "stenosis          63");
}

SUITE(measures, TEST(a_helix_has_its_measures_at_any_spacing), TEST(a_cone_is_the_same_in_one_edge_or_many),
      TEST(plane_curves_have_no_torsion), TEST(a_y_has_three_branches_and_three_angles),
      TEST(narrowings_are_graded_and_bulbs_and_tapers_are_not), TEST(the_commands_print_and_save_tables));
