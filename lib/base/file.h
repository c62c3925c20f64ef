/* Whole files in and out of memory. Messages leave the path to the caller. */
#ifndef LF_FILE_H
#define LF_FILE_H

#include <lumenfit/status.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    unsigned char *data;
    size_t size;
} lf_bytes;

/* A regular file that is not empty, mapped for reading: only the parts that are looked at take time or memory. */
typedef struct {
    lf_bytes bytes;
    int descriptor;
} lf_file;

lf_status lf_file_open(const char *path, lf_file *out, lf_error *err);

/* Accepts a zeroed one. */
void lf_file_close(lf_file *file);

/* Copies a part of the file without touching its mapping, which would count twice towards the memory in use. */
lf_status lf_file_copy(const lf_file *file, size_t start, size_t size, unsigned char *out, lf_error *err);

/* Reads a whole file into memory from malloc, and refuses one of more than `limit` bytes before reading it. */
lf_status lf_file_read(const char *path, size_t limit, lf_bytes *out, lf_error *err);

lf_status lf_check_file_size(size_t size, size_t limit, lf_error *err);

/* Whether `path` has this ending, in any letter case. */
bool lf_has_ending(const char *path, const char *ending);

bool lf_starts_with(lf_bytes bytes, const char *start);

/* The bytes after a UTF-8 byte-order mark, if they have one. */
lf_bytes lf_skip_mark(lf_bytes bytes);

/* Takes the first line off `rest`, and returns it without its end, which is LF, CR LF or CR. */
lf_bytes lf_take_line(lf_bytes *rest);

/* For a file that lumenfit does not read: what it is, such as "a PNG picture", or NULL if that is unknown. */
const char *lf_name_foreign(lf_bytes bytes, const char *path);

/* Replaces the file that `path` leads to, with its owner and permissions, unless it is read-only. A failure or an
 * interruption leaves it as it was, and nothing beside it. */
lf_status lf_file_write(const char *path, const void *data, size_t size, lf_error *err);

/* Fails if it can be known beforehand that lf_file_write() would. */
lf_status lf_check_writable(const char *path, lf_error *err);

/* TMPDIR, or /tmp if that is unset or empty. */
const char *lf_temporary_folder(void);

bool lf_is_gzip(const lf_bytes *bytes);

/* Replaces `bytes`, which are from malloc, by their gzipped form, or leaves them on failure. */
lf_status lf_gzip(lf_bytes *bytes, lf_error *err);

/* As much of `size` as a compressor takes in one call: they count in 32 bits. */
static inline unsigned lf_stream_part(size_t size)
{
    return size < 1U << 30 ? (unsigned)size : 1U << 30;
}

#endif
