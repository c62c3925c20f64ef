/* What the command, the viewer and the Slicer module share. Of the library, they use only the public headers and
 * lib/base. */
#ifndef COMMAND_H
#define COMMAND_H

#include <lumenfit/lumenfit.h>
#include <popt.h>
#include <pthread.h>
#include <semaphore.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_UNSUPPORTED };

typedef struct {
    const char *name, *operands, *about;
    const char *details; /* follows the options in --help */
    int (*run)(int argc, const char **argv);
    void (*more_help)(void); /* prints what goes before the details; may be NULL */
} command;

/* Reads the options into their variables, and returns the other arguments, from `least` to `most` of them and then a
 * NULL. It exits after --help or a mistake. The strings stay valid to the end of the program. */
const char **parse_arguments(const command *self, int argc, const char **argv, struct poptOption *options, int least,
                             int most);

/* The subcommand and the arguments that were parsed, as one line. */
const char *command_line(void);

/* Reports a mistake in the arguments, and exits. */
__attribute__((format(printf, 2, 3))) _Noreturn void usage_error(const command *self, const char *format, ...);

/* Reports a failure, and returns EXIT_FAILED. */
__attribute__((format(printf, 1, 2))) int fail(const char *format, ...);

__attribute__((format(printf, 1, 2))) void warn(const char *format, ...);

/* The exit status: `code`, or a reported failure if anything that was printed has been lost. */
int finish_printing(int code);

#define DEVICE_OPTION(variable)                                                                                        \
    {                                                                                                                  \
        "device", 'd', POPT_ARG_STRING, &(variable), 0,                                                                \
            "auto (the default), reference, or a number from `lumenfit devices`", "WHICH"                              \
    }
#define SEED_OPTION(variable)                                                                                          \
    {                                                                                                                  \
        "seed", 0, POPT_ARG_LONG, &(variable), 0, "chooses the phantom's shape and noise ", "N"                        \
    }

/* The argument of lf_device_open() for the text of --device, which may be NULL. */
int parse_device(const command *self, const char *text);

typedef struct {
    int which;
    pthread_t thread;
    bool threaded;
    sem_t done;
    struct timespec start;
    lf_device *device;
    lf_status status;
    lf_error error;
} opening;

/* Opens a device in a thread. Finishing says so if the kernels are being compiled; it reports a failure, and then
 * returns NULL. open_now() does both. */
void start_opening(opening *self, int which);
lf_device *finish_opening(opening *self, bool quiet);
lf_device *open_now(int which);

/* A bar on a terminal's standard error, which appears only once the work has lasted half a second. */
typedef struct {
    double start, drawn;
} progress_bar;

bool show_progress(void *bar, const char *stage, double fraction);
void clear_progress(progress_bar *bar);

/* Prints the size of a fitted network; then also what was learnt of the scan, the device and the time. */
void print_network(const lf_network *network);
void print_summary(const lf_network *network, const lf_device *device, double seconds);

/* Warns of each stretch that the image does not support, and returns the exit status. */
int report_gaps(const lf_network *network);

#endif
