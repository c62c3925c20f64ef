/* lumenfit devices */

#include "tools/cli/commands.h"
#include <stdio.h>

static int run(int argc, const char **argv)
{
    enum { MOST = 64 };
    struct poptOption table[] = {POPT_TABLEEND};
    parse_arguments(&devices_command, argc, argv, table, 0, 0);
    lf_device *chosen = open_now(LF_DEVICE_AUTO);
    if (!chosen)
        return EXIT_FAILED;
    int automatic = lf_device_get_info(chosen)->index;
    const bool explained = lf_device_get_warning(chosen)[0];
    fputs(lf_device_get_build_logs(chosen), stderr);
    lf_device_close(chosen);
    lf_device_info devices[MOST];
    size_t count = lf_device_list(devices, MOST);
    for (const lf_device_info *d = devices; d < devices + count && d < devices + MOST; d++)
        printf("%c %-10d %s: %s, %u compute units, %llu MiB (%llu at once), driver %s\n",
               d->index == automatic ? '*' : ' ', d->index, d->gpu ? "GPU" : "CPU", d->name, d->compute_units,
               (unsigned long long)(d->memory >> 20), (unsigned long long)(d->largest_allocation >> 20), d->driver);
    printf("%c reference  plain C in double precision, one thread\n", automatic == LF_DEVICE_REFERENCE ? '*' : ' ');
    if (count == 0 && !explained)
        puts("No OpenCL device was found. Install your GPU's OpenCL driver, or pocl-opencl-icd for the CPU.");
    return EXIT_DONE;
}

const command devices_command = {"devices",
                                 "",
                                 "List what --device can name",
                                 "A star marks the one that `--device auto` takes.\n\nExample:\n  lumenfit devices\n",
                                 run,
                                 NULL};
