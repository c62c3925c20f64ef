/* Compiled kernels, kept in the user's cache folder for drivers that would compile them again on every run. A failure
 * here only costs that time. */
#ifndef LF_CACHE_H
#define LF_CACHE_H

#include "host/backend/device.h"

/* The kernels as they were last built for this device and driver, from this source and with these options, or NULL. */
cl_program lf_recall_kernels(const lf_device *device, const char *options);

/* Keeps `device->program`. */
void lf_keep_kernels(const lf_device *device, const char *options);

/* PoCL does not work without a cache of its own. If that is this platform's trouble, adds it to the message. */
void lf_blame_cache(cl_platform_id platform, lf_error *err);

#endif
