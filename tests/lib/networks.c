#include "tests/helpers.h"

#define HEAD "{'format': 'lumenfit-network', 'version': 1, 'space': 'RAS', "
#define TWO "'vertices': [{'position': [0, 0, 0]}, {'position': [1, 0, 0]}]"

static lf_network *last;

/* Reads JSON that is written with single quotes, and leaves the network in `last`. */
static lf_status parse(const char *text)
{
    char json[4096];
    snprintf(json, sizeof json, "%s", text);
    for (char *c = strchr(json, '\''); c; c = strchr(c, '\''))
        *c = '"';
    write_text("n.json", json);
    lf_network_free(last);
    last = NULL;
    return lf_network_read("n.json", &last, &err);
}

static void slicer_lists_become_ras_millimetres(void)
{
    MUST(parse(
        "\xef\xbb\xbf{'markups': [{'type': 'Fiducial', 'controlPoints': [\r\n"
        "{'label': 'art\xc3\xa8re', 'position': [1, 2, 3]}, {'positionStatus': 'undefined'}, {'position': [4, 5, 6]}]},"
        "{'type': 'ROI', 'controlPoints': [{'position': [9, 9, 9]}]},"
        "{'coordinateSystem': 'ras', 'coordinateUnits': ['um', 'UCUM', 'micrometer'], 'controlPoints': [{'position': "
        "[7000, 0, 0]}]}]}"));
    REQUIRE(last->point_count == 3);
    const lf_point *p = last->points;
    CU_ASSERT(p[0].position[0] == -1 && p[0].position[1] == -2 && p[0].position[2] == 3 && p[2].position[0] == 7);
    CU_ASSERT(p[0].role == LF_INLET && p[1].role == LF_OUTLET && last->connection_count == 0);
    CU_ASSERT_STRING_EQUAL(p[0].label, "art\xc3\xa8re");
}

static void unselected_points_are_inlets_and_curves_are_connected(void)
{
    MUST(parse(
        "{'markups': [{'controlPoints': [{'position': [1, 2, 3]}, {'position': [4, 5, 6], 'selected': false}]}]}"));
    CU_ASSERT(last->points[0].role == LF_OUTLET && last->points[1].role == LF_INLET);
    MUST(parse("{'markups': [{'type': 'ClosedCurve', 'controlPoints': [{'position': [1, 0, 0]}, {'position': [0, 1, "
               "0]}, {'position': [0, 0, 1]}]}]}"));
    CU_ASSERT(last->connection_count == 3 && last->points[1].role == LF_WAYPOINT);
}

static void a_sketch_gives_points_and_connections(void)
{
    MUST(parse(HEAD "'vertices': [{'position': [0, 0, 0]}, {'position': [1, 0, 0], 'label': 'CCA'}, {'position': [2, "
                    "0, 0], 'anchor': true},"
                    "{'position': [3, 0, 0]}], 'edges': [[1, 0], [0, 2], [0, 3]]}"));
    REQUIRE(last->point_count == 4);
    const lf_point *p = last->points;
    CU_ASSERT(p[0].role == LF_WAYPOINT && p[1].role == LF_INLET && p[2].role == LF_ANCHOR && p[3].role == LF_OUTLET);
    CU_ASSERT(last->connection_count == 3 && last->vertex_count == 0);
}

/* A file as version 1 writes it. Every later release must read it whole. */
static const char saved[] =
    "{'format': 'lumenfit-network', 'version': 1, 'space': 'RAS', 'generator': 'lumenfit 0.1.0',\n"
    " 'model': 'paper',\n"
    " 'imaging': {'background': 40.0, 'lumen': 400.0, 'noise': 20.0, 'blur': 0.4},\n"
    " 'points': [\n"
    "  {'id': 4, 'role': 'inlet', 'position': [0.5, 0.0, 0.0], 'label': '<a> \\'b\\''},\n"
    "  {'id': 9, 'role': 'anchor', 'position': [0.0, 0.123456789012, 8.0], 'label': ''}],\n"
    " 'connections': [\n  [4, 9]],\n"
    " 'branches': [\n  {'id': 7, 'first_edge': 0, 'edge_count': 2, 'length': 8.002}],\n"
    " 'gaps': [\n  {'branch': 7, 'position': [0.0, 0.0, 4.0], 'length': 3.0}],\n"
    " 'vertices': [\n"
    "  {'position': [0.0, 0.0, 0.0], 'radius': 2.0, 'lumen': 400.0, 'background': 41.0, 'support': 1.0, 'point': 4, "
    "'label': '<a> \\'b\\''},\n"
    "  {'position': [0.0, 0.0, 4.0], 'radius': 0.25, 'lumen': 390.0, 'background': 42.0, 'support': 0.125, "
    "'unresolved': true},\n"
    "  {'position': [0.0, 0.123456789012, 8.0], 'radius': 1.5, 'lumen': 380.0, 'background': 43.0, 'support': 0.75, "
    "'point': 9, 'anchor': true}],\n"
    " 'edges': [\n  [0, 1],\n  [1, 2]]}\n";

static void a_saved_network_is_written_back_unchanged(void)
{
    MUST(parse(saved));
    check_network(last);
    MUST(lf_network_write(last, "again.json", &err));
    char first[4096];
    snprintf(first, sizeof first, "%.4000s", strchr(read_text("n.json"), '\n'));
    CONTAINS(read_text("again.json"), first);
}

static void points_may_be_added_to_a_result_by_hand(void)
{
    MUST(parse(HEAD "'vertices': [{'position': [0, 0, 0], 'radius': 1}, {'position': [1, 0, 0], 'radius': 1}, "
                    "{'position': [2, 0, 0], 'radius': 1},"
                    "{'position': [1, 5, 0]}], 'edges': [[0, 1], [1, 2], [1, 3]], 'points': [{'position': [7, 7, 7], "
                    "'role': 'Anchor'}]}"));
    CU_ASSERT(last->vertex_count == 3 && last->point_count == 5 && last->connection_count == 1);
    CU_ASSERT(lf_network_find_point(last, last->vertices[0].point)->role == LF_INLET);
    CU_ASSERT(last->connections[0].from == last->vertices[1].point);
}

static void bad_files_are_named(void)
{
    FAILS_WITH(parse(""), "empty");
    FAILS_WITH(parse("{'markups': [,]}"), "not JSON");
    FAILS_WITH(parse("[]"), "neither");
    FAILS_WITH(parse("{'markups': []}"), "no placed point");
    FAILS_WITH(parse("{'markups': [{'coordinateSystem': 'IJK'}]}"), "none of: RAS, LPS");
    FAILS_WITH(parse("{'markups': [{'controlPoints': [{'position': [1, 2]}]}]}"), "controlPoints[0]: \"position\"");
    FAILS_WITH(parse("{'format': 'lumenfit-network', 'version': 2}"), "newer lumenfit");
    FAILS_WITH(parse("{'format': 'lumenfit-network', 'version': 1}"), "\"space\" is missing");
    FAILS_WITH(parse(HEAD TWO ", 'edges': [[0, 2]]}"), "edges[0]: the edge leads to no vertex");
    FAILS_WITH(parse(HEAD TWO ", 'edges': [[0, 0.5]]}"), "no vertex");
    FAILS_WITH(parse(HEAD TWO ", 'edges': [[1, 1]]}"), "to itself");
    FAILS_WITH(parse(HEAD TWO ", 'connections': [[1, 8]]}"), "no point has the id 8");
    FAILS_WITH(parse(HEAD "'vertices': [{'position': [0, 0, 0], 'radius': -1}]}"), "\"radius\"");
    FAILS_WITH(parse(HEAD "'vertices': [{'position': [0, 0, 0], 'point': 3}]}"), "not among");
}

static void a_mangled_file_is_refused_or_sound(void)
{
    lf_random random = {5};
    for (int trial = 0; trial < 1000; trial++) {
        char text[sizeof saved];
        memcpy(text, saved, sizeof saved);
        for (int changed = 0; changed < 3;) {
            char *c = &text[lf_random_bits(&random) % (sizeof saved - 1)];
            if (*c >= '0' && *c <= '9') {
                *c = (char)('0' + lf_random_bits(&random) % 10);
                changed++;
            }
        }
        if (parse(text) == LF_OK)
            MUST(lf_network_write(last, "again.json", &err));
        else
            CONTAINS(err.message, "n.json: ");
    }
}

static void the_score_measures_known_differences(void)
{
    MUST(parse(HEAD "'vertices': [{'position': [0, 0, 0], 'radius': 1}, {'position': [9, 0, 0], 'radius': 1}], "
                    "'edges': [[0, 1]]}"));
    lf_network *truth = last;
    last = NULL;
    MUST(parse(HEAD "'vertices': [{'position': [0, 0.3, 0], 'radius': 1.25}, {'position': [9, 0.3, 0], 'radius': "
                    "1.25}], 'edges': [[0, 1]]}"));
    lf_score score;
    MUST(lf_network_compare(last, truth, &score, &err));
    AT_MOST(fabs(score.centre_mean - 0.3) + fabs(score.radius_mean - 0.25) + score.missed + score.topology, 1e-9);
    MUST(parse(HEAD TWO "}"));
    FAILS_WITH(lf_network_compare(last, truth, &score, &err), "radii");
    lf_network_free(truth);
}

static void a_repeated_vertex_adds_no_length(void)
{
    write_text("n.json", "{\"format\": \"lumenfit-network\", \"version\": 1, \"space\": \"RAS\", \"vertices\": ["
                         "{\"position\": [0, 0, 0], \"radius\": 2}, {\"position\": [0, 0, 0], \"radius\": 2},"
                         "{\"position\": [0, 0, 4], \"radius\": 2}, {\"position\": [0.001, 0, 4], \"radius\": 2},"
                         "{\"position\": [0, 0, 4], \"radius\": 2}, {\"position\": [0, 0, 8], \"radius\": 2},"
                         "{\"position\": [0, 0, 8], \"radius\": 2}],"
                         "\"edges\": [[0, 1], [1, 2], [2, 3], [3, 4], [4, 5], [5, 6]]}");
    lf_network *network;
    lf_course *course;
    MUST(lf_network_read("n.json", &network, &err));
    check_network(network);
    MUST(lf_course_of_branch(network, NULL, network->branches->id, &course, &err));
    CU_ASSERT(network->vertex_count == 3);
    WITHIN_SHARE(course->length, 8, 1e-4);
    lf_course_free(course);
    lf_network_free(network);
}

SUITE(networks, TEST(a_repeated_vertex_adds_no_length), TEST(slicer_lists_become_ras_millimetres),
      TEST(unselected_points_are_inlets_and_curves_are_connected), TEST(a_sketch_gives_points_and_connections),
      TEST(a_saved_network_is_written_back_unchanged), TEST(points_may_be_added_to_a_result_by_hand),
      TEST(bad_files_are_named), TEST(a_mangled_file_is_refused_or_sound), TEST(the_score_measures_known_differences));
