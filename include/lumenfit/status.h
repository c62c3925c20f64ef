/* How calls report failure. The library never prints, exits or aborts. A call that is given NULL where it needs a value
 * fails with LF_ERR_ARGUMENT; one that cannot fail gives NULL, 0 or "". */
#ifndef LUMENFIT_STATUS_H
#define LUMENFIT_STATUS_H

#ifdef __cplusplus
extern "C" {
#endif

#define LF_API __attribute__((visibility("default")))

typedef enum {
    LF_OK = 0,
    LF_ERR_ARGUMENT,  /* a value that the call cannot work with, such as a point outside the volume */
    LF_ERR_IO,        /* a file cannot be read or written */
    LF_ERR_FORMAT,    /* a file's content is damaged or of another kind */
    LF_ERR_MEMORY,    /* host or device memory ran out */
    LF_ERR_DEVICE,    /* the OpenCL device is missing or failed */
    LF_ERR_CANCELLED, /* the progress callback asked to stop */
} lf_status;

/* Filled when a call fails; pass NULL to get the status alone. Outputs are set only on success. */
typedef struct {
    char message[1024]; /* one sentence that names the cause */
} lf_error;

/* The library's version, as "major.minor.patch". */
LF_API const char *lf_version(void);

#ifdef __cplusplus
}
#endif
#endif
