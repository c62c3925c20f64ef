/* lumenfit compare */
#include "lib/base/file.h"
#include "tools/cli/commands.h"
#include "tools/cli/tables.h"
#include "tools/common/inputs.h"

#include <lumenfit/compare.h>
#include <math.h>

#define OVERLAP_COLUMNS                                                                                                \
    {"ov_percent", "OV", 1}, {"of_percent", "OF", 1}, {"ot_percent", "OT", 1},                                         \
    {                                                                                                                  \
        "ai_mm", "AI", 3                                                                                               \
    }
#define OVERLAP(o) NUMBER((o).ov), NUMBER((o).of), NUMBER((o).ot), NUMBER((o).ai)

static const column path_columns[] = {
    {"result", NULL, 0},        {"reference", NULL, 0},     {"inlet", "inlet", 0}, {"outlet", "outlet", 0},
    {"match", "matched to", 0}, {"length_mm", "length", 1}, OVERLAP_COLUMNS,       {0}};

static const column mean_columns[] = {
    {"paths", "paths", 0}, OVERLAP_COLUMNS, {"unmatched_paths", "further paths in the result", 0}, {0}};

static const column mask_columns[] = {{"result", NULL, 0},
                                      {"reference", NULL, 0},
                                      {"dice", "Dice", 4},
                                      {"mean_distance_mm", "mean distance", 3},
                                      {"distance95_mm", "95 %", 3},
                                      {"max_distance_mm", "greatest", 3},
                                      {"result_volume_mm3", "volume", 1},
                                      {"reference_volume_mm3", "reference's", 1},
                                      {0}};

static int compare_masks(const char **paths)
{
    lf_volume *masks[2] = {0};
    lf_mask_score s = {0};
    lf_error err;
    int code = read_volume(paths[0], &masks[0]) || read_volume(paths[1], &masks[1]) ? EXIT_FAILED : EXIT_DONE;
    if (code == EXIT_DONE && lf_compare_masks(masks[0], masks[1], &s, &err) != LF_OK)
        code = fail("%s against %s: %s", paths[0], paths[1], err.message);
    lf_volume_free(masks[0]);
    lf_volume_free(masks[1]);
    if (code != EXIT_DONE)
        return code;
    if (s.dice == 0)
        warn("the masks do not meet; are they of the same scan?");
    titled_table t = {"masks", "Distances between the surfaces in mm, volumes in mm³", NULL, {.columns = mask_columns}};
    TABLE_ADD(&t.rows, WORDS(paths[0]), WORDS(paths[1]), NUMBER(s.dice), NUMBER(s.mean_distance), NUMBER(s.distance95),
              NUMBER(s.max_distance), NUMBER(s.result_volume), NUMBER(s.reference_volume));
    code = show_tables(&t, 1);
    free_tables(&t, 1);
    return code;
}

typedef struct {
    lf_network *networks[2];
    lf_comparison *comparison;
} attempt;

static bool is_text(const char *path)
{
    return !lf_has_ending(path, ".json");
}

static int try_space(const char **paths, lf_space space, attempt *a)
{
    lf_error err;
    for (int n = 0; n < 2; n++)
        if (is_text(paths[n]) ? lf_centreline_read(paths[n], space, &a->networks[n], &err)
                              : lf_network_read(paths[n], &a->networks[n], &err))
            return fail("%s", err.message);
    if (lf_compare_paths(a->networks[0], a->networks[1], &a->comparison, &err) != LF_OK)
        return fail("%s against %s: %s", paths[0], paths[1], err.message);
    return EXIT_DONE;
}

static int show_paths(const char **paths, const attempt *a)
{
    const lf_comparison *c = a->comparison;
    titled_table tables[] = {{"paths",
                              "The reference's paths; OV, OF and OT in per cent, length and AI in mm",
                              NULL,
                              {.columns = path_columns}},
                             {"mean", "Mean", NULL, {.columns = mean_columns}}};
    for (const lf_path_score *p = c->paths; p < c->paths + c->path_count; p++) {
        const place_name inlet = vertex_name(a->networks[1], p->inlet), outlet = vertex_name(a->networks[1], p->outlet),
                         match = vertex_name(a->networks[0], p->match);
        TABLE_ADD(&tables[0].rows, WORDS(paths[0]), WORDS(paths[1]), WORDS(inlet.text), WORDS(outlet.text),
                  WORDS(match.text), NUMBER(p->length), OVERLAP(p->overlap));
    }
    TABLE_ADD(&tables[1].rows, NUMBER(c->path_count), OVERLAP(c->mean), NUMBER(c->unmatched));
    if (c->mean.ov < 10)
        warn("the two hardly overlap; are they of the same scan, and do they start at the same end?");
    int code = show_tables(tables, LF_COUNT(tables));
    free_tables(tables, LF_COUNT(tables));
    return code;
}

/* Text does not state its space. The challenge's is LPS, but one that fits the network only as RAS is taken so. */
static int compare_networks(const char **paths)
{
    attempt attempts[2] = {0}, *chosen = &attempts[0];
    int code = try_space(paths, given_space(), chosen);
    if (code == EXIT_DONE && !given_space() && is_text(paths[0]) != is_text(paths[1]) &&
        chosen->comparison->mean.ov < 50) {
        code = try_space(paths, LF_SPACE_RAS, &attempts[1]);
        if (code == EXIT_DONE && attempts[1].comparison->mean.ov > 2 * chosen->comparison->mean.ov + 1) {
            warn("%s fits as RAS and not as LPS, so it is read as RAS; --space chooses", paths[is_text(paths[1])]);
            chosen++;
        }
    }
    if (code == EXIT_DONE)
        code = show_paths(paths, chosen);
    for (attempt *a = attempts; a < attempts + 2; a++) {
        lf_comparison_free(a->comparison);
        lf_network_free(a->networks[0]);
        lf_network_free(a->networks[1]);
    }
    return code;
}

static int run(int argc, const char **argv)
{
    struct poptOption options[] = {TABLE_OPTION, SPACE_OPTION, POPT_TABLEEND};
    const char **paths = parse_arguments(&compare_command, argc, argv, options, 2, 2);
    protect_inputs(paths);
    if (check_table_files(&compare_command))
        return EXIT_FAILED;
    const bool masks[2] = {lf_is_volume(paths[0]), lf_is_volume(paths[1])};
    if (masks[0] != masks[1] && !is_text(paths[masks[0]]))
        return fail("%s is a volume and %s is not; to compare them, make a mask with `lumenfit export`",
                    paths[masks[1]], paths[masks[0]]);
    return masks[0] || masks[1] ? compare_masks(paths) : compare_networks(paths);
}

const command compare_command = {
    "compare",
    "RESULT REFERENCE [OPTION...]",
    "Score a network by the Rotterdam measures, or a mask by Dice and surface distances",
    "Both are masks, or each is a saved network (.json) or a centreline as text, with \"x y z\" and, in\n"
    "the reference, a radius on each line. Text is taken as LPS, like the Rotterdam challenge's.\n"
    "\nExamples:\n"
    "  lumenfit compare network.json truth.json\n"
    "  lumenfit compare network.json vessel0/reference.txt -o vessel0.csv\n"
    "  lumenfit compare mask.nii.gz manual.nrrd\n",
    run,
    NULL};
