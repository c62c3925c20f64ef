/* MetaImage headers (.mha, .mhd): lines of "Key = value", in LPS, of which ElementDataFile is the last. */
#include "lib/base/array.h"
#include "lib/base/error.h"
#include "lib/base/words.h"
#include "lib/volume/formats.h"

#include <string.h>

/* Reads the `count` numbers of a key, whose spellings are `keys`. Without that key, `out` stays as it is. */
static lf_status read_numbers(lf_bytes text, const char *keys, int count, double *out, lf_error *err)
{
    lf_field field;
    if (!lf_find_field(text, '=', keys, &field))
        return LF_OK;
    char *at = field.text, *end;
    for (int k = 0; k < count; k++, at = end) {
        out[k] = strtod(at, &end);
        if (end == at || !strchr(" \t", *end) || !(fabs(out[k]) < 1e15))
            return LF_FAIL(err, LF_ERR_FORMAT, "its %.*s is \"%.80s\", but must be %d number%s with %s",
                           (int)strcspn(keys, "|"), keys, field.text, count, count > 1 ? "s" : "",
                           count > 1 ? "decimal points and spaces between" : "a decimal point");
    }
    return LF_OK;
}

static bool read_flag(lf_bytes text, const char *keys, bool absent)
{
    lf_field field;
    return lf_find_field(text, '=', keys, &field) ? lf_is_one_of(field.text, "true|t|1") : absent;
}

static lf_status read_type(lf_bytes text, lf_header *header, lf_error *err)
{
    static const char *const names[] = {[LF_UINT8] = "MET_UCHAR",           [LF_INT8] = "MET_CHAR",
                                        [LF_UINT16] = "MET_USHORT",         [LF_INT16] = "MET_SHORT",
                                        [LF_UINT32] = "MET_UINT|MET_ULONG", [LF_INT32] = "MET_INT|MET_LONG",
                                        [LF_UINT64] = "MET_ULONG_LONG",     [LF_INT64] = "MET_LONG_LONG",
                                        [LF_FLOAT32] = "MET_FLOAT",         [LF_FLOAT64] = "MET_DOUBLE"};
    double channels = 1;
    LF_TRY(read_numbers(text, "ElementNumberOfChannels", 1, &channels, err));
    if (channels != 1)
        return lf_refuse_components((int64_t)channels, err);
    lf_field field;
    lf_find_field(text, '=', "ElementType", &field);
    for (int type = 0; type < LF_COUNT(names); type++)
        if (lf_is_one_of(field.text, names[type])) {
            header->layout.type = (lf_voxel_type)type;
            return LF_OK;
        }
    return LF_FAIL(err, LF_ERR_FORMAT, "its ElementType is \"%.40s\", which is no type of single grey values",
                   field.text);
}

static lf_status read_grid(lf_bytes text, lf_header *header, lf_error *err)
{
    double axes = 0, size[4] = {0}, spacing[4] = {1, 1, 1, 1}, origin[4] = {0}, directions[16] = {0};
    LF_TRY(read_numbers(text, "NDims", 1, &axes, err));
    int count = (int)lf_clamp(axes, 0, 1000);
    LF_TRY(read_numbers(text, "DimSize", lf_imin(count, 4), size, err));
    const int64_t whole[] = {(int64_t)size[0], (int64_t)size[1], (int64_t)size[2], (int64_t)size[3]};
    LF_TRY(lf_take_shape(header, whole, count, err));
    for (int k = 0; k < count; k++)
        directions[k * count + k] = 1;
    LF_TRY(read_numbers(text, "ElementSize", count, spacing, err));
    LF_TRY(read_numbers(text, "ElementSpacing", count, spacing, err));
    LF_TRY(read_numbers(text, "Offset|Position|Origin", count, origin, err));
    LF_TRY(read_numbers(text, "TransformMatrix|Rotation|Orientation", count * count, directions, err));
    for (int row = 0; row < 3; row++) {
        for (int k = 0; k < 3; k++)
            header->layout.to_world[row][k] = directions[k * count + row] * spacing[k];
        header->layout.to_world[row][3] = origin[row];
    }
    lf_field field;
    lf_find_field(text, '=', "DistanceUnits", &field);
    double unit = lf_take_unit(header, field.text);
    lf_scale_world(&header->layout, lf_xyz(-unit, -unit, unit));
    return LF_OK;
}

static lf_status read_storage(lf_bytes text, size_t file_size, lf_header *header, lf_error *err)
{
    header->swapped = read_flag(text, "BinaryDataByteOrderMSB|ElementByteOrderMSB", false) != lf_is_big_endian();
    header->encoding = !read_flag(text, "BinaryData", true)       ? LF_DIGITS
                       : read_flag(text, "CompressedData", false) ? LF_ZLIB
                                                                  : LF_RAW;
    double skip = 0, packed = 0;
    LF_TRY(read_numbers(text, "HeaderSize", 1, &skip, err));
    LF_TRY(read_numbers(text, "CompressedDataSize", 1, &packed, err));
    if (header->encoding == LF_ZLIB && !header->data_path[0] && packed > (double)(file_size - text.size))
        return LF_FAIL(err, LF_ERR_FORMAT,
                       "the file is truncated: it holds %zu bytes of zlib data, and its header promises %.0f",
                       file_size - text.size, packed);
    if (skip > 0) /* it counts from the start of the file, and before any unpacking */
        header->start = (size_t)skip;
    else if (skip < 0)
        header->skip = -1;
    return LF_OK;
}

bool lf_is_metaimage(lf_bytes file, const char *path)
{
    lf_field field;
    return lf_has_ending(path, ".mha") || lf_has_ending(path, ".mhd") ||
           lf_find_field((lf_bytes){file.data, file.size < 4096 ? file.size : 4096}, '=', "NDims|ObjectType", &field);
}

lf_status lf_parse_metaimage(lf_bytes file, const char *path, lf_header *header, lf_error *err)
{
    lf_bytes text = {file.data, file.size < LF_MAX_TEXT_HEADER ? file.size : LF_MAX_TEXT_HEADER};
    lf_field data;
    const bool ended = lf_find_field(text, '=', "ElementDataFile", &data);
    if (text.size < file.size && (!ended || data.end == text.size))
        return LF_FAIL(err, LF_ERR_FORMAT, "its MetaImage header has no end within the limit of %zu MiB",
                       LF_MAX_TEXT_HEADER >> 20);
    if (!ended)
        return LF_FAIL(err, LF_ERR_FORMAT, "its MetaImage header has no ElementDataFile: it is truncated, or no image");
    header->format = "MetaImage";
    header->start = text.size = data.end;
    LF_TRY(read_type(text, header, err));
    LF_TRY(read_grid(text, header, err));
    if (!lf_is_one_of(data.text, "LOCAL"))
        LF_TRY(lf_take_data_file(header, path, data.text, err));
    return read_storage(text, file.size, header, err);
}
