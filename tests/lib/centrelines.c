/* Centrelines in other programs' files, on random graphs with loops, several inlets and several pieces. */
#include "lib/base/vec.h"
#include "lib/network/graph.h"
#include "lib/network/network.h"
#include "tests/helpers.h"

#include <jansson.h>
#include <locale.h>
#include <lumenfit/export.h>
#include <resolv.h>
#include <string.h>

#define LABEL "=1+2, <é> & \"x\""

typedef struct {
    lf_network *network;
    size_t loops, pieces;
} sample;

static void add_branch(lf_graph *graph, lf_random *random, int from, int to)
{
    REQUIRE(graph->nodes.at);
    lf_vec middle = lf_between(graph->nodes.at[from].at, graph->nodes.at[to].at, 0.5);
    for (int k = 0; k < 2; k++) {
        lf_vec aside = lf_random_offset(random, 4);
        int node = lf_graph_add_node(graph, (lf_node){.at = lf_add(middle, aside), .radius = 1.5, .support = 1});
        REQUIRE(node >= 0 && lf_graph_add_link(graph, from, node));
        from = node;
    }
    REQUIRE(lf_graph_add_link(graph, from, to));
}

static int pick(lf_random *random, int count)
{
    return (int)lf_uniform(random, 0, count) % count;
}

static sample make_sample(uint64_t seed)
{
    lf_random random = {seed};
    sample made = {.pieces = 1 + seed % 2};
    lf_graph graph = {0};
    lf_sketch sketch = {0};
    for (size_t piece = 0; piece < made.pieces; piece++) {
        int first = graph.nodes.count, count = 2 + pick(&random, 6);
        for (int n = 0; n < count; n++) {
            lf_node node = {.radius = lf_uniform(&random, 1, 2), .support = 1, .root = n == 0 || !pick(&random, 6)};
            node.at = lf_xyz(lf_uniform(&random, 0, 40), lf_uniform(&random, -90, -50), lf_uniform(&random, 100, 140));
            if (node.root) {
                MUST(lf_sketch_add(&sketch, node.at.v, LF_INLET, LABEL, &err));
                node.point = sketch.last_id;
            }
            REQUIRE(lf_graph_add_node(&graph, node) >= 0);
        }
        for (int n = 1; n < count; n++)
            add_branch(&graph, &random, first + pick(&random, n), first + n);
        for (int loops = pick(&random, 3); loops > 0; loops--, made.loops++)
            add_branch(&graph, &random, first + pick(&random, count), first + pick(&random, count));
    }
    made.network = lf_network_create(&sketch);
    REQUIRE(made.network && lf_graph_tidy(&graph) && lf_graph_name_branches(&graph) &&
            lf_graph_export(&graph, made.network));
    lf_graph_free(&graph);
    lf_sketch_free(&sketch);
    return made;
}

/* Fills `values`, which has room for `room` bytes, from the array with that name, and returns how many it holds. */
static size_t read_array(const char *path, const char *name, void *values, size_t room)
{
    static unsigned char bytes[1 << 18];
    char key[64];
    snprintf(key, sizeof key, "Name=\"%s\"", name);
    const char *at = strstr(read_text(path), key);
    REQUIRE(at);
    at += strcspn(at, ">") + 1;
    char *digits = strndup(at, strcspn(at, "<"));
    int length = b64_pton(digits, bytes, sizeof bytes);
    free(digits);
    uint64_t size;
    memcpy(&size, bytes, sizeof size);
    REQUIRE(size + sizeof size == (size_t)length && size <= room);
    memcpy(values, bytes + sizeof size, size);
    return size;
}
#define READ_ARRAY(path, name, values) (read_array(path, name, values, sizeof(values)) / sizeof *(values))

static uint32_t vertex_at(const lf_network *network, lf_vec at)
{
    uint32_t v = 0;
    while (v < network->vertex_count && lf_distance(at, lf_vec_load(network->vertices[v].position)) > 1e-5)
        v++;
    REQUIRE(v < network->vertex_count);
    return v;
}

static void paths_start_at_inlets_and_cover_every_branch(void)
{
    static lf_vec points[8192];
    static uint32_t ends[64], ids[8192];
    for (uint64_t seed = 0; seed < 60; seed++) {
        lf_network *network = make_sample(seed).network;
        MUST(lf_export_paths(network, "a.vtp", &err));
        size_t count = READ_ARRAY("a.vtp", "Points", points), lines = READ_ARRAY("a.vtp", "offsets", ends);
        REQUIRE(READ_ARRAY("a.vtp", "BranchId", ids) == count && lines && ends[lines - 1] == count);
        uint64_t seen = 0;
        for (size_t line = 0, p = 0; line < lines; line++) {
            CU_ASSERT(network->vertices[vertex_at(network, points[p])].point != 0);
            double longest = 0;
            for (p++; p < ends[line]; p++) {
                longest = lf_max(longest, lf_distance(points[p - 1], points[p]));
                seen |= (uint64_t)1 << (ids[p] - 1);
            }
            AT_MOST(longest, 1);
            vertex_at(network, points[p - 1]);
        }
        CU_ASSERT(seen + 1 == (uint64_t)1 << network->branch_count);
        lf_network_free(network);
    }
}

static void the_graph_has_the_networks_vertices_and_edges(void)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        lf_network *network = make_sample(seed).network;
        lf_vec points[128];
        double radii[128];
        uint32_t corners[256], ends[64];
        char words[1024];
        MUST(lf_export_graph(network, "a.vtp", &err));
        REQUIRE(READ_ARRAY("a.vtp", "Points", points) == network->vertex_count &&
                READ_ARRAY("a.vtp", "Radius", radii) == network->vertex_count &&
                READ_ARRAY("a.vtp", "offsets", ends) == network->branch_count &&
                READ_ARRAY("a.vtp", "connectivity", corners) == network->edge_count + network->branch_count);
        for (uint32_t v = 0; v < network->vertex_count; v++)
            CU_ASSERT(vertex_at(network, points[v]) == v && radii[v] == network->vertices[v].radius);
        for (size_t e = 0, line = 0; e < network->edge_count; e++) {
            line += e + line + 1 == ends[line];
            CU_ASSERT(corners[e + line] == network->edges[e].from && corners[e + line + 1] == network->edges[e].to);
        }
        CU_ASSERT(READ_ARRAY("a.vtp", "SPACE", words) == 4 && strcmp(words, "RAS") == 0);
        CU_ASSERT(READ_ARRAY("a.vtp", "Label", words) && strcmp(words, LABEL) == 0);
        lf_network_free(network);
    }
}

static void swc_has_every_edge_and_a_root_for_each_piece(void)
{
    for (uint64_t seed = 0; seed < 60; seed++) {
        sample made = make_sample(seed);
        size_t loops, roots = 0, rows = 0;
        MUST(lf_export_swc(made.network, "a.swc", &loops, &err));
        lf_vec places[128];
        double length = 0;
        for (const char *line = read_text("a.swc"); *line; line += strcspn(line, "\n") + 1) {
            if (*line == '#')
                continue;
            double cells[7];
            char *at = (char *)line;
            for (int k = 0; k < 7; k++)
                cells[k] = strtod(at, &at);
            REQUIRE(cells[0] == (double)++rows && cells[6] < cells[0] && cells[6] != 0);
            places[rows] = lf_vec_load(cells + 2);
            AT_MOST(fabs(made.network->vertices[vertex_at(made.network, places[rows])].radius - cells[5]), 1e-5);
            roots += cells[6] < 0;
            length += cells[6] < 0 ? 0 : lf_distance(places[rows], places[(int)cells[6]]);
        }
        for (size_t b = 0; b < made.network->branch_count; b++)
            length -= made.network->branches[b].length;
        CU_ASSERT(loops == made.loops && roots == made.pieces && fabs(length) < 1e-3);
        lf_network_free(made.network);
    }
}

static void curves_are_read_back_where_they_were(void)
{
    lf_network *network = make_sample(4).network, *sketch;
    MUST(lf_export_curves(network, "a.mrk.json", &err));
    MUST(lf_network_read("a.mrk.json", &sketch, &err));
    CU_ASSERT(vertex_at(network, lf_vec_load(sketch->points[0].position)) == 0);
    CU_ASSERT_STRING_EQUAL(sketch->points[0].label, LABEL);
    CU_ASSERT(sketch->point_count == sketch->connection_count + network->branch_count);
    json_t *root = json_load_file("a.mrk.json", 0, NULL), *points, *radii;
    REQUIRE(json_unpack(root, "{s:[{s:o, s:[{s:o}]}]}", "markups", "controlPoints", &points, "measurements",
                        "controlPointValues", &radii) == 0);
    CU_ASSERT(json_array_size(points) == json_array_size(radii));
    AT_MOST(fabs(json_real_value(json_array_get(radii, 0)) - network->vertices[0].radius), 1e-6);
    json_decref(root);
    lf_network_free(network);
    lf_network_free(sketch);
}

static void write_text_formats(const lf_network *network, const char *curves, const char *swc)
{
    MUST(lf_export_curves(network, curves, &err));
    MUST(lf_export_swc(network, swc, NULL, &err));
}

static void numbers_do_not_follow_the_locale(void)
{
    lf_network *network = make_sample(2).network;
    write_text_formats(network, "plain.json", "plain.swc");
    write_text("comma", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
    RUNS("localedef -c -i ./comma -f /dev/null ./xx; ls xx", 0, "LC_NUMERIC");
    setenv("LOCPATH", ".", 1);
    bool set = setlocale(LC_NUMERIC, "xx") && *localeconv()->decimal_point == ',';
    write_text_formats(network, "comma.json", "comma.swc");
    setlocale(LC_NUMERIC, "C");
    unsetenv("LOCPATH");
    CU_ASSERT(set);
    RUNS("cmp plain.json comma.json && cmp plain.swc comma.swc", 0, "");
    lf_network_free(network);
}

static void the_command_chooses_by_ending(void)
{
    lf_network *network = make_sample(2).network;
    MUST(lf_network_write(network, "n.json", &err));
    RUNS("lumenfit export n.json -o a.csv -o a.vtp -o a.graph.vtp -o a.mrk.json && cat a.csv", 0,
         ",1,\"'=1+2, <é> & \"\"x\"\"\"\n");
    RUNS("grep -l Inlet a.vtp && grep -l Label a.graph.vtp && grep -l Curve a.mrk.json", 0, "a.mrk.json");
    RUNS("lumenfit phantom loop -o p && lumenfit export p/truth.json -o a.swc", 0, "1 loop was cut");
    RUNS("for e in csv vtp graph.vtp mrk.json swc; do lumenfit export p/points.json -o b.$e; done; ls b.*", 2,
         "without radii");
    FAILS_WITH(lf_export_paths(network, "nowhere/a.vtp", &err), "nowhere/a.vtp");
    lf_network_free(network);
}

SUITE(centrelines, TEST(paths_start_at_inlets_and_cover_every_branch),
      TEST(the_graph_has_the_networks_vertices_and_edges), TEST(swc_has_every_edge_and_a_root_for_each_piece),
      TEST(curves_are_read_back_where_they_were), TEST(numbers_do_not_follow_the_locale),
      TEST(the_command_chooses_by_ending));
