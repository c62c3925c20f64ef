/* From the arguments to a fitted network: the part that `extract`, `carotid` and the Slicer module share. */
#ifndef EXTRACTION_H
#define EXTRACTION_H

#include "tools/common/outputs.h"

/* Keep it static: it holds the strings that popt allocates. */
typedef struct {
    const char **operands; /* the volume, then perhaps the points */
    const char *mask[2];
    const char **added, **anchors; /* each ends in NULL, or is NULL */
    int which_device, quiet, grow;
    lf_options options;
    lf_grow_options growth;
    progress_bar bar;

    lf_volume *volume, *mask_volume;
    lf_network *points;
    lf_extractor *extractor;
    results results;
} extraction;

/* Reads the arguments, with the command's own `options`, checks the outputs, and loads the inputs and the device. This
 * and the next return an exit status. */
int start_extraction(const command *self, int argc, const char **argv, struct poptOption *options, bool needs_output,
                     extraction *job);

/* Fits the network, and fills `results`. */
int run_extraction(extraction *job);

void end_extraction(extraction *job);

#endif
