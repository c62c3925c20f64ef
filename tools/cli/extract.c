/* lumenfit extract */
#include "cli.h"

#include <errno.h>
#include <libgen.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *volume, *points, *mask;
    const char **outputs, **added, **anchors; /* each ends in NULL, or is NULL */
    int device, quiet;
    lf_options options;
} request;

typedef struct {

    lf_device *device;
    lf_volume *volume, *mask;
    lf_network *points;
    lf_extractor *extractor;
} resources;

static void parse_request(int argc, const char **argv, request *r)
{
    static const char *device, *model;
    const char *operands[2];
    int straight = 0;
    lf_paper_options *paper = &r->options.paper;
    const unsigned number = POPT_ARG_DOUBLE | POPT_ARGFLAG_SHOW_DEFAULT;
    struct poptOption paper_table[] = {
        {"lambda", 0, number, &paper->strain_weight, 0, "the strain term's weight", "X"},
        {"m", 0, number, &paper->strain_factor, 0, "its factor in the second stage", "X"},
        {"rmin", 0, POPT_ARG_DOUBLE, &paper->min_radius, 0, "the least radius (default: half a voxel)", "MM"},
        {"rmax", 0, POPT_ARG_DOUBLE, &paper->max_radius, 0, "the greatest radius (default: 150 voxels)", "MM"},
        {"hmin", 0, number, &paper->min_height, 0, "the least contrast, as a share of the clicked one", "X"},
        {"bmax", 0, number, &paper->max_background, 0, "the greatest background, likewise", "X"},
        POPT_TABLEEND};
    struct poptOption table[] = {
        {"output", 'o', POPT_ARG_ARGV, &r->outputs, 0, "where to write the network; may be repeated", "OUT.json"},
        {"add", 0, POPT_ARG_ARGV, &r->added, 0, "further points, added to POINTS as outlets", "FILE"},
        {"anchors", 0, POPT_ARG_ARGV, &r->anchors, 0, "further points, through which the centreline must pass", "FILE"},
        {"mask", 0, POPT_ARG_STRING, &r->mask, 0, "trace in this segmentation, and fit to the grey values", "VOLUME"},
        {"straight", 0, POPT_ARG_NONE, &straight, 0, "start a sketch's edges as straight lines, untraced", NULL},
        {"model", 0, POPT_ARG_STRING, &model, 0, "disc (the default) or paper", "NAME"},
        DEVICE_OPTION(device),
        {"quiet", 'q', POPT_ARG_NONE, &r->quiet, 0, "print only warnings and errors", NULL},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, paper_table, 0, "For --model paper:", NULL},
        POPT_TABLEEND};
    parse_arguments(&extract_command, argc, argv, table, operands, 2);
    if (!r->outputs)
        usage_error(&extract_command, "say where the network goes, with -o OUT.json");
    if (model && strcasecmp(model, "paper") == 0)
        r->options.model = LF_MODEL_PAPER;
    else if (model && strcasecmp(model, "disc") != 0)
        usage_error(&extract_command, "--model %s: expected disc or paper", model);
    const lf_paper_options usual = lf_options_defaults().paper;
    if (r->options.model != LF_MODEL_PAPER && memcmp((const char *)paper, (const char *)&usual, sizeof usual) != 0)
        usage_error(&extract_command, "--lambda, --m, --rmin, --rmax, --hmin and --bmax need --model paper");
    r->volume = operands[0];
    r->points = operands[1];
    r->device = parse_device(&extract_command, device);
    r->options.straight = straight;
}

static bool same_file(const char *a, const char *b)
{
    struct stat p, q;
    return b && stat(a, &p) == 0 && stat(b, &q) == 0 && p.st_dev == q.st_dev && p.st_ino == q.st_ino;
}

static bool is_input(const request *r, const char *path)
{
    bool found = same_file(path, r->volume) || same_file(path, r->points) || same_file(path, r->mask);
    for (int list = 0; list < 2; list++)
        for (const char **input = list ? r->added : r->anchors; input && *input; input++)
            found |= same_file(path, *input);
    return found;
}

/* Finds what can be known before the work, so that it is not done in vain. */
static int check_output(const request *r, const char *path)
{
    const char *extension = strrchr(path, '.');
    if (is_input(r, path))
        return fail("%s: this is one of the inputs, and would be overwritten; choose another name", path);
    if (!extension || strcasecmp(extension, ".json") != 0)
        usage_error(&extract_command, "%s: the output's name must end in .json", path);
    struct stat about;
    if (stat(path, &about) == 0 && !S_ISREG(about.st_mode))
        return fail("%s: this is a folder or a device, not a file", path);
    char *copy = strdup(path);
    int code = !copy ? ENOMEM : access(dirname(copy), W_OK) == 0 ? 0 : errno;
    free(copy);
    return code ? fail("%s: cannot write in its folder (%s)", path, strerror(code)) : EXIT_DONE;
}

static lf_status read_volume(const char *path, lf_volume **out, lf_error *err)
{
    lf_status status = lf_volume_read(path, out, err);
    if (status == LF_OK && lf_volume_get_warning(*out)[0])
        fprintf(stderr, "lumenfit: warning: %s: %s\n", path, lf_volume_get_warning(*out));
    return status;
}

/* Starting OpenCL takes about as long as unpacking a scan, so the two run side by side. */
static int load(const request *r, resources *held)
{
    lf_error err;
    opening device;
    start_opening(&device, r->device);
    lf_status status = read_volume(r->volume, &held->volume, &err);
    if (status == LF_OK)
        status = lf_network_read(r->points, &held->points, &err);
    if (status == LF_OK && r->mask)
        status = read_volume(r->mask, &held->mask, &err);
    if (status != LF_OK)
        fail("%s", err.message);
    held->device = finish_opening(&device, r->quiet || status != LF_OK);
    return status == LF_OK && held->device ? EXIT_DONE : EXIT_FAILED;
}

/* A further file's first point is no inlet just for being first. */
static lf_status add_network(lf_extractor *extractor, const lf_network *more, bool anchors, lf_error *err)
{
    uint32_t *ids = calloc(more->point_count + 1, sizeof *ids);
    if (!ids) {
        snprintf(err->message, sizeof err->message, "out of memory");
        return LF_ERR_MEMORY;
    }
    lf_status status = LF_OK;
    for (size_t p = 0; status == LF_OK && p < more->point_count; p++) {
        const lf_point *point = &more->points[p];
        lf_role role = anchors ? LF_ANCHOR : point->role == LF_INLET ? LF_OUTLET : point->role;
        status = lf_extractor_add_point(extractor, point->position, role, point->label, &ids[p], err);
    }
    for (size_t c = 0; status == LF_OK && !anchors && c < more->connection_count; c++)
        status =
            lf_extractor_connect(extractor, ids[lf_network_find_point(more, more->connections[c].from) - more->points],
                                 ids[lf_network_find_point(more, more->connections[c].to) - more->points], err);
    free(ids);
    return status;
}

static int add_files(lf_extractor *extractor, const char **paths, bool anchors)
{
    for (; paths && *paths; paths++) {
        lf_error err;
        lf_network *more;
        if (lf_network_read(*paths, &more, &err) != LF_OK)
            return fail("%s", err.message);
        lf_status status = add_network(extractor, more, anchors, &err);
        lf_network_free(more);
        if (status != LF_OK)
            return fail("%s: %s", *paths, err.message);
    }
    return EXIT_DONE;
}

static int extract(request *r, resources *held, progress_bar *bar)
{
    lf_error err;
    r->options.mask = held->mask;
    r->options.progress = r->quiet ? NULL : show_progress;
    r->options.user = bar;
    if (lf_extractor_create(held->volume, held->device, &r->options, &held->extractor, &err) != LF_OK)
        return fail("%s", err.message);
    if (lf_extractor_load(held->extractor, held->points, &err) != LF_OK)
        return fail("%s: %s", r->points, err.message);
    if (add_files(held->extractor, r->added, false) || add_files(held->extractor, r->anchors, true))
        return EXIT_FAILED;
    lf_status status = lf_extractor_update(held->extractor, &err);
    clear_progress(bar);
    if (status != LF_OK)
        return status == LF_ERR_ARGUMENT ? fail("%s: %s", r->points, err.message) : fail("%s", err.message);
    const lf_network *network = lf_extractor_get_network(held->extractor);
    for (const char **output = r->outputs; *output; output++)
        if (lf_network_write(network, *output, &err) != LF_OK)
            return fail("%s", err.message);
    if (!r->quiet)
        print_summary(network, held->device, seconds_now() - bar->start);
    return report_gaps(network);
}

static int run(int argc, const char **argv)
{
    static request r; /* holds the strings that popt allocates, to the end of the program */
    progress_bar bar = {.start = seconds_now()};
    resources held = {0};
    r.options = lf_options_defaults();
    parse_request(argc, argv, &r);
    int code = EXIT_DONE;
    for (const char **output = r.outputs; code == EXIT_DONE && *output; output++)
        code = check_output(&r, *output);
    if (code == EXIT_DONE)
        code = load(&r, &held);
    if (code == EXIT_DONE)
        code = extract(&r, &held, &bar);
    lf_extractor_free(held.extractor);
    lf_network_free(held.points);
    lf_volume_free(held.volume);
    lf_volume_free(held.mask);
    lf_device_close(held.device);
    return code;
}

const command extract_command = {
    "extract", "VOLUME POINTS -o OUT.json [OPTION...]",
    "Extract the vessel network between some points of an angiogram",
    "VOLUME is a NIfTI file (.nii or .nii.gz). POINTS is one of:\n"
    "  a 3D Slicer point list (.mrk.json): an inlet first, then a point in each vessel wanted\n"
    "  a sketch, whose edges say what is connected; this is how loops are given\n"
    "  an earlier result, to start from\n"
    "\nExit status: 0 done; 1 bad input or failure; 2 usage;\n"
    "3 the network is written, but the image does not support some branch.\n"
    "\nExamples:\n"
    "  lumenfit extract scan.nii.gz points.mrk.json -o network.json\n"
    "  lumenfit extract scan.nii.gz network.json --add more.mrk.json -o larger.json\n"
    "  lumenfit extract scan.nii.gz sketch.json --model paper --straight -o paper.json\n",
    run};
