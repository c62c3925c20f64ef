/* lumenfit export */
#include "tools/cli/commands.h"
#include "tools/common/inputs.h"
#include "tools/common/outputs.h"

static int export(const char *network_path, const char *volume_path, int which_device)
{
    lf_error err;
    lf_network *network = NULL;
    lf_volume *volume = NULL;
    results from = {.volume_name = volume_path, .network_name = network_path};
    opening device;
    bool needs_device = output_needs() & NEEDS_DEVICE;
    if (needs_device)
        start_opening(&device, which_device);
    int code = lf_network_read(network_path, &network, &err) ? fail("%s", err.message) : EXIT_DONE;
    if (code == EXIT_DONE && volume_path)
        code = read_scan(volume_path, &volume);
    if (code == EXIT_DONE && lf_network_check(network, volume, &err) != LF_OK)
        code = fail("%s: %s", network_path, err.message);
    if (needs_device && !(from.device = finish_opening(&device, code != EXIT_DONE)))
        code = EXIT_FAILED;
    from.network = network;
    from.volume = volume;
    if (code == EXIT_DONE)
        code = write_outputs(&from);
    results_forget(&from);
    lf_device_close(from.device);
    lf_volume_free(volume);
    lf_network_free(network);
    return code;
}

static int run(int argc, const char **argv)
{
    static const char *volume[2], *device;
    struct poptOption table[] = {
        {"volume", 'v', POPT_ARG_STRING, &volume[0], 0, "the scan, for outlines, masks and pictures", "VOLUME"},
        DEVICE_OPTION(device),
        VOLUME_OPTIONS,
        OUTPUT_OPTIONS,
        POPT_TABLEEND};
    const char **operands = parse_arguments(&export_command, argc, argv, table, 1, 1);
    if (!any_outputs())
        usage_error(&export_command, "say what to write, with -o FILE");
    protect_inputs(operands);
    protect_inputs(volume);
    if (check_outputs(&export_command))
        return EXIT_FAILED;
    if (output_needs() & NEEDS_VOLUME && !volume[0])
        usage_error(&export_command, "masks and pictures need the scan: give it with --volume");
    return export(operands[0], volume[0], parse_device(&export_command, device));
}

const command export_command = {
    "export",
    "NETWORK.json [--volume VOLUME] -o FILE...",
    "Write a saved network as centrelines, a surface, a mask or a report",
    "Examples:\n"
    "  lumenfit export network.json -o paths.vtp -o curves.mrk.json\n"
    "  lumenfit export network.json --volume scan.nii.gz -o mask.nii.gz -o report.html\n"
    "  lumenfit export network.json --volume scan.nii.gz --extend 5 -o lumen.stl -o lumen.caps.csv\n",
    run,
    print_output_kinds};
