#include "lib/base/file.h"

#include "lib/base/array.h"
#include "lib/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <isa-l/igzip_lib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static lf_status map_file(int descriptor, lf_file *out, lf_error *err)
{
    struct stat about;
    if (fstat(descriptor, &about) != 0 || !S_ISREG(about.st_mode))
        return LF_FAIL(err, LF_ERR_IO, "this is a folder or a device, not a file");
    if (about.st_size == 0)
        return LF_FAIL(err, LF_ERR_FORMAT, "the file is empty");
    void *data = mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED)
        return LF_FAIL(err, LF_ERR_IO, "cannot read its %lld MiB (%s)", (long long)about.st_size >> 20,
                       strerror(errno));
    *out = (lf_file){{data, (size_t)about.st_size}, descriptor};
    return LF_OK;
}

lf_status lf_file_open(const char *path, lf_file *out, lf_error *err)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a pipe is refused, not waited for */
    if (descriptor < 0)
        return LF_FAIL(err, LF_ERR_IO, "cannot open it (%s)", strerror(errno));
    lf_status status = map_file(descriptor, out, err);
    if (status != LF_OK)
        close(descriptor);
    return status;
}

void lf_file_close(lf_file *file)
{
    if (file->bytes.data) {
        munmap(file->bytes.data, file->bytes.size);
        close(file->descriptor);
    }
    *file = (lf_file){0};
}

lf_status lf_file_copy(const lf_file *file, size_t start, size_t size, unsigned char *out, lf_error *err)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(file->descriptor, out + done, size - done, (off_t)(start + done));
        if (got <= 0)
            return LF_FAIL(err, LF_ERR_IO, "reading stopped before the end of the file");
        done += (size_t)got;
    }
    return LF_OK;
}

lf_status lf_file_read(const char *path, size_t limit, lf_bytes *out, lf_error *err)
{
    lf_file file;
    LF_TRY(lf_file_open(path, &file, err));
    lf_bytes copy = {NULL, file.bytes.size};
    lf_status status = lf_check_file_size(copy.size, limit, err);
    if (status == LF_OK)
        status = (copy.data = lf_alloc_large(copy.size)) ? lf_file_copy(&file, 0, copy.size, copy.data, err)
                                                         : LF_NO_MEMORY(err);
    lf_file_close(&file);
    if (status == LF_OK)
        *out = copy;
    else
        free(copy.data);
    return status;
}

lf_status lf_check_file_size(size_t size, size_t limit, lf_error *err)
{
    if (size <= limit)
        return LF_OK;
    return LF_FAIL(err, LF_ERR_FORMAT, "the file has %.1f MiB, and the limit for its kind is %zu MiB",
                   (double)size / (1 << 20), limit >> 20);
}

bool lf_has_ending(const char *path, const char *ending)
{
    return strlen(path) >= strlen(ending) && strcasecmp(path + strlen(path) - strlen(ending), ending) == 0;
}

bool lf_starts_with(lf_bytes bytes, const char *start)
{
    return bytes.size >= strlen(start) && memcmp(bytes.data, start, strlen(start)) == 0;
}

lf_bytes lf_skip_mark(lf_bytes bytes)
{
    return lf_starts_with(bytes, "\xef\xbb\xbf") ? (lf_bytes){bytes.data + 3, bytes.size - 3} : bytes;
}

lf_bytes lf_take_line(lf_bytes *rest)
{
    lf_bytes line = {rest->data, 0};
    while (line.size < rest->size && line.data[line.size] != '\n' && line.data[line.size] != '\r')
        line.size++;
    *rest = (lf_bytes){rest->data + line.size, rest->size - line.size};
    size_t end = lf_starts_with(*rest, "\r\n") ? 2 : rest->size > 0;
    *rest = (lf_bytes){rest->data + end, rest->size - end};
    return line;
}

const char *lf_name_foreign(lf_bytes bytes, const char *path)
{
    static const char *const kinds[][2] = {{"<VTKFile", "a VTK XML file, such as a .vtp mesh or centreline"},
                                           {"<?xml", "an XML file, such as a VTK .vtp mesh or centreline"},
                                           {"# vtk DataFile", "a legacy VTK file"},
                                           {"PK\3\4", "a ZIP archive, such as an Excel workbook or a Slicer bundle"},
                                           {"\xd0\xcf\x11\xe0", "an Excel workbook or another Office document"},
                                           {"{\\rtf", "a rich-text document"},
                                           {"\x89PNG", "a PNG picture"},
                                           {"\xff\xd8\xff", "a JPEG picture"},
                                           {"II*", "a TIFF picture or stack"},
                                           {"\x1f\x8b", "a gzipped file of another kind"},
                                           {"\x89HDF", "an HDF5 file"}};
    if (lf_has_ending(path, ".raw") || lf_has_ending(path, ".zraw") || lf_has_ending(path, ".img"))
        return "the data file of a .mhd, .nhdr or .hdr header";
    for (int k = 0; k < LF_COUNT(kinds); k++)
        if (lf_starts_with(lf_skip_mark(bytes), kinds[k][0]))
            return kinds[k][1];
    return NULL;
}

const char *lf_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && folder[0] ? folder : "/tmp";
}

bool lf_is_gzip(const lf_bytes *bytes)
{
    return lf_starts_with(*bytes, "\x1f\x8b");
}

lf_status lf_gzip(lf_bytes *bytes, lf_error *err)
{
    const size_t room = bytes->size + bytes->size / 4 + 4096;
    struct isal_zstream *stream = malloc(sizeof *stream + ISAL_DEF_LVL1_DEFAULT);
    unsigned char *packed = lf_alloc_large(room);
    bool ok = stream && packed;
    if (ok) {
        isal_deflate_init(stream);
        stream->gzip_flag = IGZIP_GZIP;
        stream->level = 1;
        stream->level_buf = (uint8_t *)(stream + 1);
        stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
        stream->next_in = bytes->data;
        stream->next_out = packed;
    }
    while (ok && stream->internal_state.state != ZSTATE_END) {
        const size_t left = bytes->size - (size_t)(stream->next_in - bytes->data);
        stream->avail_in = lf_stream_part(left);
        stream->end_of_stream = stream->avail_in == left;
        stream->avail_out = lf_stream_part(room - (size_t)(stream->next_out - packed));
        ok = stream->avail_out && isal_deflate(stream) == COMP_OK;
    }
    free(ok ? bytes->data : packed);
    if (ok)
        *bytes = (lf_bytes){packed, (size_t)(stream->next_out - packed)};
    free(stream);
    return ok ? LF_OK : LF_NO_MEMORY(err);
}
