/* Building the kernels. */
#include "cl/layout.h"
#include "host/backend/cache.h"
#include "host/backend/queue.h"
#include "lib/base/error.h"

#include <stdio.h>

static lf_status explain_build(const lf_device *device, cl_int code, lf_text *logs, lf_error *err)
{
    size_t size = 0;
    clGetProgramBuildInfo(device->program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        clGetProgramBuildInfo(device->program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    if (log && log[0])
        lf_text_print(logs, "The build log of %s:\n%s\n", device->info.name, log);
    free(log);
    return LF_FAIL(err, LF_ERR_DEVICE,
                   "the kernels do not compile (%s, %d); update its driver, and see the log in `lumenfit devices`",
                   lf_cl_name(code), code);
}

static lf_status build(lf_device *device, lf_text *logs, lf_error *err)
{
    const char *source = (const char *)lf_kernel_source;
    char options[64];
    snprintf(options, sizeof options, "-cl-std=CL1.2 -DLF_TILE=%d", device->tile);
    if ((device->program = lf_recall_kernels(device, options)))
        return LF_OK;
    cl_int code;
    device->program = clCreateProgramWithSource(device->context, 1, &source, NULL, &code);
    LF_TRY(lf_cl_check(code, "loading the kernels", err));
    code = clBuildProgram(device->program, 1, &device->id, options, NULL, NULL);
    if (code != CL_SUCCESS)
        return explain_build(device, code, logs, err);
    lf_keep_kernels(device, options);
    return LF_OK;
}

/* Whether every kernel may run with the group that it needs. A heavy kernel may allow less than its device does. */
static bool groups_fit(const lf_device *device)
{
    for (int k = 0; k < LF_KERNELS; k++) {
        size_t most = 0;
        cl_kernel kernel = clCreateKernel(device->program, lf_kernel_names[k], NULL);
        if (!kernel)
            return false;
        clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL);
        clReleaseKernel(kernel);
        if (most < lf_group_size(device, (lf_kernel)k))
            return false;
    }
    return true;
}

lf_status lf_build_kernels(lf_device *device, lf_text *logs, lf_error *err)
{
    for (device->tile = 128; device->tile >= LF_COST_GROUP; device->tile /= 2) {
        LF_TRY(build(device, logs, err));
        if (groups_fit(device))
            return LF_OK;
        clReleaseProgram(device->program);
        device->program = NULL;
    }
    return LF_FAIL(err, LF_ERR_DEVICE, "the kernels need work-groups of %d items, which the device does not allow",
                   LF_COST_GROUP);
}
