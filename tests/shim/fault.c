/* A library for LD_PRELOAD that spoils one call of the process; fault.bash is how tests use it.
 *
 *   FAULT_CALLS   the calls to count, such as "linkat rename"
 *   FAULT_AT      which of them to spoil, from 1
 *   FAULT_ACTION  `fail` it, or `kill` the process just before it
 *   FAULT_MARK    a directory to make then, as proof that the run got so far
 *
 * `read` is pread; `rename` and `malloc` include their relatives. Standard error is left alone. */
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static const char *setting(const char *name)
{
    const char *value = getenv(name);

    return value ? value : "";
}

static bool is_spoiled(const char *call, int cause)
{
    static atomic_long count;

    if (!strstr(setting("FAULT_CALLS"), call) || ++count != strtol(setting("FAULT_AT"), NULL, 10))
        return false;
    mkdir(setting("FAULT_MARK"), 0777);
    if (strcmp(setting("FAULT_ACTION"), "kill") == 0)
        raise(SIGKILL);
    errno = cause;
    return true;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved

ssize_t write(int fd, const void *bytes, size_t size)
{
    return fd != STDERR_FILENO && is_spoiled("write", ENOSPC) ? -1 : REAL(write)(fd, bytes, size);
}

ssize_t pread(int fd, void *into, size_t size, off_t offset)
{
    return is_spoiled("read", EIO) ? -1 : REAL(pread)(fd, into, size, offset);
}

ssize_t pread64(int fd, void *into, size_t size, off64_t offset)
{
    return is_spoiled("read", EIO) ? -1 : REAL(pread64)(fd, into, size, offset);
}

int close(int fd)
{
    int status = REAL(close)(fd); /* Linux frees the descriptor even when it fails */

    return is_spoiled("close", EIO) ? -1 : status;
}

int fsync(int fd)
{
    return is_spoiled("fsync", EIO) ? -1 : REAL(fsync)(fd);
}

int linkat(int from_at, const char *from, int to_at, const char *to, int flags)
{
    return is_spoiled("linkat", ENOSPC) ? -1 : REAL(linkat)(from_at, from, to_at, to, flags);
}

int unlink(const char *path)
{
    return is_spoiled("unlink", EIO) ? -1 : REAL(unlink)(path);
}

int rename(const char *from, const char *to)
{
    return is_spoiled("rename", EIO) ? -1 : REAL(rename)(from, to);
}

int renameat2(int from_at, const char *from, int to_at, const char *to, unsigned flags)
{
    return is_spoiled("rename", EIO) ? -1 : REAL(renameat2)(from_at, from, to_at, to, flags);
}

void *malloc(size_t size)
{
    return is_spoiled("malloc", ENOMEM) ? NULL : REAL(malloc)(size);
}

void *calloc(size_t count, size_t size)
{
    return is_spoiled("malloc", ENOMEM) ? NULL : REAL(calloc)(count, size);
}

void *realloc(void *old, size_t size)
{
    return is_spoiled("malloc", ENOMEM) ? NULL : REAL(realloc)(old, size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return is_spoiled("malloc", ENOMEM) ? NULL : REAL(aligned_alloc)(alignment, size);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
