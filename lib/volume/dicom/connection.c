/* Starting the DICOM reader, and talking to it. */
#define _GNU_SOURCE /* NOLINT: for dladdr */
#include "lib/base/error.h"
#include "lib/volume/dicom/dicom.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static char program[PATH_MAX + sizeof LF_DICOM_READER];

/* As the library is loaded, since its path may be relative to a working folder that changes later. */
__attribute__((constructor)) static void find_program(void)
{
    Dl_info library;
    if (dladdr(program, &library) && realpath(library.dli_fname, program))
        memcpy(strrchr(program, '/') + 1, LF_DICOM_READER, sizeof LF_DICOM_READER);
}

void lf_dicom_hang_up(lf_dicom_reader *reader)
{
    if (!reader->process)
        return;
    shutdown(reader->socket, SHUT_RDWR); /* a fork of this process may hold the socket too */
    close(reader->socket);
    while (waitpid(reader->process, NULL, 0) < 0 && errno == EINTR)
        ;
    *reader = (lf_dicom_reader){0};
}

lf_status lf_dicom_receive(lf_dicom_reader *reader, void *data, size_t size, lf_error *err)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got = recv(reader->socket, (char *)data + done, size - done, MSG_WAITALL);
        if (got == 0 || (got < 0 && errno != EINTR)) {
            lf_dicom_hang_up(reader);
            return LF_FAIL(err, LF_ERR_FORMAT, "it is damaged or truncated");
        }
        done += got < 0 ? 0 : (size_t)got;
    }
    return LF_OK;
}

/* Returns an errno. */
static int spawn(int socket, pid_t *process)
{
    posix_spawn_file_actions_t actions;
    int fault = posix_spawn_file_actions_init(&actions);
    if (fault)
        return fault;
    fault = posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    for (int stream = STDOUT_FILENO; !fault && stream <= STDERR_FILENO; stream++)
        fault = posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_WRONLY, 0);
    if (!fault)
        fault = posix_spawn(process, program, &actions, NULL, (char *[]){program, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    return fault;
}

static lf_status start(lf_dicom_reader *reader, lf_error *err)
{
    int ends[2];
    pid_t process = 0;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return LF_FAIL(err, LF_ERR_IO, "cannot start the DICOM reader (%s)", strerror(errno));
    const int fault = spawn(ends[1], &process);
    close(ends[1]);
    if (fault) {
        close(ends[0]);
        return LF_FAIL(err, LF_ERR_IO, "reading DICOM needs %s, which comes with the library and cannot be run (%s)",
                       program, strerror(fault));
    }
    *reader = (lf_dicom_reader){process, ends[0]};
    lf_dicom_reply greeting;
    if (lf_dicom_receive(reader, &greeting, sizeof greeting, NULL) != LF_OK)
        return LF_FAIL(err, LF_ERR_IO, "reading DICOM needs %s, which does not start; run it to see why", program);
    return LF_OK;
}

lf_status lf_dicom_ask(lf_dicom_reader *reader, const char *path, bool pixels, uint64_t *size, lf_error *err)
{
    if (!reader->process)
        LF_TRY(start(reader, err));
    lf_dicom_request request = {.pixels = pixels};
    snprintf(request.path, sizeof request.path, "%s", path);
    if (send(reader->socket, &request, sizeof request, MSG_NOSIGNAL) != sizeof request)
        return LF_FAIL(err, LF_ERR_IO, "the DICOM reader was stopped");
    lf_dicom_reply reply;
    LF_TRY(lf_dicom_receive(reader, &reply, sizeof reply, err));
    *size = reply.size;
    return reply.fault[0] ? LF_FAIL(err, LF_ERR_FORMAT, "%.*s", (int)sizeof reply.fault, reply.fault) : LF_OK;
}
