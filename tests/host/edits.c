#include "tests/helpers.h"

#include <pthread.h>
#include <string.h>

#define CENTRE 0.06
#define RADIUS 0.025

static lf_phantom phantom;
static lf_extractor *x;

static void begin(const char *kind, uint64_t seed, const lf_options *options)
{
    phantom = make_phantom(kind, seed);
    x = extract(phantom.volume, phantom.points, options);
}

static void end(void)
{
    lf_extractor_free(x);
    lf_phantom_free(&phantom);
}

static const lf_network *update(void)
{
    MUST(lf_extractor_update(x, &err));
    check_network(lf_extractor_get_network(x));
    return lf_extractor_get_network(x);
}

/* The network's file as one number. */
static uint64_t fingerprint(const lf_extractor *extractor)
{
    MUST(lf_network_write(lf_extractor_get_network(extractor), "print.json", &err));
    uint64_t hash = 0;
    for (const char *c = read_text("print.json"); *c; c++)
        hash = hash * 1099511628211U + (unsigned char)*c;
    return hash;
}

static void outlets_come_and_go(void)
{
    begin("small-tree", 1, NULL);
    for (size_t p = 1; p < phantom.points->point_count; p++) {
        const lf_point *point = &phantom.points->points[p];
        uint32_t trunk = lf_extractor_get_network(x)->branches[0].id;
        MUST(lf_extractor_remove_point(x, point->id, &err));
        CU_ASSERT(update()->branch_count == 5);
        MUST(lf_extractor_add_point(x, point->position, LF_OUTLET, NULL, NULL, &err));
        CU_ASSERT(update()->branches[0].id == trunk);
        EXPECT_FIT(x, phantom.truth, CENTRE, RADIUS);
    }
    end();
}

static void an_anchor_changes_only_its_neighbourhood(void)
{
    begin("hairpin", 1, NULL);
    lf_vertex far = *vertex_of(lf_extractor_get_network(x), 2);
    size_t lines = lf_extractor_get_profile(x)->lines_projected;
    lf_vec place = lf_add(lf_vec_load(along_branch(phantom.truth, 0, 0.2)->position), lf_xyz(0.2, 0.2, 0.2));
    uint32_t id;
    MUST(lf_extractor_add_point(x, place.v, LF_ANCHOR, NULL, &id, &err));
    CU_ASSERT(lf_distance(lf_vec_load(vertex_of(update(), 2)->position), lf_vec_load(far.position)) == 0);
    CU_ASSERT(lf_extractor_get_profile(x)->lines_projected < lines / 2 &&
              lf_extractor_get_profile(x)->bricks_traced == 0);
    MUST(lf_extractor_move_point(x, id, along_branch(phantom.truth, 0, 0.8)->position, &err));
    update();
    EXPECT_FIT(x, phantom.truth, 0.03, 0.02);
    end();
}

static void ends_can_move(void)
{
    begin("small-tree", 2, NULL);
    for (uint32_t id = 1; id <= 2; id++) {
        MUST(lf_extractor_move_point(x, id, along_branch(phantom.truth, id == 1 ? 0 : 1, 0.5)->position, &err));
        update();
        CU_ASSERT(score_of(x, phantom.truth).missed > 0);
        MUST(lf_extractor_move_point(x, id, phantom.points->points[id - 1].position, &err));
        update();
        EXPECT_FIT(x, phantom.truth, CENTRE, RADIUS);
    }
    end();
}

/* Leaves the loop phantom's inlet and outlet, as bare points. The path between them takes the wide side. */
static void begin_open_loop(void)
{
    begin("loop", 2, NULL);
    for (uint32_t id = 2; id <= 5; id++)
        MUST(lf_extractor_remove_point(x, id, &err));
    if (lf_extractor_disconnect(x, 1, 6, NULL) != LF_OK)
        FAILS_WITH(lf_extractor_disconnect(x, 1, 6, &err), "not connected");
    AT_MOST(fabs(along_branch(update(), 0, 0.5)->radius - 1.6), 0.1);
}

static void an_anchor_reroutes_a_branch(void)
{
    begin_open_loop();
    uint32_t id, branch = lf_extractor_get_network(x)->branches[0].id;
    MUST(lf_extractor_add_point(x, phantom.points->points[3].position, LF_ANCHOR, NULL, &id, &err));
    const lf_network *network = update();
    CU_ASSERT(network->branch_count == 1 && network->branches[0].id == branch && network->gap_count == 0);
    AT_MOST(fabs(along_branch(network, 0, 0.4)->radius - 0.9), 0.1);
    MUST(lf_extractor_remove_point(x, id, &err));
    AT_MOST(fabs(along_branch(update(), 0, 0.5)->radius - 1.6), 0.1);
    end();
}

static void connections_close_and_open_a_loop(void)
{
    begin_open_loop();
    uint32_t id;
    MUST(lf_extractor_add_point(x, phantom.points->points[3].position, LF_WAYPOINT, NULL, &id, &err));
    MUST(lf_extractor_connect(x, 1, id, &err));
    MUST(lf_extractor_connect(x, id, 6, &err));
    update();
    EXPECT_FIT(x, phantom.truth, CENTRE, RADIUS);
    MUST(lf_extractor_disconnect(x, 6, id, &err));
    const lf_network *network = update();
    CU_ASSERT(network->edge_count + 1 == network->vertex_count && network->branch_count == 3);
    end();
}

static void undo_goes_back_exactly(void)
{
    begin("small-tree", 3, NULL);
    uint64_t first = fingerprint(x);
    MUST(lf_extractor_remove_point(x, 3, &err));
    update();
    uint64_t second = fingerprint(x);
    MUST(lf_extractor_remove_point(x, 4, &err));
    MUST(lf_extractor_undo(x, &err));
    update();
    CU_ASSERT(fingerprint(x) == second && second != first);
    MUST(lf_extractor_undo(x, &err));
    CU_ASSERT(fingerprint(x) == first);
    MUST(lf_extractor_undo(x, &err));
    CU_ASSERT(lf_extractor_get_network(x)->point_count == 0);
    FAILS_WITH(lf_extractor_undo(x, &err), "nothing to undo");
    MUST(lf_extractor_load(x, phantom.points, &err));
    update();
    CU_ASSERT(fingerprint(x) == first);
    end();
}

static void redo_takes_back_an_undo_until_the_next_edit(void)
{
    begin("small-tree", 3, NULL);
    uint64_t prints[3] = {fingerprint(x)};
    for (uint32_t step = 1; step < 3; step++) {
        MUST(lf_extractor_remove_point(x, 2 + step, &err));
        update();
        prints[step] = fingerprint(x);
    }
    FAILS_WITH(lf_extractor_redo(x, &err), "nothing to redo");
    for (int step = 0; step < 3; step++)
        MUST(lf_extractor_undo(x, &err));
    for (int step = 0; step < 3; step++) {
        MUST(lf_extractor_redo(x, &err));
        CU_ASSERT(fingerprint(x) == prints[step]);
    }
    MUST(lf_extractor_undo(x, &err));
    MUST(lf_extractor_set_label(x, 1, "in", &err));
    FAILS_WITH(lf_extractor_redo(x, &err), "nothing to redo");
    end();
}

static size_t points_as_edited(void)
{
    lf_network *points;
    MUST(lf_extractor_get_points(x, &points, &err));
    size_t count = points->point_count;
    lf_network_free(points);
    return count;
}

static void too_few_points_are_steps_too(void)
{
    phantom = make_phantom("hairpin", 1);
    MUST(lf_extractor_create(phantom.volume, opencl(), NULL, &x, &err));
    const size_t counts[] = {0, 1, 2, 1, 0};
    for (uint32_t step = 1; step < 5; step++) {
        MUST(step < 3
                 ? lf_extractor_add_point(x, phantom.points->points[step - 1].position, LF_OUTLET, NULL, NULL, &err)
                 : lf_extractor_remove_point(x, step - 2, &err));
        CU_ASSERT(points_as_edited() == counts[step] && (lf_extractor_update(x, &err) == LF_OK) == (step == 2));
    }
    for (int move = 1; move <= 8; move++) {
        size_t count = counts[abs(4 - move)];
        MUST(move <= 4 ? lf_extractor_undo(x, &err) : lf_extractor_redo(x, &err));
        CU_ASSERT(points_as_edited() == count && lf_extractor_get_network(x)->branch_count == count / 2);
    }
    MUST(lf_extractor_undo(x, &err));
    MUST(lf_extractor_add_point(x, phantom.points->points[0].position, LF_OUTLET, NULL, NULL, &err));
    update();
    EXPECT_FIT(x, phantom.truth, CENTRE, RADIUS);
    end();
}

static void a_label_changes_nothing_else(void)
{
    begin("small-tree", 4, NULL);
    MUST(lf_extractor_set_label(x, 2, NULL, &err));
    update();
    uint64_t before = fingerprint(x);
    char endless[LF_LABEL_SIZE + 1] = {0};
    memset(endless, 'a', LF_LABEL_SIZE);
    FAILS_WITH(lf_extractor_set_label(x, 2, endless, &err), "label");
    FAILS_WITH(lf_extractor_set_label(x, 9, "ICA", &err), "no point has the id 9");
    MUST(lf_extractor_set_label(x, 2, "ICA", &err));
    CU_ASSERT_STRING_EQUAL(lf_network_find_point(update(), 2)->label, "ICA");
    MUST(lf_extractor_set_label(x, 2, "", &err));
    update();
    CU_ASSERT(fingerprint(x) == before);
    end();
}

static void a_saved_network_is_a_warm_start(void)
{
    begin("small-tree", 5, NULL);
    lf_network *saved;
    MUST(lf_extractor_remove_point(x, 5, &err));
    MUST(lf_network_write(update(), "saved.json", &err));
    MUST(lf_network_read("saved.json", &saved, &err));
    MUST(lf_extractor_load(x, saved, &err));
    const lf_network *network = update();
    for (size_t b = 0; b < saved->branch_count; b++)
        CU_ASSERT(network->branches[b].id == saved->branches[b].id);
    AT_MOST(score_of(x, saved).centre_mean, 0.025);
    MUST(lf_extractor_add_point(x, phantom.points->points[4].position, LF_OUTLET, NULL, NULL, &err));
    update();
    EXPECT_FIT(x, phantom.truth, CENTRE, RADIUS);
    lf_network_free(saved);
    end();
}

static void bad_edits_change_nothing(void)
{
    begin("aneurysm", 1, NULL);
    uint64_t before = fingerprint(x);
    FAILS_WITH(lf_extractor_add_point(x, (double[]){0, 0, 99}, LF_OUTLET, "far", NULL, &err),
               "point 3 (\"far\") at RAS (0, 0, 99) is outside the volume, which lies within (-0.25, -0.25, -0.25) to "
               "(47.75, 47.75, 47.75)");
    FAILS_WITH(lf_extractor_move_point(x, 1, (double[]){-5, -5, 5}, &err), "x and y negated");
    FAILS_WITH(lf_extractor_move_point(x, 1, (double[]){NAN, 5, 5}, &err), "outside");
    FAILS_WITH(lf_extractor_add_point(x, phantom.points->points[0].position, LF_OUTLET, NULL, NULL, &err),
               "same place as point 1");
    FAILS_WITH(lf_extractor_remove_point(x, 9, &err), "no point has the id 9");
    FAILS_WITH(lf_extractor_connect(x, 2, 2, &err), "itself");
    update();
    MUST(lf_extractor_remove_point(x, 2, &err));
    FAILS_WITH(lf_extractor_update(x, &err), "only one point");
    CU_ASSERT(fingerprint(x) == before);
    end();
}

static int patience;
static double reported;

static bool count_down(void *user, const char *stage, double fraction)
{
    CU_ASSERT(user == &patience && stage[0] && fraction >= reported && fraction <= 1);
    reported = fraction;
    return patience-- != 0;
}

static void cancelling_leaves_the_last_network(void)
{
    lf_options options = lf_options_defaults();
    options.progress = count_down;
    options.user = &patience;
    patience = -1;
    begin("small-tree", 6, &options);
    uint64_t before = fingerprint(x);
    MUST(lf_extractor_move_point(x, 1, along_branch(phantom.truth, 0, 0.01)->position, &err));
    int attempts = 0;
    for (reported = patience = 0; lf_extractor_update(x, &err) == LF_ERR_CANCELLED; reported = 0, patience = ++attempts)
        CU_ASSERT(fingerprint(x) == before);
    CU_ASSERT(attempts > 5 && reported == 1);
    EXPECT_FIT(x, phantom.truth, CENTRE, RADIUS);
    end();
}

static void *update_in_thread(void *extractor)
{
    return lf_extractor_update(extractor, NULL) == LF_OK ? extractor : NULL;
}

static void two_threads_give_the_same_bytes(void)
{
    begin("small-tree", 7, NULL);
    lf_extractor *twins[2];
    pthread_t threads[2];
    for (int t = 0; t < 2; t++) {
        MUST(lf_extractor_create(phantom.volume, opencl(), NULL, &twins[t], &err));
        MUST(lf_extractor_load(twins[t], phantom.points, &err));
        REQUIRE(pthread_create(&threads[t], NULL, update_in_thread, twins[t]) == 0);
    }
    for (int t = 0; t < 2; t++) {
        void *result;
        pthread_join(threads[t], &result);
        CU_ASSERT(result && fingerprint(twins[t]) == fingerprint(x));
        lf_extractor_free(twins[t]);
    }
    end();
}

/* Edits that are refused are part of the game. */
static void edit_at_random(lf_random *random)
{
    const lf_network *network = lf_extractor_get_network(x);
    const lf_vertex *near = &phantom.truth->vertices[lf_random_bits(random) % phantom.truth->vertex_count];
    lf_vec at = lf_add(lf_vec_load(near->position),
                       lf_random_offset(random, lf_random_bits(random) % 8 ? near->radius / 2 : 4));
    uint32_t a = network->points[lf_random_bits(random) % network->point_count].id;
    uint32_t b = network->points[lf_random_bits(random) % network->point_count].id;
    uint64_t choice = lf_random_bits(random) % 9;
    if (choice < 4)
        lf_extractor_add_point(x, at.v, (lf_role)choice, NULL, NULL, NULL);
    else if (choice == 4)
        lf_extractor_move_point(x, a, at.v, NULL);
    else if (choice == 5)
        lf_extractor_connect(x, a, b, NULL);
    else if (choice == 6 && network->connection_count)
        lf_extractor_disconnect(x, network->connections[a % network->connection_count].from,
                                network->connections[a % network->connection_count].to, NULL);
    else if (network->point_count > 3)
        lf_extractor_remove_point(x, a, NULL);
}

static void any_edits_leave_a_sound_network(void)
{
    for (uint64_t seed = 1; seed <= 6; seed++) {
        lf_options options = lf_options_defaults();
        options.model = seed % 3 ? LF_MODEL_DISC : LF_MODEL_PAPER;
        lf_random random = {seed};
        begin(seed % 2 ? "small-tree" : "loop", seed, &options);
        for (int round = 0; round < 30; round++) {
            for (int edit = 0; edit <= round % 2; edit++)
                edit_at_random(&random);
            if (round % 10 == 4)
                MUST(lf_extractor_grow(x, NULL, &err));
            update();
        }
        end();
    }
}

SUITE(edits, TEST(outlets_come_and_go), TEST(an_anchor_changes_only_its_neighbourhood), TEST(ends_can_move),
      TEST(an_anchor_reroutes_a_branch), TEST(connections_close_and_open_a_loop), TEST(undo_goes_back_exactly),
      TEST(redo_takes_back_an_undo_until_the_next_edit), TEST(too_few_points_are_steps_too),
      TEST(a_label_changes_nothing_else), TEST(a_saved_network_is_a_warm_start), TEST(bad_edits_change_nothing),
      TEST(cancelling_leaves_the_last_network), TEST(two_threads_give_the_same_bytes),
      TEST(any_edits_leave_a_sound_network));
