/* Surfaces: their soundness on hard and random networks, their size in closed form, and their caps. */
#include "tests/drawing.h"
#include "tests/meshes.h"

static lf_surface *surface;
static mesh_facts facts;

/* Makes `surface`, and checks that it is one sound skin with that Euler number. Frees the network. */
static void skin(lf_network *network, const lf_survey *survey, double extension, int euler)
{
    lf_surface_options options = {.extension = extension, .fineness = 1};
    lf_surface_free(surface);
    surface = NULL;
    MUST(lf_surface_create(network, survey, &options, &surface, &err));
    lf_network_free(network);
    facts = examine_mesh(surface);
    AT_MOST(facts.rim_edges + facts.faults, 0);
    AT_MOST(facts.intersections + (int)surface->flaws, 0);
    AT_MOST(abs(facts.euler + 2 * (int)surface->crossings - euler), 0);
    CU_ASSERT(facts.volume > 0);
    AT_MOST(10, facts.least_angle);
    AT_MOST(0.97, facts.share_over_30);
}

static double error_of(double value, double truth)
{
    return fabs(value / truth - 1);
}

/* Goes straight on from vertex number `from`, which is at `start`. */
static int run(drawing *d, int from, lf_vec start, lf_vec end, double radius, const char *label)
{
    int steps = (int)ceil(lf_distance(start, end) / radius);
    for (int i = 1; i <= steps; i++)
        from = draw(d, from, lf_between(start, end, (double)i / steps), radius, i == steps ? label : NULL);
    return from;
}

static int tube(drawing *d, lf_vec start, lf_vec end, double radius)
{
    return run(d, draw(d, -1, start, radius, NULL), start, end, radius, NULL);
}

static void cylinder_and_cone_have_their_size(void)
{
    drawing d = {0};
    lf_vec start = lf_xyz(100, -50, 7), axis = lf_unit(lf_xyz(1, 2, -2));
    tube(&d, start, lf_step(start, axis, 30), 2);
    skin(finish(&d), NULL, 0, 2);
    AT_MOST(error_of(facts.volume, LF_PI * 4 * 30), 0.01);
    AT_MOST(error_of(facts.area, 2 * LF_PI * (2 * 30 + 4)), 0.01);
    d = (drawing){0};
    draw(&d, draw(&d, -1, start, 4, NULL), lf_step(start, axis, 12), 1, NULL);
    skin(finish(&d), NULL, 0, 2);
    AT_MOST(error_of(facts.volume, LF_PI * 12 / 3 * (16 + 4 + 1)), 0.01);
    AT_MOST(error_of(facts.area, LF_PI * (5 * hypot(12, 3) + 16 + 1)), 0.01);
}

static void ring_is_a_torus(void)
{
    drawing d = {0};
    for (int i = 0; i < 40; i++)
        draw(&d, i - 1, lf_xyz(10 * cos(i * LF_PI / 20), 10 * sin(i * LF_PI / 20), 0), 2, NULL);
    lf_text_put(&d.edges, ", [39, 0]");
    skin(finish(&d), NULL, 3, 0);
    CU_ASSERT(surface->cap_count == 0 && surface->crossings == 0);
    AT_MOST(error_of(facts.volume, 2 * LF_PI * LF_PI * 10 * 4), 0.01);
    AT_MOST(error_of(facts.area, 4 * LF_PI * LF_PI * 10 * 2), 0.01);
}

/* Two equal cylinders that cross share a Steinmetz solid, and half of it in a T. */
static void tee_has_its_volume(void)
{
    drawing d = {0};
    lf_vec origin = lf_xyz(0, 0, 0);
    int middle = tube(&d, lf_xyz(-10, 0, 0), origin, 2);
    run(&d, middle, origin, lf_xyz(10, 0, 0), 2, NULL);
    run(&d, middle, origin, lf_xyz(0, 10, 0), 2, NULL);
    skin(finish(&d), NULL, 0, 2);
    AT_MOST(error_of(facts.volume, LF_PI * 4 * 30 - 8.0 / 3 * 8), 0.015);
    AT_MOST(error_of(facts.area, 2 * LF_PI * 2 * 30 - 8 * 4 + 3 * LF_PI * 4), 0.015);
}

static void thin_branches_leave_wide_trunks(void)
{
    static const double radii[] = {1, 0.25};
    for (int i = 0; i < 4; i++) {
        drawing d = {0};
        lf_vec origin = lf_xyz(0, 0, 0);
        int middle = tube(&d, lf_xyz(-30, 0, 0), origin, 10);
        run(&d, middle, origin, lf_xyz(40, 0, 0), 10, NULL);
        run(&d, middle, origin, lf_xyz(i % 2 * 20, 16, 3), radii[i / 2], NULL);
        skin(finish(&d), NULL, 0, 2);
        REQUIRE(surface->cap_count == 3 && surface->crossings == 0);
        AT_MOST(error_of(surface->caps[2].area, LF_PI * lf_square(radii[i / 2])), 0.01);
        AT_MOST(error_of(facts.volume, LF_PI * 100 * 70), 0.015);
    }
}

/* Radius 1.5, with the legs' walls `gap` apart. */
static lf_network *hairpin(double gap)
{
    drawing d = {0};
    double turn = 1.5 + gap / 2;
    int last = tube(&d, lf_xyz(-15, -turn, 0), lf_xyz(0, -turn, 0), 1.5);
    for (int i = 1; i <= 8; i++)
        last = draw(&d, last, lf_xyz(turn * sin(i * LF_PI / 8), -turn * cos(i * LF_PI / 8), 0), 1.5, NULL);
    run(&d, last, lf_xyz(0, turn, 0), lf_xyz(-15, turn, 0), 1.5, NULL);
    return finish(&d);
}

static void hairpins_keep_their_legs_apart(void)
{
    static const double gaps[] = {1, 0.2, 0, -0.1};
    for (int i = 0; i < LF_COUNT(gaps); i++) {
        skin(hairpin(gaps[i]), NULL, 0, 2);
        CU_ASSERT(surface->cap_count == 2 && surface->crossings == 0);
        double nearest = INFINITY;
        for (size_t v = 0; v < surface->vertex_count; v++)
            if (surface->vertices[v][0] < -4)
                nearest = lf_min(nearest, fabs(surface->vertices[v][1]));
        AT_MOST(lf_max(gaps[i] - 0.05, 0.05), 2 * nearest);
    }
}

static void touching_vessels_stay_two_and_crossing_ones_join(void)
{
    for (int i = 0; i < 3; i++) {
        drawing d = {0};
        double height = i < 2 ? 2.8 : 0.5, slant = i ? 12 : 0;
        tube(&d, lf_xyz(-12, 0, 0), lf_xyz(12, 0, 0), 2);
        tube(&d, lf_xyz(-10, -slant, height), lf_xyz(10, slant, height), 1);
        skin(finish(&d), NULL, 0, 4);
        CU_ASSERT(surface->cap_count == 4 && surface->crossings == (i == 2));
    }
}

static void stenosis_keeps_its_width(void)
{
    drawing d = {0};
    for (int i = 0; i <= 60; i++)
        draw(&d, i - 1, lf_xyz(0, 0, (i - 30) / 3.0), 3 - 2.85 * exp(-lf_square((i - 30) / 8.0)), NULL);
    skin(finish(&d), NULL, 0, 2);
    double least = INFINITY;
    for (size_t v = 0; v < surface->vertex_count; v++)
        if (fabs(surface->vertices[v][2]) < 9)
            least = lf_min(least, hypot(surface->vertices[v][0], surface->vertices[v][1]));
    AT_MOST(error_of(least, 0.15), 0.07);
}

/* A wandering branch, and `depth` levels of two or three more. No radius is under a tenth of the first. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void sprout(drawing *d, lf_random *random, int from, lf_vec at, lf_vec heading, double radius, int depth)
{
    for (int steps = (int)lf_uniform(random, 2, 12) + (int)(2 / radius); steps > 0; steps--) {
        lf_vec swerve = lf_random_across(random, heading);
        heading = lf_unit(lf_step(heading, swerve, lf_uniform(random, 0, 0.4)));
        at = lf_step(at, heading, radius);
        radius = lf_max(radius * lf_uniform(random, 0.88, 1.08), 0.3);
        from = draw(d, from, at, radius, NULL);
    }
    for (int n = depth ? (int)lf_uniform(random, 2, 3.3) : 0; n > 0; n--) {
        lf_vec side = lf_random_across(random, heading);
        double angle = lf_uniform(random, 0.15, 1.7), share = lf_uniform(random, n > 1 ? 0.1 : 0.7, 1);
        sprout(d, random, from, at, lf_step(lf_scale(heading, cos(angle)), side, sin(angle)),
               lf_max(radius * share, 0.3), depth - 1);
    }
}

static void random_trees_are_sound(void)
{
    for (uint64_t seed = 1; seed <= 16; seed++) {
        drawing d = {0};
        lf_random random = {seed};
        lf_vec at = lf_random_offset(&random, 200);
        sprout(&d, &random, draw(&d, -1, at, 3, NULL), at, lf_unit(lf_random_offset(&random, 1)), 3, 2);
        lf_network *network = finish(&d);
        for (size_t v = 0; seed % 2 && v < network->vertex_count; v++)
            network->vertices[v].position[0] *= -1;
        size_t ends = 1;
        for (size_t e = 0; e < network->edge_count; e++) {
            bool goes_on = false;
            for (size_t other = 0; other < network->edge_count; other++)
                goes_on |= network->edges[other].from == network->edges[e].to;
            ends += !goes_on;
        }
        skin(network, NULL, (double)(seed % 3), 2);
        CU_ASSERT(surface->cap_count + surface->buried_ends == ends);
    }
}

static void outlines_are_followed_and_extensions_round_them(void)
{
    drawing d = {0};
    tube(&d, lf_xyz(0, 0, 0), lf_xyz(0, 20, 0), 2);
    lf_survey *survey;
    lf_network *network = finish(&d);
    MUST(lf_survey_create(network, NULL, &survey, &err));
    for (size_t s = 0; s < survey->courses->station_count; s++)
        for (int k = 0; k < LF_OUTLINE_POINTS; k++)
            survey->courses->stations[s].section.reach[k] =
                2 / hypot(cos(k * LF_PI / 16) / sqrt(3), sin(k * LF_PI / 16) * sqrt(3));
    skin(network, survey, 0, 2);
    AT_MOST(error_of(facts.volume, LF_PI * 4 * 20), 0.02);
    AT_MOST(error_of(facts.area, 15.432 * 20 + 2 * LF_PI * 4), 0.02); /* with the ellipse's perimeter */
    MUST(lf_network_read("drawn.json", &network, &err));
    skin(network, survey, 3, 2);
    AT_MOST(error_of(facts.volume, LF_PI * 4 * 44), 0.02);
    for (size_t v = 0; v < surface->vertex_count; v++)
        if (surface->vertices[v][1] > 29)
            AT_MOST(hypot(surface->vertices[v][0], surface->vertices[v][2]), 2.05);
    FAILS_WITH(lf_surface_create(network = hairpin(1), survey, NULL, &surface, &err), "another network");
    lf_network_free(network);
    lf_survey_free(survey);
}

static void check_cap(const lf_cap *cap, lf_vec centre, lf_vec normal, double radius)
{
    AT_MOST(lf_distance(lf_vec_load(cap->centre), centre), 1e-6);
    AT_MOST(lf_distance(lf_vec_load(cap->normal), normal), 1e-6);
    AT_MOST(error_of(cap->area, LF_PI * radius * radius), 0.005);
    lf_vec sum = lf_xyz(0, 0, 0);
    for (size_t t = cap->first_triangle; t < cap->first_triangle + cap->triangle_count; t++) {
        lf_vec corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = lf_sub(lf_vec_load(surface->vertices[surface->triangles[t][k]]), centre);
        AT_MOST(fabs(lf_dot(corners[0], normal)), 1e-6);
        sum = lf_step(sum, lf_cross(lf_sub(corners[1], corners[0]), lf_sub(corners[2], corners[0])), 0.5);
    }
    AT_MOST(lf_distance(sum, lf_scale(normal, cap->area)), 1e-6);
}

static void caps_are_flat_square_and_extended(void)
{
    drawing d = {0};
    lf_vec origin = lf_xyz(0, 0, 0), left = lf_xyz(0.6, 0.8, 0), right = lf_xyz(0.6, 0, -0.8);
    int fork = tube(&d, lf_xyz(-12, 0, 0), origin, 2);
    run(&d, fork, origin, lf_scale(left, 10), 1.5, NULL);
    run(&d, fork, origin, lf_scale(right, 10), 1, NULL);
    skin(finish(&d), NULL, 2.5, 2);
    REQUIRE(surface->cap_count == 3);
    check_cap(&surface->caps[0], lf_xyz(-22, 0, 0), lf_xyz(-1, 0, 0), 2);
    check_cap(&surface->caps[1], lf_scale(left, 17.5), left, 1.5);
    check_cap(&surface->caps[2], lf_scale(right, 15), right, 1);
    CU_ASSERT(surface->caps[0].inlet && !surface->caps[1].inlet &&
              surface->caps[0].first_triangle == surface->wall_count);
    CONTAINS(surface->caps[2].name, "outlet_3");
    lf_network *network;
    lf_surface *open;
    MUST(lf_network_read("drawn.json", &network, &err));
    MUST(lf_surface_create(network, NULL, &(lf_surface_options){2.5, 2, true}, &open, &err));
    facts = examine_mesh(open);
    CU_ASSERT(facts.euler == -1 && facts.faults == 0 && facts.rim_edges > 0 && open->cap_count == 3);
    AT_MOST(error_of((double)open->triangle_count, 4.0 * (double)surface->wall_count), 0.1);
    lf_surface_free(open);
    lf_network_free(network);
}

static void extensions_stop_short_of_other_vessels(void)
{
    drawing d = {0};
    tube(&d, lf_xyz(0, 0, 0), lf_xyz(10, 0, 0), 1);
    tube(&d, lf_xyz(17, -10, 0), lf_xyz(17, 10, 0), 2);
    skin(finish(&d), NULL, 5, 4);
    REQUIRE(surface->cap_count == 4 && surface->crossings == 0);
    for (const lf_cap *cap = surface->caps; cap < surface->caps + 4; cap++) {
        CU_ASSERT(cap->shortened == (cap->normal[0] > 0.5));
        CU_ASSERT(!cap->shortened || (cap->extension > 3.5 && cap->extension < 5));
    }
}

static void ends_are_freed_from_furcations_or_counted(void)
{
    for (int buried = 0; buried < 2; buried++) {
        drawing d = {0};
        lf_vec origin = lf_xyz(0, 0, 0);
        int middle = tube(&d, lf_xyz(-15, 0, 0), origin, 3);
        run(&d, middle, origin, lf_xyz(30, 0, 0), 3, NULL);
        run(&d, middle, origin, buried ? lf_xyz(3, 0.1, 0) : lf_xyz(0, 2, 0), 1, NULL);
        skin(finish(&d), NULL, 0, 2);
        REQUIRE(surface->buried_ends == (size_t)buried && surface->cap_count == (size_t)(3 - buried));
        CU_ASSERT(buried || (surface->caps[2].centre[1] > 3 && surface->caps[2].extension > 1));
    }
}

static double from_true_wall(const lf_network *truth, lf_vec at)
{
    double least = INFINITY;
    for (const lf_edge *edge = truth->edges; edge < truth->edges + truth->edge_count; edge++) {
        const lf_vertex *a = &truth->vertices[edge->from], *b = &truth->vertices[edge->to];
        lf_vec from = lf_vec_load(a->position), to = lf_vec_load(b->position);
        double t = lf_nearest_on_segment(at, from, to);
        least = lf_min(least, lf_distance(at, lf_between(from, to, t)) - lf_mix(a->radius, b->radius, t));
    }
    return fabs(least);
}

static void walls_lie_on_the_phantoms(void)
{
    for (int loops = 0; loops < 2; loops++) {
        lf_phantom phantom = make_phantom(loops ? "loop" : "small-tree", 7);
        lf_extractor *extractor = extract(phantom.volume, phantom.points, NULL);
        lf_network *network;
        lf_survey *survey;
        MUST(lf_network_write(lf_extractor_get_network(extractor), "fitted.json", &err));
        MUST(lf_network_read("fitted.json", &network, &err));
        MUST(lf_survey_create(network, phantom.volume, &survey, &err));
        skin(network, survey, 0, 2 - 2 * loops);
        size_t far = 0;
        for (size_t t = 0; t < surface->wall_count; t += 5)
            far += from_true_wall(phantom.truth, lf_vec_load(surface->vertices[surface->triangles[t][0]])) >
                   0.2 * 0.5 * sqrt(3);
        AT_MOST((double)(5 * far) / (double)surface->wall_count, 0.05);
        lf_survey_free(survey);
        lf_extractor_free(extractor);
        lf_phantom_free(&phantom);
    }
}

static void a_hopeless_extension_is_taken_back(void)
{
    drawing d = {0};
    tube(&d, lf_xyz(0, 0, 0), lf_xyz(0, 0, 9), 1);
    tube(&d, lf_xyz(0, 0, 9.1), lf_xyz(0, 0, 19), 1);
    skin(finish(&d), NULL, 0, 4);
    REQUIRE(surface->crossings == 1 && surface->buried_ends == 2 && surface->cap_count == 2);
    AT_MOST(error_of(facts.volume, LF_PI * 19), 0.02);
}

static void refuses_what_cannot_be_made(void)
{
    lf_network *network = hairpin(1);
    FAILS_WITH(lf_surface_create(network, NULL, &(lf_surface_options){-1, 1, false}, &surface, &err), "extension");
    FAILS_WITH(lf_surface_create(network, NULL, &(lf_surface_options){NAN, 1, false}, &surface, &err), "extension");
    FAILS_WITH(lf_surface_create(network, NULL, &(lf_surface_options){0, 9, false}, &surface, &err), "fineness");
    for (size_t v = 0; v < network->vertex_count; v++)
        network->vertices[v].radius = 1e-6;
    FAILS_WITH(lf_surface_create(network, NULL, NULL, &surface, &err), "million triangles");
    lf_network_free(network);
}

SUITE(surfaces, TEST(cylinder_and_cone_have_their_size), TEST(ring_is_a_torus), TEST(tee_has_its_volume),
      TEST(thin_branches_leave_wide_trunks), TEST(hairpins_keep_their_legs_apart),
      TEST(touching_vessels_stay_two_and_crossing_ones_join), TEST(stenosis_keeps_its_width),
      TEST(random_trees_are_sound), TEST(outlines_are_followed_and_extensions_round_them),
      TEST(caps_are_flat_square_and_extended), TEST(extensions_stop_short_of_other_vessels),
      TEST(ends_are_freed_from_furcations_or_counted), TEST(a_hopeless_extension_is_taken_back),
      TEST(walls_lie_on_the_phantoms), TEST(refuses_what_cannot_be_made));
