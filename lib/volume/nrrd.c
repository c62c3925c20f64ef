/* NRRD in and out. Teem only parses single fields here: its own reader allocates what a header promises, overruns a
 * buffer on some long lines, and keeps its messages in a global. */
#include "lib/base/array.h"
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/volume/formats.h"

#include <teem/nrrd.h>

static const int types[] = {
    [LF_UINT8] = nrrdTypeUChar,    [LF_INT8] = nrrdTypeChar,   [LF_UINT16] = nrrdTypeUShort,
    [LF_INT16] = nrrdTypeShort,    [LF_UINT32] = nrrdTypeUInt, [LF_INT32] = nrrdTypeInt,
    [LF_UINT64] = nrrdTypeULLong,  [LF_INT64] = nrrdTypeLLong, [LF_FLOAT32] = nrrdTypeFloat,
    [LF_FLOAT64] = nrrdTypeDouble,
};

/* The fields that matter, each after those that it depends on. */
static lf_status parse_fields(lf_bytes text, Nrrd *nrrd, NrrdIoState *io, lf_error *err)
{
    enum { REQUIRED = 4 };
    static const char *const keys[] = {"type",         "dimension",  "sizes",           "encoding",
                                       "endian",       "space",      "space dimension", "space directions",
                                       "space origin", "spacings",   "axis mins",       "axis maxs",
                                       "centers",      "centerings", "kinds",           "line skip",
                                       "byte skip"};
    for (int k = 0; k < LF_COUNT(keys); k++) {
        lf_field field;
        if (!lf_find_field(text, ':', keys[k], &field)) {
            if (k < REQUIRED || (k == REQUIRED && io->encoding->endianMatters && nrrdElementSize(nrrd) > 1))
                return LF_FAIL(err, LF_ERR_FORMAT, "its header is truncated or faulty: it has no \"%s\"", keys[k]);
            continue;
        }
        io->line = field.text;
        bool failed = nrrdFieldInfoParse[airEnumVal(nrrdField, keys[k])](NULL, nrrd, io, AIR_FALSE);
        io->line = NULL;
        if (failed || nrrd->type == nrrdTypeBlock)
            return LF_FAIL(err, LF_ERR_FORMAT, "its header is faulty at \"%s: %.100s\"", keys[k], field.text);
    }
    return LF_OK;
}

/* Puts the three axes of space in `axes`, and then any other. */
static lf_status take_shape(const Nrrd *nrrd, unsigned axes[4], lf_header *header, lf_error *err)
{
    int type = 0;
    while (type < LF_COUNT(types) && types[type] != nrrd->type)
        type++;
    header->layout.type = (lf_voxel_type)type;
    unsigned other = 3;
    for (unsigned a = nrrd->dim; a-- > 0;) {
        const NrrdAxisInfo *axis = &nrrd->axis[a];
        bool listed = axis->kind == nrrdKindList || axis->kind == nrrdKindTime;
        bool grid = axis->kind == nrrdKindUnknown || axis->kind == nrrdKindDomain || axis->kind == nrrdKindSpace;
        if (!listed && !grid && axis->size > 1)
            return lf_refuse_components((int64_t)axis->size, err);
        if (!grid || (isnan(axis->spaceDirection[0]) && nrrd->spaceDim && !isnan(nrrd->axis[!a].spaceDirection[0])))
            other = a;
    }
    if (nrrd->dim == 3 && other < 3)
        return LF_FAIL(err, LF_ERR_FORMAT, "this is a series of 2-D images; a 3-D volume needs three axes in space");
    int64_t size[4];
    for (unsigned k = 0; k < 4; k++) {
        axes[k] = nrrd->dim != 4 ? k : k == 3 ? other : k + (k >= other);
        size[k] = (int64_t)nrrd->axis[axes[k]].size;
    }
    LF_TRY(lf_take_shape(header, size, (int)nrrd->dim, err));
    header->frame_axis = (int)other;
    return LF_OK;
}

/* The length of unit number `index` in a list such as "mm" "mm" "s". Teem's own parser leaks on a stray quote. */
static double take_unit(const char *list, unsigned index, lf_header *header)
{
    char name[32] = "";
    for (unsigned k = 0; k <= index; k++) {
        list += strspn(list, " \t");
        bool quoted = *list == '"';
        size_t length = strcspn(list + quoted, quoted ? "\"" : " \t");
        snprintf(name, sizeof name, "%.*s", (int)length, list + quoted);
        list += quoted + length;
        list += *list != 0;
    }
    return lf_take_unit(header, name);
}

/* As in ITK, a space that is not anatomical is taken as LPS. */
static void take_geometry(lf_bytes text, const Nrrd *nrrd, unsigned axes[4], lf_header *header)
{
    bool oriented = nrrd->spaceDim >= 3 && !isnan(nrrd->axis[axes[0]].spaceDirection[0]);
    double origin[3] = {nrrd->spaceOrigin[0], nrrd->spaceOrigin[1], nrrd->spaceOrigin[2]};
    if (!nrrd->spaceDim)
        nrrdOriginCalculate(nrrd, axes, 3, nrrdCenterCell, origin);
    if (!oriented)
        lf_warn_unoriented(header->warning);
    lf_field units;
    bool of_space = lf_find_field(text, ':', "space units", &units);
    if (!of_space)
        lf_find_field(text, ':', "units", &units);
    lf_vec factors;
    for (int row = 0; row < 3; row++) {
        const NrrdAxisInfo *own = &nrrd->axis[axes[row]];
        for (int k = 0; oriented && k < 3; k++)
            header->layout.to_world[row][k] = nrrd->axis[axes[k]].spaceDirection[row];
        if (!oriented && !isnan(own->spacing))
            header->layout.to_world[row][row] = own->spacing;
        header->layout.to_world[row][3] = isnan(origin[row]) ? 0 : origin[row];
        factors.v[row] = take_unit(units.text, of_space ? (unsigned)row : axes[row], header);
    }
    bool right = nrrd->space == nrrdSpaceRightAnteriorSuperior || nrrd->space == nrrdSpaceRightAnteriorSuperiorTime;
    bool anterior =
        right || nrrd->space == nrrdSpaceLeftAnteriorSuperior || nrrd->space == nrrdSpaceLeftAnteriorSuperiorTime;
    lf_scale_world(&header->layout,
                   lf_xyz(right ? factors.x : -factors.x, anterior ? factors.y : -factors.y, factors.z));
}

static lf_status take_storage(const NrrdIoState *io, lf_header *header, lf_error *err)
{
    if (io->encoding == nrrdEncodingGzip)
        header->encoding = LF_GZIP;
    else if (io->encoding == nrrdEncodingBzip2)
        header->encoding = LF_BZIP2;
    else if (io->encoding == nrrdEncodingAscii)
        header->encoding = LF_DIGITS;
    else if (io->encoding != nrrdEncodingRaw)
        return LF_FAIL(err, LF_ERR_FORMAT, "its encoding is %s; save it as raw or gzip", io->encoding->name);
    header->swapped = (io->endian == airEndianBig) != lf_is_big_endian();
    header->lines = io->lineSkip;
    header->skip = io->byteSkip;
    return header->skip >= -1 && header->skip < (int64_t)1 << 48
               ? LF_OK
               : LF_FAIL(err, LF_ERR_FORMAT, "its header is faulty: the byte skip is out of range");
}

static lf_status read_fields(lf_bytes text, lf_header *header, lf_error *err)
{
    unsigned axes[4] = {0};
    Nrrd *nrrd = nrrdNew();
    NrrdIoState *io = nrrdIoStateNew();
    lf_status status = nrrd && io ? parse_fields(text, nrrd, io, err) : LF_NO_MEMORY(err);
    if (status == LF_OK)
        status = take_shape(nrrd, axes, header, err);
    if (status == LF_OK) {
        take_geometry(text, nrrd, axes, header);
        status = take_storage(io, header, err);
    }
    if (io)
        nrrdIoStateNix(io);
    nrrdNuke(nrrd);

    return status;
}

bool lf_is_nrrd(lf_bytes file)
{
    return lf_starts_with(lf_skip_mark(file), "NRRD00");
}

lf_status lf_parse_nrrd(lf_bytes file, const char *path, lf_header *header, lf_error *err)
{
    lf_bytes text = {file.data, file.size < LF_MAX_TEXT_HEADER ? file.size : LF_MAX_TEXT_HEADER}, rest = text;
    while (lf_take_line(&rest).size) /* an empty line ends the header */
        ;
    header->format = "NRRD";
    header->start = text.size -= rest.size;
    if (text.size == LF_MAX_TEXT_HEADER)
        return LF_FAIL(err, LF_ERR_FORMAT, "its header is longer than the limit of %zu MiB", LF_MAX_TEXT_HEADER >> 20);
    LF_TRY(read_fields(text, header, err));
    lf_field data;
    return lf_find_field(text, ':', "data file", &data) ? lf_take_data_file(header, path, data.text, err) : LF_OK;
}

static void print_header(const lf_volume_layout *layout, lf_text *out)
{
    lf_text_print(out, "NRRD0004\ntype: %s\ndimension: 3\nspace: left-posterior-superior\nsizes: %lld %lld %lld\n",
                  airEnumStr(nrrdType, types[layout->type]), (long long)layout->size[0], (long long)layout->size[1],
                  (long long)layout->size[2]);
    const double(*m)[4] = layout->to_world;
    for (int k = 0; k < 4; k++)
        lf_text_print(out, "%s (%.17g,%.17g,%.17g)",
                      k == 0   ? "space directions:"
                      : k == 3 ? "\nspace origin:"
                               : "",
                      0 - m[0][k], 0 - m[1][k], m[2][k]);
    lf_text_print(out, "\nkinds: domain domain domain\nendian: %s\nencoding: gzip\n\n",
                  lf_is_big_endian() ? "big" : "little");
}

lf_status lf_encode_nrrd(const lf_volume *volume, lf_bytes *out, lf_error *err)
{
    lf_volume_layout layout = volume->layout;
    bool scaled = layout.slope != 1 || layout.intercept != 0;
    layout.type = scaled ? LF_FLOAT32 : layout.type;
    lf_bytes voxels = {lf_alloc_large(lf_byte_count(&layout)), lf_byte_count(&layout)};
    if (!voxels.data)
        return LF_NO_MEMORY(err);
    if (!scaled)
        memcpy(voxels.data, volume->voxels, voxels.size);
    for (int64_t first = 0; scaled && first < lf_voxel_count(&layout); first += layout.size[0])
        lf_volume_convert(volume, first, (int)layout.size[0], -layout.intercept / layout.slope, layout.slope,
                          (float *)voxels.data + first);
    lf_text file = {0};
    lf_status status = lf_gzip(&voxels, err);
    if (status == LF_OK) {
        print_header(&layout, &file);
        lf_text_bytes(&file, voxels.data, voxels.size);
    }
    free(voxels.data);
    *out = (lf_bytes){(unsigned char *)file.at, file.size};
    return file.failed ? LF_NO_MEMORY(err) : status;
}
