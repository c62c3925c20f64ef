/* NIfTI in and out. libnifti only converts headers here: its own file handling takes voxels from a neighbouring file,
 * skips the gzip checksum and reports failures on stderr. */
#include "lib/base/array.h"
#include "lib/base/error.h"
#include "lib/base/shear.h"
#include "lib/volume/formats.h"

#include <nifti2_io.h>
#include <pthread.h>
#include <unistd.h>

static const int datatypes[] = {
    [LF_UINT8] = DT_UINT8,     [LF_INT8] = DT_INT8,       [LF_UINT16] = DT_UINT16, [LF_INT16] = DT_INT16,
    [LF_UINT32] = DT_UINT32,   [LF_INT32] = DT_INT32,     [LF_UINT64] = DT_UINT64, [LF_INT64] = DT_INT64,
    [LF_FLOAT32] = DT_FLOAT32, [LF_FLOAT64] = DT_FLOAT64,
};

static void silence_libnifti(void)
{
    nifti_set_debug_level(0);
}

typedef union {
    nifti_1_header one;
    nifti_2_header two;
} raw_header;

/* libnifti repairs some bad sizes and prints about others, so they are checked in the raw header. */
static lf_status take_shape(const int64_t dim[8], int datatype, lf_header *header, lf_error *err)
{
    if (dim[0] < 1 || dim[0] > 7)
        return LF_FAIL(err, LF_ERR_FORMAT, "the header is corrupt: it gives %lld dimensions", (long long)dim[0]);
    int type = 0;
    while (type < LF_COUNT(datatypes) && datatypes[type] != datatype)
        type++;
    if (type == LF_COUNT(datatypes))
        return LF_FAIL(err, LF_ERR_FORMAT, "its voxels are %s (datatype %d), not single grey values",
                       nifti_datatype_string(datatype), datatype);
    header->layout.type = (lf_voxel_type)type;
    for (int k = 5; k <= dim[0]; k++)
        if (dim[k] > 1)
            return lf_refuse_components(dim[k], err);
    const int64_t size[] = {dim[1], dim[2], dim[3], dim[4] > 1 ? dim[4] : 1};
    return lf_take_shape(header, size, lf_imin((int)dim[0], 4), err);
}

static lf_status convert_header(raw_header *raw, size_t filled, lf_header *header, nifti_image **out, lf_error *err)
{
    int version = nifti_header_version((const char *)raw, sizeof *raw);
    size_t size = version == 2 ? sizeof raw->two : sizeof raw->one;
    if (filled < size)
        return LF_FAIL(err, LF_ERR_FORMAT, "the file is truncated within its header");
    if (version != 1 && version != 2)
        return LF_FAIL(err, LF_ERR_FORMAT,
                       "this is not a NIfTI file but ANALYZE 7.5 or a damaged one, and does not tell left from right");
    header->format = version == 2 ? "NIfTI-2" : "NIfTI-1";
    header->swapped = raw->one.sizeof_hdr != (int)size;
    if (header->swapped)
        swap_nifti_header(raw, version);
    int64_t dim[8];
    for (int k = 0; k < 8; k++)
        dim[k] = version == 2 ? raw->two.dim[k] : raw->one.dim[k];
    LF_TRY(take_shape(dim, version == 2 ? raw->two.datatype : raw->one.datatype, header, err));
    double offset = version == 2 ? (double)raw->two.vox_offset : raw->one.vox_offset;
    if (!(offset >= 0 && offset <= INT_MAX))
        return LF_FAIL(err, LF_ERR_FORMAT, "the header is corrupt: it puts the voxels at byte %g", offset);
    bool single = (version == 2 ? raw->two.magic : raw->one.magic)[1] == '+';
    header->skip = (int64_t)lf_max(offset, single ? (double)size + 4 : 0);
    *out = version == 2 ? nifti_convert_n2hdr2nim(raw->two, NULL) : nifti_convert_n1hdr2nim(raw->one, NULL);
    if (!*out)
        return LF_FAIL(err, LF_ERR_FORMAT, "the header is corrupt");
    (*out)->nifti_type = single ? NIFTI_FTYPE_NIFTI1_1 : NIFTI_FTYPE_NIFTI1_2;
    return LF_OK;
}

/* Whether the two transforms put some corner of the volume over half a voxel apart. */
static bool transforms_disagree(const nifti_image *image)
{
    if (image->qform_code <= 0 || image->sform_code <= 0)
        return false;
    lf_affine q = lf_affine_from_rows(image->qto_xyz.m), s = lf_affine_from_rows(image->sto_xyz.m);
    for (int c = 0; c < 8; c++) {
        lf_vec corner =
            lf_xyz((c & 1) * (double)image->nx, (c >> 1 & 1) * (double)image->ny, (c >> 2) * (double)image->nz);
        if (!(lf_distance(lf_affine_apply(&q, corner), lf_affine_apply(&s, corner)) < 0.5 * lf_length(q.column[0])))
            return true;
    }
    return false;
}

/* Whether pixdim would move the far side of the volume by over half a voxel. */
static bool scale_differs(const nifti_image *image)
{
    const lf_affine s = lf_affine_from_rows(image->sto_xyz.m);
    for (int k = 0; k < 3; k++)
        if (fabs(fabs(image->pixdim[k + 1]) / lf_length(s.column[k]) - 1) * (double)image->dim[k + 1] > 0.5)
            return true;
    return false;
}

/* ITK's rule, since clicks come from 3D Slicer, which reads through ITK. */
static bool prefers_sform(const nifti_image *image)
{
    if (image->sform_code <= 0)
        return false;
    return !transforms_disagree(image) ||
           (image->sform_code == NIFTI_XFORM_SCANNER_ANAT && !lf_is_sheared(image->sto_xyz.m));
}

static lf_status take_geometry(const nifti_image *image, lf_transform wanted, lf_header *header, lf_error *err)
{
    bool sform = wanted == LF_TRANSFORM_AUTO ? prefers_sform(image) : wanted == LF_TRANSFORM_SFORM;
    const char *name = sform ? "sform" : "qform";
    int code = sform ? image->sform_code : image->qform_code;
    if (code <= 0 && wanted != LF_TRANSFORM_AUTO)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "it has no %s", name);
    if (code <= 0)
        lf_warn_unoriented(header->warning);
    if (transforms_disagree(image) && wanted == LF_TRANSFORM_AUTO)
        lf_warn(header->warning, "its qform and sform disagree; the %s (code %d) is used, as in 3D Slicer", name, code);
    if (sform && wanted == LF_TRANSFORM_AUTO && scale_differs(image))
        lf_warn(
            header->warning,
            "its sform and its pixdim give different voxel sizes; the sform's is used, where 3D Slicer takes pixdim's");
    double unit = image->xyz_units == NIFTI_UNITS_METER ? 1000 : image->xyz_units == NIFTI_UNITS_MICRON ? 0.001 : 1;
    double across = code > 0 ? unit : -unit;
    memcpy(header->layout.to_world, sform ? image->sto_xyz.m : image->qto_xyz.m, sizeof header->layout.to_world);
    lf_scale_world(&header->layout, lf_xyz(across, across, unit));
    header->layout.slope = image->scl_slope;
    header->layout.intercept = image->scl_inter;
    return LF_OK;
}

bool lf_find_partner(const char *path, const char *own, const char *other, char out[PATH_MAX])
{
    bool packed = lf_has_ending(path, ".gz");
    int stem = (int)strlen(path) - (packed ? 6 : 3);
    if (stem < 1 || path[stem - 1] != '.' || strncasecmp(path + stem, own, 3) != 0)
        return false;
    for (int trial = 0; trial < 2; trial++) {
        int length = snprintf(out, PATH_MAX, "%.*s%s%s", stem, path, other, packed != trial ? ".gz" : "");
        for (int k = stem; k < length && k < PATH_MAX && path[stem] != own[0]; k++)
            out[k] = (char)toupper(out[k]);
        if (access(out, F_OK) == 0)
            return true;
    }
    return false;
}

bool lf_is_nifti(lf_bytes file)
{
    int32_t size = 0;
    lf_peek(file, &size, sizeof size);
    for (int order = 0; order < 2; order++, nifti_swap_4bytes(1, &size))
        if (size == sizeof(nifti_1_header) || size == sizeof(nifti_2_header))
            return true;
    return false;
}

lf_status lf_parse_nifti(lf_bytes file, const char *path, lf_transform transform, lf_header *header, lf_error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, silence_libnifti);
    raw_header raw = {.two = {0}};
    size_t filled = lf_peek(file, &raw, sizeof raw);
    header->encoding = lf_is_gzip(&file) ? LF_GZIP : LF_RAW;
    if (header->encoding == LF_GZIP && filled < sizeof raw.one)
        return lf_refuse_packed(LF_GZIP, err);
    nifti_image *image = NULL;
    LF_TRY(convert_header(&raw, filled, header, &image, err));
    lf_status status = take_geometry(image, transform, header, err);
    if (status == LF_OK && image->nifti_type == NIFTI_FTYPE_NIFTI1_2) {
        if (!lf_find_partner(path, "hdr", "img", header->data_path))
            status = LF_FAIL(err, LF_ERR_IO, "this is the header of a .hdr and .img pair, and the .img is missing");
        header->encoding = lf_has_ending(header->data_path, ".gz") ? LF_GZIP : LF_RAW;
    }
    nifti_image_free(image);
    return status;
}

static nifti_1_header make_header(const lf_volume_layout *layout)
{
    nifti_image image = {.ndim = 3,
                         .nx = layout->size[0],
                         .ny = layout->size[1],
                         .nz = layout->size[2],
                         .nt = 1,
                         .nu = 1,
                         .nv = 1,
                         .nw = 1,
                         .datatype = datatypes[layout->type],
                         .nbyper = (int)lf_voxel_size(layout->type),
                         .scl_slope = layout->slope,
                         .scl_inter = layout->intercept,
                         .sform_code = NIFTI_XFORM_SCANNER_ANAT,
                         .xyz_units = NIFTI_UNITS_MM,
                         .nifti_type = NIFTI_FTYPE_NIFTI1_1,
                         .iname_offset = sizeof(nifti_1_header) + 4};
    memcpy(image.sto_xyz.m, layout->to_world, sizeof layout->to_world);
    image.qform_code = lf_is_sheared(layout->to_world) ? NIFTI_XFORM_UNKNOWN : NIFTI_XFORM_SCANNER_ANAT;
    nifti_dmat44_to_quatern(image.sto_xyz, &image.quatern_b, &image.quatern_c, &image.quatern_d, &image.qoffset_x,
                            &image.qoffset_y, &image.qoffset_z, &image.dx, &image.dy, &image.dz, &image.qfac);
    nifti_1_header raw;
    nifti_convert_nim2n1hdr(&image, &raw);
    return raw;
}

lf_status lf_encode_nifti(const lf_volume *volume, lf_bytes *out, lf_error *err)
{
    nifti_1_header raw = make_header(&volume->layout);
    size_t offset = (size_t)raw.vox_offset, size = lf_byte_count(&volume->layout);
    *out = (lf_bytes){lf_alloc_large(offset + size), offset + size};
    if (!out->data)
        return LF_NO_MEMORY(err);
    memset(out->data, 0, offset);
    memcpy(out->data, &raw, sizeof raw);
    memcpy(out->data + offset, volume->voxels, size);
    return LF_OK;
}
