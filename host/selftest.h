/* The parts of the self-test that the test suite also runs, on other images and with less work. */
#ifndef LF_SELFTEST_H
#define LF_SELFTEST_H

#include "host/scan.h"
#include "lib/base/random.h"

#define LF_KERNEL_CHECKS 5

/* Compares devices[0] with devices[1] on about `work` random bricks and lines, of which there must be two or more. */
lf_status lf_compare_kernels(lf_device *devices[2], const lf_image *image, int work, uint64_t seed,
                             lf_check out[LF_KERNEL_CHECKS], lf_error *err);

/* The same for masks of `count` random cones. */
lf_status lf_compare_mask_kernels(lf_device *devices[2], int count, uint64_t seed, lf_check out[LF_MASK_CHECKS],
                                  lf_error *err);

/* Plausible parameters for a line. */
lf_parameters lf_random_parameters(lf_shape shape, lf_random *random);

#endif
