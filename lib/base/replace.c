/* Replacing a file whole or not at all, with nothing left behind. */
#define _GNU_SOURCE /* NOLINT: for O_TMPFILE */
#include "lib/base/error.h"
#include "lib/base/file.h"
#include "lib/base/interrupts.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define MAX_LINKS 40
#define ACL "system.posix_acl_access"

typedef struct {
    char path[PATH_MAX], folder[PATH_MAX]; /* past any symbolic links; the folder ends in a slash */
    bool exists;
    struct stat about;
} target;

/* Unlike realpath(), this also follows a link to a file that is yet to be made. Returns an errno. */
static int follow_links(const char *path, target *to)
{
    if (snprintf(to->path, PATH_MAX, "%s%s", strchr(path, '/') ? "" : "./", path) >= PATH_MAX)
        return ENAMETOOLONG;
    for (int links = 0; links < MAX_LINKS; links++) {
        char next[PATH_MAX];
        snprintf(to->folder, PATH_MAX, "%.*s", (int)(strrchr(to->path, '/') + 1 - to->path), to->path);
        const ssize_t length = readlink(to->path, next, sizeof next);
        if (length < 0)
            return 0;
        if (snprintf(to->path, PATH_MAX, "%s%.*s", next[0] == '/' ? "" : to->folder, (int)length, next) >= PATH_MAX)
            return ENAMETOOLONG;
    }
    return ELOOP;
}

static lf_status find_target(const char *path, target *to, lf_error *err)
{
    to->exists = stat(path, &to->about) == 0;
    const int fault = to->exists || errno == ENOENT ? follow_links(path, to) : errno;
    if (fault)
        return LF_FAIL(err, LF_ERR_IO, "cannot write it (%s)", strerror(fault));
    if (to->exists && !S_ISREG(to->about.st_mode))
        return LF_FAIL(err, LF_ERR_IO, "cannot write it: this is a folder or a device, not a file");
    if (to->exists && (!(to->about.st_mode & 0222) || access(path, W_OK) != 0))
        return LF_FAIL(err, LF_ERR_IO, "this file is read-only; choose another name, or make it writable");
    if (access(to->folder, W_OK) != 0)
        return LF_FAIL(err, LF_ERR_IO, "cannot write in its folder (%s)", strerror(errno));
    return LF_OK;
}

lf_status lf_check_writable(const char *path, lf_error *err)
{
    target to;
    return find_target(path, &to, err);
}

/* Nobody may read the new file who could not read the old one. File systems without owners refuse these calls. */
static void keep_access(int file, const target *to)
{
    char list[4096];
    const bool grouped =
        fchown(file, to->about.st_uid, to->about.st_gid) == 0 || fchown(file, (uid_t)-1, to->about.st_gid) == 0;
    const ssize_t size = getxattr(to->path, ACL, list, sizeof list);
    if (size > 0)
        fsetxattr(file, ACL, list, (size_t)size, 0);
    else
        fremovexattr(file, ACL);
    fchmod(file, to->about.st_mode & (grouped ? 0777 : 0707));
}

/* Returns an errno. */
static int fill(int file, const target *to, const char *data, size_t size)
{
    if (to->exists)
        keep_access(file, to);
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(file, data + done, size - done);
        if (written < 0 && errno != EINTR)
            return errno;
        done += written < 0 ? 0 : (size_t)written;
    }
    return 0;
}

/* Gives the filled file `unnamed`, or else a new one, a temporary name and then the target's. Returns an errno. */
static int put_in_place(int unnamed, const target *to, const void *data, size_t size)
{
    static atomic_uint serial;
    char handle[32], temporary[PATH_MAX + 64];
    snprintf(handle, sizeof handle, "/proc/self/fd/%d", unnamed);
    snprintf(temporary, sizeof temporary, "%s.lumenfit-%ld-%u.tmp", to->folder, (long)getpid(), serial++);
    int fault = 0;
    if (unnamed < 0 || linkat(AT_FDCWD, handle, AT_FDCWD, temporary, AT_SYMLINK_FOLLOW) != 0) {
        const int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, to->exists ? 0600 : 0666);
        if (file < 0)
            return errno;
        fault = fill(file, to, data, size);
        if (close(file) != 0 && !fault)
            fault = errno;
    }
    if (!fault && rename(temporary, to->path) != 0)
        fault = errno;
    if (fault)
        unlink(temporary);
    return fault;
}

/* A file without a name vanishes with the process, however that ends. Network file systems have no such files. */
lf_status lf_file_write(const char *path, const void *data, size_t size, lf_error *err)
{
    target to;
    LF_TRY(find_target(path, &to, err));
    const int unnamed = open(to.folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, to.exists ? 0600 : 0666);
    int fault = unnamed < 0 ? 0 : fill(unnamed, &to, data, size);
    if (!fault) {
        const sigset_t before = lf_hold_interrupts();
        fault = put_in_place(unnamed, &to, data, size);
        lf_allow_interrupts(&before);
    }
    if (unnamed >= 0)
        close(unnamed);
    return fault ? LF_FAIL(err, LF_ERR_IO, "cannot write it (%s)", strerror(fault)) : LF_OK;
}
