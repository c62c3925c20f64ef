/* Where the kernels run: an OpenCL device, or the reference in plain C. */
#ifndef LUMENFIT_DEVICE_H
#define LUMENFIT_DEVICE_H

#include <lumenfit/status.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Besides these, the index of an OpenCL device in lf_device_list() names that device. */
enum {
    LF_DEVICE_AUTO = -1,      /* the best GPU, else an OpenCL CPU, else the reference */
    LF_DEVICE_REFERENCE = -2, /* plain C in double precision */
};

typedef struct {
    int index; /* in lf_device_list(), or LF_DEVICE_REFERENCE */
    char name[256], driver[256];
    bool gpu;
    unsigned compute_units;
    uint64_t memory, largest_allocation; /* bytes */
} lf_device_info;

/* Any number of extractors, in any threads, may share one. */
typedef struct lf_device lf_device;

/* Describes up to `capacity` OpenCL devices, and returns how many there are. */
LF_API size_t lf_device_list(lf_device_info *out, size_t capacity);

/* Opens a device and builds the kernels for it. Only LF_DEVICE_AUTO moves on to the next device when one fails.
 * Unless the driver keeps compiled kernels itself, they are kept in $XDG_CACHE_HOME/lumenfit, or ~/.cache/lumenfit. */
LF_API lf_status lf_device_open(int which, lf_device **out, lf_error *err);

LF_API const lf_device_info *lf_device_get_info(const lf_device *device);

/* Why LF_DEVICE_AUTO passed over better devices than this one, a line for each, or "". Show it to the user. */
LF_API const char *lf_device_get_warning(const lf_device *device);

/* What the compilers of those devices said, or "". */
LF_API const char *lf_device_get_build_logs(const lf_device *device);

/* Call it after freeing the device's extractors. Accepts NULL. */
LF_API void lf_device_close(lf_device *device);

typedef struct {
    const char *name;
    double difference, tolerance; /* the check passes if difference <= tolerance */
} lf_check;

#define LF_SELFTEST_CHECKS 7

/* Compares each kernel, and a whole fit of each model, with the reference on phantoms drawn from `seed`.
 * LF_OK means that the checks ran; their figures say whether the device passed. */
LF_API lf_status lf_device_selftest(lf_device *device, uint64_t seed, lf_check out[LF_SELFTEST_CHECKS], lf_error *err);

#define LF_MASK_CHECKS 2

/* The same for the kernel that makes masks, on random cones. */
LF_API lf_status lf_device_selftest_masks(lf_device *device, uint64_t seed, lf_check out[LF_MASK_CHECKS],
                                          lf_error *err);

#ifdef __cplusplus
}
#endif
#endif
