#include "listing.h"

#include "format/lines.h"

enum { MOST_FIELDS = 16 };

static void list_text(struct buffer *listing, struct text text)
{
    buffer_printf(listing, " %zu:", text.size);
    buffer_add_text(listing, text);
}

static void list_record(struct buffer *listing, struct scanner *scanner)
{
    /* Only the index tells that a row is plain. */
    buffer_printf(listing, " flags %u", scanner->flags & ~RECORD_PLAIN);
    if (scanner->flags & RECORD_BODY)
        list_text(listing, scanner->body);
    for (size_t i = 0; i < scanner->layout->field_count; i++) {
        buffer_printf(listing, " type %d", scanner->values[i].type);
        list_text(listing, value_text(scanner->values[i]));
    }
}

/* Returns false after a fatal error. */
static bool list_stretch(const struct reading *reading, struct scanner *scanner,
                         struct buffer *listing)
{
    enum scan_result result;

    while ((result = scanner_next(scanner)) != SCAN_DONE) {
        buffer_printf(listing, "\nline %" PRIu64 " result %d", scanner->line, result);
        if (result != SCAN_FATAL)
            list_text(listing, scanner->raw);
        if (failed(&scanner->error))
            list_text(listing, text_of(scanner->error.message));
        require_explained(result == SCAN_RECORD || result == SCAN_SKIPPED, &scanner->error);
        if (result == SCAN_FATAL)
            return false;
        if (result == SCAN_RECORD) {
            list_record(listing, scanner);
            reading->check(scanner);
        }
    }
    return true;
}

static void list_records(const struct reading *reading, const struct layout *layout,
                         struct text file, size_t step, struct buffer *listing)
{
    static struct scanner scanner; /* goes from file to file, as a worker's does */
    struct scan_point point = {1 + count_lines((struct text){file.data, layout->start}), 0};
    bool goes_on = true;

    if (!scanner.values)
        scanner_init(&scanner, MOST_FIELDS, shared_budget());
    for (size_t start = layout->start, end = start; goes_on;) {
        end += MIN(step, file.size - end);
        if (end < file.size && file.data[end - 1] == '\r')
            continue;

        struct text stretch =
            padded_copy(text_between(file.data + start, file.data + end), "\"\n,1}\\"[end % 6]);
        scanner_start(&scanner, layout, stretch, point, end == file.size);
        goes_on = list_stretch(reading, &scanner, listing) && end < file.size;
        start = end - scanner.rest.size;
        point = scanner.point;
        padded_free(stretch);
    }
}

static bool detect(struct layout *layout, struct text file, size_t step, struct buffer *listing)
{
    enum detection detection = DETECT_MORE;
    struct error error = {0};

    for (size_t size = 0; detection == DETECT_MORE; step *= 2) {
        bool is_whole = step > file.size - size;
        struct text head =
            padded_copy((struct text){file.data, size += MIN(step, file.size - size)}, '"');

        detection = layout_detect(layout, head, is_whole, &error);
        REQUIRE(!is_whole || detection != DETECT_MORE);
        padded_free(head);
    }
    buffer_printf(listing, "%s", failed(&error) ? error.message : "");
    require_explained(detection == DETECTED, &error);
    return detection == DETECTED && layout->dialect.syntax != SYNTAX_UNKNOWN;
}

/* Reads the file as if it came `step` bytes at a time. */
static struct buffer list_file(const struct reading *reading, struct text file, size_t step)
{
    struct layout layout = {.options = &reading->options,
                            .fields = reading->fields,
                            .field_count = reading->field_count};
    struct buffer listing = {0};

    if (detect(&layout, file, step, &listing)) {
        buffer_printf(&listing, "skipped %" PRIu64, layout.skipped_lines);
        list_text(&listing, text_of(layout.dialect.newline));
        list_text(&listing, buffer_text(&layout.dialect.header));
        list_records(reading, &layout, file, step, &listing);
    }
    layout_free(&layout);
    return listing;
}

static void index_nothing(struct csv_index *index, struct text text, char delimiter)
{
    (void)text;
    (void)delimiter;
    index->row_count = 0;
}

void require_any_cut_agrees(struct reading *reading, struct text input)
{
    uint8_t choice = take_choice(&input);
    struct error error = {0};

    reading->options.max_record_size = SIZE_MAX;
    reading->options.skip = choice & 0x80 ? regex_compile(TEXT("^#"), &error) : NULL;
    reading->options.indexer = index_nothing;

    struct buffer whole = list_file(reading, input, input.size + 1);
    reading->options.indexer = csv_choose_indexer(NULL);
    struct buffer cut =
        list_file(reading, input, 1 + (choice & 0x7f) * (choice & 0x7f) / 16 + input.size / 32);
    require_same(buffer_text(&whole), buffer_text(&cut));
    buffer_free(&whole);
    buffer_free(&cut);
    regex_free(reading->options.skip);
}
