#include "lookup/rows.h"

#include <stdlib.h>

#include "base/memory.h"

void rows_add_bytes(struct buffer *out, struct text bytes)
{
    static const char digits[] = "0123456789abcdef";

    if (text_valid_prefix(bytes) == bytes.size && !memchr(bytes.data, '\0', bytes.size)) {
        json_add_string(out, bytes);
        return;
    }
    buffer_add_text(out, TEXT("\"\\\\x"));
    for (size_t i = 0; i < bytes.size; i++) {
        buffer_add_char(out, digits[(unsigned char)bytes.data[i] / 16]);
        buffer_add_char(out, digits[(unsigned char)bytes.data[i] % 16]);
    }
    buffer_add_char(out, '"');
}

static bool is_json(struct text padded, struct json_members *members, struct json_scan *scan)
{
    return json_scan(padded, members, scan) == JSON_OK &&
           text_trim(text_between(scan->stop, text_end(padded))).size == 0 &&
           text_valid_prefix(padded) == padded.size;
}

void rows_add_json(struct buffer *out, struct text text)
{
    char *padded = memcpy(buffer_reserve(out, text.size), text.data, text.size);
    struct json_scan scan;

    if (is_json((struct text){padded, text.size}, NULL, &scan))
        json_add_compact(out, text);
    else
        rows_add_bytes(out, text);
}

static bool add_object(struct buffer *rows, struct json_span span)
{
    if (span.type != VALUE_JSON || *span.data != '{')
        return false;
    json_add_compact(rows, (struct text){span.data, span.size});
    buffer_add_char(rows, '\n');
    return true;
}

static bool unpack(struct unpacker *unpacker, struct buffer *rows)
{
    struct json_scan scan;

    if (!is_json(buffer_text(&unpacker->padded), &unpacker->elements, &scan))
        return false;
    if (scan.value.type != VALUE_JSON || *scan.value.data != '[')
        return scan.value.type == VALUE_NULL || add_object(rows, scan.value);
    for (size_t i = 0; i < unpacker->elements.count; i++)
        if (!add_object(rows, unpacker->elements.at[i].value))
            return false;
    return true;
}

bool unpacker_answer(struct unpacker *unpacker, struct text document, struct question *question,
                     struct error *error)
{
    unpacker->padded.size = 0;
    buffer_add_text(&unpacker->padded, document);
    return unpack(unpacker, &question->rows) ||
           fail(error, "the answer is not a JSON object or an array of them: %s",
                quote(document).string);
}

void unpacker_free(struct unpacker *unpacker)
{
    buffer_free(&unpacker->padded);
    free(unpacker->elements.at);
}

static int compare_lines(const void *a, const void *b)
{
    const struct text *x = a, *y = b;

    return memcmp(x->data, y->data, MIN(x->size, y->size)); /* each has its line end */
}

static struct text line_at(const char *start)
{
    return text_between(start, (const char *)rawmemchr(start, '\n') + 1);
}

void rows_sort(struct buffer *rows)
{
    struct text *lines = NULL;
    size_t count = 0, capacity = 0;
    struct buffer sorted = {0};

    if (!rows->size || line_at(rows->data).size == rows->size)
        return;
    for (size_t at = 0; at < rows->size; at += lines[count++].size) {
        RESERVE(lines, capacity, count + 1);
        lines[count] = line_at(rows->data + at);
    }
    qsort(lines, count, sizeof *lines, compare_lines);
    for (size_t i = 0; i < count; i++)
        buffer_add_text(&sorted, lines[i]);
    free(lines);
    buffer_free(rows);
    *rows = sorted;
}
