/* Fetching a series' pixels: plain ones straight from their files, and others through the reader. */
#include "lib/base/error.h"
#include "lib/volume/dicom/dicom.h"

#include <nifti2_io.h>

typedef struct {
    const lf_study *study;
    lf_volume_layout layout;
    bool mixed; /* the slices differ in type or scale, so the volume holds their grey values as floats */
    unsigned char *voxels;
    lf_ints starts, levels; /* frame f of file n goes to levels[starts[n] + f], or nowhere if that is -1 */
} loading;

static lf_voxel_type type_of(const lf_dicom_slice *slice)
{
    if (slice->bits == 16 && slice->stored_bits > 0 && slice->stored_bits < 16) /* more programs read signed voxels */
        return LF_INT16;
    return (lf_voxel_type)((slice->bits == 8    ? LF_UINT8
                            : slice->bits == 16 ? LF_UINT16
                                                : LF_UINT32) +
                           slice->is_signed);
}

static size_t size_of(const lf_dicom_slice *slice)
{
    return (size_t)slice->columns * (size_t)slice->rows * (size_t)slice->bits / 8;
}

/* The bits above the stored ones may hold an overlay. */
static void keep_stored_bits(const lf_dicom_slice *slice, void *pixels)
{
    if (slice->stored_bits < 1 || slice->stored_bits >= slice->bits)
        return;
    const uint32_t mask = (1U << slice->stored_bits) - 1, sign = slice->is_signed ? 1U << (slice->stored_bits - 1) : 0;
    const int area = slice->columns * slice->rows;
#define KEEP(type)                                                                                                     \
    for (int i = 0, count = slice->bits == 8 * sizeof(type) ? area : 0; i < count; i++)                                \
    ((type *)pixels)[i] = (type)(((((type *)pixels)[i] & mask) ^ sign) - sign)
    KEEP(uint8_t);
    KEEP(uint16_t);
    KEEP(uint32_t);
}

/* From `plain` if that is open, and otherwise from the reader. `spare` has room for one slice. */
static lf_status take_slice(loading *job, const lf_dicom_slice *slice, int level, const lf_file *plain,
                            lf_dicom_reader *reader, void *spare, lf_error *err)
{
    const int area = slice->columns * slice->rows;
    void *place = level < 0 ? NULL : job->voxels + (size_t)level * (size_t)area * lf_voxel_size(job->layout.type);
    void *pixels = place && !job->mixed ? place : spare;
    if (!plain->bytes.data)
        LF_TRY(lf_dicom_receive(reader, pixels, size_of(slice), err));
    else if (place)
        LF_TRY(lf_file_copy(plain, slice->offset, size_of(slice), pixels, err));
    if (place && slice->offset && slice->bits > 8 && slice->big_endian != lf_is_big_endian())
        nifti_swap_Nbytes(area, slice->bits / 8, pixels);
    if (place)
        keep_stored_bits(slice, pixels);
    if (place && job->mixed)
        lf_volume_convert(&(lf_volume){.layout.type = type_of(slice), .voxels = pixels}, 0, area,
                          -slice->intercept / slice->slope, slice->slope, place);
    return LF_OK;
}

static lf_status open_pixels(const lf_dicom_file *file, lf_dicom_reader *reader, lf_file *plain, lf_error *err)
{
    if (file->slices.at->offset)
        return lf_file_open(file->path, plain, err);
    uint64_t size, promised = 0;
    LF_EACH (const lf_dicom_slice, slice, file->slices)
        promised += size_of(slice);
    LF_TRY(lf_dicom_ask(reader, file->path, true, &size, err));
    return size == promised ? LF_OK : LF_FAIL(err, LF_ERR_FORMAT, "its pixels are not those that its header describes");
}

static lf_status load_file(void *context, lf_dicom_reader *reader, int index, lf_error *err)
{
    loading *job = context;
    const lf_dicom_file *file = &job->study->files.at[index];
    const int *levels = job->levels.at + job->starts.at[index];
    size_t room = 0;
    bool wanted = false;
    for (int f = 0; f < file->slices.count; f++) {
        wanted |= levels[f] >= 0;
        room = size_of(&file->slices.at[f]) > room ? size_of(&file->slices.at[f]) : room;
    }
    if (!wanted)
        return LF_OK;
    lf_file plain = {0};
    void *spare = malloc(room + 1);
    lf_status status = spare ? open_pixels(file, reader, &plain, err) : LF_NO_MEMORY(err);
    for (int f = 0; status == LF_OK && f < file->slices.count; f++)
        status = take_slice(job, &file->slices.at[f], levels[f], &plain, reader, spare, err);
    if (status != LF_OK)
        lf_explain_within(err, file->path);
    lf_file_close(&plain);
    free(spare);
    return status;
}

static bool plan(loading *job, const lf_series *series, int frame)
{
    int total = 0;
    LF_EACH (const lf_dicom_file, file, job->study->files) {
        if (!LF_PUSH(job->starts, total))
            return false;
        total += file->slices.count;
    }
    if (!LF_RESIZE(job->levels, total))
        return false;
    LF_EACH (int, level, job->levels)
        *level = -1;
    const lf_dicom_slice *first = series->members.at[frame].about;
    for (int level = 0; level < series->levels; level++) {
        const lf_member *member = &series->members.at[level * series->frames + frame];
        job->levels.at[job->starts.at[member->file] + member->frame] = level;
        job->mixed |= type_of(member->about) != type_of(first) || member->about->slope != first->slope ||
                      member->about->intercept != first->intercept;
    }
    job->layout.type = job->mixed ? LF_FLOAT32 : type_of(first);
    job->layout.slope = job->mixed ? 1 : first->slope;
    job->layout.intercept = job->mixed ? 0 : first->intercept;
    return (job->voxels = lf_alloc_large(lf_byte_count(&job->layout)));
}

lf_status lf_load_series(lf_study *study, const lf_series *series, int frame, lf_volume **out, lf_error *err)
{
    loading job = {.study = study, .layout = series->layout};
    lf_status status = plan(&job, series, frame) ? lf_study_each(study, load_file, &job, err) : LF_NO_MEMORY(err);
    if (status == LF_OK)
        status = lf_volume_adopt(&job.layout, job.voxels, out, err);
    else
        free(job.voxels);
    free(job.starts.at);
    free(job.levels.at);
    return status;
}
