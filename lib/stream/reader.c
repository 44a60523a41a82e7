#include "stream/reader.h"

#include <stdlib.h>

#include "format/lines.h"

enum {
    /* A file is opened to learn when it starts; with thousands of them, that must cost little. */
    FIRST_BLOCK_SIZE = 3 * 1024,
    BLOCK_SIZE = 128 * 1024,
    CROWDED_BLOCK_SIZE = 48 * 1024,
};

struct block {
    struct block *next;
    struct buffer bytes;
    struct stretch stretch;
    uint64_t end; /* of its text, in the file */
    bool is_done;
    struct error error; /* of the read after it */
    struct parsed parsed;
};

struct reader {
    struct task task;
    struct workshop *workshop;
    const struct origin *origin;
    struct infile *file;
    bool is_survey;

    /* Under the pool's lock. */
    bool is_reading; /* the task is queued, or has not finished its read */
    bool is_exhausted;
    struct block *first;
    struct block **last;
    size_t taken;

    /* The task's, while `is_reading`. */
    struct source *source;
    struct layout layout;
    bool has_layout;
    struct buffer unfinished; /* the start of a line */
    size_t block_size;
    uint64_t bytes_read;
    uint64_t skip_to;
    const struct fingerprints *known;
    struct recognition *recognition;
    uint64_t line;

    /* The main thread's. */
    struct block *current;
    struct buffer leftover;
    size_t leftover_tried;
    struct scan_point point;
    uint64_t position;
    bool is_over;
    struct error error;
};

static struct block *take_block(struct workshop *workshop)
{
    struct block *block = workshop->spare_blocks;

    if (block) {
        workshop->spare_blocks = block->next;
    } else {
        block = xcalloc(1, sizeof *block);
        block->parsed.batch.arena.budget = workshop->budget;
    }
    block->next = NULL;
    block->is_done = false;
    return block;
}

static void return_block(struct workshop *workshop, struct block *block)
{
    block->next = workshop->spare_blocks;
    workshop->spare_blocks = block;
}

static void free_blocks(struct block *block)
{
    for (struct block *next; block; block = next) {
        next = block->next;
        buffer_free(&block->bytes);
        error_clear(&block->error);
        error_clear(&block->parsed.fault);
        arena_clear(&block->parsed.batch.arena);
        free(block->parsed.arrivals.at);
        free(block);
    }
}

void workshop_free(struct workshop *workshop)
{
    free_blocks(workshop->spare_blocks);
    for (size_t i = 0; i < workshop->spare_count; i++)
        parser_free(workshop->spare_parsers[i]);
    free(workshop->spare_parsers);
}

/* Lets go of the lock meanwhile. */
static void parse(struct workshop *workshop, const struct stretch *stretch, struct parsed *parsed)
{
    struct parser *parser = workshop->spare_count ? workshop->spare_parsers[--workshop->spare_count]
                                                  : parser_new(workshop->input, workshop->budget);

    pool_unlock(workshop->pool);
    parser_run(parser, stretch, parsed);
    pool_lock(workshop->pool);
    RESERVE(workshop->spare_parsers, workshop->spare_capacity, workshop->spare_count + 1);
    workshop->spare_parsers[workshop->spare_count++] = parser;
}

static void detect_layout(struct reader *reader, struct block *block, bool is_whole)
{
    struct text head = buffer_text(&block->bytes);
    size_t limit = reader->layout.options->max_record_size;
    struct error error = {0};

    reader->has_layout = layout_detect(&reader->layout, head, is_whole, &error) == DETECTED;
    if (failed(&error))
        fail(&block->error, "%s:%s", reader->origin->name, error.message);
    else if (!reader->has_layout && head.size > 2 * MAX(limit, BLOCK_SIZE))
        fail(&block->error,
             "%s:1: a record is over %zu bytes; raise --max-record-size if it is meant",
             reader->origin->name, limit);
    error_clear(&error);
    if (reader->has_layout) {
        reader->line += count_lines((struct text){head.data, reader->layout.start});
        buffer_drop_front(&block->bytes, reader->layout.start);
    }
}

/* How much of `bytes` to hand on now. */
static size_t cut(const struct reader *reader, struct text bytes)
{
    size_t size = whole_lines(bytes);

    if (layout_is_line_based(&reader->layout) && (size || bytes.size < BLOCK_SIZE))
        return size;
    return bytes.size - (bytes.size && bytes.data[bytes.size - 1] == '\r');
}

static void close_source(struct reader *reader)
{
    if (reader->source)
        reader->source->close(reader->source);
    reader->source = NULL;
}

/* Also takes up a file that was put aside, by reading its start again. */
static void open_source(struct reader *reader, struct error *error)
{
    char skipped[FIRST_BLOCK_SIZE];
    ssize_t got = 1;

    reader->source = input_decode(reader->workshop->input, reader->file);
    if (reader->recognition)
        reader->source =
            fingerprint_open(reader->source, reader->known, UINT64_MAX, reader->recognition);
    for (uint64_t left = reader->bytes_read; left && got > 0; left -= (uint64_t)got)
        got = reader->source->read(reader->source, skipped, MIN(left, sizeof skipped), error);
}

static ssize_t read_more(struct reader *reader, struct block *block)
{
    size_t size = MIN(MAX(reader->block_size, block->bytes.size), reader->file->read_limit);

    if (!reader->source)
        open_source(reader, &block->error);
    ssize_t got = reader->source->read(reader->source, buffer_reserve(&block->bytes, size), size,
                                       &block->error);
    if (got == SOURCE_FAILED)
        fail_at(&block->error, "%s", reader->origin->name);
    if (got > 0) {
        block->bytes.size += (size_t)got;
        reader->bytes_read += (size_t)got;
    }
    if (!reader->has_layout && got >= 0)
        detect_layout(reader, block, got == SOURCE_END);
    return failed(&block->error) ? SOURCE_FAILED : got;
}

/* Passes over what an earlier run took of the text that ends at `end`. */
static struct text pass_taken(struct reader *reader, struct text text, uint64_t end)
{
    struct text taken = {text.data, text.size - MIN(text.size, end - MIN(end, reader->skip_to))};

    reader->line += count_lines(taken);
    return text_after(text, taken.size);
}

/* Returns the result of its last read. After SOURCE_WAIT the block holds nothing. */
static ssize_t read_block(struct reader *reader, struct block *block)
{
    bool had_layout = reader->has_layout;
    size_t size;
    ssize_t got;

    block->bytes.size = 0;
    buffer_add_text(&block->bytes, buffer_text(&reader->unfinished));
    do {
        got = read_more(reader, block);
        size = reader->has_layout ? cut(reader, buffer_text(&block->bytes)) : 0;
    } while (got > 0 && size == 0 && reader->has_layout == had_layout);
    if (got == SOURCE_END || got == SOURCE_WAIT)
        size = got == SOURCE_END ? block->bytes.size : 0;

    struct text text = {block->bytes.data, size};
    reader->unfinished.size = 0;
    buffer_add_text(&reader->unfinished, text_after(buffer_text(&block->bytes), size));
    block->end = reader->bytes_read - reader->unfinished.size;
    text = pass_taken(reader, text, block->end);
    block->stretch =
        (struct stretch){&reader->layout,        reader->origin->id, text,
                         {.line = reader->line}, got == SOURCE_END,  reader->is_survey};
    reader->line += count_lines(text);
    /* Most of a crowd of files wait long for their turn, and a decompressor is large. */
    if (got == SOURCE_END || got == SOURCE_FAILED ||
        (reader->file->is_crowded && reader->block_size == FIRST_BLOCK_SIZE))
        close_source(reader);
    reader->block_size =
        MIN(reader->block_size * 16, reader->file->is_crowded ? CROWDED_BLOCK_SIZE : BLOCK_SIZE);
    return got;
}

static void read_ahead(struct reader *reader, size_t most)
{
    struct workshop *workshop = reader->workshop;

    if (reader->is_reading || reader->is_exhausted || reader->taken < 2 ||
        workshop->blocks_ahead >= most || workshop->is_stopping)
        return;
    pool_start(workshop->pool);
    reader->is_reading = true;
    pool_submit(workshop->pool, &reader->task);
}

static void read_and_parse(struct task *task)
{
    struct reader *reader = (struct reader *)task;
    struct workshop *workshop = reader->workshop;
    struct block *block = take_block(workshop);

    pool_unlock(workshop->pool);
    ssize_t got = read_block(reader, block);
    pool_lock(workshop->pool);
    reader->is_reading = false;
    if (got == SOURCE_WAIT) {
        return_block(workshop, block);
        return;
    }
    reader->is_exhausted = got <= 0;
    *reader->last = block;
    reader->last = &block->next;
    workshop->blocks_ahead++;
    read_ahead(reader, workshop->most_ahead);
    if (layout_is_line_based(&reader->layout))
        parse(workshop, &block->stretch, &block->parsed);
    block->is_done = true;
}

struct reader *reader_new(struct workshop *workshop, struct infile *file,
                          const struct origin *origin)
{
    const struct input *input = workshop->input;
    struct reader *reader = xmalloc(sizeof *reader);

    *reader = (struct reader){.task.run = read_and_parse,
                              .workshop = workshop,
                              .origin = origin,
                              .file = file,
                              .last = &reader->first,
                              .layout = {&input->options.format, input->fields, input->names.count},
                              .block_size = FIRST_BLOCK_SIZE,
                              .line = 1};
    return reader;
}

void reader_free(struct reader *reader)
{
    close_source(reader);
    free_blocks(reader->first);
    free_blocks(reader->current);
    layout_free(&reader->layout);
    buffer_free(&reader->unfinished);
    buffer_free(&reader->leftover);
    error_clear(&reader->error);
    free(reader);
}

/* Returns NULL if the pipe is empty. */
static struct block *await_block(struct reader *reader)
{
    if (!reader->first && !reader->is_reading && !reader->workshop->is_stopping) {
        reader->is_reading = true;
        read_and_parse(&reader->task); /* sooner than a worker could be woken for it */
    }
    while (reader->first ? !reader->first->is_done : reader->is_reading)
        pool_help(reader->workshop->pool);

    struct block *block = reader->first;
    if (!block)
        return NULL;
    reader->first = block->next;
    if (!reader->first)
        reader->last = &reader->first;
    block->next = NULL;
    reader->workshop->blocks_ahead--;
    reader->taken++;
    read_ahead(reader, reader->workshop->most_ahead /
                           2); /* waking a worker is dear, so not for each block */
    return block;
}

static bool may_end_record(const struct reader *reader, struct text text)
{
    return layout_is_line_based(&reader->layout) ? whole_lines(text) > 0
                                                 : memchr(text.data, '}', text.size) != NULL;
}

/* Parses the block again, after the leftover. To keep a giant record linear, that waits until the
 * leftover has doubled, unless a live record might be kept waiting. Returns whether it did. */
static bool parse_after_leftover(struct reader *reader, struct block *block)
{
    struct stretch *stretch = &block->stretch;

    if (reader->taken > 1)
        stretch->point = reader->point;
    buffer_add_text(&reader->leftover, stretch->text);
    if ((reader->file->pipe < 0 || !may_end_record(reader, stretch->text)) && !stretch->is_last &&
        !failed(&block->error) && reader->leftover_tried > BLOCK_SIZE &&
        reader->leftover.size < 2 * reader->leftover_tried)
        return false;

    struct buffer joined = reader->leftover;
    reader->leftover = block->bytes;
    block->bytes = joined;
    stretch->text = buffer_text(&joined);
    parse(reader->workshop, stretch, &block->parsed);
    return true;
}

static struct block *next_true_block(struct reader *reader)
{
    struct block *block;

    pool_lock(reader->workshop->pool);
    while ((block = await_block(reader)) &&
           (reader->leftover.size || !layout_is_line_based(&reader->layout)) &&
           !parse_after_leftover(reader, block))
        return_block(reader->workshop, block);
    pool_unlock(reader->workshop->pool);
    return block;
}

enum read_result reader_next(struct reader *reader, struct parsed **parsed, struct error *error)
{
    if (reader->is_over) {
        error_move(error, &reader->error);
        return failed(error) ? READ_FAILED : READ_END;
    }
    struct block *block = reader->current = next_true_block(reader);
    if (!block)
        return READ_WAIT;

    struct text text = block->stretch.text;
    *parsed = &block->parsed;
    reader->point = block->parsed.end;
    reader->leftover.size = 0;
    reader->position = MAX(block->end - block->parsed.leftover, reader->skip_to);
    reader->leftover_tried = block->parsed.leftover;
    buffer_add_text(&reader->leftover, text_after(text, text.size - block->parsed.leftover));
    reader->is_over = block->stretch.is_last || failed(&block->error);
    error_move(&reader->error, &block->error);
    return READ_BLOCK;
}

void reader_release(struct reader *reader)
{
    pool_lock(reader->workshop->pool);
    return_block(reader->workshop, reader->current);
    pool_unlock(reader->workshop->pool);
    reader->current = NULL;
}

const struct layout *reader_layout(const struct reader *reader)
{
    return reader->has_layout ? &reader->layout : NULL;
}

void reader_recognise(struct reader *reader, const struct fingerprints *known,
                      struct recognition *recognition)
{
    reader->known = known;
    reader->recognition = recognition;
}

void reader_skip_to(struct reader *reader, uint64_t position)
{
    reader->skip_to = reader->position = position;
}

uint64_t reader_position(const struct reader *reader)
{
    return reader->position;
}

void reader_make_survey(struct reader *reader)
{
    reader->is_survey = true;
}
