#include "io/fd.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

bool write_all(int fd, struct text bytes)
{
    while (bytes.size) {
        ssize_t written = write(fd, bytes.data, bytes.size);

        if (written >= 0)
            bytes = text_after(bytes, (size_t)written);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool read_at(int fd, off_t *offset, void *into, size_t size)
{
    for (char *at = into, *end = at + size; at < end;) {
        ssize_t got = pread(fd, at, (size_t)(end - at), *offset);

        if (got == 0)
            errno = ENODATA;
        if (got <= 0)
            return false;
        at += got;
        *offset += got;
    }
    return true;
}

void free_range(int fd, off_t offset, size_t size)
{
    fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset, (off_t)size);
}

bool fail_temporary(struct error *error, const char *directory)
{
    return fail_errno(error, "%s: cannot spill there (see --temp-dir and --memory)", directory);
}

int open_nameless(const char *directory, mode_t mode)
{
    char path[PATH_MAX];
    int fd = open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);

    if (fd >= 0 || errno != EOPNOTSUPP)
        return fd;
    /* NFS and some others lack O_TMPFILE. */
    snprintf(path, sizeof path, "%s/.tjoin-%ld", directory, (long)getpid());
    fd = open(path, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
    if (fd >= 0)
        unlink(path);
    return fd;
}

static bool copy_file(int from, const char *path)
{
    struct stat status;
    off_t offset = 0;

    if (fstat(from, &status) < 0)
        return false;
    int to = open(path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, status.st_mode & 0777);
    if (to < 0)
        return false;
    while (offset < status.st_size && sendfile(to, from, &offset, INT_MAX) > 0)
        continue;
    bool is_whole = offset == status.st_size && fsync(to) == 0;
    return close(to) == 0 && is_whole;
}

bool name_file(int fd, const char *path)
{
    char self[32];

    snprintf(self, sizeof self, "/proc/self/fd/%d", fd);
    /* A file that once had a name can't be linked again, nor any file without /proc. */
    return linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0 ||
           (errno == ENOENT && copy_file(fd, path));
}
