/* Tables or JSON, as the seeds decide. The input's first line is also taken as a typed point. */
#include "fuzz/harness.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = size % 5 ? "input.txt" : "input.fcsv";
    char typed[300] = "";
    save_input(path, data, size);
    try_points(path, NULL, (unsigned)size);
    memcpy(typed, data, size < sizeof typed ? size : sizeof typed - 1);
    typed[strcspn(typed, "\n")] = 0;
    try_points(NULL, typed, (unsigned)size);
    return 0;
}
