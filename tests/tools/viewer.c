/* The viewer's server, as its page and as strangers meet it. tests/browser has the page's own test. */
#include "tests/client.h"
#include "tests/helpers.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define OUTLET "\"action\": \"add\", \"role\": \"outlet\""
#define SCAN "scan.nii --device reference "
#define ANSWERS(call, code, words)                                                                                     \
    (CU_assertImplementation((call) == (code), __LINE__, #call, __FILE__, "", CU_FALSE), CONTAINS(viewer.body, words))

static client viewer;

/* Writes scan.nii and points.json, and empties the folder of all else. */
static lf_phantom prepare(const char *kind)
{
    lf_phantom phantom = make_phantom(kind, 1);
    RUNS("rm -rf network-* out* tmp", 0, "");
    MUST(lf_volume_write(phantom.volume, "scan.nii", &err));
    MUST(lf_network_write(phantom.points, "points.json", &err));
    return phantom;
}

static void finish(lf_phantom *phantom)
{
    CU_ASSERT(stop_viewer(&viewer, SIGINT) == 0);
    lf_phantom_free(phantom);
}

static size_t count_of(const char *key)
{
    return json_array_size(json_object_get(viewer.head, key));
}

static int act(const char *action)
{
    return ask_viewer(&viewer, "edit", "{\"action\": \"%s\"}", action);
}

/* Any further request comes after the saving. */
static lf_network *read_saved(void)
{
    lf_network *network;
    REQUIRE(ask_viewer(&viewer, "network", "{}") == 200);
    MUST(lf_network_read(viewer.path, &network, &err));
    return network;
}

static void expect_saved(size_t points, size_t branches)
{
    lf_network *saved = read_saved();
    CU_ASSERT(saved->point_count == points && saved->branch_count == branches);
    CU_ASSERT(count_of("points") == points && count_of("branches") == branches);
    CU_ASSERT(viewer.data_size == 5 * sizeof(float) * (saved->edge_count + branches));
    lf_network_free(saved);
}

static void expect_truth(const lf_network *truth)
{
    lf_score score;
    lf_network *saved = read_saved();
    MUST(lf_network_compare(saved, truth, &score, &err));
    AT_MOST(score.centre_mean, 0.1);
    CU_ASSERT(score.topology == 0);
    lf_network_free(saved);
}

static void each_click_is_saved_and_can_be_undone(void)
{
    lf_phantom tree = prepare("small-tree");
    const size_t count = tree.points->point_count;
    REQUIRE(start_viewer(&viewer, SCAN));
    ANSWERS(act("undo"), 400, "nothing to undo");
    for (size_t p = 0; p < count; p++) {
        REQUIRE(edit_at(&viewer, OUTLET, tree.points->points[p].position) == 200);
        expect_saved(p + 1, p ? 2 * p - 1 : 0);
    }
    expect_truth(tree.truth);
    for (size_t p = count - 1; p > 0; p--) {
        REQUIRE(act("undo") == 200);
        expect_saved(p, p > 1 ? 2 * p - 3 : 0);
    }
    for (size_t p = 1; p < count; p++)
        REQUIRE(act("redo") == 200);
    ANSWERS(act("redo"), 400, "nothing to redo");
    CU_ASSERT(stop_viewer(&viewer, SIGKILL) == -1);
    REQUIRE(start_viewer(&viewer, SCAN "network-1.json"));
    expect_truth(tree.truth);
    ANSWERS(act("undo"), 400, "nothing to undo");
    finish(&tree);
}

static void one_click_grows_the_tree(void)
{
    lf_phantom tree = prepare("small-tree");
    REQUIRE(start_viewer(&viewer, SCAN));
    ANSWERS(act("grow"), 400, "no point");
    REQUIRE(edit_at(&viewer, OUTLET, tree.points->points[0].position) == 200 && act("grow") == 200);
    size_t points = count_of("points"), branches = count_of("branches");
    CU_ASSERT(points >= tree.points->point_count && branches >= tree.truth->branch_count);
    expect_saved(points, branches);
    REQUIRE(act("undo") == 200);
    expect_saved(1, 0);
    finish(&tree);
}

static void points_are_moved_named_joined_and_removed(void)
{
    lf_phantom tree = prepare("small-tree");
    const double *place = along_branch(tree.truth, 0, 0.3)->position;
    REQUIRE(start_viewer(&viewer, SCAN "points.json"));
    CU_ASSERT(edit_at(&viewer, "\"action\": \"move\", \"point\": 1", place) == 200);
    CU_ASSERT(ask_viewer(&viewer, "edit", "{\"action\": \"name\", \"point\": 2, \"label\": \"<b>\\\"é\"}") == 200);
    CU_ASSERT(ask_viewer(&viewer, "edit", "{\"action\": \"join\", \"point\": 2, \"other\": 3}") == 200);
    CU_ASSERT(ask_viewer(&viewer, "edit", "{\"action\": \"remove\", \"point\": 4}") == 200);
    lf_network *saved = read_saved();
    CU_ASSERT(saved->point_count == 4 && !lf_network_find_point(saved, 4));
    AT_MOST(lf_distance(lf_vec_load(saved->points[0].position), lf_vec_load(place)), 1e-9);
    CU_ASSERT_STRING_EQUAL(saved->points[1].label, "<b>\"é");
    REQUIRE(saved->connection_count > 0);
    CU_ASSERT(saved->connections[saved->connection_count - 1].from == 2);
    CU_ASSERT(saved->connections[saved->connection_count - 1].to == 3);
    lf_network_free(saved);
    finish(&tree);
}

/* The ends of a vessel that splits and rejoins give one of its limbs. A point on the other, joined to the outlet,
 * closes it. */
static void joining_closes_a_loop(void)
{
    lf_phantom loop = prepare("loop");
    const lf_network *truth = loop.truth;
    REQUIRE(start_viewer(&viewer, SCAN));
    REQUIRE(edit_at(&viewer, OUTLET, loop.points->points[0].position) == 200);
    REQUIRE(edit_at(&viewer, OUTLET, loop.points->points[loop.points->point_count - 1].position) == 200);
    lf_network *half = read_saved();
    const double *furthest = NULL;
    double greatest = 0;
    for (const lf_vertex *v = truth->vertices; v < truth->vertices + truth->vertex_count; v++) {
        double least = INFINITY;
        for (size_t w = 0; w < half->vertex_count; w++)
            least = lf_min(least, lf_distance(lf_vec_load(v->position), lf_vec_load(half->vertices[w].position)));
        if (least > greatest)
            greatest = least, furthest = v->position;
    }
    lf_network_free(half);
    REQUIRE(edit_at(&viewer, OUTLET, furthest) == 200);
    REQUIRE(ask_viewer(&viewer, "edit", "{\"action\": \"join\", \"point\": 3, \"other\": 2}") == 200);
    expect_truth(truth);
    finish(&loop);
}

static void a_bad_edit_changes_nothing(void)
{
    lf_phantom tree = prepare("small-tree");
    REQUIRE(start_viewer(&viewer, SCAN "points.json"));
    ANSWERS(edit_at(&viewer, OUTLET, (double[]){1e4, 0, 0}), 400, "outside the volume");
    ANSWERS(edit_at(&viewer, OUTLET, tree.points->points[0].position), 400, "same place");
    ANSWERS(edit_at(&viewer, "\"action\": \"add\", \"role\": \"x\"", (double[]){1, 1, 1}), 400, "no role");
    ANSWERS(ask_viewer(&viewer, "edit", "{%s}", OUTLET), 400, "not finite");
    ANSWERS(ask_viewer(&viewer, "edit", "{\"action\": \"move\", \"point\": 1}"), 400, "outside the volume");
    ANSWERS(ask_viewer(&viewer, "edit", "{\"action\": \"remove\", \"point\": 99}"), 400, "no point");
    ANSWERS(ask_viewer(&viewer, "edit", "{\"action\": \"remove\", \"point\": 4294967297}"), 400, "no point");
    ANSWERS(ask_viewer(&viewer, "edit", "{\"action\": \"name\", \"point\": 1, \"label\": \"%0300d\"}", 0), 400,
            "longer");
    ANSWERS(ask_viewer(&viewer, "edit", "{\"action\": \"%05000d\"}", 0), 413, "too long");
    ANSWERS(ask_viewer(&viewer, "edit", "{\"action\": 1}"), 400, "not an edit");
    ANSWERS(ask_viewer(&viewer, "edit", "{\"action"), 400, "not a JSON object");
    ANSWERS(act("dance"), 400, "no action");
    ANSWERS(ask_viewer(&viewer, "branch", "{\"branch\": 99}"), 400, "99");
    ANSWERS(act("undo"), 400, "nothing to undo");
    expect_saved(5, 7);
    finish(&tree);
}

static int get(const char *url, const char *headers)
{
    return send_request(&viewer, "GET", url, headers, "");
}

static void only_its_own_page_is_answered(void)
{
    static const char *const welcome[] = {"Host: 127.0.0.1:1\r\n", "Host: [::1]:9000\r\n", "Host: LOCALHOST\r\n",
                                          "Host: localhost:9000\r\nOrigin: http://localhost:9000\r\n"};
    static const char *const strangers[] = {"",
                                            "Host: other.test\r\n",
                                            "Host: localhost.other.test\r\n",
                                            "Host: 127.0.0.1:80.other.test\r\n",
                                            "Host: localhost\r\nOrigin: null\r\n",
                                            "Host: localhost\r\nOrigin: http://other.test\r\n",
                                            "Host: localhost:9000\r\nOrigin: http://localhost:9001\r\n"};
    lf_phantom tree = prepare("small-tree");
    char page[64], edit[80];
    REQUIRE(start_viewer(&viewer, SCAN "points.json"));
    snprintf(page, sizeof page, "/%s/", viewer.token);
    snprintf(edit, sizeof edit, "%sedit", page);
    for (int w = 0; w < LF_COUNT(welcome); w++)
        ANSWERS(get(page, welcome[w]), 200, "<!doctype html>");
    CONTAINS(viewer.reply.at, "Content-Security-Policy: default-src 'self'");
    for (int s = 0; s < LF_COUNT(strangers); s++) {
        const int code = get(page, strangers[s]);
        CU_ASSERT(code == 403 || (code == 400 && !*strangers[s])); /* libmicrohttpd 1.0 itself demands a Host */
        CU_ASSERT(send_request(&viewer, "POST", edit, strangers[s], "{\"action\": \"remove\", \"point\": 2}") == code);
    }
    CU_ASSERT(get(edit, welcome[0]) == 404);
    CU_ASSERT(get("/", welcome[0]) == 403 && get("/main.js", welcome[0]) == 403);
    for (size_t letter = 1; letter < strlen(page); letter++) {
        page[letter] ^= 1;
        CU_ASSERT(get(page, welcome[0]) == 403 && !strstr(viewer.reply.at, viewer.token));
        page[letter] ^= 1;
    }
    static const char *const files[] = {"scan.nii", "network-1.json", "../points.json", "%2e%2e/points.json",
                                        "main.js/"};
    for (int f = 0; f < LF_COUNT(files); f++) {
        snprintf(edit, sizeof edit, "%s%s", page, files[f]);
        CU_ASSERT(get(edit, welcome[0]) == 404);
    }
    expect_saved(5, 7);
    finish(&tree);
}

static void it_listens_on_loopback_with_a_new_token(void)
{
    lf_phantom tree = prepare("small-tree");
    client second;
    char text[128];
    REQUIRE(start_viewer(&viewer, SCAN) && start_viewer(&second, SCAN));
    CU_ASSERT(strlen(viewer.token) == 32 && strcmp(viewer.token, second.token) != 0);
    CU_ASSERT(strcmp(viewer.path, second.path) != 0);
    CU_ASSERT(stop_viewer(&second, SIGHUP) == 0);
    snprintf(text, sizeof text, "grep ':%04X 00000000:0000 0A' /proc/net/tcp", viewer.port);
    RUNS(text, 0, " 0100007F:");
    snprintf(text, sizeof text, "lumenfit view " SCAN "--port %d", viewer.port);
    RUNS(text, 1, "choose another with --port");
    finish(&tree);
    RUNS("ls network-*", 2, "No such file");
}

static void the_browser_gets_a_ticket_for_one_use(void)
{
    lf_phantom tree = prepare("small-tree");
    RUNS("mkdir tmp && mkfifo tmp/opened && echo 'echo \"/${1#*//*/}\" >tmp/opened' >tmp/xdg-open && "
         "sed -i '1i#!/bin/sh' tmp/xdg-open && chmod +x tmp/xdg-open",
         0, "");
    REQUIRE(start_viewer_with(&viewer, "BROWSER=any PATH=\"tmp:$PATH\"", SCAN));
    RUNS("timeout 20 tr -d '\\n' <tmp/opened", 0, "/");
    CU_ASSERT(!strstr(read_text("output"), viewer.token));
    CU_ASSERT(get(read_text("output"), "Host: localhost\r\n") == 303);
    CONTAINS(viewer.reply.at, viewer.token);
    CU_ASSERT(get(read_text("output"), "Host: localhost\r\n") == 403);
    finish(&tree);
}

static void no_file_is_replaced_unasked(void)
{
    lf_phantom tree = prepare("small-tree");
    RUNS("lumenfit view scan.nii points.json -o ./points.json", 1, "one of the inputs");
    RUNS("lumenfit view scan.nii -o scan.nii", 2, "saved as .json");
    RUNS("lumenfit view scan.nii -o nowhere/out.json", 1, "cannot write in its folder");
    RUNS("lumenfit view missing.nii", 1, "missing.nii");
    write_text("network-1.json", "earlier");
    REQUIRE(start_viewer(&viewer, SCAN "points.json"));
    CU_ASSERT_STRING_EQUAL(viewer.path, "network-2.json");
    CU_ASSERT(stop_viewer(&viewer, SIGTERM) == 0);
    REQUIRE(start_viewer(&viewer, SCAN "points.json -o network-1.json 2>out.log"));
    CU_ASSERT(ask_viewer(&viewer, "saved", "{}") == 200);
    CU_ASSERT_STRING_EQUAL(read_text("network-1.json"), "earlier");
    CONTAINS(read_text("out.log"), "the first edit replaces it");
    CU_ASSERT(ask_viewer(&viewer, "edit", "{\"action\": \"remove\", \"point\": 5}") == 200);
    expect_saved(4, 5);
    finish(&tree);
}

static void a_failure_to_save_is_told_and_tried_again(void)
{
    lf_phantom tree = prepare("small-tree");
    REQUIRE(mkdir("out", 0700) == 0 && start_viewer(&viewer, SCAN "-o out/n.json") && rmdir("out") == 0);
    CU_ASSERT(edit_at(&viewer, OUTLET, tree.points->points[0].position) == 200);
    ANSWERS(ask_viewer(&viewer, "saved", "{}"), 500, "out/n.json: cannot write in its folder");
    REQUIRE(mkdir("out", 0700) == 0);
    finish(&tree);
    CONTAINS(read_text("out/n.json"), "\"id\": 1");
}

static void every_output_downloads_and_leaves_no_file(void)
{
    lf_phantom tree = prepare("small-tree");
    for (int p = 0; p < 3; p++) /* for the NASCET grades */
        snprintf(tree.points->points[p].label, LF_LABEL_SIZE, "%cCA", "CIE"[p]);
    MUST(lf_network_write(tree.points, "points.json", &err));
    REQUIRE(mkdir("tmp", 0700) == 0 && start_viewer_with(&viewer, "TMPDIR=tmp", SCAN "points.json"));
    REQUIRE(ask_viewer(&viewer, "scan", "{}") == 200 && count_of("outputs") > 0);
    json_t *outputs = json_incref(json_object_get(viewer.head, "outputs"));
    for (size_t k = 0; k < json_array_size(outputs); k++) {
        const char *ending = json_string_value(json_object_get(json_array_get(outputs, k), "ending"));
        CU_ASSERT(ask_viewer(&viewer, "download", "{\"ending\": \"%s\", \"along\": \"2\"}", ending) == 200);
        CU_ASSERT(viewer.data_size > 20);
    }
    json_decref(outputs);
    CU_ASSERT(ask_viewer(&viewer, "download", "{\"ending\": \"../out.json\"}") == 200);
    CU_ASSERT_STRING_EQUAL(viewer.data, read_text(viewer.path));
    ANSWERS(ask_viewer(&viewer, "download", "{\"ending\": \".exe\"}"), 400, "no output");
    RUNS("rmdir tmp && ! ls out.*", 0, "");
    finish(&tree);
}

static void a_branch_has_its_sections_and_straightened_scan(void)
{
    lf_phantom tube = prepare("taper");
    int size[3];
    double diameter;
    REQUIRE(start_viewer(&viewer, SCAN "points.json") && ask_viewer(&viewer, "branch", "{\"branch\": 1}") == 200);
    REQUIRE(!json_unpack(viewer.head, "{s:{s:[iii]}}", "grid", "size", &size[0], &size[1], &size[2]));
    CU_ASSERT((size_t)size[2] == count_of("stations") && viewer.data_size == (size_t)(2 * size[0] * size[1] * size[2]));
    json_t *middle = json_array_get(json_object_get(viewer.head, "stations"), (size_t)size[2] / 2);
    REQUIRE(!json_unpack(middle, "{s:F}", "diameter", &diameter));
    AT_MOST(fabs(diameter - 12), 0.5);
    finish(&tube);
}

/* A ramp along an axis too long for a texture, with a wild voxel and one that is no number in its last row. */
static void a_long_scan_is_averaged_in_place(void)
{
    enum { LONG = 4100, ROWS = 4 };
    static float voxels[ROWS * LONG];
    for (int v = 0; v < LF_COUNT(voxels); v++)
        voxels[v] = (float)(v % LONG);
    voxels[ROWS * LONG - 9] = 1e30f;
    voxels[ROWS * LONG - 19] = NAN;
    lf_volume_layout layout = {{LONG, 2, 2}, LF_FLOAT32, {{0, 1, 0, 5}, {2, 0, 0, 7}, {0, 0, 1, 0}}, -100, 3};
    lf_volume *volume;
    MUST(lf_volume_wrap(&layout, voxels, &volume, &err));
    MUST(lf_volume_write(volume, "scan.nii", &err));
    lf_volume_free(volume);
    int count;
    double x, y, stride, slope, intercept;
    REQUIRE(start_viewer(&viewer, SCAN "2>out.log") && ask_viewer(&viewer, "scan", "{}") == 200);
    REQUIRE(!json_unpack(json_object_get(viewer.head, "grid"), "{s:[i], s:[FF], s:[[FF]], s:F, s:F}", "size", &count,
                         "origin", &x, &y, "steps", &x, &stride, "slope", &slope, "intercept", &intercept));
    REQUIRE(count == LONG / 3 && viewer.data_size == sizeof(uint16_t) * ROWS * (size_t)count);
    for (int i = 0; i < count; i++) {
        uint16_t packed;
        memcpy(&packed, viewer.data + 2 * i, sizeof packed);
        double index = (y + i * stride - 7) / 2;
        AT_MOST(fabs(slope * packed + intercept - (3 - 100 * index)), 0.001 * 100 * LONG);
    }
    CU_ASSERT(y == 9 && stride == 6);
    CU_ASSERT(stop_viewer(&viewer, SIGINT) == 0);
}

static void without_the_viewer_the_command_says_what_is_missing(void)
{
    RUNS("cp '" LUMENFIT_COMMAND "' alone && ./alone view scan.nii", 1, "needs npm");
    RUNS("./alone view --help", 0, "Usage: lumenfit view");
}

SUITE(viewer, TEST(each_click_is_saved_and_can_be_undone), TEST(one_click_grows_the_tree),
      TEST(points_are_moved_named_joined_and_removed), TEST(joining_closes_a_loop), TEST(a_bad_edit_changes_nothing),
      TEST(only_its_own_page_is_answered), TEST(it_listens_on_loopback_with_a_new_token),
      TEST(the_browser_gets_a_ticket_for_one_use), TEST(no_file_is_replaced_unasked),
      TEST(a_failure_to_save_is_told_and_tried_again), TEST(every_output_downloads_and_leaves_no_file),
      TEST(a_branch_has_its_sections_and_straightened_scan), TEST(a_long_scan_is_averaged_in_place),
      TEST(without_the_viewer_the_command_says_what_is_missing));
