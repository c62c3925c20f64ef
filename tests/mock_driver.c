/* Preloaded over the OpenCL loader, this makes a sound driver misbehave in the ways that MOCK lists:
 *   build   no program compiles           launch   every launch is refused
 *   event   every launch dies once it is queued, and only its event says so
 *   line    the sums of one line are a little wrong
 *   forget  it keeps no kernels; it says when it compiles, and its binaries are the source
 *   newer   it has another version */
#define _GNU_SOURCE /* NOLINT: for RTLD_NEXT */
#include "cl/layout.h"
#include "host/backend/device.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) (__extension__(__typeof__(&name)) dlsym(RTLD_NEXT, #name))

static const char *source;
static bool summed; /* the last launch was of the kernel whose sums are read next */
static float *last_sums;

static bool does(const char *what)
{
    const char *list = getenv("MOCK");
    return list && strstr(list, what);
}

static cl_int give(const void *data, size_t size, size_t room, void *out, size_t *needed)
{
    if (out)
        memcpy(out, data, size < room ? size : room);
    if (needed)
        *needed = size;
    return CL_SUCCESS;
}

LF_API cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t room, void *out, size_t *size)
{
    if ((what == CL_PLATFORM_NAME && does("forget")) || (what == CL_PLATFORM_VERSION && does("newer")))
        return give("Mock", sizeof "Mock", room, out, size);
    return REAL(clGetPlatformInfo)(platform, what, room, out, size);
}

LF_API cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                            const size_t *lengths, cl_int *code)
{
    if (does("forget"))
        puts("mock: from source");
    source = texts[0];
    return REAL(clCreateProgramWithSource)(context, count, texts, lengths, code);
}

LF_API cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                            const size_t *lengths, const unsigned char **binaries, cl_int *codes,
                                            cl_int *code)
{
    if (!does("forget"))
        return REAL(clCreateProgramWithBinary)(context, count, devices, lengths, binaries, codes, code);
    puts("mock: from a binary");
    return REAL(clCreateProgramWithSource)(context, 1, (const char **)binaries, lengths, code);
}

LF_API cl_int clGetProgramInfo(cl_program program, cl_program_info what, size_t room, void *out, size_t *size)
{
    if (does("forget") && what == CL_PROGRAM_BINARY_SIZES)
        return give(&(size_t){strlen(source)}, sizeof(size_t), room, out, size);
    if (does("forget") && what == CL_PROGRAM_BINARIES)
        return give(source, strlen(source), SIZE_MAX, *(char **)out, NULL);
    return REAL(clGetProgramInfo)(program, what, room, out, size);
}

LF_API cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                             void(CL_CALLBACK *notify)(cl_program, void *), void *user)
{
    return does("build") ? CL_BUILD_PROGRAM_FAILURE
                         : REAL(clBuildProgram)(program, count, devices, options, notify, user);
}

LF_API cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info what, size_t room,
                                    void *out, size_t *size)
{
    char log[4096];
    snprintf(log, sizeof log, "the log's first line\n%2000s\nthe log's last line\n", "");
    return does("build") ? give(log, strlen(log) + 1, room, out, size)
                         : REAL(clGetProgramBuildInfo)(program, device, what, room, out, size);
}

LF_API cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
                                     const size_t *items, const size_t *group, cl_uint count, const cl_event *after,
                                     cl_event *event)
{
    char name[64] = "";
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
    summed = strcmp(name, "sum_lines") == 0;
    if (does("launch"))
        return CL_OUT_OF_RESOURCES;
    if (!does("event"))
        return REAL(clEnqueueNDRangeKernel)(queue, kernel, axes, offset, items, group, count, after, event);
    cl_context context;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    if (event)
        clSetUserEventStatus(*event = clCreateUserEvent(context, NULL), CL_MEM_OBJECT_ALLOCATION_FAILURE);
    return CL_SUCCESS;
}

LF_API cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                                  void *to, cl_uint count, const cl_event *after, cl_event *event)
{
    if (does("line") && summed)
        last_sums = to;
    return REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, size, to, count, after, event);
}

LF_API cl_int clFinish(cl_command_queue queue)
{
    const cl_int code = REAL(clFinish)(queue);
    if (last_sums)
        last_sums[LF_SUM(LF_RESIDUAL, LF_RESIDUAL)] += 0.02F * (last_sums[LF_SUM(LF_RESIDUAL, LF_RESIDUAL)] + 0.1F);
    last_sums = NULL;
    return code;
}
