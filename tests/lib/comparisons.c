/* The Rotterdam measures and the mask scores, against closed forms and against plain searches. */
#include "lib/compare/nearest.h"
#include "lib/compare/warp.h"
#include "tests/drawing.h"

#include <lumenfit/compare.h>

#define CLOSE(value, wanted, slack) AT_MOST(fabs((value) - (wanted)), slack)

static void wander(lf_random *random, const lf_vec *guide, int guide_count, lf_vec *out, int count)
{
    lf_vec heading = lf_xyz(1, 0, 0), at = lf_random_offset(random, 1);
    for (int i = 0; i < count; i++) {
        heading = lf_add(heading, lf_random_offset(random, 0.12));
        if (i + 40 < guide_count)
            heading = lf_step(heading, lf_sub(guide[i + 40], at), 0.03);
        heading = lf_unit(heading);
        out[i] = at = lf_step(at, heading, 0.03);
    }
}

/* The second curve follows the first for a while, and then goes its own way. */
static void warping_finds_the_least_total(void)
{
    static lf_vec a[1200], b[1200];
    static lf_links links[1200];
    static double totals[1200];
    lf_random random = {1};
    for (int trial = 0; trial < 40; trial++) {
        int n = trial == 0 ? 1 : (int)lf_uniform(&random, 2, 1200),
            m = trial == 1 ? 1 : (int)lf_uniform(&random, 2, 1200);
        wander(&random, NULL, 0, a, n);
        wander(&random, a, (int)lf_uniform(&random, 0.3 * n, n), b, m);
        REQUIRE(lf_warp(a, n, b, m, links));
        double total = 0;
        int broken = links[0].first != 0 || links[n - 1].last != m - 1;
        for (int i = 0; i < n; i++) {
            broken += i > 0 && links[i].first != links[i - 1].last;
            for (int j = links[i].first; j <= links[i].last; j++)
                total += lf_distance(a[i], b[j]);
            for (int j = 0; j < m; j++)
                totals[j] = lf_distance(a[i], b[j]) +
                            (i + j == 0 ? 0 : lf_min(i ? totals[j] : INFINITY, j ? totals[j - 1] : INFINITY));
        }
        AT_MOST(broken, 0);
        CLOSE(total / totals[m - 1], 1, 1e-9);
    }
}

static lf_network *line(lf_vec from, lf_vec to, double first_radius, double last_radius)
{
    drawing d = {0};
    draw(&d, draw(&d, -1, from, first_radius, NULL), to, last_radius, NULL);
    return finish(&d);
}

/* Frees the result. */
static lf_overlap overlap_of(lf_network *result, const lf_network *reference_line)
{
    lf_comparison *comparison;
    MUST(lf_compare_paths(result, reference_line, &comparison, &err));
    lf_overlap mean = comparison->mean;
    lf_comparison_free(comparison);
    lf_network_free(result);
    return mean;
}

static void straight_lines_have_their_closed_forms(void)
{
    lf_network *even = line(lf_xyz(0, 0, 0), lf_xyz(60, 0, 0), 1, 1);
    /* Beside it. Every other link is a step out of line. */
    lf_overlap o = overlap_of(line(lf_xyz(0, 0.4, 0), lf_xyz(60, 0.4, 0), 1, 1), even);
    CU_ASSERT(o.ov == 100 && o.of == 100 && o.ot == 100);
    CLOSE(o.ai, (0.4 + hypot(0.4, 0.03)) / 2, 1e-5);
    /* Outside it. */
    o = overlap_of(line(lf_xyz(0, 1.1, 0), lf_xyz(60, 1.1, 0), 1, 1), even);
    CU_ASSERT(o.ov == 0 && o.of == 0 && o.ot == 0 && isnan(o.ai));
    /* Too short: its end still reaches one radius further. */
    o = overlap_of(line(lf_xyz(0, 0, 0), lf_xyz(40, 0, 0), 1, 1), even);
    CLOSE(o.ov, 100 * (40 + 41) / 100.0, 0.05);
    CLOSE(o.of, 100 * 41 / 60.0, 0.05);
    /* Too long: the disc cuts off what comes before the start, and what follows the end counts against it. */
    o = overlap_of(line(lf_xyz(-20, 0, 0), lf_xyz(80, 0, 0), 1, 1), even);
    CLOSE(o.ov, 100 * (60 + 61) / 140.0, 0.05);
    CLOSE(o.of, 100, 0);
    /* A late start is the first error only beyond 5 mm. */
    CLOSE(overlap_of(line(lf_xyz(4, 0, 0), lf_xyz(60, 0, 0), 1, 1), even).of, 100 * 57 / 60.0, 0.06);
    CLOSE(overlap_of(line(lf_xyz(8, 0, 0), lf_xyz(60, 0, 0), 1, 1), even).of, 0, 0);
    lf_network_free(even);
}

static void only_the_wide_part_counts_for_ot(void)
{
    lf_network *tapered = line(lf_xyz(0, 0, 0), lf_xyz(60, 0, 0), 1, 0.5),
               *thin = line(lf_xyz(0, 0, 0), lf_xyz(60, 0, 0), 0.7, 0.5);
    lf_overlap o = overlap_of(line(lf_xyz(0, 0, 0), lf_xyz(35, 0, 0), 1, 1), tapered);
    CU_ASSERT(o.ot == 100 && o.ov < 80);
    double reached = 21 / (1 + 0.5 / 60); /* where the radius equals the distance to the result's end */
    CLOSE(overlap_of(line(lf_xyz(0, 0, 0), lf_xyz(20, 0, 0), 1, 1), tapered).ot, 100 * (20 + reached) / 50, 0.1);
    CU_ASSERT(isnan(overlap_of(line(lf_xyz(0, 0, 0), lf_xyz(60, 0, 0), 1, 1), thin).ot));
    lf_network_free(tapered);
    lf_network_free(thin);
}

/* A trunk of 30 mm with arms of 20 mm, and perhaps a twig half way along it. */
static lf_network *forked(bool left, bool twig)
{
    drawing d = {0};
    int middle = draw(&d, draw(&d, -1, lf_xyz(0, 0, 0), 1, "in"), lf_xyz(15, 0, 0), 1, NULL);
    int end = draw(&d, middle, lf_xyz(30, 0, 0), 1, NULL);
    draw(&d, end, lf_xyz(30, -20, 0), 1, "right");
    if (left)
        draw(&d, end, lf_xyz(30, 20, 0), 1, "left");
    if (twig)
        draw(&d, middle, lf_xyz(15, 18, 0), 1, "twig");
    return finish(&d);
}

static void trees_are_scored_path_by_path(void)
{
    lf_network *truth = forked(true, false), *found = forked(false, true);
    lf_comparison *c;
    MUST(lf_compare_paths(found, truth, &c, &err));
    REQUIRE(c->path_count == 2);
    for (const lf_path_score *p = c->paths; p < c->paths + 2; p++) {
        bool missed = truth->vertices[p->outlet].position[1] > 0;
        /* The twig ends nearer to the missed arm's outlet, but shares less of the way. */
        CLOSE(found->vertices[p->match].position[1], -20, 0);
        CLOSE(p->length, 50, 1e-9);
        CLOSE(p->overlap.ov, missed ? 61.5 : 100, missed ? 0.6 : 0); /* between opposite arms, all ways to link tie */
    }
    CLOSE(c->mean.ov, 80.75, 0.3);
    CU_ASSERT(c->unmatched == 1);
    lf_comparison_free(c);
    lf_network_free(truth);
    lf_network_free(found);
}

static void any_network_matches_itself(void)
{
    static const char *const kinds[] = {"loop", "small-tree", "kissing"};
    for (int k = 0; k < LF_COUNT(kinds); k++) {
        lf_phantom phantom = make_phantom(kinds[k], 1);
        lf_comparison *c;
        MUST(lf_compare_paths(phantom.truth, phantom.truth, &c, &err));
        CU_ASSERT(c->mean.ov == 100 && c->mean.of == 100 && c->unmatched == 0);
        CLOSE(c->mean.ai, 0.015, 1e-4);
        lf_comparison_free(c);
        FAILS_WITH(lf_compare_paths(phantom.points, phantom.truth, &c, &err), "the result: these are points");
        lf_phantom_free(&phantom);
    }
}

static void centrelines_are_read_as_people_save_them(void)
{
    static const char *const forms[] = {"1.5 2 3 1.25 0.3\n1.5 2 33 1.25 0.3\n",
                                        "\xef\xbb\xbfVessel 0\r\nx;y;z;r\r\n1,5;2;3;1,25\r\n\r\n1,5;2;33;1,25\r\n",
                                        "# x y z r\n  1.5e0\t2\t3\t1.25\n1.5\t2\t33\t1.25",
                                        "x (mm),y (mm),z (mm),radius\n1.5,2,3,1.25\n1.5,2,33,1.25\n"};
    static const char *const faults[][2] = {
        {"1 2 3 1\n1 2 4\n", "line 2 has 3 numbers"},  {"1 2 3 1\n1 2 4 -1\n", "line 2: the radius"},
        {"1 2 nan\n1 2 4\n1 2 5\n", "line 1 is not"},  {"r,x,y,z\n1,2,3,1\n1,2,4,1\n", "in that order"},
        {"1,2,3\n#N/A,2,4\n1,2,5\n", "line 2 is not"}, {"1 2 3\n", "two or more"}};
    lf_network *n;
    for (int k = 0; k < LF_COUNT(forms); k++) {
        write_text("c.txt", forms[k]);
        MUST(lf_centreline_read("c.txt", k % 2 ? LF_SPACE_RAS : LF_SPACE_UNKNOWN, &n, &err));
        REQUIRE(n->vertex_count == 2 && n->branch_count == 1);
        CU_ASSERT(n->vertices[0].position[0] == (k % 2 ? 1.5 : -1.5) && n->vertices[0].position[2] == 3);
        CU_ASSERT(n->vertices[1].radius == 1.25 && n->branches[0].length == 30);
        lf_network_free(n);
    }
    for (int k = 0; k < LF_COUNT(faults); k++) {
        write_text("c.txt", faults[k][0]);
        FAILS_WITH(lf_centreline_read("c.txt", LF_SPACE_LPS, &n, &err), faults[k][1]);
    }
}

static void the_tree_finds_the_nearest_point(void)
{
    static lf_vec points[3000];
    lf_random random = {2};
    for (int count = 1; count <= 3000; count = 3 * count + 1) {
        for (int p = 0; p < count; p++) /* on a grid, so that many coordinates are equal */
            points[p] = lf_xyz(round(lf_uniform(&random, 0, 30)), round(lf_uniform(&random, 0, 5)), p % 2);
        lf_nearest_arrange(points, count);
        for (int trial = 0; trial < 100; trial++) {
            lf_vec at = lf_random_offset(&random, 40);
            double least = INFINITY;
            for (int p = 0; p < count; p++)
                least = lf_min(least, lf_distance(at, points[p]));
            CLOSE(lf_nearest_distance(points, count, at), least, 1e-12);
        }
    }
}

enum { WIDTH = 100, SIDE = 12 };

/* A box of voxels from `first` to `last` along x, in voxels of 0.5 by 1 by 2 mm, perhaps stored the other way round. */
static lf_volume *box(int16_t *voxels, int first, int last, int depth, bool flipped)
{
    lf_volume_layout layout = {{WIDTH, SIDE, SIDE},
                               LF_INT16,
                               {{flipped ? -0.5 : 0.5, 0, 0, flipped ? 0.5 * (WIDTH - 1) : 0}, {0, 1}, {0, 0, 2}},
                               0,
                               0};
    for (int v = 0; v < WIDTH * SIDE * SIDE; v++) {
        int x = flipped ? WIDTH - 1 - v % WIDTH : v % WIDTH;
        voxels[v] = x >= first && x <= last && v / WIDTH % SIDE < depth && v / WIDTH / SIDE < depth ? 7 : 0;
    }
    lf_volume *volume;
    MUST(lf_volume_wrap(&layout, voxels, &volume, &err));
    return volume;
}

static lf_status score_boxes(int shift, int depth, bool flipped, lf_mask_score *score)
{
    static int16_t voxels[2][WIDTH * SIDE * SIDE];
    lf_volume *a = box(voxels[0], 50, 69, depth, false), *b = box(voxels[1], 50 + shift, 69 + shift, depth, flipped);
    lf_status status = lf_compare_masks(a, b, score, &err);
    lf_volume_free(a);
    lf_volume_free(b);
    return status;
}

static void boxes_have_their_closed_forms(void)
{
    lf_mask_score s;
    for (int flipped = 0; flipped < 2; flipped++) {
        /* Rods, which are all surface: 5 of each one's 20 voxels lie 1 to 5 voxels from the other. */
        MUST(score_boxes(5, 1, flipped, &s));
        CLOSE(s.dice, 0.75, 1e-12);
        CLOSE(s.mean_distance, 0.5 * 15 / 20, 1e-12);
        CLOSE(s.distance95, 2, 1e-12);
        CLOSE(s.max_distance, 2.5, 1e-12);
        /* Blocks one voxel apart: of each surface, an end face and the inside of the other one are half a mm off. */
        MUST(score_boxes(1, 10, flipped, &s));
        CLOSE(s.mean_distance, 0.5 * (100 + 64) / (2000 - 18 * 64), 1e-12);
        CLOSE(s.reference_volume, 2000, 1e-9);
    }
    FAILS_WITH(score_boxes(50, 10, false, &s), "the reference is empty");
}

static void the_command_compares_files(void)
{
    lf_network_free(forked(true, false));
    write_text("lps.txt", "0 0 0 1 0.2\n-30 0 0 1 0.2\n-30 -20 0 1 0.2\n");
    write_text("ras.txt", "0 0 0 1\n30 0 0 1\n30 20 0 1\n");
    write_text("result.txt", "0 0 0\n-30 0 0\n");
    RUNS("lumenfit compare drawn.json lps.txt", 0, "left          50.0  100.0");
    RUNS("lumenfit compare drawn.json ras.txt", 0, "read as RAS");
    RUNS("lumenfit compare drawn.json ras.txt --space lps", 0, "hardly overlap");
    RUNS("lumenfit compare result.txt lps.txt -o s.csv -o s.json && cat s.csv", 0, "\"end\",50,76.");
    CONTAINS(read_text("s.json"), "\"unmatched_paths\": 0");
    RUNS("lumenfit compare lps.txt result.txt", 1, "the reference has no radii");
    RUNS("lumenfit compare drawn.json lps.txt -o drawn.json", 1, "one of the inputs");
    RUNS("lumenfit phantom small-tree -o p && lumenfit compare p/volume.nii.gz p/volume.nii.gz", 1, "not a mask");
    RUNS("lumenfit compare drawn.json p/volume.nii.gz", 1, "lumenfit export");
    RUNS("lumenfit phantom ring -o p && lumenfit compare p/truth.json p/truth.json", 1, "no path leads to an outlet");
}

SUITE(comparisons, TEST(warping_finds_the_least_total), TEST(straight_lines_have_their_closed_forms),
      TEST(only_the_wide_part_counts_for_ot), TEST(trees_are_scored_path_by_path), TEST(any_network_matches_itself),
      TEST(centrelines_are_read_as_people_save_them), TEST(the_tree_finds_the_nearest_point),
      TEST(boxes_have_their_closed_forms), TEST(the_command_compares_files));
