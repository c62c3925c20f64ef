/* lumenfit measure and lumenfit stenosis: the same courses, in different tables. */
#include "lib/base/error.h"
#include "lib/base/vec.h"
#include "tools/cli/commands.h"
#include "tools/cli/tables.h"
#include "tools/common/inputs.h"
#include "tools/output/along.h"

typedef struct {
    const char **networks, **volumes, **between, **references; /* each ends in NULL, or is NULL */
    int sections, angles;
} request;

enum { BRANCHES, ANGLES, SECTIONS, STENOSES, TABLES };

/* Grades a course against the lumen round a point, if the point lies on it. */
static lf_status use_reference(const lf_network *network, const char *name, lf_course *course, bool *used,
                               lf_error *err)
{
    uint32_t id;
    LF_TRY(find_point(network, name, &id, err));
    for (const lf_vertex *v = network->vertices; v < network->vertices + network->vertex_count; v++) {
        const lf_station *nearest = NULL;
        double least = v->radius / 2 + course->length / (double)course->station_count;
        for (size_t s = 0; v->point == id && s < course->station_count; s++) {
            double distance = lf_distance(lf_vec_load(v->position), lf_vec_load(course->stations[s].position));
            nearest = distance < least ? &course->stations[s] : nearest;
            least = lf_min(least, distance);
        }
        *used |= nearest != NULL;
        if (nearest)
            return lf_course_set_reference(course, nearest->distance - v->radius, nearest->distance + v->radius, err);
    }
    return LF_OK;
}

static lf_status add_course(const request *r, const results *from, lf_course *course, titled_table *tables,
                            lf_error *err)
{
    bool used = false;
    for (const char **name = r->references; name && *name; name++)
        LF_TRY(use_reference(from->network, *name, course, &used, err));
    if (r->references && r->between && !used)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "the reference does not lie on the way between the two points");
    add_course_row(&tables[BRANCHES].rows, from, course);
    add_narrowing_rows(&tables[STENOSES].rows, from, course);
    if (r->sections)
        add_section_rows(&tables[SECTIONS].rows, from, course);
    return LF_OK;
}

static lf_status add_network(const request *r, results *from, titled_table *tables, lf_error *err)
{
    for (const char **pair = r->between; pair && *pair; pair++) {
        lf_course *course;
        LF_TRY(course_along(from->network, from->volume, *pair, &course, err));
        lf_status status = add_course(r, from, course, tables, err);
        lf_course_free(course);
        LF_TRY(status);
    }
    if (r->between)
        return LF_OK;
    const lf_survey *survey;
    LF_TRY(results_survey(from, &survey, err));
    for (size_t c = 0; c < survey->course_count; c++)
        LF_TRY(add_course(r, from, &survey->courses[c], tables, err));
    add_angle_rows(&tables[ANGLES].rows, from, survey);
    return LF_OK;
}

static int add_file(const request *r, int index, titled_table *tables)
{
    lf_error err;
    lf_network *network = NULL;
    lf_volume *volume = NULL;
    if (lf_network_read(r->networks[index], &network, &err) != LF_OK)
        return fail("%s%s", err.message,
                    r->networks[1] && !r->volumes ? "; if one of these is the scan, it goes after --volume" : "");
    int code = r->volumes ? read_scan(r->volumes[index], &volume) : EXIT_DONE;
    results from = {.network = network, .volume = volume, .network_name = r->networks[index]};
    if (code == EXIT_DONE && add_network(r, &from, tables, &err) != LF_OK)
        code = fail("%s: %s", r->networks[index], err.message);
    results_forget(&from);
    lf_volume_free(volume);
    lf_network_free(network);
    return code;
}

static int count_of(const char **list)
{
    int count = 0;
    while (list && list[count])
        count++;
    return count;
}

/* The terminal gets each network's tables under its name, and a file gets all networks' rows together. */
static int tabulate(const request *r, int first, int count)
{
    titled_table tables[TABLES] = {
        {"branches",
         "Lengths and radii in mm, curvature and torsion per mm, volumes in mm³",
         NULL,
         {.columns = course_columns}},
        {"angles", "Angles in degrees; 180 is straight on", NULL, {.columns = angle_columns}},
        {"sections", "Cross-sections, in mm and mm²", NULL, {.columns = section_columns}},
        {"stenoses",
         "Narrowings, in mm; `along` counts from the start of the branch or way",
         "No stenosis.",
         {.columns = narrowing_columns}}};
    int code = EXIT_DONE;
    for (int n = 0; code == EXIT_DONE && r->networks[n]; n++) {
        code = add_file(r, n, tables);
        if (code != EXIT_DONE || (any_table_files() && r->networks[n + 1]))
            continue;
        if (!any_table_files() && r->networks[1])
            printf("%s%s\n", n ? "\n" : "", r->networks[n]);
        code = show_tables(tables + first, count);
        free_tables(tables, TABLES);
    }
    free_tables(tables, TABLES);
    return code;
}

static int parse_request(const command *self, int argc, const char **argv, struct poptOption *own, request *r)
{
    struct poptOption options[] = {{"volume", 'v', POPT_ARG_ARGV, &r->volumes, 0,
                                    "the scan, for the lumen's real outlines; one for each network", "VOLUME"},
                                   {"between", 'b', POPT_ARG_ARGV, &r->between, 0,
                                    "the way between two points, by label or id, or one branch; may be repeated",
                                    "FROM,TO|BRANCH"},
                                   TABLE_OPTION,
                                   {NULL, 0, POPT_ARG_INCLUDE_TABLE, own, 0, NULL, NULL},
                                   VOLUME_OPTIONS,
                                   POPT_TABLEEND};
    r->networks = parse_arguments(self, argc, argv, options, 1, argc);
    if (r->volumes && count_of(r->volumes) != count_of(r->networks))
        usage_error(self, "there are %d networks and %d volumes; give --volume once for each network",
                    count_of(r->networks), count_of(r->volumes));
    protect_inputs(r->networks);
    protect_inputs(r->volumes);
    return check_table_files(self);
}

static int run_measure(int argc, const char **argv)
{
    static request r; /* holds the strings that popt allocates, to the end of the program */
    struct poptOption options[] = {
        {"sections", 's', POPT_ARG_NONE, &r.sections, 0, "each cross-section, in place of the branches", NULL},
        {"angles", 'a', POPT_ARG_NONE, &r.angles, 0, "only the angles at the furcations", NULL},
        POPT_TABLEEND};
    if (parse_request(&measure_command, argc, argv, options, &r))
        return EXIT_FAILED;
    if (r.angles && (r.sections || r.between))
        usage_error(&measure_command, "--angles goes with neither --sections nor --between");
    return r.sections ? tabulate(&r, SECTIONS, 1) : r.angles ? tabulate(&r, ANGLES, 1) : tabulate(&r, BRANCHES, 2);
}

static int run_stenosis(int argc, const char **argv)
{
    static request r;
    struct poptOption options[] = {{"reference", 'r', POPT_ARG_ARGV, &r.references, 0,
                                    "grade this point's branch against the lumen there; may be repeated", "POINT"},
                                   POPT_TABLEEND};
    return parse_request(&stenosis_command, argc, argv, options, &r) ? EXIT_FAILED : tabulate(&r, STENOSES, 1);
}

const command measure_command = {
    "measure",
    "NETWORK.json... [OPTION...]",
    "Measure lengths, bends, radii, volumes, angles and cross-sections",
    "A CSV file holds one table: the branches, unless --angles or --sections chooses another.\n"
    "\nExamples:\n"
    "  lumenfit measure network.json\n"
    "  lumenfit measure network.json --between CCA,ICA --volume scan.nii.gz --sections -o ica.csv\n"
    "  lumenfit measure cohort/*.json -o branches.csv\n",
    run_measure,
    NULL};

const command stenosis_command = {
    "stenosis",
    "NETWORK.json... [--volume VOLUME] [OPTION...]",
    "Find narrowings, and grade them by least diameter and by area",
    "The reference is the healthy lumen on either side, within the branch. Without --volume the\n"
    "sections are circles, which understate a slit.\n"
    "\nExamples:\n"
    "  lumenfit stenosis network.json --volume scan.nii.gz\n"
    "  lumenfit stenosis network.json --volume scan.nii.gz --reference proximal -o grades.csv\n",
    run_stenosis,
    NULL};
