#define _GNU_SOURCE /* NOLINT: for POSIX_SPAWN_SETSID and environ */
#include "tools/view/launch.h"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

/* In a process group of its own, so that the Ctrl-C that ends the viewer leaves the user's other tabs open. */
int launch_browser(const char *address)
{
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t files;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    posix_spawn_file_actions_init(&files);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
    pid_t child;
    const char *const arguments[] = {"xdg-open", address, NULL};
    int code = posix_spawnp(&child, arguments[0], &files, &attributes, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return code;
}
