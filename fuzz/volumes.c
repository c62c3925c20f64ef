/* NIfTI, NRRD or MetaImage, as the seeds decide. */
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    save_input("input.hdr", data, size);
    try_volume("input.hdr", (int64_t)(size % 3) - 1);
    return 0;
}
