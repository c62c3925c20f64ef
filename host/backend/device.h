/* The inside of a device. */
#ifndef LF_DEVICE_H
#define LF_DEVICE_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <lumenfit/device.h>

struct lf_device {
    lf_device_info info;
    cl_device_id id; /* this and what follows are unset for the reference */
    cl_context context;
    cl_program program;
    int tile; /* LF_TILE, as the kernels were built */
};

/* The kernels' files, joined at build time. */
extern const unsigned char lf_kernel_source[];

/* Turns an OpenCL code into a status, naming what was being done. */
lf_status lf_cl_check(cl_int code, const char *action, lf_error *err);

/* Builds the kernels in `device->context`, with the largest tile that the device allows. */
lf_status lf_build_kernels(lf_device *device, lf_error *err);

#endif
