/* What the library and its DICOM reader say to each other, over a socket that is the reader's standard input.
 *
 * The reader is a program of its own because GDCM aborts on about half of all files that end within their header, and
 * takes 16 ms to load. It starts with an empty reply, and then answers each request. */
#ifndef LF_DICOM_PROTOCOL_H
#define LF_DICOM_PROTOCOL_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#define LF_DICOM_MAX_SLICES (1 << 20) /* in one file */

typedef struct {
    bool pixels; /* asks for the decoded pixels of all its slices, and not for an lf_dicom_slice for each */
    char path[PATH_MAX];
} lf_dicom_request;

typedef struct {
    uint64_t size;   /* of what follows; 0 for a file that holds no image */
    char fault[120]; /* "" if there is none */
} lf_dicom_reply;

typedef enum { LF_MAGNITUDE, LF_PHASE, LF_REAL, LF_IMAGINARY } lf_dicom_component;

/* One image, or one frame of a file. What the file does not say is 0. */
typedef struct {
    char series[68], image[68]; /* their UIDs */
    char description[68];
    int number, acquisition, instance, echo;
    double time, echo_time, trigger;
    lf_dicom_component component;

    int columns, rows, bits, stored_bits;
    bool is_signed, colour, placed;
    double position[3], axes[6], spacing[3]; /* LPS millimetres; without `placed` there is no position */
    double slope, intercept;
    uint64_t offset; /* of its pixels, if the file has them plain */
    bool big_endian; /* of those plain pixels */
    char fault[120]; /* why its pixels cannot be had, or "" */
} lf_dicom_slice;

#endif
