/* Worker threads, with one lock for all that they share with the main thread. The main thread never
 * sleeps while a task is queued: it runs the task, so one thread is enough for any run. */
#ifndef TJOIN_BASE_POOL_H
#define TJOIN_BASE_POOL_H

#include <stddef.h>

struct pool;

/* The first member of whatever the task works on. `run` is called with the lock held, and lets go
 * of it around the real work. */
struct task {
    void (*run)(struct task *task);
    struct task *next;
};

/* `threads` includes the main thread. */
struct pool *pool_new(size_t threads);

/* Waits for the running tasks and drops the queued ones. The lock stays usable. */
void pool_stop(struct pool *pool);
void pool_free(struct pool *pool);

void pool_lock(struct pool *pool);
void pool_unlock(struct pool *pool);

/* The rest need the lock. */

/* Starts the workers, if it has not been done. Small runs never call it. */
void pool_start(struct pool *pool);
void pool_submit(struct pool *pool, struct task *task);

/* Runs a queued task, or waits until one ends or is queued. Call it in a loop around a condition
 * that a submitted task will make true. */
void pool_help(struct pool *pool);

#endif
