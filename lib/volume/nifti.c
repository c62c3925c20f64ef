/* NIfTI in and out. libnifti only converts headers here: its own file handling takes voxels from a neighbouring file,
 * skips the gzip checksum and reports failures on stderr. */
#include "lib/base/array.h"
#include "lib/base/error.h"
#include "lib/base/file.h"
#include "lib/volume/volume.h"

#include <nifti2_io.h>
#include <pthread.h>
#include <strings.h>

static const int datatypes[] = {
    [LF_UINT8] = DT_UINT8,     [LF_INT8] = DT_INT8,       [LF_UINT16] = DT_UINT16, [LF_INT16] = DT_INT16,
    [LF_UINT32] = DT_UINT32,   [LF_INT32] = DT_INT32,     [LF_UINT64] = DT_UINT64, [LF_INT64] = DT_INT64,
    [LF_FLOAT32] = DT_FLOAT32, [LF_FLOAT64] = DT_FLOAT64,
};

static void silence_libnifti(void)
{
    nifti_set_debug_level(0);
}

static void warn(lf_volume *volume, const char *format, long long count)
{
    size_t used = strlen(volume->warning);
    if (used)
        used += (size_t)snprintf(volume->warning + used, sizeof volume->warning - used, "; ");
    snprintf(volume->warning + used, sizeof volume->warning - used, format, count);
}

/* libnifti repairs some bad sizes and prints about others, so they are checked in the raw header. */
static lf_status take_shape(const int64_t dim[8], int datatype, lf_volume_layout *layout, lf_error *err)
{
    if (dim[0] < 1 || dim[0] > 7)
        return LF_FAIL(err, LF_ERR_FORMAT, "the header is corrupt: it gives %lld dimensions", (long long)dim[0]);
    for (int k = 4; k <= dim[0]; k++)
        if (dim[k] > 1)
            return LF_FAIL(err, LF_ERR_FORMAT,
                           "this is a %d-D series with %lld %s, not one 3-D volume; save one of them alone", k,
                           (long long)dim[k], k == 4 ? "frames" : "components");
    for (int k = 0; k < 3; k++) {
        layout->size[k] = k < dim[0] ? dim[k + 1] : 1;
        layout->to_world[k][k] = 1;
    }
    for (int type = 0; type < LF_COUNT(datatypes); type++)
        if (datatypes[type] == datatype) {
            layout->type = (lf_voxel_type)type;
            return lf_volume_check_layout(layout, err);
        }
    return LF_FAIL(err, LF_ERR_FORMAT, "its voxels are %s (datatype %d), not single grey values",
                   nifti_datatype_string(datatype), datatype);
}

typedef struct {
    nifti_image *image;
    bool swapped;
    double offset; /* of the voxels in the file */
} header;

static lf_status read_header(const lf_bytes *file, header *out, lf_volume_layout *layout, lf_error *err)
{
    union {
        nifti_1_header one;
        nifti_2_header two;
    } raw = {0};
    memcpy(&raw, file->data, file->size < sizeof raw ? file->size : sizeof raw);
    int version = nifti_header_version((const char *)&raw, sizeof raw);
    size_t size = version == 2 ? sizeof raw.two : sizeof raw.one;
    if (version != 1 && version != 2)
        return LF_FAIL(err, LF_ERR_FORMAT, "this is not a NIfTI-1 or NIfTI-2 file, or its header is cut short");
    if (file->size < size)
        return LF_FAIL(err, LF_ERR_FORMAT, "the file is truncated within its header");
    if ((version == 2 ? raw.two.magic : raw.one.magic)[1] != '+')
        return LF_FAIL(err, LF_ERR_FORMAT, "this is the header of a .hdr and .img pair; save it as one .nii file");
    out->swapped = raw.one.sizeof_hdr != (int)size;
    if (out->swapped)
        swap_nifti_header(&raw, version);
    int64_t dim[8];
    for (int k = 0; k < 8; k++)
        dim[k] = version == 2 ? raw.two.dim[k] : raw.one.dim[k];
    LF_TRY(take_shape(dim, version == 2 ? raw.two.datatype : raw.one.datatype, layout, err));
    out->offset = version == 2 ? (double)raw.two.vox_offset : raw.one.vox_offset;
    if (!(out->offset >= 0 && out->offset <= (double)file->size))
        return LF_FAIL(err, LF_ERR_FORMAT, "the file is truncated or corrupt: its voxels start beyond its end");
    out->offset = lf_max(out->offset, (double)size + 4);
    out->image = version == 2 ? nifti_convert_n2hdr2nim(raw.two, NULL) : nifti_convert_n1hdr2nim(raw.one, NULL);
    return out->image ? LF_OK : LF_FAIL(err, LF_ERR_FORMAT, "the header is corrupt");
}

static bool is_sheared(const nifti_dmat44 *matrix)
{
    lf_affine map = lf_affine_from_rows(matrix->m);
    for (int k = 0; k < 3; k++)
        if (!(fabs(lf_dot(lf_unit(map.column[k]), lf_unit(map.column[(k + 1) % 3]))) < 1e-3))
            return true;
    return false;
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

/* ITK's rule, since clicks come from 3D Slicer, which reads through ITK. */
static bool prefers_sform(const nifti_image *image)
{
    if (image->sform_code <= 0)
        return false;
    return !transforms_disagree(image) ||
           (image->sform_code == NIFTI_XFORM_SCANNER_ANAT && !is_sheared(&image->sto_xyz));
}

static void take_geometry(const nifti_image *image, lf_volume_layout *layout)
{
    const nifti_dmat44 *matrix = prefers_sform(image) ? &image->sto_xyz : &image->qto_xyz;
    double unit = image->xyz_units == NIFTI_UNITS_METER ? 1000 : image->xyz_units == NIFTI_UNITS_MICRON ? 0.001 : 1;
    bool unoriented = image->qform_code <= 0 && image->sform_code <= 0; /* ITK takes the axes as L, P and S */
    for (int row = 0; row < 3; row++)
        for (int k = 0; k < 4; k++)
            layout->to_world[row][k] = matrix->m[row][k] * (unoriented && row < 2 ? -unit : unit);
    layout->slope = image->scl_slope;
    layout->intercept = image->scl_inter;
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

static void note_doubts(const nifti_image *image, lf_volume *volume)
{
    if (transforms_disagree(image))
        warn(volume,
             prefers_sform(image) ? "its qform and sform disagree; the sform (code %lld) is used, as in 3D Slicer"
                                  : "its qform and sform disagree; the qform (code %lld) is used, as in 3D Slicer",
             prefers_sform(image) ? image->sform_code : image->qform_code);
    if (image->qform_code <= 0 && image->sform_code <= 0)
        warn(volume, "it has no orientation (qform code %lld); its axes are taken as L, P and S, as in 3D Slicer",
             image->qform_code);
    long long bad = count_not_finite(volume);
    if (bad)
        warn(volume, "%lld voxels are NaN or infinite, and count as background", bad);
}

/* On success the volume owns the file's bytes. */
static lf_status take_voxels(lf_bytes file, const header *head, lf_volume_layout *layout, lf_volume **out,
                             lf_error *err)
{
    size_t width = lf_voxel_size(layout->type), offset = (size_t)head->offset;
    size_t count = (size_t)lf_voxel_count(layout);
    if (offset + count * width > file.size)
        return LF_FAIL(err, LF_ERR_FORMAT,
                       "the file is truncated: it ends at byte %zu of the %zu that its header promises", file.size,
                       offset + count * width);
    unsigned char *voxels = offset % width ? memmove(file.data, file.data + offset, count * width) : file.data + offset;
    if (head->swapped && width > 1)
        nifti_swap_Nbytes((int64_t)count, (int)width, voxels);
    take_geometry(head->image, layout);
    LF_TRY(lf_volume_wrap(layout, voxels, out, err));
    (*out)->owned = file.data;
    note_doubts(head->image, *out);
    return LF_OK;
}

lf_status lf_volume_read(const char *path, lf_volume **out, lf_error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, silence_libnifti);
    lf_bytes file = {0};
    header head = {0};
    lf_volume_layout layout = {0};
    lf_status status = lf_file_read(path, (size_t)LF_MAX_VOXELS * sizeof(double), &file, err);
    if (status == LF_OK && lf_is_gzip(&file))
        status = lf_gunzip(&file, err);
    if (status == LF_OK)
        status = read_header(&file, &head, &layout, err);
    if (status == LF_OK)
        status = take_voxels(file, &head, &layout, out, err);
    if (status != LF_OK) {
        free(file.data);
        lf_explain_within(err, path);
    }
    nifti_image_free(head.image);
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
    image.qform_code = is_sheared(&image.sto_xyz) ? NIFTI_XFORM_UNKNOWN : NIFTI_XFORM_SCANNER_ANAT;
    nifti_dmat44_to_quatern(image.sto_xyz, &image.quatern_b, &image.quatern_c, &image.quatern_d, &image.qoffset_x,
                            &image.qoffset_y, &image.qoffset_z, &image.dx, &image.dy, &image.dz, &image.qfac);
    nifti_1_header raw;
    nifti_convert_nim2n1hdr(&image, &raw);
    return raw;
}

lf_status lf_volume_write(const lf_volume *volume, const char *path, lf_error *err)
{
    nifti_1_header raw = make_header(&volume->layout);
    size_t offset = (size_t)raw.vox_offset;
    size_t size = (size_t)lf_voxel_count(&volume->layout) * lf_voxel_size(volume->layout.type);
    lf_bytes file = {calloc(offset + size, 1), offset + size};
    if (!file.data)
        return LF_NO_MEMORY(err);
    memcpy(file.data, &raw, sizeof raw);
    memcpy(file.data + offset, volume->voxels, size);
    const char *extension = strrchr(path, '.');
    lf_status status = extension && strcasecmp(extension, ".gz") == 0 ? lf_gzip(&file, err) : LF_OK;
    if (status == LF_OK)
        status = lf_file_write(path, file.data, file.size, err);
    if (status != LF_OK)
        lf_explain_within(err, path);
    free(file.data);
    return status;
}
