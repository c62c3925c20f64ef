/* The steps from a folder of DICOM files to a volume. */
#ifndef LF_DICOM_H
#define LF_DICOM_H

#include "lib/volume/dicom/protocol.h"
#include "lib/volume/formats.h"

#include <sys/types.h>

/* connection.c: one running reader. A zeroed one has none, and starts one when it is asked. */

typedef struct {
    pid_t process;
    int socket;
} lf_dicom_reader;

/* Gives the `size` of the answer, all of which must then be received. The status is LF_ERR_FORMAT if the fault is the
 * file's, as it is taken to be when the reader dies. */
lf_status lf_dicom_ask(lf_dicom_reader *reader, const char *path, bool pixels, uint64_t *size, lf_error *err);
lf_status lf_dicom_receive(lf_dicom_reader *reader, void *data, size_t size, lf_error *err);
void lf_dicom_hang_up(lf_dicom_reader *reader);

/* study.c: the files, and what their headers say. */

typedef struct {
    char *path;
    char *fault; /* why its header cannot be read, or NULL */
    bool is_dicom;
    LF_ARRAY(lf_dicom_slice) slices;
} lf_dicom_file;

typedef struct {
    LF_ARRAY(lf_dicom_file) files; /* in the order of their paths */
    lf_dicom_reader readers[8];
} lf_study;

/* Takes a file, or a folder with its subfolders. `study` comes zeroed, and always needs lf_study_close(). */
lf_status lf_study_open(const char *path, lf_study *study, lf_error *err);
void lf_study_close(lf_study *study);

typedef lf_status lf_file_job(void *context, lf_dicom_reader *reader, int file, lf_error *err);

/* Does the job for every file, from several threads, until one fails. */
lf_status lf_study_each(lf_study *study, lf_file_job *job, void *context, lf_error *err);

/* series.c: which slices belong together. */

typedef struct {
    const lf_dicom_slice *about;
    int file, frame; /* the frame is the slice's number in that file */
    int level;       /* the number of its position in the stack */
    double depth;    /* along the stack's normal */
} lf_member;

typedef struct {
    char name[160];
    LF_ARRAY(lf_member) members;
    /* Set by lf_stack_series(). The members are then sorted by level, and within a level by time. */
    int levels, frames;
    lf_volume_layout layout; /* of the levels, as if they were evenly spaced */
    bool uneven;
    char warning[LF_WARNING_SIZE];
    lf_error fault; /* why it cannot be read, or "" */
} lf_series;

typedef LF_ARRAY(lf_series) lf_series_list;

/* Groups, names and stacks the slices, in the order of the series' numbers. Returns false if memory runs out. */
bool lf_list_series(const lf_study *study, lf_series_list *list);
void lf_series_free(lf_series_list *list);

/* stack.c: where the slices lie. Returns false if memory runs out. */
bool lf_stack_series(const lf_study *study, lf_series *series);

/* Replaces the slices of an uneven series' volume by evenly spaced ones. */
lf_status lf_restack(const lf_series *series, lf_volume *volume, lf_error *err);

/* pixels.c: loads one frame, with a slice for each level. */
lf_status lf_load_series(lf_study *study, const lf_series *series, int frame, lf_volume **out, lf_error *err);

#endif
