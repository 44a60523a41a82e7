#include "signals.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

#include "base/clock.h"
#include "value/instant.h"

/* timeout(1) and others signal both the process and its group: that is one request, not two. */
#define ECHO_TIME SECOND

/* A handler can reach nothing else, so this is the program's only global state. */
static atomic_uint caught;
static atomic_int wake = -1;
static _Atomic int64_t stopped_at;

static void note_signal(int number)
{
    int saved = errno;

    caught |= 1U << number;
    eventfd_write(wake, 1);
    errno = saved;
}

static void die_of(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void note_stop(int number)
{
    int64_t now = clock_read(CLOCK_MONOTONIC), first = 0;

    if (atomic_compare_exchange_strong(&stopped_at, &first, now))
        note_signal(number);
    else if (now - first >= ECHO_TIME)
        die_of(number);
}

static void catch_signal(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};

    sigaction(number, &action, NULL);
}

int signals_catch(bool can_stop)
{
    wake = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    signal(SIGPIPE, SIG_IGN); /* both come back as errors of the write, on any thread */
    signal(SIGXFSZ, SIG_IGN);
    catch_signal(SIGUSR1, note_signal);
    if (can_stop) {
        catch_signal(SIGINT, note_stop);
        catch_signal(SIGTERM, note_stop);
    }
    return wake;
}

struct signals signals_take(bool has_waited)
{
    eventfd_t count;

    if (has_waited)
        eventfd_read(wake, &count); /* first, so that a signal meanwhile is taken or wakes again */
    unsigned taken = atomic_exchange(&caught, 0);
    return (struct signals){taken & (1U << SIGINT | 1U << SIGTERM), taken & 1U << SIGUSR1};
}

void die_of_closed_pipe(void)
{
    die_of(SIGPIPE);
}
