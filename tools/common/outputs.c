#include "tools/common/outputs.h"

#include "lib/base/array.h"
#include "lib/base/file.h"
#include "lib/base/text.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char **paths; /* ends in NULL, or is NULL */
static output_options options;
static const char *const *inputs[8];
static LF_ARRAY(const char *) checked; /* every file that the command means to write */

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

static int refuse_input(const char *path)
{
    return fail("%s: this is one of the inputs, and would be overwritten; choose another name", path);
}

int check_writable(const char *path)
{
    struct stat about;
    lf_error err;
    if (stat(path, &about) == 0 && is_input(&about))
        return refuse_input(path);
    if (lf_check_writable(path, &err) != LF_OK)
        return fail("%s: %s", path, err.message);
    return LF_PUSH(checked, path) ? EXIT_DONE : fail("out of memory");
}

int protect_sources(const lf_volume *volume)
{
    LF_EACH (const char *, path, checked)
        if (lf_volume_was_read_from(volume, *path))
            return refuse_input(*path);
    return EXIT_DONE;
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

int write_one(results *from, const output_kind *kind, const char *path)
{
    lf_error err;
    if (write_output(from, kind, path, &err) != LF_OK)
        return fail("%s%s%s%s", strstr(err.message, path) ? "" : path, strstr(err.message, path) ? "" : ": ",
                    err.message, access(path, F_OK) == 0 ? "; the file there is an older one" : "");
    if (from->note[0])
        warn("%s: %s", path, from->note);
    return EXIT_DONE;
}

/* The network goes first, since all else can be made from it. */
int write_outputs(results *from)
{
    from->options = options;
    from->command_line = command_line();
    lf_text written = {0};
    int code = EXIT_DONE;
    for (int pass = 0; pass < 2; pass++)
        for (const char **path = paths; path && *path; path++) {
            const output_kind *kind = find_output_kind(*path);
            if ((kind == network_outputs) != (pass == 0))
                continue;
            if (write_one(from, kind, *path) == EXIT_DONE)
                lf_text_print(&written, "%s%s", written.size ? ", " : "", *path);
            else
                code = EXIT_FAILED;
        }
    if (code != EXIT_DONE && written.size)
        fail("only these were written: %s", written.at);
    free(written.at);
    return code;
}

void print_output_kinds(void)
{
    const output_kind *kind;
    puts("\nThe ending of an output's name chooses it:");
    for (size_t k = 0; (kind = output_kind_at(k)); k++)
        printf("  %-18s%s\n", kind->ending, kind->about);
}
