/* lumenfit view. The viewer is a program of its own, because loading its HTTP library, with GnuTLS, would double the
 * time that every other subcommand takes to start. */
#include "tools/cli/commands.h"
#include "tools/view/about.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int run(int argc, const char **argv)
{
    char self[PATH_MAX], viewer[PATH_MAX + 16];
    if (!realpath("/proc/self/exe", self))
        return fail("cannot find the folder that this command is in (%s)", strerror(errno));
    *strrchr(self, '/') = 0;
    snprintf(viewer, sizeof viewer, "%s/lumenfit-view", self);
    argv[0] = viewer;
    execv(viewer, (char *const *)argv);
    if (errno != ENOENT)
        return fail("%s: cannot run it (%s)", viewer, strerror(errno));
    if (argc > 1 && strcmp(argv[1], "--help") == 0)
        parse_arguments(&view_command, argc, argv, (struct poptOption[]){POPT_TABLEEND}, 0, argc);
    return fail("%s is missing. %.*s", viewer, (int)strlen(view_command.details) - 1, view_command.details);
}

const command view_command = {
    .name = "view",
    .operands = VIEW_OPERANDS,
    .about = VIEW_ABOUT,
    .details = "The viewer was not built: it needs npm, with its registry in reach, and libmicrohttpd.\n"
               "Install the Debian packages npm and libmicrohttpd-dev, and run ./setup again.\n",
    .run = run};
