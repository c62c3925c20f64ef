/* Whole files in and out of memory. Messages leave the path to the caller. */
#ifndef LF_FILE_H
#define LF_FILE_H

#include <lumenfit/status.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    unsigned char *data; /* from malloc */
    size_t size;
} lf_bytes;

/* Reads a regular file, and refuses one of more than `limit` bytes before reading it. */
lf_status lf_file_read(const char *path, size_t limit, lf_bytes *out, lf_error *err);

/* Writes a temporary file beside `path` and renames it, so that a failure leaves `path` as it was. */
lf_status lf_file_write(const char *path, const void *data, size_t size, lf_error *err);

bool lf_is_gzip(const lf_bytes *bytes);

/* Each replaces `bytes` by its other form, or leaves it on failure. */
lf_status lf_gunzip(lf_bytes *bytes, lf_error *err);
lf_status lf_gzip(lf_bytes *bytes, lf_error *err);

#endif
