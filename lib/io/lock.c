#include "io/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/memory.h"
#include "io/infile.h"

/* The last holder may have removed the file between our opening and our locking it. */
static bool is_still_named(int fd, const char *path)
{
    struct stat opened, named;

    return fstat(fd, &opened) == 0 && stat(path, &named) == 0 && same_file(&opened, &named);
}

bool lock_take(struct lock *lock, const char *target, const char *name, struct error *error)
{
    const char *slash = strrchr(target, '/');
    char *path = xprintf("%.*s/.%.200s.lock", (int)(slash - target), target, slash + 1);

    while (!failed(error)) {
        int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);

        if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0) {
            if (is_still_named(fd, path)) {
                *lock = (struct lock){path, fd};
                return true;
            }
        } else if (errno == EWOULDBLOCK) {
            fail(error, "%s: locked: another run is using it", name);
        } else {
            fail_errno(error, "%s: cannot lock", name);
        }
        if (fd >= 0)
            close(fd);
    }
    free(path);
    return false;
}

void lock_release(struct lock *lock)
{
    if (!lock->path)
        return;
    unlink(lock->path);
    close(lock->fd);
    free(lock->path);
}
