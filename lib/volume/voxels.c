/* Fetching the voxels that a header describes. */
#include "lib/base/array.h"
#include "lib/base/error.h"
#include "lib/volume/formats.h"

#include <ctype.h>
#include <nifti2_io.h>

typedef struct {
    unsigned char *block; /* from malloc */
    size_t offset;        /* of the voxels in it */
    int64_t frames;       /* how many it holds */
} fetched;

/* Finds the voxels in `size` bytes of unpacked data. */
static lf_status locate(lf_header *header, size_t size, size_t *offset, lf_error *err)
{
    size_t wanted = lf_byte_count(&header->layout) * (size_t)header->frames;
    *offset = header->skip >= 0 ? (size_t)header->skip : size > wanted ? size - wanted : 0;
    if (*offset > size)
        return LF_FAIL(err, LF_ERR_FORMAT, "the file is truncated or corrupt: its voxels start beyond its end");
    if (wanted > size - *offset)
        return LF_FAIL(err, LF_ERR_FORMAT,
                       "the file is truncated: it holds %zu bytes of voxels, and its header promises %zu",
                       size - *offset, wanted);
    if (size - *offset - wanted > 64)
        lf_warn(header->warning, "it holds %zu bytes more than its header describes", size - *offset - wanted);
    return LF_OK;
}

static lf_status fetch_raw(const lf_file *file, lf_bytes data, lf_header *header, int64_t frame, fetched *out,
                           lf_error *err)
{
    size_t start, size = lf_byte_count(&header->layout);
    LF_TRY(locate(header, data.size, &start, err));
    out->frames = header->frame_axis == 3 ? 1 : header->frames;
    start += file->bytes.size - data.size + (out->frames == 1 ? (size_t)frame * size : 0);
    size *= (size_t)out->frames;
    if (!(out->block = lf_alloc_large(size)))
        return LF_FAIL(err, LF_ERR_MEMORY, "there is not enough memory for its %zu MiB", size >> 20);
    return lf_file_copy(file, start, size, out->block, err);
}

static lf_status fetch_packed(lf_bytes data, lf_header *header, fetched *out, lf_error *err)
{
    size_t promised = lf_byte_count(&header->layout) * (size_t)header->frames;
    lf_bytes unpacked;
    LF_TRY(lf_unpack(data, header->encoding, promised + (header->skip > 0 ? (size_t)header->skip : 0), &unpacked, err));
    out->block = unpacked.data;
    return locate(header, unpacked.size, &out->offset, err);
}

/* Voxels that are written out as numbers become doubles, whatever type the header names. */
static lf_status fetch_digits(lf_bytes data, lf_header *header, fetched *out, lf_error *err)
{
    size_t count = (size_t)(lf_voxel_count(&header->layout) * header->frames);
    size_t at = header->skip > 0 ? (size_t)header->skip : 0;
    if (at + 2 * count - 1 > data.size)
        return LF_FAIL(err, LF_ERR_FORMAT, "the file is truncated: it is too short for %zu numbers", count);
    double *values = lf_alloc_large(count * sizeof *values);
    if (!(out->block = (unsigned char *)values))
        return LF_NO_MEMORY(err);
    header->layout.type = LF_FLOAT64;
    header->swapped = false;
    for (size_t v = 0; v < count; v++) {
        char word[64], *end;
        size_t length = 0;
        for (; at < data.size && length + 1 < sizeof word; at++)
            if (!isspace(data.data[at]) && data.data[at] != ',')
                word[length++] = (char)data.data[at];
            else if (length)
                break;
        word[length] = 0;
        values[v] = strtod(word, &end);
        if (end == word || *end || length + 1 == sizeof word)
            return LF_FAIL(err, LF_ERR_FORMAT, "voxel %zu of %zu is missing or not a number", v + 1, count);
    }
    return LF_OK;
}

static lf_status fetch(const lf_file *file, lf_header *header, int64_t frame, fetched *out, lf_error *err)
{
    size_t start = header->start < file->bytes.size ? header->start : file->bytes.size;
    lf_bytes data = {file->bytes.data + start, file->bytes.size - start};
    for (unsigned line = 0; line < header->lines && data.size; line++)
        lf_take_line(&data);
    switch (header->encoding) {
    case LF_RAW:
        return fetch_raw(file, data, header, frame, out, err);
    case LF_DIGITS:
        return fetch_digits(data, header, out, err);
    default:
        return fetch_packed(data, header, out, err);
    }
}

/* Leaves one frame, aligned and in this machine's byte order. */
static void keep_frame(const lf_header *header, int64_t frame, fetched *voxels)
{
    size_t width = lf_voxel_size(header->layout.type), size = lf_byte_count(&header->layout), run = width;
    for (int k = 0; k < header->frame_axis; k++)
        run *= (size_t)header->layout.size[k];
    if (voxels->frames > 1 || voxels->offset % width) {
        const unsigned char *first = voxels->block + voxels->offset + (voxels->frames > 1 ? (size_t)frame * run : 0);
        for (size_t done = 0; done < size; done += run)
            memmove(voxels->block + done, first + done * (size_t)voxels->frames, run);
        unsigned char *shrunk = realloc(voxels->block, size);
        *voxels = (fetched){shrunk ? shrunk : voxels->block, 0, 1};
    }
    if (header->swapped && width > 1)
        nifti_swap_Nbytes(lf_voxel_count(&header->layout), (int)width, voxels->block + voxels->offset);
}

static long long count_not_finite(const lf_volume *volume)
{
    long long count = 0;
    int64_t total = lf_voxel_count(&volume->layout);
    if (volume->layout.type == LF_FLOAT32)
        for (int64_t i = 0; i < total; i++)
            count += !isfinite(((const float *)volume->voxels)[i]);
    if (volume->layout.type == LF_FLOAT64)
        for (int64_t i = 0; i < total; i++)
            count += !isfinite(((const double *)volume->voxels)[i]);
    return count;
}

lf_status lf_check_frame(int64_t frame, long long frames, lf_error *err)
{
    if (frames == 1 && frame > 0)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "there is no frame %lld: this is a single 3-D volume", (long long)frame);
    if (frames > 1 && (frame < 0 || frame >= frames))
        return LF_FAIL(err, LF_ERR_ARGUMENT,
                       "this is a 4-D series with %lld frames; choose one with --frame, from 0 to %lld", frames,
                       frames - 1);
    return LF_OK;
}

lf_status lf_load_voxels(const lf_file *file, lf_header *header, int64_t frame, lf_volume **out, lf_error *err)
{
    LF_TRY(lf_volume_check_layout(&header->layout, err));
    LF_TRY(lf_check_frame(frame, header->frames, err));
    frame = frame < 0 ? 0 : frame;
    lf_file other = {0};
    fetched voxels = {.frames = header->frames};
    lf_status status = header->data_path[0] ? lf_file_open(header->data_path, &other, err) : LF_OK;
    if (status == LF_OK)
        status = fetch(header->data_path[0] ? &other : file, header, frame, &voxels, err);
    lf_file_close(&other);
    if (status == LF_OK) {
        keep_frame(header, frame, &voxels);
        status = lf_volume_wrap(&header->layout, voxels.block + voxels.offset, out, err);
    }
    if (status != LF_OK) {
        free(voxels.block);
        if (header->data_path[0])
            lf_explain_within(err, header->data_path);
        return status;
    }
    lf_volume *volume = *out;
    volume->owned = voxels.block;
    volume->format = header->format;
    volume->frames = header->frames;
    memcpy(volume->warning, header->warning, sizeof volume->warning);
    long long bad = count_not_finite(volume);
    if (bad)
        lf_warn(volume->warning, "%lld voxels are NaN or infinite, and count as background", bad);
    return LF_OK;
}
