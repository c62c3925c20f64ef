/* Finding and opening devices. */
#include "host/backend/device.h"

#include "host/backend/backend.h"
#include "host/backend/cache.h"
#include "lib/base/error.h"

#include <pthread.h>
#include <stdio.h>

#define MAX_PLATFORMS 16
#define MAX_DEVICES 64
#define POOL_BYTES ((uint64_t)256 << 20) /* 67 million voxels: some 100 m of vessel at half a millimetre */

static struct {
    cl_device_id ids[MAX_DEVICES];
    int count;
    lf_error trouble; /* why a driver offers no device, if that is known */
} known;

static void discover(void)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        return;
    for (int p = 0; p < lf_imin((int)platform_count, MAX_PLATFORMS) && known.count < MAX_DEVICES; p++) {
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, (cl_uint)(MAX_DEVICES - known.count),
                           known.ids + known.count, &count) == CL_SUCCESS)
            known.count = lf_imin(known.count + (int)count, MAX_DEVICES);
        if (!count)
            lf_blame_cache(platforms[p], &known.trouble);
    }
}

static lf_device_info describe(int index)
{
    cl_device_id id = known.ids[index];
    lf_device_info info = {.index = index};
    cl_device_type type = 0;
    clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof info.name - 1, info.name, NULL);
    clGetDeviceInfo(id, CL_DRIVER_VERSION, sizeof info.driver - 1, info.driver, NULL);
    clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    clGetDeviceInfo(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof info.compute_units, &info.compute_units, NULL);
    clGetDeviceInfo(id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof info.memory, &info.memory, NULL);
    clGetDeviceInfo(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof info.largest_allocation, &info.largest_allocation, NULL);
    info.gpu = type & CL_DEVICE_TYPE_GPU;
    return info;
}

size_t lf_device_list(lf_device_info *out, size_t capacity)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, discover);
    for (int index = 0; out && index < known.count && (size_t)index < capacity; index++)
        out[index] = describe(index);
    return (size_t)known.count;
}

/* A GPU with memory of its own, then any GPU, then a CPU; among equals, the one with more compute units. */
static double merit(int index)
{
    lf_device_info info = describe(index);
    cl_bool shared = CL_TRUE;
    clGetDeviceInfo(known.ids[index], CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof shared, &shared, NULL);
    return (info.gpu ? (shared ? 1e6 : 2e6) : 1) + info.compute_units;
}

static lf_status open_one(int index, lf_text *logs, lf_device **out, lf_error *err)
{
    lf_device *device = calloc(1, sizeof *device);
    if (!device)
        return LF_NO_MEMORY(err);
    lf_status status = LF_OK;
    if (index == LF_DEVICE_REFERENCE) {
        device->info = (lf_device_info){.index = index, .name = "reference", .driver = "plain C", .compute_units = 1};
    } else {
        cl_int code;
        device->info = describe(index);
        device->id = known.ids[index];
        device->pool_bytes = POOL_BYTES;
        clGetDeviceInfo(device->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &device->platform, NULL);
        device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &code);
        status = lf_cl_check(code, "creating a context", err);
        if (status == LF_OK)
            status = lf_build_kernels(device, logs, err);
        if (status != LF_OK)
            lf_blame_cache(device->platform, err);
    }
    if (status != LF_OK) {
        lf_device_close(device);
        return status;
    }
    *out = device;
    return LF_OK;
}

static lf_status open_best(int count, lf_text *warning, lf_text *logs, lf_device **out, lf_error *err)
{
    bool tried[MAX_DEVICES] = {0};
    for (int attempt = 0; attempt < count; attempt++) {
        int best = -1;
        for (int index = 0; index < count; index++)
            if (!tried[index] && (best < 0 || merit(index) > merit(best)))
                best = index;
        tried[lf_imax(best, 0)] = true;
        lf_error why;
        if (open_one(best, logs, out, &why) == LF_OK)
            return LF_OK;
        lf_text_print(warning, "%sdevice %d, %s, is passed over: %s", warning->size ? "\n" : "", best,
                      describe(best).name, why.message);
    }
    if (known.trouble.message[0])
        lf_text_print(warning, "%s%s", warning->size ? "\n" : "", known.trouble.message);
    return open_one(LF_DEVICE_REFERENCE, logs, out, err);
}

static lf_status open_named(int which, int count, lf_text *logs, lf_device **out, lf_error *err)
{
    if (which < 0 || which >= count)
        return LF_FAIL(err, LF_ERR_DEVICE, "there is no OpenCL device %d: this machine has %d, numbered from 0%s%s",
                       which, count, known.trouble.message[0] ? "; " : "", known.trouble.message);
    lf_error why;
    const lf_status status = open_one(which, logs, out, &why);
    if (status != LF_OK)
        lf_explain(err, "%s: %s%s%s", describe(which).name, why.message, logs->size ? "\n" : "",
                   logs->size ? logs->at : "");
    return status;
}

lf_status lf_device_open(int which, lf_device **out, lf_error *err)
{
    LF_REQUIRE(err, out);
    if (which == LF_DEVICE_REFERENCE)
        return open_one(which, NULL, out, err);
    const int count = (int)lf_device_list(NULL, 0);
    lf_text warning = {0}, logs = {0};
    const lf_status status = which == LF_DEVICE_AUTO ? open_best(count, &warning, &logs, out, err)
                                                     : open_named(which, count, &logs, out, err);
    if (status == LF_OK) {
        (*out)->warning = warning;
        (*out)->logs = logs;
    } else {
        free(warning.at);
        free(logs.at);
    }
    return status;
}

const char *lf_device_get_warning(const lf_device *device)
{
    return device && device->warning.at ? device->warning.at : "";
}

const char *lf_device_get_build_logs(const lf_device *device)
{
    return device && device->logs.at ? device->logs.at : "";
}

const lf_device_info *lf_device_get_info(const lf_device *device)
{
    return device ? &device->info : NULL;
}

void lf_device_close(lf_device *device)
{
    if (!device)
        return;
    free(device->warning.at);
    free(device->logs.at);
    if (device->program)
        clReleaseProgram(device->program);
    if (device->context)
        clReleaseContext(device->context);
    free(device);
}

lf_status lf_backend_create(lf_device *device, lf_pyramid *pyramid, lf_backend **out, lf_error *err)
{
    return device->context ? lf_opencl_create(device, pyramid, out, err) : lf_reference_create(pyramid, out, err);
}

void lf_backend_free(lf_backend *backend)
{
    if (backend)
        backend->release(backend);
}
