#include "signals.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

/* A handler can reach nothing else, so this is the program's only global state. */
static atomic_uint caught;
static atomic_int wake = -1;

static void note_signal(int number)
{
    int saved = errno;

    eventfd_write(wake, 1);
    caught |= 1U << number;
    errno = saved;
}

static void catch_signal(int number, int flags)
{
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART | flags};

    sigaction(number, &action, NULL);
}

int signals_catch(bool can_stop)
{
    wake = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    signal(SIGPIPE, SIG_IGN); /* both come back as errors of the write, on any thread */
    signal(SIGXFSZ, SIG_IGN);
    catch_signal(SIGUSR1, 0);
    if (can_stop) {
        catch_signal(SIGINT, (int)SA_RESETHAND);
        catch_signal(SIGTERM, (int)SA_RESETHAND);
    }
    return wake;
}

struct signals signals_take(void)
{
    eventfd_t count;

    if (caught)
        eventfd_read(wake, &count);
    unsigned taken = atomic_exchange(&caught, 0);
    return (struct signals){taken & (1U << SIGINT | 1U << SIGTERM), taken & 1U << SIGUSR1};
}

void die_of_closed_pipe(void)
{
    signal(SIGPIPE, SIG_DFL);
    raise(SIGPIPE);
}
