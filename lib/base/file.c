#include "lib/base/file.h"

#include "lib/base/array.h"
#include "lib/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static lf_status read_open_file(FILE *file, size_t limit, lf_bytes *out, lf_error *err)
{
    struct stat about;
    if (fstat(fileno(file), &about) != 0 || !S_ISREG(about.st_mode))
        return LF_FAIL(err, LF_ERR_IO, "this is a folder or a device, not a file");
    size_t size = (size_t)about.st_size;
    if (size == 0)
        return LF_FAIL(err, LF_ERR_FORMAT, "the file is empty");
    if (size > limit)
        return LF_FAIL(err, LF_ERR_FORMAT, "the file has %zu MiB, and the limit is %zu MiB", size >> 20, limit >> 20);
    unsigned char *data = lf_alloc_large(size);
    if (!data)
        return LF_NO_MEMORY(err);
    if (fread(data, 1, size, file) != size) {
        free(data);
        return LF_FAIL(err, LF_ERR_IO, "reading stopped before the end of the file");
    }
    *out = (lf_bytes){data, size};
    return LF_OK;
}

lf_status lf_file_read(const char *path, size_t limit, lf_bytes *out, lf_error *err)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return LF_FAIL(err, LF_ERR_IO, "cannot open it (%s)", strerror(errno));
    lf_status status = read_open_file(file, limit, out, err);
    fclose(file);
    return status;
}

lf_status lf_file_write(const char *path, const void *data, size_t size, lf_error *err)
{
    static atomic_uint serial;
    struct stat about;
    if (stat(path, &about) == 0 && !S_ISREG(about.st_mode))
        return LF_FAIL(err, LF_ERR_IO, "cannot write it: this is a folder or a device, not a file");
    char temporary[PATH_MAX + 64];
    snprintf(temporary, sizeof temporary, "%s.%ld-%u.tmp", path, (long)getpid(), serial++);
    FILE *file = fopen(temporary, "wbxe");
    if (!file)
        return LF_FAIL(err, LF_ERR_IO, "cannot write it (%s)", strerror(errno));
    bool written = fwrite(data, 1, size, file) == size;
    if (fclose(file) == 0 && written && rename(temporary, path) == 0)
        return LF_OK;
    lf_explain(err, "cannot write it (%s)", strerror(errno));
    unlink(temporary);
    return LF_ERR_IO;
}

bool lf_is_gzip(const lf_bytes *bytes)
{
    return bytes->size >= 2 && bytes->data[0] == 0x1f && bytes->data[1] == 0x8b;
}

/* Inflates every member of `in` into `out`, whose size goes in as the room and comes back as what was used. */
static enum libdeflate_result inflate_members(struct libdeflate_decompressor *inflater, lf_bytes in, lf_bytes *out)
{
    size_t filled = 0;
    while (lf_is_gzip(&in)) {
        size_t used, made;
        enum libdeflate_result result = libdeflate_gzip_decompress_ex(inflater, in.data, in.size, out->data + filled,
                                                                      out->size - filled, &used, &made);
        if (result != LIBDEFLATE_SUCCESS)
            return result;
        in = (lf_bytes){in.data + used, in.size - used};
        filled += made;
    }
    out->size = filled;
    return LIBDEFLATE_SUCCESS;
}

/* The trailer holds the last member's size modulo 4 GiB, or anything at all if the file was cut. */
static size_t guess_inflated_size(const lf_bytes *bytes, size_t most)
{
    size_t size = 0;
    for (size_t k = 1; k <= 4 && k <= bytes->size; k++)
        size = size << 8 | bytes->data[bytes->size - k];
    return size < bytes->size ? bytes->size : size < most ? size : most;
}

lf_status lf_gunzip(lf_bytes *bytes, lf_error *err)
{
    const size_t most = 1032 * bytes->size; /* deflate's greatest ratio */
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    enum libdeflate_result result = LIBDEFLATE_INSUFFICIENT_SPACE;
    lf_bytes out = {0};
    for (size_t room = guess_inflated_size(bytes, most);
         inflater && result == LIBDEFLATE_INSUFFICIENT_SPACE && room <= 4 * most; room *= 4) {
        free(out.data);
        out = (lf_bytes){lf_alloc_large(room), room};
        if (!out.data)
            break;
        result = inflate_members(inflater, *bytes, &out);
    }
    libdeflate_free_decompressor(inflater);
    if (!out.data)
        return LF_FAIL(err, LF_ERR_MEMORY, "not enough memory to unpack it, or its gzip data is damaged");
    if (result != LIBDEFLATE_SUCCESS) {
        free(out.data);
        return LF_FAIL(err, LF_ERR_FORMAT, "its gzip data is truncated or corrupt");
    }
    free(bytes->data);
    *bytes = out;
    return LF_OK;
}

lf_status lf_gzip(lf_bytes *bytes, lf_error *err)
{
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(1);
    size_t room = libdeflate_gzip_compress_bound(deflater, bytes->size);
    unsigned char *packed = deflater ? lf_alloc_large(room) : NULL;
    if (packed) {
        bytes->size = libdeflate_gzip_compress(deflater, bytes->data, bytes->size, packed, room);
        free(bytes->data);
        bytes->data = packed;
    }
    libdeflate_free_compressor(deflater);
    return packed ? LF_OK : LF_NO_MEMORY(err);
}
