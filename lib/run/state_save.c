#include <stdlib.h>

#include "run/state_format.h"
#include "stream/series.h"

struct saver {
    struct run *run;
    struct buffer *out;
    struct pager pager;
    XXH3_state_t *checksum;
    bool *is_needed; /* by origin */
    struct sink own; /* for what the mode of `stage` saves itself */
    struct stage *stage;
};

static void send(struct saver *saver)
{
    XXH3_64bits_update(saver->checksum, saver->out->data, saver->out->size);
    outfile_send(saver->run->state.file);
}

static void add_number(struct saver *saver, uint64_t number)
{
    buffer_add(saver->out, &number, sizeof number);
}

static void add_text(struct saver *saver, struct text text)
{
    add_number(saver, text.size);
    buffer_add_text(saver->out, text);
}

static void add_item(struct saver *saver, int64_t turn, const struct record *record)
{
    pager_add(&saver->pager, (struct item){turn, (struct record *)record}, saver->out);
    if (saver->out->size >= OUTFILE_BUFFER)
        send(saver);
}

static void add_record(struct saver *saver, struct stage *stage, int64_t turn,
                       const struct record *record)
{
    struct row row = {0};

    row_set_alone(&row, stage->joiner.right, record);
    for (size_t i = 0; i <= stage->joiner.right; i++)
        if (row.parts[i])
            saver->is_needed[record_origin(row.parts[i])] = true;
    if (!(record->flags & RECORD_MATCHED))
        joiner_divert(&stage->joiner, &stage->pending[record_side(record)], record);
    add_item(saver, turn, record);
}

/* An input with no time is read afresh each run, so what it has waiting can only be from a stop. */
static bool is_carried(const struct stage *stage, const struct record *record)
{
    const struct input_options *input = &stage->plan->sides[record_side(record)].input;

    return input->time || input->is_timed_now;
}

static void add_held(struct saver *saver, struct stage *stage)
{
    for (const struct store *store = stage->joiner.stores; store <= &stage->joiner.stores[RIGHT];
         store++)
        for (const struct entry *entry = store->oldest; entry; entry = store_after(store, entry))
            if (is_carried(stage, &entry->record))
                add_record(saver, stage, entry->record.time, &entry->record);
    pager_end(&saver->pager, saver->out);
}

static void add_waiting(struct saver *saver, struct stage *stage)
{
    stage->earlier_rejects = last_stage(saver->run)->earlier_rejects;
    if (!stage->plan->rejects)
        stage->rejects = stage->earlier_rejects;
    /* Even a live run must now remember these: the next may be given them again, on time. */
    for (int side = LEFT; side <= RIGHT; side++)
        if (stage->intakes[side] && stage->intakes[side]->unique)
            stage->intakes[side]->unique->remembers_all = true;
    for (struct items *items; (items = merge_release_all(&stage->merge))->count;) {
        stage_drop_repeats(stage, items);
        for (const struct item *item = items->at; item < items->at + items->count; item++) {
            if (item->record->flags & RECORD_EVENT)
                stage_write_event(stage, item->record);
            else if (is_carried(stage, item->record))
                add_record(saver, stage, item->record->time, item->record);
        }
    }
    pager_end(&saver->pager, saver->out);
}

static void take_own(struct sink *sink, const struct row *row)
{
    struct saver *saver = CONTAINER_OF(sink, struct saver, own);
    const struct record *record = row_first(row);

    if (record->flags & RECORD_MARKED)
        add_item(saver, record->time, record);
    else
        add_record(saver, saver->stage, record->time, record);
}

static void add_own(struct saver *saver, struct stage *stage)
{
    saver->own.write = take_own;
    saver->stage = stage;
    if (!saver->run->plan->drains)
        stage->plan->join.mode->save(stage->mode_state, &saver->own);
    pager_end(&saver->pager, saver->out);
}

/* Tomorrow's export reaches no farther back than today's, or than what is still on time. */
static void add_unique(struct saver *saver, const struct intake *intake)
{
    const struct unique *unique = intake->unique;
    int64_t watermark = series_watermark(intake);

    for (int i = 0; unique && !saver->run->plan->drains && i < 2; i++) {
        const struct store *store = i ? &unique->seen : &unique->earlier;

        for (const struct entry *entry = store->oldest; entry; entry = store_after(store, entry))
            if (i || unique->reach == TIME_MAX ||
                entry->record.time >= MIN(unique->reach, watermark))
                add_item(saver, entry->record.time, &entry->record);
    }
    pager_end(&saver->pager, saver->out);
}

static void add_origin(struct saver *saver, const struct origin *origin)
{
    const struct dialect *dialect = &origin->dialect;

    add_number(saver, origin->id);
    add_number(saver, origin->input);
    add_text(saver, text_of(origin->name));
    add_number(saver, dialect->syntax);
    add_number(saver, (unsigned char)dialect->delimiter);
    add_text(saver, text_of(dialect->newline));
    add_text(saver, buffer_text(&dialect->header));
    add_number(saver, dialect->columns.count);
    for (size_t i = 0; i < dialect->columns.count; i++)
        add_text(saver, dialect->columns.at[i]);
}

/* Each input's model is kept too, so that a night with an empty file has the usual columns. */
static void add_origins(struct saver *saver)
{
    const struct catalog *catalog = &saver->run->context.catalog;
    size_t count = 0;

    for (size_t i = 0; i < catalog->input_count; i++)
        saver->is_needed[CONTAINER_OF(catalog_model(catalog, i), struct origin, dialect)->id] =
            true;
    for (size_t id = 0; id < catalog->count; id++)
        count += saver->is_needed[id];
    add_number(saver, count);
    for (size_t id = 0; id < catalog->count; id++)
        if (saver->is_needed[id])
            add_origin(saver, catalog->origins[id]);
}

static void add_index(struct saver *saver)
{
    struct run *run = saver->run;
    struct fingerprints taken = {0};
    struct buffer signature = {0};

    state_add_signature(run->plan, &signature);
    add_text(saver, buffer_text(&signature));
    for (const struct stage *stage = run->stages; stage <= last_stage(run); stage++)
        add_number(saver, (uint64_t)(run->plan->drains ? TIME_MIN : stage->joiner.clock));
    for (struct intake *intake = run->intakes;
         intake < run->intakes + run->context.catalog.input_count; intake++) {
        if (input_has_time(&intake->input))
            series_conclude(intake, &taken);
        add_number(saver, (uint64_t)(run->plan->drains ? TIME_MIN : series_watermark(intake)));
        signature.size = 0;
        state_add_slot_signature(&intake->input, &signature);
        add_text(saver, buffer_text(&signature));
    }
    for (size_t i = 0; i < run->state.taken.count; i++)
        fingerprints_add(&taken, run->state.taken.at[i]);
    fingerprints_sort(&taken);
    add_text(saver, (struct text){(char *)taken.at, taken.count * sizeof *taken.at});
    add_origins(saver);
    free(taken.at);
    buffer_free(&signature);
}

void state_save(struct run *run)
{
    struct saver saver = {.run = run,
                          .out = outfile_buffer(run->state.file),
                          .checksum = allocated(XXH3_createState()),
                          .is_needed = xcalloc(run->context.catalog.count, sizeof(bool))};

    XXH3_64bits_reset(saver.checksum);
    buffer_add_text(saver.out, TEXT(STATE_MAGIC));
    buffer_add(saver.out, &(uint32_t){STATE_VERSION}, sizeof(uint32_t));
    for (struct stage *stage = run->stages; stage <= last_stage(run); stage++) {
        add_held(&saver, stage);
        add_waiting(&saver, stage);
        if (stage->plan->join.mode->save)
            add_own(&saver, stage);
    }
    for (size_t i = 0; i < run->context.catalog.input_count; i++)
        add_unique(&saver, &run->intakes[i]);

    size_t index_start = saver.out->size;
    add_index(&saver);
    add_number(&saver, saver.out->size - index_start);
    XXH3_64bits_update(saver.checksum, saver.out->data, saver.out->size);
    add_number(&saver, XXH3_64bits_digest(saver.checksum));
    XXH3_freeState(saver.checksum);
    pager_free(&saver.pager);
    free(saver.is_needed);
}
