/* Grouping and stacking DICOM slices, of which each takes eight bytes here. */
#include "fuzz/harness.h"

#include "lib/volume/dicom/dicom.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    lf_dicom_file file = {.path = "file"};
    for (const int8_t *b = (const int8_t *)data; b + 8 <= (const int8_t *)data + size; b += 8)
        if (!LF_PUSH(file.slices, (lf_dicom_slice){.number = b[0] % 4,
                                                   .instance = b[1],
                                                   .echo = b[2] / 64,
                                                   .columns = 2,
                                                   .rows = 2,
                                                   .bits = 16,
                                                   .placed = b[2] % 2 == 0,
                                                   .position = {b[4] / 64.0, b[5] / 64.0, ldexp(b[6], b[3] / 8)},
                                                   .axes = {b[7] / 16.0, 0, 0, 0, 1, b[7] % 2},
                                                   .spacing = {1, 1, b[3]}}))
            abort();
    const lf_study study = {.files = {&file, 1, 1}};
    lf_series_list list = {0};
    lf_list_series(&study, &list);
    LF_EACH (const lf_series, series, list) {
        static const uint8_t voxels[2 * 2 * LF_MAX_AXIS_VOXELS];
        lf_volume *volume = NULL;
        if (series->uneven && !series->fault.message[0] &&
            lf_volume_wrap(&series->layout, voxels, &volume, NULL) == LF_OK)
            lf_restack(series, volume, NULL);
        lf_volume_free(volume);
    }
    lf_series_free(&list);
    free(file.slices.at);
    return 0;
}
