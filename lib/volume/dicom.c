/* DICOM, by way of the NIfTI files, named NUMBER_DESCRIPTION, that dcm2niix writes into a private temporary folder. */
#include "lib/base/array.h"
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/volume/formats.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

typedef struct {
    char name[NAME_MAX + 1], file[NAME_MAX + 1];

    int64_t size[3], frames;
} series;

typedef struct {
    char folder[PATH_MAX - NAME_MAX - 2];
    int ending; /* of dcm2niix, as waitpid() gives it */
    LF_ARRAY(series) found;
    lf_error passed_over; /* why the last image that is no volume is none */
} conversion;

typedef struct {
    char text[PATH_MAX];
} file_path;

static file_path path_of(const conversion *job, const char *name)
{
    file_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", job->folder, name);
    return path;
}

/* The options ignore the user's settings, and keep the voxels in DICOM's order, so that their indices are 3D Slicer's.
 */
static lf_status run_converter(conversion *job, const char *path, bool folder, lf_error *err)
{
    char source[PATH_MAX]; /* absolute, so never taken for an option */
    if (!realpath(path, source))
        return LF_FAIL(err, LF_ERR_IO, "cannot open it (%s)", strerror(errno));
    char *arguments[] = {"dcm2niix",         "-g", "i", "-b", "n",     "-z", "n",         "-x",   "i", "-y", "n", "-s",
                         folder ? "n" : "y", "-v", "1", "-f", "%s_%d", "-o", job->folder, source, NULL};
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return LF_NO_MEMORY(err);
    pid_t child;
    int fault =
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, path_of(job, "log").text, O_WRONLY | O_CREAT, 0600);
    if (!fault)
        fault = posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    if (!fault)
        fault = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (fault)
        return LF_FAIL(err, LF_ERR_IO, "reading %s needs the program dcm2niix, which cannot be run (%s); install it",
                       folder ? "a folder as DICOM" : "DICOM", strerror(fault));
    while (waitpid(child, &job->ending, 0) < 0 && errno == EINTR)
        ;
    if (WIFSIGNALED(job->ending))
        return LF_FAIL(err, LF_ERR_FORMAT, "dcm2niix crashed on it, or was stopped (signal %d)", WTERMSIG(job->ending));
    return LF_OK;
}

/* Lists a converted file if it is a volume, and no resampled copy of another. */
static lf_status note_file(conversion *job, const char *name, lf_error *err)
{
    if (!lf_has_ending(name, ".nii") || lf_has_ending(name, "_Eq_1.nii") || lf_has_ending(name, "_Tilt_1.nii"))
        return LF_OK;
    lf_file file = {0};
    lf_header header = {0};
    bool volume = lf_file_open(path_of(job, name).text, &file, &job->passed_over) == LF_OK &&
                  lf_parse_nifti(file.bytes, name, LF_TRANSFORM_AUTO, &header, &job->passed_over) == LF_OK;
    lf_file_close(&file);
    if (!volume)
        return LF_OK;
    series one = {.frames = header.frames};
    memcpy(one.size, header.layout.size, sizeof one.size);
    snprintf(one.file, sizeof one.file, "%s", name);
    int length = (int)(strlen(name) - strlen(".nii"));
    length -= length > 0 && name[length - 1] == '_'; /* there is no description */
    snprintf(one.name, sizeof one.name, "%.*s", length, name);
    return LF_PUSH(job->found, one) ? LF_OK : LF_NO_MEMORY(err);
}

static int by_number(const void *a, const void *b)
{
    const char *first = ((const series *)a)->name, *second = ((const series *)b)->name;
    int digits = (int)strspn(first, "0123456789") - (int)strspn(second, "0123456789");
    return digits ? digits : strcmp(first, second);
}

static lf_status list_series(conversion *job, DIR *files, bool folder, lf_error *err)
{
    for (const struct dirent *entry; (entry = readdir(files));)
        LF_TRY(note_file(job, entry->d_name, err));
    if (job->found.count) {
        qsort(job->found.at, (size_t)job->found.count, sizeof(series), by_number);
        return LF_OK;
    }
    if (job->passed_over.message[0])
        return LF_FAIL(err, LF_ERR_FORMAT, "%s (%s)",
                       folder ? "none of the DICOM images in this folder is a volume"
                              : "this DICOM file is no volume; if it is a slice, give its folder",
                       job->passed_over.message);
    if (folder && WEXITSTATUS(job->ending) == 2)
        return LF_FAIL(err, LF_ERR_FORMAT, "this folder holds no DICOM image");
    return LF_FAIL(err, LF_ERR_FORMAT, "dcm2niix could not convert it (status %d); run dcm2niix on it to see why",
                   WEXITSTATUS(job->ending));
}

/* The one series that `wanted` names, or whose number it is, or NULL. */
static const series *find_series(const conversion *job, const char *wanted)
{
    const series *match = NULL;
    int matches = 0;
    LF_EACH (const series, one, job->found) {
        if (wanted && strcmp(one->name, wanted) == 0)
            return one;
        if (!wanted || (strncmp(one->name, wanted, strlen(wanted)) == 0 && one->name[strlen(wanted)] == '_')) {
            match = one;
            matches++;
        }
    }
    return matches == 1 ? match : NULL;
}

static lf_status ask_for_series(const conversion *job, const lf_volume_options *options, lf_error *err)
{
    lf_text names = {0};
    LF_EACH (const series, one, job->found)
        if (options->offer_series)
            options->offer_series(options->user, one->name, one->size, one->frames);
        else
            lf_text_print(&names, "%s %s", names.size ? "," : ":", one->name);
    lf_explain(err, "%s %d DICOM series; choose one with --series, by its number or name%s",
               options->series ? "that is not exactly one of its" : "it holds", job->found.count,
               names.at ? names.at : "");
    free(names.at);
    return LF_ERR_ARGUMENT;
}

static lf_status read_converted(const char *path, const char *log, int64_t frame, lf_volume **out, lf_error *err)
{
    const bool irregular = lf_slices_are_irregular(log, path);
    lf_file file;
    lf_header header = {0};
    lf_volume *volume = NULL;
    LF_TRY(lf_file_open(path, &file, err));
    lf_status status =
        lf_parse_nifti(file.bytes, path, irregular ? LF_TRANSFORM_QFORM : LF_TRANSFORM_AUTO, &header, err);
    header.format = "DICOM";
    if (status == LF_OK)
        status = lf_load_voxels(&file, &header, frame, &volume, err);
    lf_file_close(&file);
    if (status == LF_OK && irregular)
        status = lf_place_slices(log, path, volume, err);
    if (status == LF_OK)
        *out = volume;
    else
        lf_volume_free(volume);
    return status;
}

static lf_status read_series(const conversion *job, const lf_volume_options *options, lf_volume **out, lf_error *err)
{
    const series *chosen = find_series(job, options->series);
    if (!chosen)
        return ask_for_series(job, options, err);
    lf_file file;
    lf_text log = {0};
    LF_TRY(lf_file_open(path_of(job, "log").text, &file, err));
    lf_text_bytes(&log, file.bytes.data, file.bytes.size);
    lf_file_close(&file);
    lf_status status = log.failed ? LF_NO_MEMORY(err)
                                  : read_converted(path_of(job, chosen->file).text, log.at, options->frame, out, err);
    if (status == LF_OK && WEXITSTATUS(job->ending))
        lf_warn((*out)->warning, "dcm2niix could not convert every file (status %d)", WEXITSTATUS(job->ending));
    free(log.at);
    return status;
}

bool lf_is_dicom(lf_bytes file)
{
    return file.size > 132 && memcmp(file.data + 128, "DICM", 4) == 0;
}

lf_status lf_read_dicom(const char *path, bool folder, const lf_volume_options *options, lf_volume **out, lf_error *err)
{
    conversion job = {0};
    snprintf(job.folder, sizeof job.folder, "%s/lumenfit-XXXXXX", lf_temporary_folder());
    if (!mkdtemp(job.folder))
        return LF_FAIL(err, LF_ERR_IO, "cannot make the folder %s to convert it in (%s); set TMPDIR", job.folder,
                       strerror(errno));
    lf_status status = run_converter(&job, path, folder, err);
    DIR *files = opendir(job.folder);
    if (status == LF_OK)
        status = files ? list_series(&job, files, folder, err) : LF_FAIL(err, LF_ERR_IO, "cannot open %s", job.folder);
    if (status == LF_OK)
        status = read_series(&job, options, out, err);
    if (files) {
        rewinddir(files);
        for (const struct dirent *entry; (entry = readdir(files));)
            unlinkat(dirfd(files), entry->d_name, 0);
        closedir(files);
    }
    rmdir(job.folder);
    free(job.found.at);
    return status;
}
