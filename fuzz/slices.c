/* The log of dcm2niix, as it is read for tilted or uneven DICOM slices. */
#include "fuzz/harness.h"

#include "lib/base/text.h"
#include "lib/volume/formats.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const int16_t voxels[2 * 2 * 4] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    static const lf_volume_layout layout = {{2, 2, 4}, LF_INT16, .to_world = {{-1}, {0, -1}, {0, 0, 2}}};
    lf_text log = {0};
    lf_volume *volume;
    lf_text_bytes(&log, data, size);
    if (log.failed || lf_volume_wrap(&layout, voxels, &volume, NULL) != LF_OK)
        abort();
    double least, greatest;
    if (lf_slices_are_irregular(log.at, "2.nii") && lf_place_slices(log.at, "2.nii", volume, NULL) == LF_OK)
        lf_volume_find_range(volume, &least, &greatest);
    lf_volume_free(volume);
    free(log.at);
    return 0;
}
