/* Batches wait as sorted runs, in a heap by their first item. A release takes a prefix from each
 * run that has one, and interleaves them. */
#include "stream/merge.h"

#include <stdlib.h>

enum {
    RANK_SHIFT = 40,
    /* A release should fit the cache, however many runs overlap. */
    FIRST_RUN_SHARE = 8192,
    LEAST_RUN_SHARE = 32,
    MOST_SPILLED_FOR_FREE = 32,
};

#define EVERYTHING ((struct position){TIME_MAX, UINT64_MAX})

struct run {
    struct batch batch;
    uint64_t order;
    const struct feed *feed;
    size_t resident_bytes;
    struct spill *spill; /* if the batch is one page of `rest` */
    struct spilled rest;
};

static void free_run(struct run *run)
{
    arena_clear(&run->batch.arena);
    free(run);
}

static void queue_run(struct merge *merge, struct run *run)
{
    if (run->spill && !run->batch.count) {
        arena_clear(&run->batch.arena);
        spill_read(run->spill, &run->rest, &run->batch);
    }
    if (run->batch.count) {
        heap_push(&merge->runs, (struct position){run->batch.items->time, run->order}, run);
        return;
    }
    merge->resident_bytes -= run->resident_bytes;
    merge->spilled_count -= run->spill != NULL;
    free_run(run);
}

static void close_runs(struct merge *merge)
{
    while (merge->open_count)
        queue_run(merge, merge->open[--merge->open_count]);
}

void merge_free(struct merge *merge)
{
    while (merge->open_count)
        free_run(merge->open[--merge->open_count]);
    for (size_t i = 0; i < merge->runs.count; i++)
        free_run(merge->runs.at[i].what);
    free(merge->runs.at);
    free(merge->feeds.at);
    free(merge->open);
    free(merge->strands);
    free(merge->released.at);
    free(merge->spare.at);
}

void merge_add_feed(struct merge *merge, struct feed *feed)
{
    feed->merge = merge;
    *(merge->last_feed ? &merge->last_feed->next : &merge->unfinished) = feed;
    merge->last_feed = feed;
    feed->bound = TIME_MIN;
    feed->order = (uint64_t)merge->feeds.count << RANK_SHIFT;
    heap_push(&merge->feeds, (struct position){feed->bound, feed->order}, feed);
}

void feed_hand_in(struct feed *feed, struct batch *batch)
{
    struct run *run = xmalloc(sizeof *run);

    *run = (struct run){*batch, feed->order++, feed, arena_size(&batch->arena), NULL, {0}};
    feed->merge->resident_bytes += run->resident_bytes;
    *batch = (struct batch){.arena.budget = batch->arena.budget};
    queue_run(feed->merge, run);
}

struct feed *merge_slowest(struct merge *merge)
{
    for (;;) {
        struct feed *feed = merge->feeds.at->what;

        if (feed->bound == merge->feeds.at->position.time)
            return feed;
        heap_postpone(&merge->feeds, feed->bound);
    }
}

/* Takes the runs that start by `limit` out of the heap, and lowers it so that none gives more than
 * its share. */
static struct position open_runs(struct merge *merge, struct position limit)
{
    while (merge->runs.count && !position_before(limit, merge->runs.at->position)) {
        struct run *run = heap_pop(&merge->runs);
        size_t share = MAX(FIRST_RUN_SHARE / (merge->open_count + 1), LEAST_RUN_SHARE);
        struct position last = {run->batch.items[MIN(share, run->batch.count) - 1].time,
                                run->order};

        RESERVE(merge->open, merge->open_capacity, merge->open_count + 1);
        merge->open[merge->open_count++] = run;
        if (position_before(last, limit))
            limit = last;
    }
    return limit;
}

static int compare_order(const void *a, const void *b)
{
    uint64_t first = (*(struct run *const *)a)->order, second = (*(struct run *const *)b)->order;

    return (first > second) - (first < second);
}

/* Gallops: with many runs, each gives only a few items. */
static size_t count_up_to(const struct run *run, struct position limit)
{
    size_t low = 0, high = run->batch.count;

    for (size_t step = LEAST_RUN_SHARE; low < high; step *= 2) {
        size_t probe = low + MIN(step, (high - low) / 2);

        if (position_before(limit, (struct position){run->batch.items[probe].time, run->order}))
            high = probe;
        else
            low = probe + 1;
    }
    return low;
}

static struct strand take_prefix(struct batch *batch, size_t count)
{
    batch->items += count;
    batch->count -= count;
    return (struct strand){batch->items - count, batch->items};
}

static struct items *release_up_to(struct merge *merge, struct position limit)
{
    struct items *released = &merge->released;
    size_t strand_count = 0;

    close_runs(merge);
    limit = open_runs(merge, limit);
    if (merge->open_count > 1)
        qsort(merge->open, merge->open_count, sizeof(struct run *), compare_order);
    RESERVE(merge->strands, merge->strand_capacity, merge->open_count);
    released->flags = 0;
    for (size_t i = 0; i < merge->open_count; i++) {
        struct batch *batch = &merge->open[i]->batch;
        size_t count = count_up_to(merge->open[i], limit);

        if (count) {
            merge->strands[strand_count++] = take_prefix(batch, count);
            released->flags |= batch->flags;
        }
    }
    strands_merge(merge->strands, strand_count, released, &merge->spare);
    return released;
}

struct items *merge_release_all(struct merge *merge)
{
    return release_up_to(merge, EVERYTHING);
}

enum progress merge_pull_rest(struct merge *merge, struct error *error)
{
    for (struct feed *feed; (feed = merge->unfinished); merge->unfinished = feed->next) {
        enum progress progress = feed->bound == TIME_MAX ? FINISHED : feed->pull(feed, error);

        if (progress != FINISHED)
            return progress;
    }
    return FINISHED;
}

struct items *merge_release(struct merge *merge)
{
    const struct feed *slowest = merge_slowest(merge);

    return release_up_to(
        merge, merge->is_eager ? EVERYTHING : (struct position){slowest->bound, slowest->order});
}

int64_t merge_least_active(const struct merge *merge)
{
    int64_t least = TIME_MAX;

    for (size_t i = 0; i < merge->feeds.count; i++) {
        const struct feed *feed = merge->feeds.at[i].what;

        least = feed->is_idle ? least : MIN(least, feed->bound);
    }
    return least;
}

/* Merges the runs into one on disk, which takes the last one's place in the order of ties. */
static void spill_group(struct merge *merge, struct spill *spill, struct run **runs, size_t count)
{
    struct run *merged = xmalloc(sizeof *merged);
    struct merge group = {0};

    *merged = (struct run){.batch.arena.budget = spill->budget,
                           .order = runs[count - 1]->order,
                           .feed = runs[count - 1]->feed,
                           .spill = spill,
                           .rest = spill_begin(spill)};
    for (size_t i = 0; i < count; i++) {
        merge->resident_bytes -= runs[i]->resident_bytes;
        merge->spilled_count -= runs[i]->spill != NULL;
        queue_run(&group, runs[i]);
    }
    for (const struct items *items; (items = merge_release_all(&group))->count;)
        spill_add(spill, items);
    spill_end(spill);
    merge_free(&group);
    merge->spilled_count++;
    queue_run(merge, merged);
}

/* Runs can be merged only if no other, present or to come, falls between them in the order of ties.
 */
static bool are_neighbours(const struct run *a, const struct run *b)
{
    return a->feed == b->feed ||
           (a->feed->bound == TIME_MAX && (a->order >> RANK_SHIFT) + 1 == b->order >> RANK_SHIFT);
}

void merge_spill(struct merge *merge, struct spill *spill, size_t worthwhile)
{
    /* Each spilled run keeps a page in memory; when those add up, they too are merged. */
    bool takes_spilled =
        merge->spilled_count * CHUNK_SIZE > MAX(worthwhile, MOST_SPILLED_FOR_FREE * CHUNK_SIZE);

    if (merge->resident_bytes < worthwhile)
        return;
    close_runs(merge);

    size_t count = merge->runs.count;
    struct run **runs = xcalloc(count, sizeof(struct run *));
    for (size_t i = 0; i < count; i++)
        runs[i] = heap_pop(&merge->runs);
    qsort(runs, count, sizeof(struct run *), compare_order);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        if (runs[first]->spill && !takes_spilled) {
            queue_run(merge, runs[first]);
            continue;
        }
        while (end < count && (takes_spilled || !runs[end]->spill) &&
               are_neighbours(runs[end - 1], runs[end]))
            end++;
        spill_group(merge, spill, runs + first, end - first);
    }
    free(runs);
}
