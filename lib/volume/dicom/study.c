/* Finding a study's DICOM files, and reading their headers. */
#include "lib/base/error.h"
#include "lib/base/parallel.h"
#include "lib/volume/dicom/dicom.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    lf_study *study;
    lf_file_job *job;
    void *context;
    atomic_int next;
    atomic_bool failed;
    lf_status status; /* of the first failure */
    lf_error *err;
} round_of_jobs;

static bool work(void *context, int reader)
{
    round_of_jobs *r = context;
    for (int file = r->next++; file < r->study->files.count && !r->failed; file = r->next++) {
        lf_error own;
        const lf_status status = r->job(r->context, &r->study->readers[reader], file, &own);
        if (status != LF_OK && !atomic_exchange(&r->failed, true))
            r->status = LF_FAIL(r->err, status, "%s", own.message);
    }
    return true;
}

lf_status lf_study_each(lf_study *study, lf_file_job *job, void *context, lf_error *err)
{
    round_of_jobs r = {.study = study, .job = job, .context = context, .err = err};
    lf_parallel(lf_imin(LF_COUNT(study->readers), 1 + study->files.count / 8), work, &r);
    return r.status;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool add_file(lf_study *study, const char *path, const char *fault)
{
    if (!LF_PUSH(study->files, (lf_dicom_file){0}))
        return false;
    lf_dicom_file *file = &study->files.at[study->files.count - 1];
    return (file->path = strdup(path)) && (!fault || (file->fault = strdup(fault)));
}

/* Hidden files are left out: macOS puts one beside each file that it copies. */
static lf_status list_files(const char *path, lf_study *study, lf_error *err)
{
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!tree)
        return LF_FAIL(err, LF_ERR_IO, "cannot open it (%s)", strerror(errno));
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(tree));)
        if (entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F)
            ok = add_file(study, entry->fts_path, NULL);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS || entry->fts_info == FTS_ERR)
            ok = add_file(study, entry->fts_path, strerror(entry->fts_errno));
        else if (entry->fts_info == FTS_SLNONE)
            ok = add_file(study, entry->fts_path, "it is a link that leads nowhere");
    fts_close(tree);
    return ok ? LF_OK : LF_NO_MEMORY(err);
}

/* Old files have no preamble, and start with an element of group 2 or 8. */
static lf_status sniff(lf_dicom_file *file, lf_error *err)
{
    unsigned char start[133];
    const int descriptor = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return LF_FAIL(err, LF_ERR_FORMAT, "%s", strerror(errno));
    const ssize_t size = read(descriptor, start, sizeof start);
    close(descriptor);
    file->is_dicom = size == sizeof start && (lf_is_dicom((lf_bytes){start, sizeof start}) ||
                                              ((start[0] == 2 || start[0] == 8) && !start[1] && !start[3]));
    return !file->is_dicom && lf_has_ending(file->path, ".dcm") ? LF_FAIL(err, LF_ERR_FORMAT, "it is not DICOM")
                                                                : LF_OK;
}

static lf_status read_slices(lf_dicom_reader *reader, lf_dicom_file *file, lf_error *err)
{
    uint64_t size = 0;
    LF_TRY(sniff(file, err));
    if (file->is_dicom)
        LF_TRY(lf_dicom_ask(reader, file->path, false, &size, err));
    if (!size)
        return LF_OK;
    if (!(file->slices.at = malloc(size)))
        return LF_NO_MEMORY(err);
    LF_TRY(lf_dicom_receive(reader, file->slices.at, size, err));
    file->slices.count = file->slices.capacity = (int)(size / sizeof *file->slices.at);
    return LF_OK;
}

static lf_status describe(void *study, lf_dicom_reader *reader, int index, lf_error *err)
{
    lf_dicom_file *file = &((lf_study *)study)->files.at[index];
    const lf_status status = file->fault ? LF_OK : read_slices(reader, file, err);
    if (status != LF_ERR_FORMAT)
        return status;
    return (file->fault = strdup(err->message)) ? LF_OK : LF_NO_MEMORY(err);
}

lf_status lf_study_open(const char *path, lf_study *study, lf_error *err)
{
    LF_TRY(list_files(path, study, err));
    return lf_study_each(study, describe, study, err);
}

void lf_study_close(lf_study *study)
{
    for (int r = 0; r < LF_COUNT(study->readers); r++)
        lf_dicom_hang_up(&study->readers[r]);
    LF_EACH (lf_dicom_file, file, study->files) {
        free(file->path);
        free(file->fault);
        free(file->slices.at);
    }
    free(study->files.at);
}
