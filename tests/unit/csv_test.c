/* The CSV scanner against libcsv reading the same random text in one go. Each makes a listing, a
 * line for each row with the size and bytes of its fields, and the listings must be equal. */
#include <csv.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/memory.h"
#include "format/csv.h"
#include "format/csv_index.h"
#include "support.h"

/* Last, because its macro fail() would hide the declaration in base/error.h. */
#include <cmocka.h>

enum { SEEDS = 400 };

static const char *const widths[] = {"portable", "avx2", "avx512"};

struct sample {
    uint64_t random;
    char delimiter;
    uint32_t awkward_percent; /* of fields, that the index must leave alone */
    size_t row_count;
    struct buffer text;
};

static void add_from(struct sample *sample, struct buffer *out, const char *alphabet, uint32_t most)
{
    for (uint32_t left = random_below(&sample->random, most + 1); left; left--)
        buffer_add_char(out, alphabet[random_below(&sample->random, strlen(alphabet))]);
}

static void add_plain_field(struct sample *sample)
{
    static const uint32_t longest[] = {0, 1, 8, 8, 20, 150};
    uint32_t most = longest[random_below(&sample->random, COUNT_OF(longest))];

    if (random_below(&sample->random, 4)) {
        add_from(sample, &sample->text, "ab01.-\\'\xc3\xa9", most);
        return;
    }
    buffer_add_char(&sample->text, '"');
    add_from(sample, &sample->text, "abc ,;|\t", most);
    buffer_add_char(&sample->text, '"');
}

static void add_awkward_field(struct sample *sample)
{
    struct buffer *out = &sample->text;
    const char *padding = sample->delimiter == '\t' ? " " : " \t";

    add_from(sample, out, padding, random_below(&sample->random, 3));
    if (random_below(&sample->random, 2)) {
        buffer_add_char(out, 'x');
        add_from(sample, out, "ab \"", 6);
    } else {
        buffer_add_char(out, '"');
        for (uint32_t left = random_below(&sample->random, 3); left; left--) {
            add_from(sample, out, "abcd ,;|\t\r\n", 40);
            buffer_add(out, "\"\"", (size_t)2 * random_below(&sample->random, 2));
        }
        buffer_add_char(out, '"');
    }
    add_from(sample, out, padding, random_below(&sample->random, 3));
}

static void add_row(struct sample *sample)
{
    static const char *const line_ends[] = {"\n", "\n", "\r\n", "\r", "\n\n"};

    for (uint32_t left = 2 + random_below(&sample->random, 8); left; left--) {
        if (random_below(&sample->random, 100) < sample->awkward_percent)
            add_awkward_field(sample);
        else
            add_plain_field(sample);
        if (left > 1)
            buffer_add_char(&sample->text, sample->delimiter);
    }
    buffer_printf(&sample->text, "%s",
                  line_ends[random_below(&sample->random, COUNT_OF(line_ends))]);
}

/* Some are longer than the index's window, and each is followed by bytes that look like CSV. */
static struct sample make_sample(uint64_t seed, uint32_t awkward_percent)
{
    struct sample sample = {.random = seed, .awkward_percent = awkward_percent};

    sample.delimiter = ",;|\t"[random_below(&sample.random, 4)];
    sample.row_count = 1 + random_below(&sample.random, seed % 20 ? 20 : 1500);
    for (size_t i = 0; i < sample.row_count; i++)
        add_row(&sample);
    memset(buffer_reserve(&sample.text, PADDING), "\n\", "[seed % 4], PADDING);
    return sample;
}

static void list_field(void *data, size_t size, void *listing)
{
    buffer_printf(listing, " %zu:", size);
    buffer_add(listing, data, size);
}

static void list_row_end(int terminator, void *listing)
{
    (void)terminator;
    buffer_add_char(listing, '\n');
}

static void list_with_libcsv(struct buffer *listing, struct text text, char delimiter)
{
    struct csv_parser parser;

    assert_int_equal(csv_init(&parser, 0), 0);
    csv_set_delim(&parser, (unsigned char)delimiter);
    assert_int_equal(csv_parse(&parser, text.data, text.size, list_field, list_row_end, listing),
                     text.size);
    assert_int_equal(csv_fini(&parser, list_field, list_row_end, listing), 0);
    csv_free(&parser);
}

struct scan {
    char delimiter;
    struct text rest;
    struct csv_fields fields;
    struct buffer listing;
    size_t indexed_rows;
};

static void list_fields(struct scan *scan)
{
    for (size_t i = 0; i < scan->fields.count; i++)
        list_field((void *)scan->fields.at[i].data, scan->fields.at[i].size, &scan->listing);
    list_row_end('\n', &scan->listing);
}

/* The fields between the marks `first` to `last` must be those that the row splits into. */
static void take_indexed_row(struct scan *scan, const char *base, const uint16_t *first,
                             const uint16_t *last)
{
    struct text row = text_between(scan->rest.data, base + *last);
    const char *start = row.data;

    scan->rest = text_after(scan->rest, row.size + 1);
    if (row.size == 0)
        return;
    csv_split_plain(&scan->fields, row, scan->delimiter);
    assert_int_equal(scan->fields.count, last - first + 1);
    for (size_t i = 0; i < scan->fields.count; start = base + first[i++] + 1) {
        struct value marked = csv_plain_value(start, base + first[i]);
        struct buffer room = {0};

        assert_true(
            text_equal(value_text(csv_unescape(marked, &room)), value_text(scan->fields.at[i])));
        buffer_free(&room);
    }
    list_fields(scan);
    scan->indexed_rows++;
}

static void take_framed_row(struct scan *scan)
{
    struct csv_frame frame = csv_frame(scan->rest, scan->delimiter);

    assert_true(frame.is_ended);
    assert_false(frame.is_unclosed || frame.has_trailer);
    scan->rest = text_after(scan->rest, frame.row.size + 1);
    if (frame.row.size) {
        csv_split(&scan->fields, frame.row, scan->delimiter);
        list_fields(scan);
    }
}

static void scan_all(struct scan *scan, csv_indexer *indexer)
{
    struct csv_index *index = xmalloc(sizeof *index);

    while (scan->rest.size) {
        const char *base = scan->rest.data;

        indexer(index, scan->rest, scan->delimiter);
        for (size_t row = 0, first = 0; row < index->row_count; first = index->rows[row++] + 1U)
            take_indexed_row(scan, base, index->marks + first, index->marks + index->rows[row]);
        if (index->row_count == 0)
            take_framed_row(scan);
    }
    free(index);
}

/* Returns how many rows the index took. */
static size_t check_sample(const struct sample *sample, uint64_t seed, const char *width)
{
    struct scan scan = {.delimiter = sample->delimiter, .rest = buffer_text(&sample->text)};
    struct buffer expected = {0};

    list_with_libcsv(&expected, scan.rest, scan.delimiter);
    scan_all(&scan, csv_choose_indexer(width));
    if (!text_equal(buffer_text(&scan.listing), buffer_text(&expected)))
        fail_msg("seed %u: the %s scanner differs from libcsv", (unsigned)seed, width);
    csv_fields_free(&scan.fields);
    buffer_free(&scan.listing);
    buffer_free(&expected);
    return scan.indexed_rows;
}

static void the_index_takes_every_plain_row(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct sample sample = make_sample(seed, 0);

        for (size_t i = 0; i < COUNT_OF(widths); i++)
            assert_int_equal(check_sample(&sample, seed, widths[i]), sample.row_count);
        buffer_free(&sample.text);
    }
}

static void awkward_rows_agree_at_every_width(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct sample sample = make_sample(seed, seed % 3 ? 5 : 40);
        size_t indexed_rows = check_sample(&sample, seed, widths[0]);

        for (size_t i = 1; i < COUNT_OF(widths); i++)
            assert_int_equal(check_sample(&sample, seed, widths[i]), indexed_rows);
        buffer_free(&sample.text);
    }
}

static void libcsv_reads_back_what_is_written(void **state)
{
    struct sample sample = {0};
    struct buffer field = {0}, expected = {0}, actual = {0};

    (void)state;
    for (int i = 1; i <= 5000; i++) {
        field.size = 0;
        add_from(&sample, &field, "abc ,;\"\t\r\n", 4);
        csv_add_field(&sample.text, buffer_text(&field), ';');
        buffer_add_char(&sample.text, i % 5 ? ';' : '\n');
        list_field(field.data, field.size, &expected);
        if (i % 5 == 0)
            list_row_end('\n', &expected);
    }
    list_with_libcsv(&actual, buffer_text(&sample.text), ';');
    assert_string_equal(buffer_string(&actual), buffer_string(&expected));
    buffer_free(&sample.text);
    buffer_free(&field);
    buffer_free(&expected);
    buffer_free(&actual);
}

static void faults_are_framed_without_swallowing_the_next_row(void **state)
{
    struct csv_frame frame = csv_frame(TEXT("\"a\"b,c\nd,e\n"), ',');

    (void)state;
    assert_true(frame.has_trailer);
    assert_true(text_equal(frame.row, TEXT("\"a\"b,c")));

    frame = csv_frame(TEXT("a,\"b\"\"\nc\n"), ',');
    assert_true(frame.is_unclosed);
    assert_false(frame.is_ended);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_index_takes_every_plain_row),
        cmocka_unit_test(awkward_rows_agree_at_every_width),
        cmocka_unit_test(libcsv_reads_back_what_is_written),
        cmocka_unit_test(faults_are_framed_without_swallowing_the_next_row),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
