#include "host/backend/cache.h"

#include "lib/base/error.h"
#include "lib/base/file.h"
#include "lib/base/words.h"

#include <isa-l/crc64.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_BINARY_SIZE ((size_t)256 << 20)
#define POCL "Portable Computing Language"

static bool platform_is(cl_platform_id platform, const char *names)
{
    char name[256] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    return lf_is_one_of(name, names);
}

static bool find_cache_folder(char out[PATH_MAX])
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    const bool named = cache && cache[0] == '/';
    return (named || (home && home[0])) &&
           snprintf(out, PATH_MAX, named ? "%s" : "%s/.cache", named ? cache : home) < PATH_MAX - 64;
}

static uint64_t checksum(uint64_t sum, const void *data, size_t size)
{
    return crc64_ecma_refl(sum, data, size);
}

/* Returns false for a driver that keeps its kernels itself. */
static bool find_entry(const lf_device *device, const char *options, bool make_folders, char out[PATH_MAX])
{
    if (platform_is(device->platform, POCL "|NVIDIA CUDA") || !find_cache_folder(out))
        return false;
    char version[256] = "";
    clGetPlatformInfo(device->platform, CL_PLATFORM_VERSION, sizeof version - 1, version, NULL);
    const char *const parts[] = {(const char *)lf_kernel_source, options, device->info.name, device->info.driver,
                                 version};
    uint64_t key = 0;
    for (size_t p = 0; p < sizeof parts / sizeof *parts; p++)
        key = checksum(key, parts[p], strlen(parts[p]) + 1);
    if (make_folders)
        mkdir(out, 0700);
    const size_t length = strlen(out), folder = length + (size_t)sprintf(out + length, "/lumenfit");
    if (make_folders)
        mkdir(out, 0700);
    sprintf(out + folder, "/kernels-%016llx", (unsigned long long)key);
    return true;
}

/* An entry is the binary and then its checksum, since a driver may crash on a damaged one. */
cl_program lf_recall_kernels(const lf_device *device, const char *options)
{
    char path[PATH_MAX];
    lf_bytes entry;
    if (!find_entry(device, options, false, path) || lf_file_read(path, MAX_BINARY_SIZE, &entry, NULL) != LF_OK)
        return NULL;
    const size_t size = entry.size > sizeof(uint64_t) ? entry.size - sizeof(uint64_t) : 0;
    const uint64_t sum = checksum(0, entry.data, size);
    cl_program program = NULL;
    if (size && memcmp(entry.data + size, &sum, sizeof sum) == 0)
        program = clCreateProgramWithBinary(device->context, 1, &device->id, &size,
                                            (const unsigned char *[]){entry.data}, NULL, NULL);
    free(entry.data);
    if (!program || clBuildProgram(program, 1, &device->id, options, NULL, NULL) == CL_SUCCESS)
        return program;
    clReleaseProgram(program);
    return NULL;
}

void lf_keep_kernels(const lf_device *device, const char *options)
{
    char path[PATH_MAX];
    size_t size = 0;
    if (!find_entry(device, options, true, path) ||
        clGetProgramInfo(device->program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) != CL_SUCCESS || !size)
        return;
    unsigned char *entry = malloc(size + sizeof(uint64_t));
    if (entry && clGetProgramInfo(device->program, CL_PROGRAM_BINARIES, sizeof entry, &entry, NULL) == CL_SUCCESS) {
        memcpy(entry + size, &(uint64_t){checksum(0, entry, size)}, sizeof(uint64_t));
        lf_file_write(path, entry, size + sizeof(uint64_t), NULL);
    }
    free(entry);
}

void lf_blame_cache(cl_platform_id platform, lf_error *err)
{
    char folder[PATH_MAX], own[PATH_MAX + 16];
    const char *chosen = getenv("POCL_CACHE_DIR");
    if (!err || !platform_is(platform, POCL) || !(chosen || find_cache_folder(folder)))
        return;
    snprintf(own, sizeof own, chosen ? "%s" : "%s/pocl/kcache", chosen ? chosen : folder);
    if (access(own, W_OK | X_OK) != 0) /* PoCL would have made it by now */
        lf_explain(err, "PoCL cannot write in its cache folder, %s; set POCL_CACHE_DIR to a folder that it can", own);
}
