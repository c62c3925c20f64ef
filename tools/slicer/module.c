/* The 3D Slicer CLI module: `lumenfit extract`, with the arguments that Lumenfit.xml makes Slicer pass. */
#include "description.h"
#include "lib/base/array.h"
#include "lib/base/text.h"
#include "tools/common/extraction.h"
#include "tools/common/pinning.h"

#include <string.h>

/* Slicer makes up the names, so an option chooses each kind, and a name only has to have the right type. */
static struct {
    const char *option, *kind, *type, *path;
} outputs[] = {{"centrelines", ".vtp", ".vtp", NULL},
               {"surface", ".surface.vtp", ".vtp", NULL},
               {"labelmap", ".labels.nii", ".nii", NULL},
               {"measures", ".measures.csv", ".csv", NULL},
               {"stenoses", ".stenoses.csv", ".csv", NULL}};

static const command module = {.name = "extract",
                               .operands = "VOLUME POINTS [OPTION...]",
                               .about = "The 3D Slicer module of lumenfit",
                               .details = "--xml describes it to Slicer.\n"};

static void show_stage(const char *stage, double fraction)
{
    printf("<filter-comment>%s</filter-comment>\n<filter-progress>%.2f</filter-progress>\n", stage, fraction);
    fflush(stdout);
}

static int check_paths(const extraction *job, const char *result_path)
{
    for (int k = 0; k < LF_COUNT(outputs); k++) {
        if (outputs[k].path && !strstr(outputs[k].path, outputs[k].type))
            return fail("--%s %s: expected a %s file", outputs[k].option, outputs[k].path, outputs[k].type);
        if (outputs[k].path && check_writable(outputs[k].path))
            return EXIT_FAILED;
    }
    return (result_path && check_writable(result_path)) || protect_sources(job->volume) ||
           protect_sources(job->mask_volume);
}

static int write_nodes(results *from)
{
    from->volume_name = NULL; /* a temporary file's */
    int code = EXIT_DONE;
    for (int k = 0; k < LF_COUNT(outputs); k++) {
        if (!outputs[k].path)
            continue;
        show_stage(outputs[k].option, 0.5 + 0.5 * k / LF_COUNT(outputs));
        code |= write_one(from, find_output_kind(outputs[k].kind), outputs[k].path);
    }
    return code;
}

/* Slicer drops the outputs of a module that exits with anything but 0, so a gap is told here and on standard error. */
static int write_result(const lf_network *network, const char *path)
{
    bool unsupported = report_gaps(network) == EXIT_UNSUPPORTED;
    if (!path)
        return EXIT_DONE;
    lf_error err;
    lf_text text = {0};
    lf_text_put(&text, "result = ");
    if (unsupported)
        lf_text_print(&text, "Warning: the image shows no vessel round RAS (%.1f, %.1f, %.1f)%s. ",
                      network->gaps->position[0], network->gaps->position[1], network->gaps->position[2],
                      network->gap_count > 1 ? ", and elsewhere" : "");
    lf_text_print(&text, "%zu branch%s.\n", network->branch_count, network->branch_count == 1 ? "" : "es");
    return lf_text_save(&text, path, &err) == LF_OK ? EXIT_DONE : fail("%s", err.message);
}

int main(int argc, const char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--xml") == 0)
        return finish_printing(fputs(description, stdout) < 0 ? EXIT_FAILED : EXIT_DONE);
    pin_pocl_threads();
    static extraction job;
    static const char *result_path;
    struct poptOption table[LF_COUNT(outputs) + 2] = {
        {"returnparameterfile", 0, POPT_ARG_STRING, &result_path, 0, "receives a line on the result", "FILE"}};
    for (int k = 0; k < LF_COUNT(outputs); k++)
        table[k + 1] =
            (struct poptOption){outputs[k].option, 0, POPT_ARG_STRING, &outputs[k].path, 0, outputs[k].kind, "FILE"};
    bool failed = start_extraction(&module, argc, argv, table, false, &job) || check_paths(&job, result_path);
    if (!failed)
        show_stage("tracing and fitting", 0.2);
    /* write_outputs() also hands the options on to the results. */
    failed = failed || run_extraction(&job) || write_outputs(&job.results) || write_nodes(&job.results) ||
             write_result(job.results.network, result_path);
    end_extraction(&job);
    return finish_printing(failed ? EXIT_FAILED : EXIT_DONE);
}
