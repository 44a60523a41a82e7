/* JSON objects as records: one to a line, one after another, or in an array. */
#include "format/lines.h"
#include "format/scanner.h"

static struct text skip_space(struct text text)
{
    while (text.size && is_space(*text.data))
        text = text_after(text, 1);
    return text;
}

/* A first line that is broken must not make the whole file look pretty-printed. */
static enum framing framing_of(struct text text, struct text line, enum json_status status,
                               const struct json_scan *scan)
{
    if (status != JSON_OK)
        return text_equal(text_trim(line), TEXT("{")) ? FRAMING_JSON_STREAM : FRAMING_JSON_LINES;
    if (scan->stop > text_end(line))
        return FRAMING_JSON_STREAM;
    struct text after = skip_space(text_after(line, (size_t)(scan->stop - text.data)));
    return after.size && *after.data == '{' ? FRAMING_JSON_STREAM : FRAMING_JSON_LINES;
}

enum detection json_detect(struct layout *layout, struct text text, bool is_whole)
{
    struct text line = first_line(text);
    struct json_scan scan;

    layout->dialect.syntax = SYNTAX_JSON;
    layout->framing = FRAMING_JSON_ARRAY;
    if (*text.data == '[')
        return DETECTED;
    if (!is_whole && text_trim(text).size == 1) /* too soon to say that it is alone on its line */
        return DETECT_MORE;

    enum json_status status = json_scan(text, NULL, &scan);
    layout->framing = framing_of(text, line, status, &scan);
    if (is_whole || (status == JSON_OK && layout->framing == FRAMING_JSON_STREAM))
        return DETECTED;
    if (line.size == text.size || (status == JSON_CUT && layout->framing == FRAMING_JSON_LINES))
        return DETECT_MORE;
    return DETECTED;
}

enum scan_result json_take_fields(struct scanner *scanner)
{
    const struct layout *layout = scanner->layout;

    for (size_t i = 0; i < layout->field_count; i++)
        scanner->values[i] = layout->fields[i].is_computed
                                 ? MISSING_VALUE
                                 : json_find(&scanner->finder, layout->fields[i].name);
    return SCAN_RECORD;
}

static enum scan_result take_value(struct scanner *scanner, struct json_span value)
{
    if (value.type != VALUE_NULL && (value.type != VALUE_JSON || *value.data != '{')) {
        fail(&scanner->error, "a record must be a JSON object");
        return SCAN_BAD;
    }
    json_finder_reset(&scanner->finder);
    if (format_has_messages(scanner->layout->options))
        return message_take_json(scanner, value);
    return value.type == VALUE_NULL ? SCAN_NOTHING : json_take_fields(scanner);
}

static enum scan_result refuse_line(struct scanner *scanner, enum json_status status,
                                    const struct json_scan *scan)
{
    fail(&scanner->error, "invalid JSON at column %td: %s", scan->stop - scanner->raw.data + 1,
         status == JSON_OK ? "text after the value" : scan->cause);
    return SCAN_BAD;
}

/* Makes a mould of the line just taken, if each field is a member of its own. Where lines keep
 * failing to fit, it tries ever more rarely. */
static void cast_mould(struct scanner *scanner)
{
    enum { MOST_MISFITS = 8 };
    const struct layout *layout = scanner->layout;
    struct text line = text_between(scanner->raw.data, scanner->rest.data);

    scanner->mould.count = 0;
    if (scanner->mould_delay-- > 0)
        return;
    scanner->mould_delay = (1U << scanner->mould_misfits) - 1;
    scanner->mould_misfits += scanner->mould_misfits < MOST_MISFITS;
    for (size_t i = 0; i < layout->field_count; i++) {
        const struct field *field = &layout->fields[i];

        scanner->member_of[i] = field->is_computed ? -1 : json_place(&scanner->finder, field->name);
        if (scanner->member_of[i] < 0 && !field->is_computed)
            return;
    }
    if (text_end(line)[-1] != '\n')
        return;
    scanner->lines_end = scanner->rest.data + whole_lines(scanner->rest);
    scanner->line_tail = line.size - scanner->raw.size;
    mould_cast(&scanner->mould, line, &scanner->finder.top);
}

/* Returns false if there are none. Their values hold as long as the finder's do. */
static bool take_fitting_lines(struct scanner *scanner)
{
    const char *at = scanner->rest.data, *limit = scanner_run_limit(scanner);
    struct value *value = scanner->table;
    struct json_span members[MOULD_MEMBERS];
    size_t count = 0;

    json_finder_reset(&scanner->finder);
    for (; count < LONGEST_RUN && at < scanner->lines_end; count++) {
        size_t size = mould_fit(&scanner->mould, text_between(at, scanner->lines_end), members);

        if (size == 0 || (at + size > limit && count))
            break;
        scanner->run.raws[count] = (struct text){at, size - scanner->line_tail};
        for (const int *member = scanner->member_of, *end = member + scanner->field_count;
             member < end; member++)
            *value++ =
                *member < 0 ? MISSING_VALUE : json_decode(&scanner->finder, members[*member]);
        at += size;
    }
    if (count == 0)
        return false;
    scanner->mould_delay = scanner->mould_misfits = 0;
    scanner_start_run(scanner, count, 0, at);
    return true;
}

enum scan_result json_next_line(struct scanner *scanner)
{
    struct json_scan scan;

    if (scanner->mould.count && take_fitting_lines(scanner))
        return SCAN_RECORD;
    if (!scanner_take_line(scanner))
        return SCAN_DONE;
    scanner->raw = text_trim(scanner->raw);
    scanner->flags = 0;
    if (scanner->raw.size == 0)
        return SCAN_NOTHING;

    enum json_status status = json_scan(scanner->raw, &scanner->finder.top, &scan);
    if (status != JSON_OK || scan.stop != text_end(scanner->raw))
        return refuse_line(scanner, status, &scan);

    enum scan_result result = take_value(scanner, scan.value);
    if (result == SCAN_RECORD && !format_has_messages(scanner->layout->options))
        cast_mould(scanner);
    return result;
}

static void pass_to(struct scanner *scanner, const char *place)
{
    scanner->point.line += count_lines(text_between(scanner->rest.data, place));
    scanner->rest = text_between(place, text_end(scanner->rest));
}

static enum scan_result stop_at(struct scanner *scanner, const char *place, const char *cause)
{
    pass_to(scanner, place);
    scanner->line = scanner->point.line;
    scanner->raw.size = 0;
    fail(&scanner->error, "invalid JSON: %s", cause);
    return SCAN_FATAL;
}

/* Takes a bracket or a comma of the array around the records. Arrays may follow one another. */
static enum scan_result take_punctuation(struct scanner *scanner)
{
    enum array_state *state = &scanner->point.array;
    char mark = *scanner->rest.data;

    if (*state == ARRAY_OUTSIDE && mark == '[')
        *state = ARRAY_OPENED;
    else if (*state != ARRAY_OUTSIDE && mark == ']')
        *state = ARRAY_OUTSIDE;
    else if (*state == ARRAY_AFTER_ELEMENT && mark == ',')
        *state = ARRAY_AFTER_COMMA;
    else
        return stop_at(scanner, scanner->rest.data,
                       *state == ARRAY_OUTSIDE ? "text after the array" : "expected ',' or ']'");
    scanner->rest = text_after(scanner->rest, 1);
    return SCAN_NOTHING;
}

static enum scan_result take_spread_value(struct scanner *scanner)
{
    struct json_scan scan;
    enum json_status status = json_scan(scanner->rest, &scanner->finder.top, &scan);
    bool may_go_on = status == JSON_CUT || (status == JSON_OK && scan.value.type == VALUE_NUMBER &&
                                            scan.stop == text_end(scanner->rest));

    if (may_go_on && !scanner->is_last)
        return SCAN_DONE;
    if (status != JSON_OK)
        return stop_at(scanner, scan.stop, scan.cause);
    scanner->raw = text_between(scanner->rest.data, scan.stop);
    scanner->line = scanner->point.line;
    pass_to(scanner, scan.stop);
    if (scanner->point.array != ARRAY_OUTSIDE)
        scanner->point.array = ARRAY_AFTER_ELEMENT;

    scanner->flags = 0;
    if (scanner->line != scanner->point.line) { /* outputs hold one record to a line */
        scanner->compact.size = 0;
        json_add_compact(&scanner->compact, scanner->raw);
        scanner->raw = buffer_text(&scanner->compact);
        json_scan(scanner->raw, &scanner->finder.top, &scan);
    }
    return take_value(scanner, scan.value);
}

enum scan_result json_next_value(struct scanner *scanner)
{
    enum array_state state = scanner->point.array;

    pass_to(scanner, skip_space(scanner->rest).data);
    if (scanner->rest.size == 0) {
        if (scanner->is_last && state != ARRAY_OUTSIDE)
            return stop_at(scanner, scanner->rest.data, "the array is never closed");
        return SCAN_DONE;
    }
    if (scanner->layout->framing == FRAMING_JSON_STREAM || state == ARRAY_AFTER_COMMA ||
        (state == ARRAY_OPENED && *scanner->rest.data != ']'))
        return take_spread_value(scanner);
    return take_punctuation(scanner);
}
