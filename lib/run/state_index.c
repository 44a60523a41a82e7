#include "run/state_index.h"

#include <stdlib.h>

#include "io/fd.h"

struct trailer {
    uint64_t index_size;
    uint64_t checksum;
};

/* Reading past the end yields zeros and is remembered. */
struct cursor {
    struct text rest;
    bool is_short;
};

bool fail_damaged(struct error *error)
{
    return fail(error, "the state file is damaged or truncated; restore it from a backup");
}

static struct text take_bytes(struct cursor *cursor, uint64_t size)
{
    struct text bytes = {cursor->rest.data, size <= cursor->rest.size ? size : 0};

    cursor->is_short |= bytes.size != size;
    cursor->rest = text_after(cursor->rest, bytes.size);
    return bytes;
}

static uint64_t take_number(struct cursor *cursor)
{
    uint64_t number = 0;
    struct text bytes = take_bytes(cursor, sizeof number);

    memcpy(&number, bytes.data, bytes.size);
    return number;
}

static struct text take_text(struct cursor *cursor)
{
    return take_bytes(cursor, take_number(cursor));
}

static bool check_head(int fd, struct error *error)
{
    struct state_head head;
    off_t offset = 0;

    if (!read_at(fd, &offset, &head, sizeof head) ||
        memcmp(head.magic, STATE_MAGIC, sizeof head.magic) != 0)
        return fail(error, "this is no tjoin state file, or it is damaged or truncated");
    return head.version == STATE_VERSION ||
           fail(error,
                "the state file has format version %" PRIu32 ", which is newer than this tjoin, "
                "or it is damaged",
                head.version);
}

static bool has_checksum(int fd, off_t size, uint64_t expected)
{
    enum { STEP = 256 * 1024 };
    XXH3_state_t *state = allocated(XXH3_createState());
    char *bytes = xmalloc(STEP);
    off_t offset = 0;

    XXH3_64bits_reset(state);
    for (size_t step;
         (step = (size_t)MIN(size - offset, STEP)) && read_at(fd, &offset, bytes, step);)
        XXH3_64bits_update(state, bytes, step);
    bool is_right = offset == size && XXH3_64bits_digest(state) == expected;
    XXH3_freeState(state);
    free(bytes);
    return is_right;
}

static bool read_index_bytes(int fd, struct buffer *bytes)
{
    struct trailer trailer;
    struct stat status;

    if (fstat(fd, &status) < 0 ||
        (size_t)status.st_size < sizeof(struct state_head) + sizeof trailer)
        return false;
    off_t index_end = status.st_size - (off_t)sizeof trailer, offset = index_end;
    if (!read_at(fd, &offset, &trailer, sizeof trailer) ||
        trailer.index_size > (uint64_t)index_end ||
        !has_checksum(fd, status.st_size - (off_t)sizeof trailer.checksum, trailer.checksum))
        return false;
    offset = index_end - (off_t)trailer.index_size;
    char *room = buffer_reserve(bytes, trailer.index_size);
    bytes->size = trailer.index_size;
    return read_at(fd, &offset, room, bytes->size);
}

static bool check_signature(struct cursor *cursor, struct run *run)
{
    struct text saved = take_text(cursor);
    struct buffer own = {0};

    state_add_signature(run->plan, &own);
    if (!text_equal(saved, buffer_text(&own)))
        fail(run->error, "the state is of another mode or key: of %.*s, not %s", (int)saved.size,
             saved.data, buffer_string(&own));
    buffer_free(&own);
    return !failed(run->error);
}

static void take_inputs(struct cursor *cursor, struct state_index *index, struct run *run)
{
    struct buffer own = {0};

    for (size_t i = 0; i < run->context.catalog.input_count; i++) {
        index->watermarks[i] = (int64_t)take_number(cursor);
        own.size = 0;
        state_add_slot_signature(&run->intakes[i].input, &own);
        index->has_other_slots[i] = !text_equal(take_text(cursor), buffer_text(&own));
    }
    buffer_free(&own);
}

static void take_fingerprints(struct cursor *cursor, struct fingerprints *taken)
{
    struct fingerprint one;

    for (struct text all = take_text(cursor); all.size >= sizeof one;
         all = text_after(all, sizeof one)) {
        memcpy(&one, all.data, sizeof one);
        fingerprints_add(taken, one);
    }
    fingerprints_sort(taken);
}

static void take_dialect(struct cursor *cursor, struct dialect *dialect)
{
    dialect->syntax = take_number(cursor) % (SYNTAX_JSON + 1);
    dialect->delimiter = (char)take_number(cursor);

    struct text newline = take_text(cursor);
    memcpy(dialect->newline, newline.data, MIN(newline.size, sizeof dialect->newline - 1));
    buffer_add_text(&dialect->header, take_text(cursor));
    for (uint64_t count = take_number(cursor); count && !cursor->is_short; count--)
        names_add(&dialect->columns, take_text(cursor));
}

static void take_origins(struct cursor *cursor, struct state_index *index, struct catalog *catalog)
{
    size_t capacity = 0;

    for (uint64_t count = take_number(cursor); count && !cursor->is_short; count--) {
        uint64_t id = take_number(cursor) % MAX_ORIGINS, input = take_number(cursor);
        struct text saved_name = take_text(cursor);
        char *name = xstrndup(saved_name.data, saved_name.size);
        struct origin *origin = catalog_add(catalog, name, input % catalog->input_count);

        free(name);
        take_dialect(cursor, &origin->dialect);
        RESERVE(index->origin_ids, capacity, id + 1);
        while (index->origin_id_count <= id)
            index->origin_ids[index->origin_id_count++] = origin->id;
    }
}

bool state_index_read(struct state_index *index, struct run *run, int fd)
{
    struct buffer bytes = {0};

    if (check_head(fd, run->error) && !read_index_bytes(fd, &bytes))
        fail_damaged(run->error);

    struct cursor cursor = {buffer_text(&bytes), false};
    if (!failed(run->error) && check_signature(&cursor, run)) {
        for (struct stage *stage = run->stages; stage <= last_stage(run); stage++)
            stage->joiner.clock = (int64_t)take_number(&cursor);
        take_inputs(&cursor, index, run);
        take_fingerprints(&cursor, &run->state.taken);
        take_origins(&cursor, index, &run->context.catalog);
    }
    buffer_free(&bytes);
    return !failed(run->error) && (!cursor.is_short || fail_damaged(run->error));
}
