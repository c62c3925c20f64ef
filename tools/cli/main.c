/* The lumenfit command: choosing a subcommand. */
#include "tools/cli/commands.h"
#include "tools/common/pinning.h"

#include "lib/base/array.h"

#include <stdio.h>
#include <string.h>

static const command *const commands[] = {&extract_command, &view_command,    &measure_command, &stenosis_command,
                                          &carotid_command, &export_command,  &compare_command, &info_command,
                                          &demo_command,    &phantom_command, &devices_command, &selftest_command};

static void print_overview(FILE *stream)
{
    fputs("lumenfit turns a 3-D angiogram and a few points into a vessel network.\n\nUsage: lumenfit COMMAND "
          "[OPTION...]\n\n",
          stream);
    for (const command *const *c = commands; c < commands + LF_COUNT(commands); c++)
        fprintf(stream, "  %-10s%s\n", (*c)->name, (*c)->about);
    fputs("\nExamples:\n"
          "  lumenfit demo\n"
          "  lumenfit view scan.nii.gz\n"
          "  lumenfit extract scan.nii.gz points.mrk.json -o network.json\n"
          "\n`lumenfit COMMAND --help` describes a command; `lumenfit --version` gives the version.\n",
          stream);
}

static int run(int argc, const char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    for (const command *const *c = commands; c < commands + LF_COUNT(commands); c++)
        if (strcmp(name, (*c)->name) == 0)
            return (*c)->run(argc - 1, argv + 1);
    if (strcmp(name, "--version") == 0) {
        printf("lumenfit %s\n", lf_version());
        return EXIT_DONE;
    }
    bool asked = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0;
    if (!asked && argc > 1)
        fail("there is no command \"%s\"\n", name);
    print_overview(asked ? stdout : stderr);
    return asked ? EXIT_DONE : EXIT_USAGE;
}

int main(int argc, const char **argv)
{
    pin_pocl_threads();
    return finish_printing(run(argc, argv));
}
