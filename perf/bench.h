/* What the parts of the benchmark share.  */
#ifndef BENCH_H
#define BENCH_H

#include "check.h"
#include "lib/base/vec.h"

#include <jansson.h>
#include <limits.h>
#include <lumenfit/lumenfit.h>

#define MAX_REPEATS 99

typedef struct {
    const char *name;
    char volume[PATH_MAX], points[PATH_MAX];
} input;

typedef struct {
    int device, repeats, only_outputs;
    const char *vmtk;    /* a Python that has VMTK, or NULL */
    const char *command; /* the lumenfit to time */
    const char *folder;  /* for files made on the way */
} settings;

/* Prints one figure, and keeps it for the JSON file. */
void record(const char *input_name, const char *what, double value, const char *unit);
json_t *recorded(void);

/* The median wall time of a program, after one run to warm up; 0 if it fails. */
double time_command(const settings *s, const char *const *argv);

/* Times the command beside gzip, the reference and VMTK. Returns gzip's time, or 0 if the volume is not gzipped. */
double bench_command(const settings *s, const input *in);

/* Times the library's stages beside the reference, and edits. */
void bench_library(const settings *s, const input *in, double gzip_seconds);

/* Times measures, grades, masks, surfaces, pictures and comparisons. */
void bench_outputs(const settings *s, const input *in);

/* Times ten times the vessel length, and ten times the volume round the same vessels. */
void bench_scaling(const settings *s);

#endif
