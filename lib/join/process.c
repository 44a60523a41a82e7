#include "join/process.h"

#ifdef SONAME_LUA
#include <stdlib.h>

/* The next stage takes a row's time from its leftmost record, which the script may have kept for
 * any length of time. So that no row is late, that becomes the time at which it is written. */
static void retime(struct process *process, struct row *row)
{
    const struct record **first = row->parts;

    while (!*first)
        first++;

    struct record *copy = (struct record *)buffer_reserve(&process->retimed, (*first)->size);
    *first = memcpy(copy, *first, (*first)->size);
    copy->time = process->script.now;
}

static void write_row(struct sink *sink, const struct row *row)
{
    struct process *process = CONTAINER_OF(sink, struct process, rows);

    process->joiner->row = *row;
    if (process->joiner->options->process.is_followed)
        retime(process, &process->joiner->row);
    joiner_write_row(process->joiner);
}

static void close_process(void *state)
{
    struct process *process = state;

    script_free(&process->script);
    buffer_free(&process->retimed);
    free(process);
}

struct process *process_new(struct joiner *joiner, struct row_type pair)
{
    const struct process_options *options = &joiner->options->process;
    struct process *process = xmalloc(sizeof *process);

    *process = (struct process){.joiner = joiner, .rows.write = write_row};
    if (!script_load(&process->script, options->script, pair, joiner->right, options->ttl,
                     joiner->error)) {
        close_process(process);
        return NULL;
    }
    process->script.outputs->sink = &process->rows;
    return process;
}

static void advance(void *state, int64_t now)
{
    struct process *process = state;

    script_advance(&process->script, now);
    process->joiner->has_timers = process->script.keyed.timers[EVENT_TIMER].count;
    if (failed(process->joiner->error))
        process->joiner->stopped_at = process->script.now;
}

static void take(void *state, const struct item *item, const struct item *end)
{
    struct process *process = state;
    struct joiner *joiner = process->joiner;

    for (; item < end; item++) {
        if (end - item > 3) {
            prefetch_head(item[3].record, TO_READ);
            keyed_prefetch(&process->script.keyed, item[1].record->hash, item[2].record->hash);
        }
        script_advance(&process->script, item->record->time);
        if (failed(joiner->error))
            break;
        if (script_wants(&process->script, item->record)) {
            joiner_count(joiner, item->record, COUNT_MATCHED);
            script_take(&process->script, item->record);
        } else {
            joiner_settle(joiner, item->record);
        }
    }
    advance(process, process->script.now); /* for timers that were set in the past */
}

static void tick(void *state)
{
    struct process *process = state;

    script_tick(&process->script);
    advance(process, process->script.now);
}

static void save(void *state, struct sink *sink)
{
    script_save(&((struct process *)state)->script, sink);
}

static void restore(void *state, const struct record *record)
{
    script_restore(&((struct process *)state)->script, record);
}

const struct mode process_mode = {.close = close_process,
                                  .take = take,
                                  .advance = advance,
                                  .tick = tick,
                                  .save = save,
                                  .restore = restore};
#else
struct process *process_new(struct joiner *joiner, struct row_type pair)
{
    (void)pair;
    fail(joiner->error, "process needs Lua 5.4, and this tjoin was built without it");
    return NULL;
}

const struct mode process_mode = {0};
#endif
