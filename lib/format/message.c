/* Kafka messages and Debezium events as records. The wrappers come off one by one: the dump's,
 * Connect's schema and payload, Debezium's before and after, Avro's unions. Each is scanned into
 * `finder.top` in place of the last, which leaves the row's members there. What the wrappers said
 * is added both to those members and to the body, so the body is never scanned. */
#include "base/memory.h"
#include "base/simd.h"
#include "format/avro.h"
#include "format/scanner.h"

#define EMPTY_ROW value_of(VALUE_JSON, TEXT("{}"))

struct change {
    struct value op;
    struct value time;
};

static struct json_span span_of(struct value value)
{
    return (struct json_span){value.data, value.size, value.type, false};
}

static bool is_object(struct value value)
{
    return value.type == VALUE_JSON && *value.data == '{';
}

static struct value without_union(struct json_finder *finder, struct value value)
{
    struct json_span span = span_of(value);

    return avro_unwrap(&span) ? json_decode(finder, span) : value;
}

/* Returns the JSON that a value holds, with its members listed, or else the value as it is. */
static struct value open_json(struct json_finder *finder, struct value value)
{
    struct text text = text_trim(value_text(value));
    struct json_scan scan;

    if (text.size == 0 || json_scan(text, &finder->top, &scan) != JSON_OK ||
        scan.stop != text_end(text))
        return value;
    return json_decode(finder, scan.value);
}

/* `value` is open, and so is what is returned. */
static struct value without_schema(struct json_finder *finder, struct value value)
{
    if (!is_object(value) || finder->top.count != 2 || json_place(finder, TEXT("payload")) < 0 ||
        json_place(finder, TEXT("schema")) < 0)
        return value;

    struct value schema = json_find(finder, TEXT("schema"));
    if (!is_object(schema) && !value_is_null(schema))
        return value;
    value = json_find(finder, TEXT("payload"));
    return value.type == VALUE_JSON ? open_json(finder, value) : value;
}

static struct value read_key(struct json_finder *finder, struct value key)
{
    if (*key.data != '{' && *key.data != '"')
        return key;
    return without_schema(finder, open_json(finder, key));
}

/* Replaces an open event with its open row. */
static bool read_change(struct scanner *scanner, struct value *value, struct change *change)
{
    struct json_finder *finder = &scanner->finder;

    change->op = is_object(*value) ? json_find(finder, TEXT("op")) : MISSING_VALUE;
    if (change->op.type != VALUE_TEXT)
        return fail(&scanner->error, "not a Debezium change event, as it has no op");
    change->time = without_union(finder, json_find(finder, TEXT("source.ts_ms")));
    if (text_equal(value_text(change->op), TEXT("d")))
        scanner->flags |= RECORD_TOMBSTONE;

    struct value row = json_find(finder, TEXT("after"));
    if (value_is_null(row))
        row = json_find(finder, TEXT("before"));
    *value = open_json(finder, without_union(finder, row));
    return true;
}

/* Leaves the body open, with a comma after each member. */
static void start_body(struct buffer *body, struct value row, struct json_members *members)
{
    bool is_changed = memchr(row.data, '\n', row.size) || memchr(row.data, '\r', row.size);

    for (size_t i = 0; i < members->count; i++)
        if (members->at[i].value.type == VALUE_JSON)
            is_changed |= avro_unwrap(&members->at[i].value);
    body->size = 0;
    if (members->count && !is_changed) {
        buffer_add_text(body, value_text(row));
        body->data[body->size - 1] = ',';
        return;
    }
    buffer_add_char(body, '{');
    for (size_t i = 0; i < members->count; i++) {
        json_add_compact(body, json_source(members->at[i].name));
        buffer_add_char(body, ':');
        json_add_compact(body, json_source(members->at[i].value));
        buffer_add_char(body, ',');
    }
}

#define LABEL(name) TEXT("\"" name "\":")

ALWAYS_INLINE void add_field(struct scanner *scanner, struct text label, struct value value)
{
    struct text name = {label.data + 1, label.size - 3};
    struct json_members *members = &scanner->finder.top;
    struct buffer *body = &scanner->built;

    if (value.type == VALUE_MISSING)
        return;
    RESERVE(members->at, members->capacity, members->count + 1);
    members->at[members->count++] =
        (struct json_member){span_of(value_of(VALUE_TEXT, name)), span_of(value)};
    buffer_add_text(body, label);
    if (value.type == VALUE_TEXT)
        json_add_padded_string(body, value_text(value));
    else if (value.type == VALUE_NUMBER)
        buffer_add_padded(body, value_text(value));
    else
        json_add_value(body, value);
    buffer_add_char(body, ',');
}

static void add_row(struct scanner *scanner, struct value row)
{
    if (!is_object(row))
        scanner->finder.top.count = 0;
    start_body(&scanner->built, is_object(row) ? row : EMPTY_ROW, &scanner->finder.top);
    if (!is_object(row) && !value_is_null(row))
        add_field(scanner, LABEL("value"), row);
}

/* `value` is open. */
static enum scan_result take_message(struct scanner *scanner, const struct kafka_message *message,
                                     struct value value)
{
    struct change change = {MISSING_VALUE, MISSING_VALUE};
    bool is_debezium = scanner->layout->options->is_debezium;

    value = without_schema(&scanner->finder, value);
    scanner->flags = RECORD_BODY | (value.type == VALUE_NULL ? RECORD_TOMBSTONE : 0);
    if (value.type == VALUE_NULL && is_debezium)
        return SCAN_SKIPPED;
    if (value.type == VALUE_NULL && message->key.type == VALUE_MISSING &&
        message->time.type == VALUE_MISSING)
        return SCAN_NOTHING;
    if (is_debezium && !read_change(scanner, &value, &change))
        return SCAN_BAD;

    add_row(scanner, value);
    add_field(scanner, LABEL("kafka.topic"), message->topic);
    add_field(scanner, LABEL("kafka.partition"), message->partition);
    add_field(scanner, LABEL("kafka.offset"), message->offset);
    add_field(scanner, LABEL(KAFKA_TIME), message->time);
    add_field(scanner, LABEL(KAFKA_KEY), message->key);
    add_field(scanner, LABEL("debezium.op"), change.op);
    add_field(scanner, LABEL(DEBEZIUM_TIME), change.time);
    scanner->built.data[scanner->built.size - 1] = '}';
    scanner->body = buffer_text(&scanner->built);
    scanner->message_key = message->key;
    scanner->message_time = value_is_null(change.time) ? message->time : change.time;
    return json_take_fields(scanner);
}

static enum scan_result take_kafka(struct scanner *scanner, struct kafka_message *message)
{
    if (text_equal(value_text(message->time), TEXT("-1"))) /* Kafka's word for none */
        message->time = NULL_VALUE;
    message->key = read_key(&scanner->finder, message->key);
    return take_message(scanner, message, open_json(&scanner->finder, message->value));
}

enum scan_result message_take_json(struct scanner *scanner, struct json_span span)
{
    struct kafka_message message = {MISSING_VALUE, MISSING_VALUE, MISSING_VALUE,
                                    MISSING_VALUE, MISSING_VALUE, MISSING_VALUE};

    if (scanner->layout->options->format != FORMAT_KAFKA)
        return take_message(scanner, &message, json_decode(&scanner->finder, span));
    if (span.type == VALUE_NULL)
        return SCAN_NOTHING;
    if (!kafka_read_json(&scanner->finder, &message, &scanner->error))
        return SCAN_BAD;
    return take_kafka(scanner, &message);
}

enum scan_result message_next_line(struct scanner *scanner)
{
    struct kafka_message message;

    if (!scanner_take_line(scanner))
        return SCAN_DONE;
    if (text_trim(scanner->raw).size == 0 || console_is_farewell(scanner->raw))
        return SCAN_NOTHING;
    json_finder_reset(&scanner->finder);
    if (!console_read_line(scanner->layout->console, scanner->raw, &message, &scanner->error))
        return SCAN_BAD;
    return take_kafka(scanner, &message);
}

struct value message_key_part(struct scanner *scanner, struct text name, bool is_only_part)
{
    struct json_finder *finder = &scanner->finder;
    struct json_members record = finder->top;
    struct value part = is_only_part ? scanner->message_key : MISSING_VALUE;

    if (!is_object(scanner->message_key))
        return part;
    finder->top = scanner->key_members;
    open_json(finder, scanner->message_key);

    struct value named = json_find(finder, name);
    if (named.type != VALUE_MISSING)
        part = named;
    else if (is_only_part && finder->top.count == 1)
        part = json_decode(finder, finder->top.at->value);
    scanner->key_members = finder->top;
    finder->top = record;
    return without_union(finder, part);
}
