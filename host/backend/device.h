/* The inside of a device. */
#ifndef LF_DEVICE_H
#define LF_DEVICE_H

#define CL_TARGET_OPENCL_VERSION 120
#include "lib/base/text.h"

#include <CL/cl.h>
#include <lumenfit/device.h>

struct lf_device {
    lf_device_info info;
    lf_text warning, logs; /* of the devices that were passed over for it */
    cl_device_id id;       /* this and what follows are unset for the reference */
    cl_platform_id platform;
    cl_context context;
    cl_program program;
    int tile;            /* LF_TILE, as the kernels were built */
    uint64_t pool_bytes; /* for an image's bricks, unless one line needs more */
};

/* The kernels' files, joined at build time. */
extern const unsigned char lf_kernel_source[];

const char *lf_cl_name(cl_int code);

/* Turns an OpenCL code into a status, naming what was being done. */
lf_status lf_cl_check(cl_int code, const char *action, lf_error *err);

/* Builds the kernels in `device->context`, with the largest tile that the device allows. If they do not
 * compile, the driver's log is added to `logs`. */
lf_status lf_build_kernels(lf_device *device, lf_text *logs, lf_error *err);

#endif
