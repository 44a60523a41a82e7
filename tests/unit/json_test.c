/* The JSON scanner and writer, held against Jansson. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/memory.h"
#include "format/json.h"
#include "json_peer.h"
#include "support.h"

/* Bytes that would mislead a scanner if it took them for part of the text. */
static const char syntax[] = "\"\\{}[],:.-+eEu019 \n\ttrfalsn/x\x01\x7f";

struct bench {
    uint64_t random;
    struct buffer text;
    char *padded;
    struct json_members members;
    struct json_scan scan;
};

static int set_up(void **state)
{
    *state = xcalloc(1, sizeof(struct bench));
    return 0;
}

static int tear_down(void **state)
{
    struct bench *b = *state;

    buffer_free(&b->text);
    free(b->padded);
    free(b->members.at);
    free(b);
    return 0;
}

static char random_syntax(struct bench *b)
{
    return syntax[random_below(&b->random, sizeof syntax - 1)];
}

/* Scans a copy that has just the promised padding, filled with noise. */
static enum json_status scan(struct bench *b, struct text text)
{
    free(b->padded);
    b->padded = xmalloc(text.size + PADDING);
    memcpy(b->padded, text.data, text.size);
    memset(b->padded + text.size, random_syntax(b), PADDING);
    b->padded[text.size] = random_syntax(b);
    return json_scan((struct text){b->padded, text.size}, &b->members, &b->scan);
}

#define ADD_ONE_OF(b, choices) \
    buffer_add_text(&(b)->text, text_of((choices)[random_below(&(b)->random, COUNT_OF(choices))]))

static void add_space(struct bench *b)
{
    static const char *const spaces[] = {"", "", "", " ", "\r\n\t "};

    ADD_ONE_OF(b, spaces);
}

static void add_string(struct bench *b)
{
    static const char *const pieces[] = {
        "a",
        " ",
        "order_id",
        "é",
        "日本",
        "\\\"",
        "\\\\",
        "\\/",
        "\\b\\f\\n\\r\\t",
        "\\u00E9",
        "\\u001f",
        "\\ud83d\\ude00",
        "{[,:]}",
        "a run of plain text that is longer than one window of sixty-four bytes"};

    buffer_add_char(&b->text, '"');
    for (uint32_t n = random_below(&b->random, 4); n > 0; n--)
        ADD_ONE_OF(b, pieces);
    buffer_add_char(&b->text, '"');
}

static void add_value(struct bench *b, int depth);

static void add_container(struct bench *b, bool object, int depth)
{
    buffer_add_char(&b->text, object ? '{' : '[');
    add_space(b);
    for (uint32_t n = random_below(&b->random, 5); n > 0; n--) {
        if (object) {
            add_space(b);
            add_string(b);
            add_space(b);
            buffer_add_char(&b->text, ':');
        }
        add_value(b, depth + 1);
        if (n > 1)
            buffer_add_char(&b->text, ',');
    }
    buffer_add_char(&b->text, object ? '}' : ']');
}

static void add_value(struct bench *b, int depth)
{
    static const char *const scalars[] = {
        "true", "false",   "null", "0",   "-0",          "42",
        "1.10", "-0.5e+3", "7E-2", "1e5", "\"\\u0000\"", "123456789012345678901234567890123456"};
    uint32_t kind = random_below(&b->random, depth < 3 ? 4 : 2);

    add_space(b);
    if (kind == 0)
        ADD_ONE_OF(b, scalars);
    else if (kind == 1)
        add_string(b);
    else
        add_container(b, kind == 2, depth);
    add_space(b);
}

static void mutate(struct bench *b)
{
    size_t at = random_below(&b->random, (uint32_t)b->text.size);
    uint32_t kind = random_below(&b->random, 3);

    if (kind == 0 && b->text.size > 1) {
        memmove(b->text.data + at, b->text.data + at + 1, --b->text.size - at);
        return;
    }
    if (kind == 1) {
        buffer_reserve(&b->text, 1);
        memmove(b->text.data + at + 1, b->text.data + at, b->text.size++ - at);
    }
    b->text.data[at] = random_syntax(b);
}

static enum value_type type_of(const json_t *value)
{
    if (json_is_string(value))
        return VALUE_TEXT;
    if (json_is_number(value))
        return VALUE_NUMBER;
    if (json_is_boolean(value))
        return VALUE_BOOLEAN;
    return json_is_null(value) ? VALUE_NULL : VALUE_JSON;
}

static json_t *decode(struct json_span span)
{
    if (span.type != VALUE_TEXT) {
        json_t *value = json_loadb(span.data, span.size, DECODE, NULL);

        assert_true(value && type_of(value) == span.type);
        return value;
    }
    char *plain = xmalloc((size_t)span.size + PADDING);
    json_t *string = json_stringn(plain, json_unescape((struct text){span.data, span.size}, plain));

    assert_int_equal(span.escaped, memchr(span.data, '\\', span.size) != NULL);
    free(plain);
    return string;
}

/* Builds the value that was scanned out of its members. */
static json_t *rebuild(const struct bench *b)
{
    if (b->scan.value.type != VALUE_JSON)
        return decode(b->scan.value);

    json_t *whole = *b->scan.value.data == '{' ? json_object() : json_array();
    for (size_t i = 0; i < b->members.count; i++) {
        const struct json_member *member = &b->members.at[i];

        if (json_is_array(whole)) {
            assert_int_equal(member->name.size, 0);
            json_array_append_new(whole, decode(member->value));
        } else {
            json_t *name = decode(member->name);

            json_object_set_new(whole, json_string_value(name), decode(member->value));
            json_decref(name);
        }
    }
    return whole;
}

/* Returns whether the text is one valid value. */
static bool agrees(struct bench *b)
{
    struct text text = buffer_text(&b->text);
    json_error_t error;
    json_t *expected = json_loadb(text.data, text.size, DECODE, &error);
    bool accepted = scan(b, text) == JSON_OK &&
                    text_trim(text_between(b->scan.stop, b->padded + text.size)).size == 0;

    if (expected ? !accepted : accepted && !is_beyond_syntax(&error))
        fail_msg("%s: %s", accepted ? "accepted" : "refused", buffer_string(&b->text));
    if (expected) {
        json_t *found = rebuild(b);

        if (!json_equal(expected, found))
            fail_msg("misread: %s", buffer_string(&b->text));
        json_decref(found);
        json_decref(expected);
    }
    return accepted;
}

static void valid_texts_agree_with_jansson(void **state)
{
    struct bench *b = *state;

    for (int i = 0; i < 5000; i++) {
        b->text.size = 0;
        add_value(b, 0);
        assert_true(agrees(b));
    }
}

static void mutated_texts_agree_with_jansson(void **state)
{
    struct bench *b = *state;
    int accepted = 0;

    for (int i = 0; i < 30000; i++) {
        b->text.size = 0;
        add_value(b, 1);
        for (uint32_t n = random_below(&b->random, 2) + 1; n > 0; n--)
            mutate(b);
        accepted += agrees(b);
    }
    assert_in_range(accepted, 3000, 27000);
}

static void every_prefix_of_an_object_is_cut(void **state)
{
    struct bench *b = *state;

    for (int i = 0; i < 400; i++) {
        b->text.size = 0;
        add_container(b, true, 0);
        for (size_t size = 0; size < b->text.size; size++)
            if (scan(b, (struct text){b->text.data, size}) != JSON_CUT)
                fail_msg("not cut at %zu: %s", size, buffer_string(&b->text));
    }
}

static void a_fault_is_found_at_its_first_byte(void **state)
{
    static const char *const faulty_at_the_end[] = {
        "x",     "{a",     "{\"a\"1", "{\"a\":}", "{\"a\":1,}", "{\"a\":1]", "[1,]",
        "[1 2",  "[01",    "[-x",     "[1.e",     "[1e+]",      "[+",        "[trux",
        "[nul]", "[falsy", "\"a\n",   "\"\\x",    "\"\\u12g"};
    struct bench *b = *state;

    for (size_t i = 0; i < COUNT_OF(faulty_at_the_end); i++) {
        struct text text = text_of(faulty_at_the_end[i]);

        assert_int_equal(scan(b, text), JSON_INVALID);
        assert_ptr_equal(b->scan.stop, b->padded + text.size - 1);
        text.size--;
        assert_int_equal(scan(b, text), JSON_CUT);
    }
}

static enum json_status scan_nested(struct bench *b, int depth)
{
    b->text.size = 0;
    for (int i = 0; i < 2 * depth; i++)
        buffer_add_char(&b->text, i < depth ? '[' : ']');
    return scan(b, buffer_text(&b->text));
}

static void depth_is_limited(void **state)
{
    struct bench *b = *state;

    assert_int_equal(scan_nested(b, JSON_MAX_DEPTH), JSON_OK);
    assert_int_equal(scan_nested(b, JSON_MAX_DEPTH + 1), JSON_INVALID);
    assert_non_null(strstr(b->scan.cause, "1,000"));
}

static void lone_surrogates_are_replaced(void **state)
{
    struct bench *b = *state;
    char plain[2 * PADDING];

    assert_int_equal(scan(b, TEXT("\"\\udc00x\\ud800\\u0041\\ud800\\ud83d\\ude00\\ud800\"")),
                     JSON_OK);
    plain[json_unescape((struct text){b->scan.value.data, b->scan.value.size}, plain)] = '\0';
    assert_string_equal(plain, "\ufffdx\ufffdA\ufffd\U0001f600\ufffd");
}

static void written_strings_read_back(void **state)
{
    struct bench *b = *state;

    for (int i = 0; i < 2000; i++) {
        size_t size = random_below(&b->random, 70) + 1;
        char *plain = xmalloc(size);

        for (size_t at = 0; at < size; at++)
            plain[at] = (char)(random_below(&b->random, 8) ? 'a' : random_below(&b->random, 128));
        b->text.size = 0;
        json_add_string(&b->text, (struct text){plain, size});

        json_t *string = json_loadb(b->text.data, b->text.size, DECODE, NULL);
        assert_int_equal(json_string_length(string), size);
        assert_memory_equal(json_string_value(string), plain, size);
        json_decref(string);
        free(plain);
    }
}

static void values_are_written_as_json(void **state)
{
    const struct {
        struct value value;
        const char *json;
    } cases[] = {
        {MISSING_VALUE, "null"},
        {NULL_VALUE, "null"},
        {value_of(VALUE_NUMBER, TEXT("1.10")), "1.10"},
        {value_of(VALUE_BOOLEAN, TEXT("true")), "true"},
        {value_of(VALUE_TEXT, TEXT("")), "\"\""},
        {value_of(VALUE_TEXT, TEXT("é/\xff\n\xe6\x97")), "\"é/\ufffd\\n\ufffd\ufffd\""},
        {value_of(VALUE_JSON, TEXT("{ \"a \\\" \\\\\" :\n[ 1, 2 ] }")), "{\"a \\\" \\\\\":[1,2]}"},
    };
    struct bench *b = *state;

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        b->text.size = 0;
        json_add_value(&b->text, cases[i].value);
        assert_string_equal(buffer_string(&b->text), cases[i].json);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(valid_texts_agree_with_jansson),
        TEST(mutated_texts_agree_with_jansson),
        TEST(every_prefix_of_an_object_is_cut),
        TEST(a_fault_is_found_at_its_first_byte),
        TEST(depth_is_limited),
        TEST(lone_surrogates_are_replaced),
        TEST(written_strings_read_back),
        TEST(values_are_written_as_json),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
