/* A saved record needs three things before this run can use it: its file's number in today's
 * catalog, its key's hash under today's seed, and the slots that today's command names. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "format/view.h"
#include "record/key.h"
#include "run/state_index.h"
#include "stream/series.h"

struct loader {
    struct run *run;
    struct state_index index;
    int fd;
    off_t offset;
    struct pager pager;
    struct view view;
    struct parser *parsers[MAX_INPUTS];
    struct batch page;
    struct buffer packed;
};

/* A checksum shows only that the file is as it was written, by whatever wrote it. */
static bool is_of_input(struct loader *loader, const struct record *record, size_t input)
{
    const struct run *run = loader->run;
    uint32_t saved_id = record_origin(record);

    if (saved_id >= loader->index.origin_id_count || record->flags & (RECORD_ROW | RECORD_EVENT))
        return false;

    const struct origin *origin = run->context.catalog.origins[loader->index.origin_ids[saved_id]];
    return origin->input == input && view_can_open(&loader->view, &origin->dialect, record) &&
           (loader->index.has_other_slots[input] ||
            record->slot_count >= run->intakes[input].input.slots.count);
}

static bool is_of_stage(struct loader *loader, const struct stage *stage,
                        const struct record *record)
{
    struct row row = {0};

    if (record_side(record) == RIGHT)
        return stage->plan->has_right && is_of_input(loader, record, stage->joiner.right);
    if (!stage->link)
        return is_of_input(loader, record, 0);
    if (!(record->flags & RECORD_ROW) || record->flags & RECORD_EVENT ||
        !row_is_whole(record, stage->joiner.right))
        return false;
    row_unpack(record, &row);
    for (size_t i = 0; i < stage->joiner.right; i++)
        if (row.parts[i] && !is_of_input(loader, row.parts[i], i))
            return false;
    return true;
}

static struct record *renew_part(struct loader *loader, struct record *record)
{
    struct run *run = loader->run;

    record->place = place_of(loader->index.origin_ids[record_origin(record)], record_line(record));

    const struct origin *origin = catalog_origin(&run->context.catalog, record);
    struct parser **parser = &loader->parsers[origin->input];
    if (!loader->index.has_other_slots[origin->input])
        return record;
    if (!*parser)
        *parser = parser_new(&run->intakes[origin->input].input, run->context.budget);
    return parser_refill(*parser, origin, record, &loader->page.arena, run->error);
}

static struct record *renew_row(struct loader *loader, const struct stage *stage,
                                struct record *record)
{
    struct row row = {0};

    row_unpack(record, &row);
    for (size_t i = 0; i < stage->joiner.right; i++)
        if (row.parts[i])
            row.parts[i] = renew_part(loader, (struct record *)row.parts[i]);
    row_pack(&row, stage->joiner.right, &loader->packed);
    return record_make(&loader->page.arena, &(struct draft){.time = record->time,
                                                            .place = row_first(&row)->place,
                                                            .flags = record->flags,
                                                            .raw = buffer_text(&loader->packed),
                                                            .key = record_key(record)});
}

static bool next_page(struct loader *loader)
{
    struct run *run = loader->run;

    arena_clear(&loader->page.arena);
    loader->page = (struct batch){.arena.budget = run->context.budget};
    memory_relieve(run);
    if (!failed(run->error) &&
        !pager_read(&loader->pager, loader->fd, &loader->offset, &loader->page))
        fail_damaged(run->error);
    return !failed(run->error) && loader->page.count;
}

static struct record *renew(struct loader *loader, struct stage *stage, struct record *saved)
{
    if (!is_of_stage(loader, stage, saved)) {
        fail_damaged(loader->run->error);
        return saved;
    }

    struct record *record =
        saved->flags & RECORD_ROW ? renew_row(loader, stage, saved) : renew_part(loader, saved);

    record->hash = key_hash(record_key(record), loader->run->intakes->input.seed);
    stage->joiner.counts[record_side(record)].of[COUNT_CARRIED] +=
        !(record->flags & RECORD_MATCHED);
    return record;
}

static bool next_renewed_page(struct loader *loader, struct stage *stage)
{
    if (!next_page(loader))
        return false;
    for (size_t i = 0; i < loader->page.count; i++)
        loader->page.items[i].record = renew(loader, stage, loader->page.items[i].record);
    return !failed(loader->run->error);
}

static void load_held(struct loader *loader, struct stage *stage)
{
    while (next_renewed_page(loader, stage)) {
        const struct item *end = loader->page.items + loader->page.count;

        for (const struct item *item = loader->page.items; item < end; item++) {
            joiner_prefetch_buckets(&stage->joiner, item, end);
            joiner_hold(&stage->joiner, item->record);
            if ((end - item) % SWAP_SLICE == 0)
                swap_trim(loader->run->context.swap);
        }
    }
}

/* Each side's go before that side's new records of the same time. */
static void load_waiting(struct loader *loader, struct stage *stage)
{
    struct items sides[2] = {0}, spare = {0};

    while (next_renewed_page(loader, stage)) {
        struct batch batches[2] = {{.arena.budget = loader->page.arena.budget},
                                   {.arena.budget = loader->page.arena.budget}};

        for (size_t i = 0; i < loader->page.count; i++) {
            const struct record *record = loader->page.items[i].record;
            enum side side = record_side(record);

            items_add(&sides[side], stage->merge.is_eager ? TIME_MIN : record->time,
                      record_copy(&batches[side].arena, record));
        }
        for (int side = LEFT; side <= RIGHT; side++) {
            batch_sort(&batches[side], &sides[side], &spare);
            feed_hand_in(&stage->carried[side], &batches[side]);
            sides[side].count = sides[side].flags = 0;
        }
    }
    free(sides[LEFT].at);
    free(sides[RIGHT].at);
    free(spare.at);
}

static void load_own(struct loader *loader, struct stage *stage)
{
    while (next_page(loader)) {
        for (size_t i = 0; i < loader->page.count && !failed(loader->run->error); i++) {
            struct record *record = loader->page.items[i].record;

            if (!(record->flags & RECORD_MARKED))
                record = renew(loader, stage, record);
            if (!failed(loader->run->error))
                stage->plan->join.mode->restore(stage->mode_state, record);
        }
    }
}

static void load_unique(struct loader *loader, struct unique *unique)
{
    while (next_page(loader)) {
        for (size_t i = 0; unique && i < loader->page.count; i++) {
            struct record *record = loader->page.items[i].record;

            record->hash = key_hash(record_key(record), unique->seed);
            store_add(&unique->earlier, record);
        }
    }
}

static void load_file(struct loader *loader)
{
    struct run *run = loader->run;

    view_init(&loader->view, run->context.budget);
    if (state_index_read(&loader->index, run, loader->fd)) {
        for (struct stage *stage = run->stages; stage <= last_stage(run); stage++) {
            load_held(loader, stage);
            load_waiting(loader, stage);
            if (stage->plan->join.mode->restore)
                load_own(loader, stage);
        }
        for (size_t i = 0; i < run->context.catalog.input_count; i++)
            load_unique(loader, run->intakes[i].unique);
    }
    if (failed(run->error))
        fail_at(run->error, "%s", run->plan->state);
    for (size_t i = 0; i < MAX_INPUTS; i++)
        if (loader->parsers[i])
            parser_free(loader->parsers[i]);
    arena_clear(&loader->page.arena);
    pager_free(&loader->pager);
    view_free(&loader->view);
    buffer_free(&loader->packed);
    free(loader->index.origin_ids);
    close(loader->fd);
}

static bool lock_state(struct run *run)
{
    const char *path = run->plan->state;
    struct outfile *file = outfile_new(path, run->context.pool, run->error);
    const char *target = outfile_target(file);

    if (target)
        lock_take(&run->state.lock, target, path, run->error);
    else
        fail(run->error, "%s: --state needs a regular file", path);
    outfile_free(file);
    return !failed(run->error);
}

static bool has_been_this_far(const struct run *run, const struct state_index *index)
{
    const struct plan *plan = run->plan;

    for (size_t i = 0; i < run->context.catalog.input_count; i++)
        if (input_has_time(&run->intakes[i].input) &&
            (plan->drains ? index->watermarks[i] != TIME_MIN : index->watermarks[i] < plan->until))
            return false;
    return plan->drains || plan->until != TIME_MIN;
}

void state_load(struct run *run)
{
    struct loader loader = {
        .run = run, .offset = sizeof(struct state_head), .page.arena.budget = run->context.budget};

    if (!lock_state(run))
        return;
    for (size_t i = 0; i < MAX_INPUTS; i++)
        loader.index.watermarks[i] = TIME_MIN;
    loader.fd = open(run->plan->state, O_RDONLY | O_CLOEXEC);
    if (loader.fd >= 0)
        load_file(&loader);
    else if (errno != ENOENT)
        fail_errno(run->error, "%s", run->plan->state);
    run->state.has_been_this_far = loader.fd >= 0 && has_been_this_far(run, &loader.index);
    run->context.taken = &run->state.taken;
    for (size_t i = 0; i < run->context.catalog.input_count && !failed(run->error); i++)
        if (input_has_time(&run->intakes[i].input))
            series_resume(&run->intakes[i], loader.index.watermarks[i], run->error);
}
