/* lumenfit demo */
#include "lib/base/clock.h"
#include "lib/base/error.h"
#include "lib/base/file.h"
#include "tools/cli/commands.h"
#include "tools/output/page.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* It goes to a new temporary file, so that it replaces nothing and the demo runs in any folder. */
static lf_status report(results *from, lf_error *err)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/lumenfit-demo-XXXXXX.html", lf_temporary_folder());
    int file = mkstemps(path, (int)strlen(".html"));
    if (file < 0)
        return LF_FAIL(err, LF_ERR_IO, "%s: cannot make the report (%s); set TMPDIR", path, strerror(errno));
    close(file);
    lf_status status = write_report(from, path, err);
    results_forget(from);
    if (status == LF_OK)
        printf("report   %s\n", path);
    else
        unlink(path);
    return status;
}

static lf_status extract_from(const lf_phantom *phantom, lf_device *device, bool show, lf_error *err)
{
    double start = lf_now();
    lf_extractor *extractor = NULL;
    lf_score score;
    lf_status status = lf_extractor_create(phantom->volume, device, NULL, &extractor, err);
    if (status == LF_OK)
        status = lf_extractor_load(extractor, phantom->points, err);
    if (status == LF_OK)
        status = lf_extractor_update(extractor, err);
    if (status == LF_OK && show) {
        print_summary(lf_extractor_get_network(extractor), device, lf_now() - start);
        status = lf_network_compare(lf_extractor_get_network(extractor), phantom->truth, &score, err);
        if (status == LF_OK)
            printf("error    centreline %.3f mm, radius %.3f mm on average; %.1f %% missed\n", score.centre_mean,
                   score.radius_mean, 100 * score.missed);
        if (status == LF_OK)
            status = report(&(results){lf_extractor_get_network(extractor), phantom->volume, device,
                                       .volume_name = "lumenfit demo", .command_line = command_line()},
                            err);
    }
    lf_extractor_free(extractor);
    return status;
}

static int run(int argc, const char **argv)
{
    static const char *which, *kind = "tree";
    long seed = 3;
    struct poptOption table[] = {
        {"phantom", 0, POPT_ARG_STRING, &kind, 0, "which kind (default tree; see `lumenfit phantom --help`)", "KIND"},
        SEED_OPTION(seed),
        DEVICE_OPTION(which),
        POPT_TABLEEND};
    parse_arguments(&demo_command, argc, argv, table, 0, 0);
    lf_device *device = open_now(parse_device(&demo_command, which));
    if (!device)
        return EXIT_FAILED;
    lf_phantom_options options = lf_phantom_defaults();
    options.seed = (uint64_t)seed;
    lf_phantom phantom = {0};

    lf_error err;
    lf_status status = lf_phantom_create(kind, &options, &phantom, &err);
    if (status == LF_OK) {
        const lf_volume_layout *layout = lf_volume_get_layout(phantom.volume);
        printf("phantom  %s, %lld x %lld x %lld voxels, %zu points\n", kind, (long long)layout->size[0],
               (long long)layout->size[1], (long long)layout->size[2], phantom.points->point_count);
        fflush(stdout);
    }
    /* A first run lets the driver finish compiling, so that the time shown is the extraction's. */
    for (int pass = 0; status == LF_OK && pass < 2; pass++)
        status = extract_from(&phantom, device, pass, &err);
    lf_device_close(device);
    lf_phantom_free(&phantom);
    return status == LF_OK ? EXIT_DONE : fail("%s", err.message);
}

const command demo_command = {
    "demo",
    "[OPTION...]",
    "Make a phantom, extract it, show the error and the time, and write a report",
    "Examples:\n  lumenfit demo\n  lumenfit demo --phantom carotid --seed 7 --device reference\n",
    run,
    NULL};
