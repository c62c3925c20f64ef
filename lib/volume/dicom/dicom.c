/* Choosing one series of a DICOM folder, and saying what was left out. */
#include "lib/volume/dicom/dicom.h"

#include "lib/base/error.h"
#include "lib/base/text.h"

#include <string.h>

/* A volume that cannot be read still is one, so that no other is taken in its place. */
static bool is_volume(const lf_series *series)
{
    return series->levels > 1 && !series->members.at->about->colour;
}

static int count_volumes(const lf_series_list *list)
{
    int count = 0;
    LF_EACH (const lf_series, series, *list)
        count += is_volume(series);
    return count;
}

/* The series with that name, or the one volume whose name starts with those words, or NULL. */
static const lf_series *find_series(const lf_series_list *list, const char *wanted)
{
    const lf_series *match = NULL, *other = NULL;
    int matches = 0;
    LF_EACH (const lf_series, one, *list) {
        const size_t length = wanted ? strlen(wanted) : 0;
        if (wanted && (strncmp(one->name, wanted, length) != 0 || (one->name[length] && one->name[length] != '_')))
            continue;
        if (!is_volume(one))
            other = wanted ? one : NULL;
        else if (wanted && !one->name[length])
            return one;
        else
            match = ++matches == 1 ? one : NULL;
    }
    return matches ? match : other;
}

/* Adds a clause that names the first of the files whose headers cannot be read, if there are any. */
static void warn_of_faults(const lf_study *study, char warning[LF_WARNING_SIZE])
{
    const lf_dicom_file *first = NULL;
    int count = 0;
    LF_EACH (const lf_dicom_file, file, study->files)
        if (file->fault && !count++)
            first = file;
    if (!first)
        return;
    const size_t length = strlen(first->path);
    lf_warn(warning, "%d of its files cannot be read%s %s (%s)", count, count > 1 ? ", such as" : ":",
            first->path + (length > 100 ? length - 100 : 0), first->fault);
}

static lf_status refuse_study(const lf_study *study, const lf_series_list *list, bool folder, lf_error *err)
{
    char faults[LF_WARNING_SIZE] = "";
    if (!folder && study->files.count && study->files.at->fault)
        return LF_FAIL(err, LF_ERR_FORMAT, "this DICOM file cannot be read: %s", study->files.at->fault);
    warn_of_faults(study, faults);
    if (!list->count)
        return LF_FAIL(err, LF_ERR_FORMAT, "this %s holds no DICOM image%s%s", folder ? "folder" : "file",
                       faults[0] ? " that can be read; " : "", faults);
    const lf_series *largest = list->at;
    LF_EACH (const lf_series, series, *list)
        largest = series->levels > largest->levels ? series : largest;
    return LF_FAIL(err, LF_ERR_FORMAT, "%s (%s: %s)%s%s",
                   folder ? "none of the DICOM images in this folder is a volume"
                          : "this DICOM file is no volume; if it is a slice, give its folder",
                   largest->name, largest->fault.message, faults[0] ? "; " : "", faults);
}

static lf_status ask_for_series(const lf_study *study, const lf_series_list *list, const lf_volume_options *options,
                                lf_error *err)
{
    lf_text names = {0};
    char faults[LF_WARNING_SIZE] = "";
    warn_of_faults(study, faults);
    LF_EACH (const lf_series, one, *list)
        if (is_volume(one) && options->offer_series)
            options->offer_series(options->user, one->name, one->layout.size, one->frames);
        else if (is_volume(one))
            lf_text_print(&names, "%s %s", names.size ? "," : ":", one->name);
    lf_explain(err, "%s%s%s %d DICOM series; choose one with --series, by its number or name%s", faults,
               faults[0] ? "; " : "", options->series ? "that is not exactly one of its" : "it holds",
               count_volumes(list), names.at ? names.at : "");
    free(names.at);
    return LF_ERR_ARGUMENT;
}

static lf_status finish_volume(const lf_study *study, const lf_series_list *list, const lf_series *series, bool chosen,
                               lf_volume *volume, lf_error *err)
{
    volume->format = "DICOM";
    volume->frames = series->frames;
    warn_of_faults(study, volume->warning);
    if (series->warning[0])
        lf_warn(volume->warning, "%s", series->warning);
    if (series->uneven)
        LF_TRY(lf_restack(series, volume, err));
    LF_EACH (const lf_series, other, *list)
        if (!chosen && other != series && other->members.count > 1)
            lf_warn(volume->warning, "its series %s is no volume (%s)", other->name,
                    other->levels > 1 ? other->fault.message : "its images share one position");
    LF_EACH (const lf_dicom_file, file, study->files)
        if (file->is_dicom && !lf_note_source(volume, file->path))
            return LF_NO_MEMORY(err);
    return LF_OK;
}

/* Several files that cannot be read may be the series that was meant. */
static bool may_hide_series(const lf_study *study)
{
    int count = 0;
    LF_EACH (const lf_dicom_file, file, study->files)
        count += file->is_dicom && file->fault;
    return count > 1;
}

static lf_status read_series(lf_study *study, const lf_series_list *list, const lf_volume_options *options,
                             lf_volume **out, lf_error *err)
{
    const lf_series *series = find_series(list, options->series);
    if (!series || (!options->series && may_hide_series(study)))
        return ask_for_series(study, list, options, err);
    if (series->fault.message[0])
        return LF_FAIL(err, LF_ERR_FORMAT, "its series %s cannot be read: %s", series->name, series->fault.message);
    LF_TRY(lf_check_frame(options->frame, series->frames, err));
    lf_volume *volume;
    LF_TRY(lf_load_series(study, series, options->frame < 0 ? 0 : (int)options->frame, &volume, err));
    const lf_status status = finish_volume(study, list, series, options->series, volume, err);
    if (status == LF_OK)
        *out = volume;
    else
        lf_volume_free(volume);
    return status;
}

bool lf_is_dicom(lf_bytes file)
{
    return file.size > 132 && memcmp(file.data + 128, "DICM", 4) == 0;
}

lf_status lf_read_dicom(const char *path, bool folder, const lf_volume_options *options, lf_volume **out, lf_error *err)
{
    lf_study study = {0};
    lf_series_list list = {0};
    lf_status status = lf_study_open(path, &study, err);
    if (status == LF_OK && !lf_list_series(&study, &list))
        status = LF_NO_MEMORY(err);
    if (status == LF_OK)
        status = count_volumes(&list) ? read_series(&study, &list, options, out, err)
                                      : refuse_study(&study, &list, folder, err);
    lf_series_free(&list);
    lf_study_close(&study);
    return status;
}
