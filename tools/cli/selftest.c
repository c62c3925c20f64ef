/* lumenfit selftest */
#include "lib/base/array.h"
#include "tools/cli/commands.h"

#include <stdio.h>

static int test(lf_device *device, uint64_t seed)
{
    const lf_device_info *info = lf_device_get_info(device);
    fputs(lf_device_get_build_logs(device), stderr);
    if (info->index == LF_DEVICE_REFERENCE)
        return fail(lf_device_get_warning(device)[0]
                        ? "no OpenCL device works"
                        : "there is no OpenCL device to compare with the reference; see `lumenfit devices`");
    printf("%s, driver %s, against the reference\n", info->name, info->driver);
    fflush(stdout);
    lf_check checks[LF_SELFTEST_CHECKS + LF_MASK_CHECKS];
    lf_error err;
    if (lf_device_selftest(device, seed, checks, &err) != LF_OK ||
        lf_device_selftest_masks(device, seed, checks + LF_SELFTEST_CHECKS, &err) != LF_OK)
        return fail("%s", err.message);
    int failed = 0;
    for (const lf_check *check = checks; check < checks + LF_COUNT(checks); check++) {
        bool passed = check->difference <= check->tolerance;
        printf("  %-32s %8.2g, limit %-7g %s\n", check->name, check->difference, check->tolerance,
               passed ? "ok" : "FAILED");
        failed += !passed;
    }
    fflush(stdout);
    return failed ? fail("this device disagrees with the reference; use another, or --device reference") : EXIT_DONE;
}

static int run(int argc, const char **argv)
{
    static const char *which;
    long seed = 1;
    struct poptOption table[] = {DEVICE_OPTION(which), SEED_OPTION(seed), POPT_TABLEEND};
    parse_arguments(&selftest_command, argc, argv, table, 0, 0);
    lf_device *device = open_now(parse_device(&selftest_command, which));
    if (!device)
        return EXIT_FAILED;
    int code = test(device, (uint64_t)seed);
    lf_device_close(device);
    return code;
}

const command selftest_command = {"selftest",
                                  "[OPTION...]",
                                  "Compare each kernel, and whole fits, with the reference",
                                  "Examples:\n  lumenfit selftest\n  lumenfit selftest --device 1\n",
                                  run,
                                  NULL};
