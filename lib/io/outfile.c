#include "io/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "io/compress.h"
#include "io/fd.h"
#include "io/infile.h"

enum { WRITE_BACK_STEP = 8 * 1024 * 1024 };

/* How far a replacement has got, and so what there is to undo or clear away. */
enum placing {
    NAMELESS,
    PREPARED,  /* it has the temporary name */
    CREATED,   /* it has the target's name, which was free */
    EXCHANGED, /* it has the target's name, and the old file has the temporary one */
    REPLACED,  /* the old file is gone */
};

struct outfile {
    struct task task;
    struct pool *pool;
    struct error *error;
    char *path;
    char *directory; /* absolute, past any symbolic link, like the target */
    char *target;
    char *temporary;
    enum placing placing;
    bool exists;
    struct stat old;
    int inherited; /* the descriptor that the path stands for, or -1 */
    int fd;
    bool in_place;
    struct buffer filling;
    bool is_flushed;

    /* The task's, while `is_busy`. */
    bool is_busy;
    struct buffer sending;
    struct compressor *compressor;
    size_t unsynced;
    int write_errno;
};

static int inherited_descriptor(const char *path)
{
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    if (strcmp(path, "/dev/stderr") == 0)
        return STDERR_FILENO;
    if (text_starts_with(text_of(path), TEXT("/dev/fd/")))
        return (int)strtol(strrchr(path, '/') + 1, NULL, 10);
    return -1;
}

static void find_target(struct outfile *file)
{
    char *resolved = realpath(file->path, NULL);
    char *path = resolved ? resolved : xstrdup(file->path);
    const char *slash = strrchr(path, '/');
    char *name = xstrdup(slash ? slash + 1 : path);
    const char *directory = dirname(path);

    file->directory = realpath(directory, NULL);
    if (!file->directory)
        file->directory = xstrdup(directory);
    file->target = xprintf("%s/%s", file->directory, name);
    file->temporary = xprintf("%s/.%.200s.tjoin-new", file->directory, name);
    free(name);
    free(path);
}

static void write_buffer(struct outfile *file, struct buffer *buffer, enum flush flush)
{
    struct text bytes = buffer_text(buffer);

    buffer->size = 0;
    if (file->write_errno)
        return;
    if (file->compressor)
        bytes = compressor_run(file->compressor, bytes, flush);
    if (!write_all(file->fd, bytes))
        file->write_errno = errno;
    file->unsynced += bytes.size;
    if (!file->in_place && file->unsynced >= WRITE_BACK_STEP) {
        sync_file_range(file->fd, 0, 0, SYNC_FILE_RANGE_WRITE); /* leaves less for the fsync */
        file->unsynced = 0;
    }
}

static void write_in_background(struct task *task)
{
    struct outfile *file = (struct outfile *)task;

    pool_unlock(file->pool);
    write_buffer(file, &file->sending, FLUSH_NONE);
    pool_lock(file->pool);
    file->is_busy = false;
}

struct outfile *outfile_new(const char *path, struct pool *pool, struct error *error)
{
    struct outfile *file = xmalloc(sizeof *file);

    *file = (struct outfile){.task.run = write_in_background,
                             .pool = pool,
                             .error = error,
                             .path = xstrdup(strcmp(path, "-") == 0 ? "standard output" : path),
                             .inherited = inherited_descriptor(path),
                             .fd = -1,
                             .is_flushed = true};
    if (file->inherited >= 0) {
        file->exists = fstat(file->inherited, &file->old) == 0;
    } else {
        file->exists = stat(path, &file->old) == 0;
        find_target(file);
    }
    return file;
}

static void tidy_names(const struct outfile *file)
{
    bool is_unwanted = failed(file->error);

    if (file->placing == EXCHANGED && is_unwanted)
        rename(file->temporary, file->target);
    else if (file->placing == CREATED && is_unwanted)
        unlink(file->target);
    else if (file->placing == PREPARED || file->placing == EXCHANGED)
        unlink(file->temporary);
}

void outfile_free(struct outfile *file)
{
    if (file->fd >= 0)
        close(file->fd);
    tidy_names(file);
    compressor_free(file->compressor);
    buffer_free(&file->filling);
    buffer_free(&file->sending);
    free(file->temporary);
    free(file->target);
    free(file->directory);
    free(file->path);
    free(file);
}

const char *outfile_path(const struct outfile *file)
{
    return file->path;
}

bool outfile_overwrites(const struct outfile *file, const struct stat *other)
{
    return file->exists && same_file(&file->old, other) &&
           (S_ISREG(other->st_mode) || S_ISFIFO(other->st_mode));
}

bool outfile_collides(const struct outfile *file, const struct outfile *other)
{
    if (file->inherited >= 0 && other->inherited >= 0) /* 2>&1 is the user's own doing */
        return file->inherited == other->inherited;
    if (other->exists)
        return outfile_overwrites(file, &other->old);
    return file->target && other->target && strcmp(file->target, other->target) == 0;
}

static int open_replacement(const struct outfile *file)
{
    if (file->exists && access(file->target, W_OK) < 0)
        return -1;
    int fd = open_nameless(file->directory, 0666);

    /* What only its owner could read must stay so. Giving a file away takes root. */
    if (fd >= 0 && file->exists) {
        bool has_group = fchown(fd, file->old.st_uid, file->old.st_gid) == 0 ||
                         fchown(fd, (uid_t)-1, file->old.st_gid) == 0;

        fchmod(fd, file->old.st_mode & (has_group ? 0777 : 0707));
    }
    return fd;
}

bool outfile_open(struct outfile *file, bool in_place)
{
    file->in_place =
        in_place || file->inherited >= 0 || (file->exists && !S_ISREG(file->old.st_mode));
    if (file->inherited >= 0)
        file->fd = fcntl(file->inherited, F_DUPFD_CLOEXEC, 0);
    else if (file->in_place)
        file->fd = open(file->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, 0666);
    else
        file->fd = open_replacement(file);
    if (file->fd < 0)
        return fail_errno(file->error, "%s: cannot create", file->path);
    file->compressor = compressor_for(file->path);
    return true;
}

struct buffer *outfile_buffer(struct outfile *file)
{
    return &file->filling;
}

static bool fail_to_write(struct outfile *file)
{
    return fail_errno(file->error, "%s: cannot write", file->path);
}

static bool check_writes(struct outfile *file)
{
    errno = file->write_errno;
    return !errno || fail_to_write(file);
}

void outfile_send(struct outfile *file)
{
    struct buffer full = file->filling;

    pool_lock(file->pool);
    pool_start(file->pool);
    while (file->is_busy)
        pool_help(file->pool);
    check_writes(file);
    file->filling = file->sending;
    file->sending = full;
    file->is_busy = true;
    file->is_flushed = false;
    pool_submit(file->pool, &file->task);
    pool_unlock(file->pool);
}

static bool write_now(struct outfile *file, enum flush flush)
{
    pool_lock(file->pool);
    while (file->is_busy)
        pool_help(file->pool);
    pool_unlock(file->pool);
    write_buffer(file, &file->filling, flush);
    file->is_flushed = true;
    return check_writes(file);
}

void outfile_flush(struct outfile *file)
{
    if (file->in_place && file->fd >= 0 && (file->filling.size || !file->is_flushed))
        write_now(file, FLUSH_SYNC);
}

static bool close_file(struct outfile *file)
{
    int status = close(file->fd);

    file->fd = -1;
    return status == 0 || fail_to_write(file);
}

bool outfile_finish(struct outfile *file)
{
    if (!write_now(file, FLUSH_END))
        return false;
    if (file->in_place)
        return close_file(file);
    return fsync(file->fd) == 0 || fail_to_write(file);
}

bool outfile_prepare(struct outfile *file)
{
    if (file->in_place)
        return true;
    file->placing = PREPARED;
    unlink(file->temporary); /* from a run that was killed just here */
    return (name_file(file->fd, file->temporary) || fail_to_write(file)) && close_file(file);
}

/* Keeps the old file if it can. NFS and some others can't exchange names. */
static enum placing take_name(const struct outfile *file)
{
    struct stat old;
    bool is_taken = lstat(file->target, &old) == 0;

    if (is_taken && !S_ISDIR(old.st_mode)) {
        if (renameat2(AT_FDCWD, file->temporary, AT_FDCWD, file->target, RENAME_EXCHANGE) == 0)
            return EXCHANGED;
        if (errno != EINVAL)
            return PREPARED;
    }
    if (rename(file->temporary, file->target) < 0)
        return PREPARED;
    return is_taken ? REPLACED : CREATED;
}

bool outfile_commit(struct outfile *file)
{
    if (file->in_place)
        return true;
    file->placing = take_name(file);
    if (file->placing == PREPARED)
        return fail_errno(file->error, "%s: cannot replace", file->path);

    /* The file is in place whatever happens here; not every directory can be read or synced. */
    int directory = open(file->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory >= 0) {
        fsync(directory);
        close(directory);
    }
    return true;
}

const char *outfile_target(const struct outfile *file)
{
    return file->exists && !S_ISREG(file->old.st_mode) ? NULL : file->target;
}
