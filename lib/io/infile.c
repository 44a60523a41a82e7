#include "io/infile.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <poll.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "io/fd.h"

enum { PIPE_CAPACITY = 1024 * 1024 };

/* One for each reader of a pipe, in a ring. Whoever reads the pipe copies to the others. */
struct tee {
    struct tee *next;
    pthread_mutex_t *lock;
    pthread_mutex_t first_lock;
    struct buffer backlog;
    size_t taken;
};

struct reading {
    struct source source;
    struct infile *file;
    int fd;
    off_t offset;
    char last[64]; /* before the offset, in a followed file */
    size_t last_size;
};

static bool is_standard_input(const struct infile *file)
{
    return strcmp(file->path, "-") == 0;
}

/* Not to be taken for a pipe, which would make the run a live one. */
static bool is_empty_by_nature(const struct infile *file)
{
    return S_ISDIR(file->status.st_mode) ||
           (S_ISCHR(file->status.st_mode) && file->status.st_rdev == makedev(1, 3)); /* /dev/null */
}

static int open_file(const struct infile *file)
{
    if (is_standard_input(file))
        return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    return open(file->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
}

static void join_tee(struct infile *file, struct infile *const *earlier, size_t count)
{
    struct tee *tee = file->tee = xcalloc(1, sizeof *tee);

    pthread_mutex_init(&tee->first_lock, NULL);
    tee->lock = &tee->first_lock;
    tee->next = tee;
    for (size_t i = 0; i < count && tee->next == tee; i++) {
        struct tee *twin = earlier[i]->tee;

        if (twin && same_file(&earlier[i]->status, &file->status)) {
            tee->lock = twin->lock;
            tee->next = twin->next;
            twin->next = tee;
        }
    }
}

bool infile_open(struct infile *file, const char *path, struct infile *const *earlier,
                 size_t earlier_count, struct error *error)
{
    *file = (struct infile){.path = path, .pipe = -1, .read_limit = SIZE_MAX};
    int fd = open_file(file);

    if (fd < 0)
        return fail_errno(error, "%s", path);
    fstat(fd, &file->status);
    if (S_ISREG(file->status.st_mode) || is_empty_by_nature(file)) {
        file->start = lseek(fd, 0, SEEK_CUR);
        close(fd);
        return true;
    }
    file->pipe = fd;
    fcntl(fd, F_SETPIPE_SZ, PIPE_CAPACITY); /* only a wish */
    join_tee(file, earlier, earlier_count);
    return true;
}

void infile_close(struct infile *file)
{
    if (file->pipe >= 0)
        close(file->pipe);
    if (file->tee)
        buffer_free(&file->tee->backlog);
    free(file->tee);
}

/* The directory tells of a new file under the name, the file of its growth under any name. */
static bool watch(const struct infile *file)
{
    char *path = xstrdup(file->path);
    bool is_watched = inotify_add_watch(file->pipe, file->path, IN_MODIFY) >= 0 &&
                      inotify_add_watch(file->pipe, dirname(path), IN_CREATE | IN_MOVED_TO) >= 0;

    free(path);
    return is_watched;
}

bool infile_follow(struct infile *file, struct error *error)
{
    if (!S_ISREG(file->status.st_mode))
        return true;
    if (is_standard_input(file))
        file->path = "/dev/stdin";
    file->is_followed = true;
    file->pipe = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    return (file->pipe >= 0 && watch(file)) || fail_errno(error, "%s: cannot follow", file->path);
}

void infile_rewind(struct infile *file)
{
    file->start = 0;
    stat(file->path, &file->status);
}

/* Standard input can't be made non-blocking without upsetting whoever shares it, and a FIFO that
 * has had no writer yet reads as ended. Asking poll first is right for both. */
static ssize_t read_if_ready(int fd, char *into, size_t size, struct error *error)
{
    if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0) <= 0)
        return SOURCE_WAIT;
    ssize_t got = read(fd, into, size);
    if (got >= 0)
        return got;
    if (errno == EAGAIN || errno == EINTR)
        return SOURCE_WAIT;
    fail_errno(error, "cannot read");
    return SOURCE_FAILED;
}

static ssize_t take_backlog(struct tee *tee, char *into, size_t size)
{
    size = MIN(size, tee->backlog.size - tee->taken);
    memcpy(into, tee->backlog.data + tee->taken, size);
    tee->taken += size;
    if (tee->taken * 2 >= tee->backlog.size) {
        buffer_drop_front(&tee->backlog, tee->taken);
        tee->taken = 0;
    }
    return (ssize_t)size;
}

static ssize_t read_pipe(struct source *source, char *into, size_t size, struct error *error)
{
    const struct infile *file = ((struct reading *)source)->file;
    struct tee *tee = file->tee;
    ssize_t got;

    size = MIN(size, file->read_limit);
    pthread_mutex_lock(tee->lock);
    if (tee->backlog.size) {
        got = take_backlog(tee, into, size);
    } else {
        got = read_if_ready(file->pipe, into, size, error);
        for (struct tee *twin = tee->next; got > 0 && twin != tee; twin = twin->next)
            buffer_add(&twin->backlog, into, (size_t)got);
    }
    pthread_mutex_unlock(tee->lock);
    return got;
}

bool infile_has_backlog(const struct infile *file)
{
    if (!file->tee || file->tee->next == file->tee)
        return false;
    pthread_mutex_lock(file->tee->lock);
    bool has_backlog = file->tee->backlog.size > 0;
    pthread_mutex_unlock(file->tee->lock);
    return has_backlog;
}

static bool reopen(struct reading *reading, struct error *error)
{
    struct stat status;

    reading->fd = open_file(reading->file);
    if (reading->fd < 0 || fstat(reading->fd, &status) < 0)
        return fail_errno(error, "cannot open");
    if (reading->file->is_followed)
        reading->file->status = status;
    return same_file(&status, &reading->file->status) ||
           fail(error, "the file was replaced while it was being read");
}

static void put_down(struct reading *reading)
{
    if (reading->fd >= 0)
        close(reading->fd);
    reading->fd = -1;
}

static bool has_shrunk(const struct reading *reading)
{
    struct stat status;

    /* Files under /sys claim a size that they never reach, and those under /proc claim none. */
    return fstat(reading->fd, &status) == 0 && status.st_size < reading->file->status.st_size;
}

static ssize_t read_regular(struct source *source, char *into, size_t size, struct error *error)
{
    struct reading *reading = (struct reading *)source;

    if (is_empty_by_nature(reading->file))
        return SOURCE_END;
    if (reading->fd < 0 && !reopen(reading, error))
        return SOURCE_FAILED;
    ssize_t got = pread(reading->fd, into, MIN(size, reading->file->read_limit), reading->offset);
    if (got < 0)
        fail_errno(error, "cannot read");
    else if (got == 0 && !reading->file->is_followed && has_shrunk(reading))
        fail(error, "the file shrank while it was being read");
    else
        reading->offset += got;
    if (reading->file->is_crowded)
        put_down(reading);
    return failed(error) ? SOURCE_FAILED : got;
}

/* A file that is truncated and soon grows again is known by its last bytes having changed. */
static bool is_intact(const struct reading *reading)
{
    char now[sizeof reading->last];
    off_t offset = reading->offset - (off_t)reading->last_size;

    return reading->fd < 0 || (read_at(reading->fd, &offset, now, reading->last_size) &&
                               memcmp(now, reading->last, reading->last_size) == 0);
}

static bool has_successor(const struct infile *file)
{
    struct stat named;

    watch(file);
    return stat(file->path, &named) == 0 && named.st_size > 0 && !same_file(&named, &file->status);
}

static ssize_t read_followed(struct source *source, char *into, size_t size, struct error *error)
{
    struct reading *reading = (struct reading *)source;
    char events[4096];

    while (read(reading->file->pipe, events, sizeof events) > 0)
        continue;
    if (!is_intact(reading))
        return SOURCE_END;

    /* Asked first: once the writer has moved on, what is left here is all there will be. */
    bool is_over = has_successor(reading->file) && reading->fd >= 0;
    ssize_t got = read_regular(source, into, size, error);
    if (got > 0) {
        off_t offset = MAX(reading->offset - (off_t)sizeof reading->last, 0);

        reading->last_size = (size_t)(reading->offset - offset);
        read_at(reading->fd, &offset, reading->last, reading->last_size);
    }
    return got == SOURCE_END && !is_over ? SOURCE_WAIT : got;
}

static void close_reading(struct source *source)
{
    put_down((struct reading *)source);
    free(source);
}

struct source *infile_read(struct infile *file)
{
    struct reading *reading = xmalloc(sizeof *reading);

    *reading = (struct reading){.source = {file->tee ? read_pipe : read_regular, close_reading},
                                .file = file,
                                .fd = -1,
                                .offset = file->start};
    if (file->is_followed)
        reading->source.read = read_followed;
    return &reading->source;
}
