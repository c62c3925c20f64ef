/* Whole commands, each in a process of its own. */
#include "bench.h"
#include "lib/base/clock.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* Runs a program with both its outputs sent to a file. Returns its wall time, or 0 if it gave no result. */
static double run(const char *const *argv, const char *log)
{
    double start = lf_now();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child;
    int status = 1;
    if (posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    return WIFEXITED(status) && (WEXITSTATUS(status) == 0 || WEXITSTATUS(status) == 3) ? lf_now() - start : 0;
}

double time_command(const settings *s, const char *const *argv)
{
    double times[MAX_REPEATS];
    run(argv, "/dev/null");
    for (int r = 0; r < s->repeats; r++)
        times[r] = run(argv, "/dev/null");
    return lf_quantile(times, s->repeats, 0.5);
}

/* The number after the last line of a file that starts with `word`, or 0. */
static double number_after(const char *path, const char *word)
{
    char line[256];
    double number = 0;
    FILE *file = fopen(path, "r");
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, word, strlen(word)) == 0)
            number = strtod(line + strlen(word), NULL);
    if (file)
        fclose(file);
    return number;
}

double bench_command(const settings *s, const input *in)
{
    char output[PATH_MAX], again[PATH_MAX], log[PATH_MAX], device[16] = "auto";
    snprintf(output, sizeof output, "%s/network.json", s->folder);
    snprintf(again, sizeof again, "%s/again.json", s->folder);
    snprintf(log, sizeof log, "%s/log", s->folder);
    if (s->device >= 0)
        snprintf(device, sizeof device, "%d", s->device);
    /* GNU time reports the peak, since a child of this process would start with this one's. */
    const char *timed[] = {"time",     "-f", "peak %M", s->command, "extract", in->volume,
                           in->points, "-o", output,    "-d",       device,    NULL};
    double seconds = time_command(s, timed + 3);
    record(in->name, "command", 1e3 * seconds, "ms");
    if (run(timed, log) > 0)
        record(in->name, "command, peak memory", number_after(log, "peak") * 1024 / 1e6, "MB");
    record(in->name, "command, warm start",
           1e3 * time_command(
                     s, (const char *[]){s->command, "extract", in->volume, output, "-o", again, "-d", device, NULL}),
           "ms");
    record(in->name, "command, reference back end",
           1e3 * time_command(s, (const char *[]){s->command, "extract", in->volume, in->points, "-o", again, "-d",
                                                  "reference", NULL}),
           "ms");
    double gzip = time_command(s, (const char *[]){"gzip", "-dc", in->volume, NULL});
    if (gzip > 0) {
        record(in->name, "gzip -dc", 1e3 * gzip, "ms");
        record(in->name, "command over gzip -dc", seconds / gzip, "times");
    }
    double vmtk =
        s->vmtk ? run((const char *[]){s->vmtk, VMTK_SCRIPT, "extract", in->volume, in->points, "-o", again, NULL}, log)
                : 0;
    if (vmtk > 0) {
        vmtk = number_after(log, "total");
        record(in->name, "VMTK, without Python's start-up", 1e3 * vmtk, "ms");
        record(in->name, "VMTK over command", vmtk / seconds, "times");
    } else if (s->vmtk) {
        printf("  VMTK gave no result\n");
    }
    unlink(output);
    unlink(again);
    unlink(log);
    return gzip;
}
