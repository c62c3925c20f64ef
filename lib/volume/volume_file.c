/* Handing a volume's file to the code for its format. */
#include "lib/base/error.h"
#include "lib/base/plain_locale.h"
#include "lib/volume/formats.h"

#include <stdlib.h>
#include <sys/stat.h>

typedef enum { UNKNOWN, NIFTI, NRRD, METAIMAGE, DICOM } format;

static format format_of(lf_bytes file, const char *path)
{
    return lf_is_nrrd(file)              ? NRRD
           : lf_is_nifti(file)           ? NIFTI
           : lf_is_dicom(file)           ? DICOM
           : lf_is_metaimage(file, path) ? METAIMAGE
                                         : UNKNOWN;
}

static bool is_folder(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

bool lf_note_source(lf_volume *volume, const char *path)
{
    struct stat about;
    return stat(path, &about) != 0 || LF_PUSH(volume->sources, (lf_file_id){about.st_dev, about.st_ino});
}

bool lf_volume_was_read_from(const lf_volume *volume, const char *path)
{
    struct stat about;
    if (!volume || !path || stat(path, &about) != 0)
        return false;
    LF_EACH (const lf_file_id, source, volume->sources)
        if (source->device == about.st_dev && source->node == about.st_ino)
            return true;
    return false;
}

static lf_status refuse_unknown(lf_bytes file, const char *path, lf_error *err)
{
    char start[4];
    if (lf_is_gzip(&file) && lf_peek(file, start, sizeof start) < sizeof start)
        return lf_refuse_packed(LF_GZIP, err);
    const char *what = lf_name_foreign(file, path);
    return LF_FAIL(err, LF_ERR_FORMAT, "this is %s%snot a NIfTI, NRRD, MetaImage or DICOM volume", what ? what : "",
                   what ? ", " : "");
}

static lf_status read_file(const lf_file *file, const char *path, const lf_volume_options *options, lf_volume **out,
                           lf_error *err)
{
    lf_header header = {0};
    switch (format_of(file->bytes, path)) {
    case NIFTI:
        LF_TRY(lf_parse_nifti(file->bytes, path, options->transform, &header, err));
        break;
    case NRRD:
        LF_TRY(lf_parse_nrrd(file->bytes, path, &header, err));
        break;
    case METAIMAGE:
        LF_TRY(lf_parse_metaimage(file->bytes, path, &header, err));
        break;
    case DICOM:
        return lf_read_dicom(path, false, options, out, err);
    default:
        return refuse_unknown(file->bytes, path, err);
    }
    lf_volume *volume;
    LF_TRY(lf_load_voxels(file, &header, options->frame, &volume, err));
    if (!lf_note_source(volume, path) || !lf_note_source(volume, header.data_path)) {
        lf_volume_free(volume);
        return LF_NO_MEMORY(err);
    }
    *out = volume;
    return LF_OK;
}

lf_volume_options lf_volume_defaults(void)
{
    return (lf_volume_options){.frame = -1};
}

lf_status lf_volume_read_with(const char *path, const lf_volume_options *options, lf_volume **out, lf_error *err)
{
    LF_REQUIRE(err, path, out);
    const lf_volume_options chosen = options ? *options : lf_volume_defaults();
    char partner[PATH_MAX];
    const char *head = lf_find_partner(path, "img", "hdr", partner) ? partner : path;
    locale_t own = lf_enter_plain_locale();
    lf_file file = {0};
    lf_status status = is_folder(path) ? lf_read_dicom(path, true, &chosen, out, err) : lf_file_open(head, &file, err);
    if (file.bytes.data)
        status = read_file(&file, head, &chosen, out, err);
    lf_file_close(&file);
    lf_leave_plain_locale(own);
    if (status != LF_OK)
        lf_explain_within(err, path);
    return status;
}

lf_status lf_volume_read(const char *path, lf_volume **out, lf_error *err)
{
    return lf_volume_read_with(path, NULL, out, err);
}

bool lf_is_volume(const char *path)
{
    char partner[PATH_MAX];
    lf_file file;
    if (!path)
        return false;
    if (is_folder(path) || lf_find_partner(path, "img", "hdr", partner))
        return true;
    if (lf_file_open(path, &file, NULL) != LF_OK)
        return false;
    bool known = format_of(file.bytes, path) != UNKNOWN;
    lf_file_close(&file);
    return known;
}

lf_status lf_volume_write(const lf_volume *volume, const char *path, lf_error *err)
{
    LF_REQUIRE(err, volume, path);
    lf_bytes file = {0};
    lf_status status =
        lf_has_ending(path, ".nrrd") ? lf_encode_nrrd(volume, &file, err) : lf_encode_nifti(volume, &file, err);
    if (status == LF_OK && lf_has_ending(path, ".gz"))
        status = lf_gzip(&file, err);
    if (status == LF_OK)
        status = lf_file_write(path, file.data, file.size, err);
    if (status != LF_OK)
        lf_explain_within(err, path);
    free(file.data);
    return status;
}
