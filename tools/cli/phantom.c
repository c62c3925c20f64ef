/* lumenfit phantom */

#include "tools/cli/commands.h"
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void parse_spacing(const char *text, double spacing[3])
{
    int count = 0;
    char *end;
    bool positive = true;
    for (const char *next = text; count == 0 || (count < 3 && *end == ','); next = end + 1) {
        spacing[count] = strtod(next, &end);
        positive &= spacing[count++] > 0;
    }
    if (*end || count == 2 || !positive)
        usage_error(&phantom_command, "--spacing %s: expected one size above 0, or three, as in 0.5 or 0.4,0.4,0.6",
                    text);
    for (; count < 3; count++)
        spacing[count] = spacing[0];
}

static lf_status write_phantom(const lf_phantom *phantom, const char *folder, lf_error *err)
{
    static const char *const names[] = {"volume.nii.gz", "points.json", "truth.json"};
    lf_status status = LF_OK;
    for (int file = 0; status == LF_OK && file < 3; file++) {
        char path[PATH_MAX + 32];
        snprintf(path, sizeof path, "%s/%s", folder, names[file]);
        status = file == 0 ? lf_volume_write(phantom->volume, path, err)
                           : lf_network_write(file == 1 ? phantom->points : phantom->truth, path, err);
        if (status == LF_OK)
            puts(path);
    }
    return status;
}

/* The help ends with the kinds, which the library lists. */
static const char *describe_kinds(void)
{
    static char text[4096];
    size_t used = (size_t)snprintf(text, sizeof text, "%s\nKinds:\n", phantom_command.details);
    const char *name, *about;
    for (size_t k = 0; used < sizeof text && (name = lf_phantom_kind(k, &about)); k++)
        used += (size_t)snprintf(text + used, sizeof text - used, "  %-12s%s\n", name, about);
    return text;
}

static int run(int argc, const char **argv)
{
    static const char *folder, *spacing;
    const char *kind;
    long seed = 1;
    lf_phantom_options options = lf_phantom_defaults();
    struct poptOption table[] = {
        {"output", 'o', POPT_ARG_STRING, &folder, 0, "receives volume.nii.gz, points.json and truth.json", "FOLDER"},
        SEED_OPTION(seed),
        {"spacing", 0, POPT_ARG_STRING, &spacing, 0, "the voxel's size, or its three sizes", "MM[,MM,MM]"},
        {"noise", 0, POPT_ARG_DOUBLE, &options.noise, 0, "its standard deviation, as a share of the contrast", "X"},
        {"blur", 0, POPT_ARG_DOUBLE, &options.blur, 0, "the Gaussian's standard deviation", "VOXELS"},
        {"ramp", 0, POPT_ARG_DOUBLE, &options.ramp, 0, "the change of gain across the volume", "X"},
        POPT_TABLEEND};
    command self = phantom_command;
    self.details = describe_kinds();
    kind = parse_arguments(&self, argc, argv, table, 1, 1)[0];
    if (!folder)
        usage_error(&self, "say where the phantom goes, with -o FOLDER");
    if (spacing)
        parse_spacing(spacing, options.spacing);
    options.seed = (uint64_t)seed;
    lf_phantom phantom;
    lf_error err;
    if (lf_phantom_create(kind, &options, &phantom, &err) != LF_OK)
        return fail("%s; see `lumenfit phantom --help`", err.message);
    int code = EXIT_DONE;
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        code = fail("%s: cannot make the folder (%s)", folder, strerror(errno));
    else if (write_phantom(&phantom, folder, &err) != LF_OK)
        code = fail("%s", err.message);
    lf_phantom_free(&phantom);
    return code;
}

const command phantom_command = {"phantom",
                                 "KIND -o FOLDER [OPTION...]",
                                 "Write a synthetic angiogram, with points and the true network",
                                 "Options that are left out take the kind's own values.\n"
                                 "\nExamples:\n"
                                 "  lumenfit phantom tree -o tree\n"
                                 "  lumenfit phantom curve --noise 0.32 -o curve-5db\n"
                                 "  lumenfit phantom taper --spacing 1,1,4 -o taper-thick-slices\n",
                                 run,
                                 NULL};
