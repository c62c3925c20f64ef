/* The benchmark: every feature through the command and the C API, on phantoms or on the files given. */
#include "bench.h"
#include "tools/common/pinning.h"

#include <popt.h>
#include <stdlib.h>
#include <unistd.h>

static void bench_input(const settings *s, const input *in)
{
    if (!s->only_outputs)
        bench_library(s, in, bench_command(s, in));
    bench_outputs(s, in);
}

static void bench_phantom(const settings *s, const char *kind, int seed)
{
    input in = {.name = kind};
    snprintf(in.volume, sizeof in.volume, "%s/volume.nii.gz", s->folder);
    snprintf(in.points, sizeof in.points, "%s/points.json", s->folder);
    lf_phantom_options options = lf_phantom_defaults();
    options.seed = (uint64_t)seed;
    lf_phantom phantom;
    lf_error err;
    check(lf_phantom_create(kind, &options, &phantom, &err), &err);
    check(lf_volume_write(phantom.volume, in.volume, &err), &err);
    check(lf_network_write(phantom.points, in.points, &err), &err);
    lf_phantom_free(&phantom);
    bench_input(s, &in);
    unlink(in.volume);
    unlink(in.points);
}

static void bench_all(const settings *s, const char **files, int seed)
{
    static const char *const kinds[] = {"small-tree", "carotid", "tree", "large-tree"};
    for (size_t k = 0; !files && k < sizeof kinds / sizeof *kinds; k++)
        bench_phantom(s, kinds[k], seed);
    if (!files && !s->only_outputs)
        bench_scaling(s);
    for (; files && files[0] && files[1]; files += 2) {
        input in = {.name = files[0]};
        snprintf(in.volume, sizeof in.volume, "%s", files[0]);
        snprintf(in.points, sizeof in.points, "%s", files[1]);
        bench_input(s, &in);
    }
}

int main(int argc, const char **argv)
{
    static char folder[] = "/tmp/lumenfit-bench-XXXXXX";
    static const char *json;
    static settings s = {LF_DEVICE_AUTO, 5, 0, NULL, LUMENFIT_COMMAND, folder};
    int seed = 3, count = 0;
    pin_pocl_threads();
    struct poptOption table[] = {
        {"device", 0, POPT_ARG_INT, &s.device, 0, "a number from `lumenfit devices`", "N"},
        {"repeats", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &s.repeats, 0, "each time is the median of so many",
         "N"},
        {"seed", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &seed, 0, "for the phantoms", "N"},
        {"outputs", 0, POPT_ARG_NONE, &s.only_outputs, 0, "time only what is made from a network", NULL},
        {"vmtk", 0, POPT_ARG_STRING, &s.vmtk, 0, "a Python that has VMTK, to time it too", "PYTHON"},
        {"command", 0, POPT_ARG_STRING, &s.command, 0, "the lumenfit to time (default: this build's)", "PATH"},
        {"json", 0, POPT_ARG_STRING, &json, 0, "also write the figures here", "FILE"},
        POPT_AUTOHELP POPT_TABLEEND};
    poptContext context = poptGetContext(NULL, argc, argv, table, 0);
    poptSetOtherOptionHelp(context, "[OPTION...] [VOLUME POINTS]...");
    int code = poptGetNextOpt(context);
    const char **files = poptGetArgs(context);
    while (files && files[count])
        count++;
    if (code < -1 || count % 2 || s.repeats < 1 || s.repeats > MAX_REPEATS) {
        poptPrintHelp(context, stderr, 0);
        return 2;
    }
    if (!mkdtemp(folder))
        check(LF_ERR_IO, &(lf_error){"cannot make a temporary folder"});
    lf_device *device;
    lf_error err;
    check(lf_device_open(s.device, &device, &err), &err);
    const lf_device_info *info = lf_device_get_info(device);
    printf("%s, %u compute units, driver %s\n", info->name, info->compute_units, info->driver);
    bench_all(&s, files, seed);
    rmdir(folder);
    json_t *all = json_pack("{s:s, s:o}", "device", info->name, "figures", recorded());
    if (json && json_dump_file(all, json, JSON_INDENT(1) | JSON_REAL_PRECISION(4)) != 0)
        check(LF_ERR_IO, &(lf_error){"cannot write the JSON file"});
    json_decref(all);
    lf_device_close(device);
    poptFreeContext(context);
    return 0;
}
