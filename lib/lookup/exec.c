/* A shell command that answers each line of its input, a JSON array of key parts, with a line of
 * JSON rows. It has a process group of its own, so that an interrupt from the terminal leaves it
 * answering while a live run ends, and so that all of it can be killed when it hangs. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "lookup/rows.h"

enum { READ_SIZE = 64 * 1024, GRACE_MILLISECONDS = 1000, CANNOT_RUN = 126, NOT_FOUND = 127 };

struct exec {
    struct client *client;
    pid_t child;
    int to_child;
    int from_child;
    struct buffer keys;
    size_t written;
    struct buffer answers;
    size_t searched; /* of those, the bytes that hold no line end */
    struct unpacker unpacker;
};

static int spawn(struct exec *self, int input, int output)
{
    const char *words[] = {"sh", "-c", strchrnul(self->client->options->address, ':') + 1, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t ignored;

    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    sigaddset(&ignored, SIGXFSZ);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);

    int fault =
        posix_spawn(&self->child, "/bin/sh", &actions, &attributes, (char **)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return fault;
}

static bool open_exec(struct client *client)
{
    struct exec *self = client->connection;
    int input[] = {-1, -1}, output[] = {-1, -1};
    int fault = pipe2(input, O_CLOEXEC) || pipe2(output, O_CLOEXEC) ? errno : 0;

    *self = (struct exec){.client = client, .to_child = input[1], .from_child = output[0]};
    if (!fault)
        fault = spawn(self, input[0], output[1]);
    close(input[0]);
    close(output[1]);
    if (fault) {
        self->child = 0;
        return fail(&client->error, "cannot run the command: %s", strerror(fault));
    }
    fcntl(self->to_child, F_SETFL, O_NONBLOCK);
    return true;
}

/* It is not reaped yet, so that its id stays its own until its group has been killed. */
static siginfo_t await_exit(const struct exec *self)
{
    siginfo_t end = {0};

    for (int waited = 0; waited < GRACE_MILLISECONDS; waited++) {
        if (waitid(P_PID, (id_t)self->child, &end, WEXITED | WNOHANG | WNOWAIT) < 0 || end.si_pid)
            break;
        poll(NULL, 0, 1);
    }
    return end;
}

static void close_exec(struct client *client)
{
    struct exec *self = client->connection;

    close(self->to_child);
    if (self->child) {
        if (failed(&client->error) || !await_exit(self).si_pid)
            kill(-self->child, SIGKILL);
        waitpid(self->child, NULL, 0);
    }
    close(self->from_child);
    buffer_free(&self->keys);
    buffer_free(&self->answers);
    unpacker_free(&self->unpacker);
}

static bool refuse_end(struct exec *self)
{
    struct client *client = self->client;
    siginfo_t end = await_exit(self);

    client->may_pass = end.si_status != CANNOT_RUN && end.si_status != NOT_FOUND;
    if (!end.si_pid)
        return fail(&client->error, "the command closed its output before it answered");
    return fail(&client->error, "the command ended with %s %d before it answered",
                end.si_code == CLD_EXITED ? "status" : "signal", end.si_status);
}

/* If the command has stopped reading, its output will tell why. */
static void write_keys(struct exec *self)
{
    ssize_t size =
        write(self->to_child, self->keys.data + self->written, self->keys.size - self->written);

    if (size >= 0)
        self->written += (size_t)size;
    else if (errno != EAGAIN && errno != EINTR)
        self->written = self->keys.size;
}

/* Reads while it writes, or both ends could wait with full pipes. */
static bool exchange(struct exec *self)
{
    struct pollfd polled[] = {{self->from_child, POLLIN, 0},
                              {self->written < self->keys.size ? self->to_child : -1, POLLOUT, 0}};

    if (!client_wait(self->client, polled, COUNT_OF(polled)))
        return fail_at(&self->client->error, "the command is slow, or does not flush each line");
    if (polled[1].revents)
        write_keys(self);
    if (!polled[0].revents)
        return true;

    ssize_t size = read(self->from_child, buffer_reserve(&self->answers, READ_SIZE), READ_SIZE);
    if (size <= 0)
        return refuse_end(self);
    self->answers.size += (size_t)size;
    return true;
}

/* Answers as many questions as there are whole lines. */
static size_t take_lines(struct exec *self, struct question *questions, size_t count)
{
    struct error *error = &self->client->error;
    struct text all = buffer_text(&self->answers);
    const char *start = all.data, *from = start + self->searched, *end;
    size_t done = 0;

    while (done < count && (end = memchr(from, '\n', (size_t)(text_end(all) - from))) &&
           unpacker_answer(&self->unpacker, text_between(start, end), &questions[done], error)) {
        from = start = end + 1;
        done++;
    }
    if (start > all.data)
        buffer_drop_front(&self->answers, (size_t)(start - all.data));
    self->searched = self->answers.size;
    if (self->searched > self->client->options->max_record_size)
        fail(error, "an answer is over %zu bytes; raise --max-record-size if it is meant",
             self->client->options->max_record_size);
    return done;
}

static void add_key(struct exec *self, struct text key)
{
    for (size_t i = 0; i < self->client->options->key_parts; i++) {
        buffer_add_char(&self->keys, i ? ',' : '[');
        json_add_string(&self->keys, key_take_part(&key));
    }
    buffer_add_text(&self->keys, TEXT("]\n"));
}

static bool has_spoken(const struct exec *self)
{
    struct pollfd polled = {self->from_child, POLLIN, 0};

    return self->answers.size || (poll(&polled, 1, 0) > 0 && polled.revents & POLLIN);
}

static size_t ask_exec(struct client *client, struct question *questions, size_t count)
{
    struct exec *self = client->connection;
    size_t done = 0;

    self->keys.size = self->written = 0;
    for (size_t i = 0; i < count; i++)
        add_key(self, questions[i].key);
    while (done < count && !failed(&client->error) && exchange(self))
        done += take_lines(self, questions + done, count - done);
    if (done < count || !has_spoken(self))
        return done;

    /* Any of these answers may then belong to another key. */
    fail(&client->error, "the command wrote more than one line for each key");
    return 0;
}

const struct driver exec_driver = {
    .name = "exec",
    .prefixes = {"exec:"},
    .connection_size = sizeof(struct exec),
    .open = open_exec,
    .close = close_exec,
    .ask = ask_exec,
};
