#include "base/pool.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/memory.h"

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t submitted;
    pthread_cond_t finished; /* or there is a task that only the main thread is free for */
    struct task *first;
    struct task **last;
    size_t threads;
    pthread_t *workers;
    size_t worker_count;
    size_t idle_count;
    bool stopping;
};

struct pool *pool_new(size_t threads)
{
    struct pool *pool = xcalloc(1, sizeof *pool);
    pthread_mutexattr_t spinning;

    pthread_mutexattr_init(&spinning);
    pthread_mutexattr_settype(&spinning, PTHREAD_MUTEX_ADAPTIVE_NP);
    pthread_mutex_init(&pool->lock, &spinning);
    pthread_mutexattr_destroy(&spinning);
    pthread_cond_init(&pool->submitted, NULL);
    pthread_cond_init(&pool->finished, NULL);
    pool->last = &pool->first;
    pool->threads = threads;
    return pool;
}

void pool_lock(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
}

void pool_unlock(struct pool *pool)
{
    pthread_mutex_unlock(&pool->lock);
}

static void run_first(struct pool *pool)
{
    struct task *task = pool->first;

    pool->first = task->next;
    if (!pool->first)
        pool->last = &pool->first;
    task->run(task);
    pthread_cond_signal(&pool->finished);
}

static void *work(void *argument)
{
    struct pool *pool = argument;

    pool_lock(pool);
    while (!pool->stopping) {
        if (pool->first) {
            run_first(pool);
        } else {
            pool->idle_count++;
            pthread_cond_wait(&pool->submitted, &pool->lock);
            pool->idle_count--;
        }
    }
    pool_unlock(pool);
    return NULL;
}

void pool_start(struct pool *pool)
{
    sigset_t all, before;

    if (pool->workers)
        return;
    pool->workers = xcalloc(pool->threads, sizeof *pool->workers);
    sigfillset(&all); /* signals are for the main thread */
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (pool->worker_count + 1 < pool->threads &&
           pthread_create(&pool->workers[pool->worker_count], NULL, work, pool) == 0)
        pool->worker_count++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void pool_submit(struct pool *pool, struct task *task)
{
    task->next = NULL;
    *pool->last = task;
    pool->last = &task->next;
    pthread_cond_signal(pool->idle_count ? &pool->submitted : &pool->finished);
}

void pool_help(struct pool *pool)
{
    if (pool->first)
        run_first(pool);
    else
        pthread_cond_wait(&pool->finished, &pool->lock);
}

void pool_stop(struct pool *pool)
{
    pool_lock(pool);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->submitted);
    pool_unlock(pool);
    while (pool->worker_count > 0)
        pthread_join(pool->workers[--pool->worker_count], NULL);
    pool->first = NULL;
    pool->last = &pool->first;
}

void pool_free(struct pool *pool)
{
    pthread_cond_destroy(&pool->submitted);
    pthread_cond_destroy(&pool->finished);
    pthread_mutex_destroy(&pool->lock);
    free(pool->workers);
    free(pool);
}
