#include "tools/common/outputs.h"

#include "lib/base/array.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char **paths; /* ends in NULL, or is NULL */
static output_options options;
static const char *const *inputs[8];

struct poptOption output_table[] = {
    {"output", 'o', POPT_ARG_ARGV, &paths, 0, "a file to write, chosen by its ending; may be repeated", "FILE"},
    {"round", 0, POPT_ARG_NONE, &options.round, 0, "use the network's circles, not the scan's outlines", NULL},
    {"extend", 0, POPT_ARG_DOUBLE, &options.extension, 0, "extend a surface's ends by so many diameters", "N"},
    {"open", 0, POPT_ARG_NONE, &options.open, 0, "leave a surface's ends without caps", NULL},
    {"fineness", 0, POPT_ARG_DOUBLE, &options.fineness, 0, "2 halves the edges of a surface's triangles", "X"},
    {"along", 0, POPT_ARG_STRING, &options.along, 0, "what to straighten (default: the longest branch)",
     "BRANCH|FROM,TO"},
    POPT_TABLEEND};

bool any_outputs(void)
{
    return paths;
}

output_options chosen_options(void)
{
    return options;
}

unsigned output_needs(void)
{
    unsigned needs = 0;
    for (const char **path = paths; path && *path; path++)
        needs |= find_output_kind(*path)->needs;
    return needs;
}

void protect_inputs(const char *const *more)
{
    for (int list = 0; more && list < LF_COUNT(inputs); list++)
        if (!inputs[list]) {
            inputs[list] = more;
            return;
        }
}

static bool is_input(const struct stat *file)
{
    struct stat other;
    for (int list = 0; list < LF_COUNT(inputs); list++)
        for (const char *const *input = inputs[list]; input && *input; input++)
            if (stat(*input, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino)
                return true;
    return false;
}

int check_writable(const char *path)
{
    struct stat about;
    bool exists = stat(path, &about) == 0;
    if (exists && is_input(&about))
        return fail("%s: this is one of the inputs, and would be overwritten; choose another name", path);
    if (exists && !S_ISREG(about.st_mode))
        return fail("%s: this is a folder or a device, not a file", path);
    char *copy = strdup(path);
    int code = !copy ? ENOMEM : access(dirname(copy), W_OK) == 0 ? 0 : errno;
    free(copy);
    return code ? fail("%s: cannot write in its folder (%s)", path, strerror(code)) : EXIT_DONE;
}

int check_outputs(const command *self)
{
    for (const char **path = paths; path && *path; path++) {
        if (!find_output_kind(*path))
            usage_error(self, "%s: no output has this ending; `lumenfit export --help` lists them", *path);
        if (check_writable(*path) != EXIT_DONE)
            return EXIT_FAILED;
    }
    return EXIT_DONE;
}

int write_outputs(results *from)
{
    from->options = options;
    from->command_line = command_line();
    for (const char **path = paths; path && *path; path++) {
        lf_error err;
        if (write_output(from, find_output_kind(*path), *path, &err) != LF_OK)
            return fail("%s", err.message);
        if (from->note[0])
            warn("%s: %s", *path, from->note);
    }
    return EXIT_DONE;
}

void print_output_kinds(void)
{
    const output_kind *kind;
    puts("\nThe ending of an output's name chooses it:");
    for (size_t k = 0; (kind = output_kind_at(k)); k++)
        printf("  %-18s%s\n", kind->ending, kind->about);
}
