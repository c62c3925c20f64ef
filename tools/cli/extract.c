/* lumenfit extract */
#include "lib/base/clock.h"
#include "tools/cli/commands.h"
#include "tools/common/extraction.h"

static int run(int argc, const char **argv)
{
    static extraction job;
    struct poptOption table[] = {POPT_TABLEEND};
    int code = EXIT_FAILED;
    if (!start_extraction(&extract_command, argc, argv, table, true, &job) && !run_extraction(&job) &&
        !write_outputs(&job.results)) {
        if (!job.quiet)
            print_summary(job.results.network, job.results.device, lf_now() - job.bar.start);
        code = report_gaps(job.results.network);
    }
    end_extraction(&job);
    return code;
}

const command extract_command = {
    "extract",
    "VOLUME POINTS -o OUT.json [OPTION...]",
    "Extract the vessel network between some points of an angiogram",
    "VOLUME is a NIfTI, NRRD or MetaImage file, or a DICOM folder. POINTS is one of:\n"
    "  a point list (.mrk.json, .fcsv, CSV or text): an inlet first, then a point in each vessel wanted\n"
    "  a sketch, whose edges say what is connected; this is how loops are given\n"
    "  an earlier result, to start from\n"
    "\nExit status: 0 done; 1 bad input or failure; 2 usage;\n"
    "3 the network is written, but the image does not support some branch.\n"
    "\nExamples:\n"
    "  lumenfit extract scan.nii.gz points.mrk.json -o network.json\n"
    "  lumenfit extract dicom/ --space voxel --point 250,261,12,CCA --point 243,270,180 -o network.json\n"
    "  lumenfit extract scan.nii.gz network.json --add more.mrk.json -o larger.json\n"
    "  lumenfit extract scan.nii.gz sketch.json --model paper --straight -o paper.json\n",
    run,
    print_output_kinds};
