/* OpenCL's error codes, as names and remedies. */
#include "host/backend/device.h"
#include "lib/base/array.h"
#include "lib/base/error.h"

#define NAMED(code) [-CL_##code] = "CL_" #code

static const char *const names[] = {
    NAMED(DEVICE_NOT_FOUND),       NAMED(DEVICE_NOT_AVAILABLE),
    NAMED(COMPILER_NOT_AVAILABLE), NAMED(MEM_OBJECT_ALLOCATION_FAILURE),
    NAMED(OUT_OF_RESOURCES),       NAMED(OUT_OF_HOST_MEMORY),
    NAMED(BUILD_PROGRAM_FAILURE),  NAMED(EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAMED(INVALID_VALUE),          NAMED(INVALID_PLATFORM),
    NAMED(INVALID_DEVICE),         NAMED(INVALID_CONTEXT),
    NAMED(INVALID_COMMAND_QUEUE),  NAMED(INVALID_MEM_OBJECT),
    NAMED(INVALID_BINARY),         NAMED(INVALID_BUILD_OPTIONS),
    NAMED(INVALID_PROGRAM),        NAMED(INVALID_PROGRAM_EXECUTABLE),
    NAMED(INVALID_KERNEL_NAME),    NAMED(INVALID_KERNEL_DEFINITION),
    NAMED(INVALID_KERNEL),         NAMED(INVALID_ARG_INDEX),
    NAMED(INVALID_ARG_VALUE),      NAMED(INVALID_ARG_SIZE),
    NAMED(INVALID_KERNEL_ARGS),    NAMED(INVALID_WORK_GROUP_SIZE),
    NAMED(INVALID_WORK_ITEM_SIZE), NAMED(INVALID_GLOBAL_OFFSET),
    NAMED(INVALID_EVENT),          NAMED(INVALID_OPERATION),
    NAMED(INVALID_BUFFER_SIZE),    NAMED(INVALID_GLOBAL_WORK_SIZE),
};

const char *lf_cl_name(cl_int code)
{
    return code < 0 && code > -LF_COUNT(names) && names[-code] ? names[-code] : "a code of the driver's own";
}

lf_status lf_cl_check(cl_int code, const char *action, lf_error *err)
{
    if (code == CL_SUCCESS)
        return LF_OK;
    const bool memory =
        code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY || code == CL_INVALID_BUFFER_SIZE;
    const char *remedy = memory                            ? "close other programs that use it, crop the scan"
                         : code == CL_DEVICE_NOT_AVAILABLE ? "wait until no other program holds it"
                         : code == CL_OUT_OF_RESOURCES     ? "it may be short of memory or have timed out: try again"
                                                           : "update its driver";
    return LF_FAIL(err, memory ? LF_ERR_MEMORY : LF_ERR_DEVICE,
                   "the OpenCL device %s in %s (%s, %d); %s, or choose another with --device",
                   memory ? "ran out of memory" : "failed", action, lf_cl_name(code), code, remedy);
}
