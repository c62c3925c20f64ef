/* What the libFuzzer harnesses share. Each hands its input to a public reader, as a file in the working folder. */
#ifndef HARNESS_H
#define HARNESS_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void save_input(const char *path, const uint8_t *data, size_t size);

/* Each aborts if a refusal has no message, or if what was read breaks the header's promises. */
void try_volume(const char *path, int64_t frame);
void try_points(const char *path, const char *typed, unsigned space);

#endif
