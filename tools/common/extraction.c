#include "tools/common/extraction.h"

#include "lib/base/clock.h"
#include "lib/base/error.h"
#include "tools/common/inputs.h"
#include "tools/common/too_wide.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void parse_extraction(const command *self, int argc, const char **argv, struct poptOption *own, extraction *job)
{
    static const char *device, *model;
    int straight = 0;
    lf_paper_options *paper = &job->options.paper;
    const unsigned number = POPT_ARG_DOUBLE | POPT_ARGFLAG_SHOW_DEFAULT;
    struct poptOption paper_table[] = {
        {"lambda", 0, number, &paper->strain_weight, 0, "the strain term's weight", "X"},
        {"m", 0, number, &paper->strain_factor, 0, "its factor in the second stage", "X"},
        {"rmin", 0, POPT_ARG_DOUBLE, &paper->min_radius, 0, "the least radius (default: half a voxel)", "MM"},
        {"rmax", 0, POPT_ARG_DOUBLE, &paper->max_radius, 0, "the greatest radius (default: 150 voxels)", "MM"},
        {"hmin", 0, number, &paper->min_height, 0, "the least contrast, as a share of the clicked one", "X"},
        {"bmax", 0, number, &paper->max_background, 0, "the greatest background, likewise", "X"},
        POPT_TABLEEND};
    struct poptOption grow_table[] = {
        {"grow", 0, POPT_ARG_NONE, &job->grow, 0, "also find the vessels that lead on from the points; one is enough",
         NULL},
        {"min-radius", 0, POPT_ARG_DOUBLE, &job->growth.min_radius, 0, "end a branch where it stays thinner than this",
         "MM"},
        {"reach", 0, POPT_ARG_DOUBLE, &job->growth.reach, 0, "go no further along the vessels than this", "MM"},
        POPT_TABLEEND};
    struct poptOption table[] = {
        {"add", 0, POPT_ARG_ARGV, &job->added, 0, "further points, added to POINTS as outlets", "FILE"},
        {"anchors", 0, POPT_ARG_ARGV, &job->anchors, 0, "further points, through which the centreline must pass",
         "FILE"},
        {"mask", 0, POPT_ARG_STRING, &job->mask[0], 0, "trace in this segmentation, and fit to the grey values",
         "VOLUME"},
        {"straight", 0, POPT_ARG_NONE, &straight, 0, "start a sketch's edges as straight lines, untraced", NULL},
        {"model", 0, POPT_ARG_STRING, &model, 0, "disc (the default) or paper", "NAME"},
        DEVICE_OPTION(device),
        {"quiet", 'q', POPT_ARG_NONE, &job->quiet, 0, "print only warnings and errors", NULL},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, own, 0, NULL, NULL},
        VOLUME_OPTIONS,
        POINT_OPTIONS,
        OUTPUT_OPTIONS,
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, grow_table, 0, "Growing:", NULL},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, paper_table, 0, "For --model paper:", NULL},
        POPT_TABLEEND};
    job->operands = parse_arguments(self, argc, argv, table, 1, 2);
    if (!job->operands[1] && !has_listed_points())
        usage_error(self, "the points are missing");
    if (model && strcasecmp(model, "paper") == 0)
        job->options.model = LF_MODEL_PAPER;
    else if (model && strcasecmp(model, "disc") != 0)
        usage_error(self, "--model %s: expected disc or paper", model);
    const lf_paper_options usual = lf_options_defaults().paper;
    if (job->options.model != LF_MODEL_PAPER && memcmp((const char *)paper, (const char *)&usual, sizeof usual) != 0)
        usage_error(self, "--lambda, --m, --rmin, --rmax, --hmin and --bmax need --model paper");
    if (!(job->growth.min_radius >= 0 && job->growth.reach >= 0))
        usage_error(self, "--min-radius and --reach are lengths in millimetres, 0 or more");
    if (!job->grow && job->growth.min_radius + job->growth.reach > 0)
        usage_error(self, "--min-radius and --reach need --grow");
    job->which_device = parse_device(self, device);
    job->options.straight = straight;
}

/* Starting OpenCL takes about as long as unpacking a scan, so the two run side by side. */
static int load(extraction *job)
{
    opening device;
    start_opening(&device, job->which_device);
    bool failed = read_scan(job->operands[0], &job->volume) ||
                  read_first_points(job->operands[1], job->volume, &job->points) ||
                  (job->mask[0] && read_volume(job->mask[0], &job->mask_volume));
    job->results.device = finish_opening(&device, job->quiet || failed);
    return failed || !job->results.device ? EXIT_FAILED : EXIT_DONE;
}

int start_extraction(const command *self, int argc, const char **argv, struct poptOption *options, bool needs_output,
                     extraction *job)
{
    *job = (extraction){.options = lf_options_defaults(), .growth = lf_grow_defaults(), .bar.start = lf_now()};
    parse_extraction(self, argc, argv, options, job);
    if (needs_output && !any_outputs())
        usage_error(self, "say where the network goes, with -o OUT.json");
    protect_inputs(job->operands);
    protect_inputs(job->mask);
    protect_inputs(job->added);
    protect_inputs(job->anchors);
    return check_outputs(self) ? EXIT_FAILED : load(job);
}

/* A further file's first point is no inlet just for being first. */
static lf_status add_network(lf_extractor *extractor, const lf_network *more, bool anchors, lf_error *err)
{
    uint32_t *ids = calloc(more->point_count + 1, sizeof *ids);
    if (!ids)
        return LF_NO_MEMORY(err);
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

static int add_files(const extraction *job, const char **paths, bool anchors)
{
    for (; paths && *paths; paths++) {
        lf_error err;
        lf_network *more;
        if (read_points(*paths, job->volume, &more))
            return EXIT_FAILED;
        lf_status status = add_network(job->extractor, more, anchors, &err);
        lf_network_free(more);
        if (status != LF_OK)
            return fail("%s: %s", *paths, err.message);
    }
    return EXIT_DONE;
}

int run_extraction(extraction *job)
{
    lf_error err;
    const char *source = job->operands[1] ? job->operands[1] : "--point";
    job->options.mask = job->mask_volume;
    job->options.progress = job->quiet ? NULL : show_progress;
    job->options.user = &job->bar;
    if (lf_extractor_create(job->volume, job->results.device, &job->options, &job->extractor, &err) != LF_OK)
        return fail("%s", err.message);
    if (lf_extractor_load(job->extractor, job->points, &err) != LF_OK)
        return fail("%s: %s", source, err.message);
    if (add_files(job, job->added, false) || add_files(job, job->anchors, true))
        return EXIT_FAILED;
    lf_status status =
        job->grow ? lf_extractor_grow(job->extractor, &job->growth, &err) : lf_extractor_update(job->extractor, &err);
    clear_progress(&job->bar);
    if (status == LF_ERR_ARGUMENT && !job->grow && job->points->point_count == 1 && !job->added && !job->anchors)
        return fail("%s: %s, unless you --grow the network from it", source, err.message);
    if (status != LF_OK)
        return status == LF_ERR_ARGUMENT ? fail("%s: %s", source, err.message) : fail("%s", err.message);
    job->results.network = lf_extractor_get_network(job->extractor);
    job->results.volume = job->volume;
    job->results.volume_name = job->operands[0];
    return refuse_too_wide(job->results.network, job->volume);
}

void end_extraction(extraction *job)
{
    results_forget(&job->results);
    lf_extractor_free(job->extractor);
    lf_network_free(job->points);
    lf_volume_free(job->volume);
    lf_volume_free(job->mask_volume);
    lf_device_close(job->results.device);
}
