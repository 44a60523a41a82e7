/* JSON: the scanner takes what Jansson takes and finds the same in it, however the file is cut. */
#include "../unit/json_peer.h"
#include "listing.h"

static void require_written_as(const json_t *expected, struct value value)
{
    struct buffer written = {0};

    json_add_value(&written, value);

    json_t *actual = json_loadb(written.data, written.size, DECODE, NULL);
    REQUIRE(json_equal(expected, actual));
    json_decref(actual);
    buffer_free(&written);
}

static void check_members(struct scanner *scanner)
{
    json_error_t error;
    json_t *record = json_loadb(scanner->raw.data, scanner->raw.size, DECODE, &error);

    REQUIRE(record || is_beyond_syntax(&error));
    for (size_t i = 0; i < scanner->layout->field_count; i++) {
        const json_t *member = json_object_get(record, scanner->layout->fields[i].name.data);

        if (member)
            require_written_as(member, scanner->values[i]);
    }
    json_decref(record);
}

static void require_jansson_agrees(struct text text)
{
    struct json_scan scan;
    json_error_t error;
    json_t *expected = json_loadb(text.data, text.size, DECODE, &error);
    bool is_valid = json_scan(text, NULL, &scan) == JSON_OK &&
                    text_trim(text_between(scan.stop, text_end(text))).size == 0;

    /* Jansson overlooks a NUL after a number or a word, and nests deeper. */
    if (expected && !is_valid)
        REQUIRE(memchr(text.data, '\0', text.size) || text.size > 2 * JSON_MAX_DEPTH);
    REQUIRE(!is_valid || expected || is_beyond_syntax(&error));
    if (expected && is_valid)
        require_written_as(expected, value_of(VALUE_JSON, text));
    json_decref(expected);
}

void fuzz(struct text input)
{
    const struct field fields[] = {{.name = TEXT("a")},
                                   {.name = TEXT("ts")},
                                   {.name = TEXT("a.b.0")},
                                   {.name = TEXT("a.1.É")}};
    struct reading reading = {{.format = FORMAT_NDJSON}, fields, COUNT_OF(fields), check_members};
    struct text text = padded_copy(input, '"');

    require_jansson_agrees(text);
    padded_free(text);
    require_any_cut_agrees(&reading, input);
}
