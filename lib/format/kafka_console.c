/* A line of kafka-console-consumer has the columns that its print.* properties ask for, always in
 * the same order. The first five are labelled; headers, key and value are known by their place. */
#include "base/memory.h"
#include "format/kafka.h"
#include "value/digits.h"

enum column { TIME, PARTITION, OFFSET, DELIVERY, EPOCH, HEADERS, KEY, VALUE, COLUMNS };

static const struct {
    enum column column;
    const char *text;
} labels[] = {
    {TIME, "CreateTime:"},     {TIME, "LogAppendTime:"}, {TIME, "NO_TIMESTAMP"},
    {PARTITION, "Partition:"}, {OFFSET, "Offset:"},      {DELIVERY, "Delivery:"},
    {EPOCH, "Epoch:"},
};

static const char *const column_names[COLUMNS] = {"timestamp", "partition", "offset", "delivery",
                                                  "epoch",     "headers",   "key",    "value"};

/* Once the last column has been taken, `rest->data` is NULL. */
static struct text take_column(struct text *rest, char separator)
{
    const char *end = memchr(rest->data, separator, rest->size);
    struct text column = end ? text_between(rest->data, end) : *rest;

    *rest = end ? text_between(end + 1, text_end(*rest)) : (struct text){0};
    return column;
}

static bool take_label(struct text *rest, enum column column)
{
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        if (labels[i].column == column && text_starts_with(*rest, text_of(labels[i].text))) {
            *rest = text_after(*rest, strlen(labels[i].text));
            return true;
        }
    }
    return false;
}

/* Whether what is left of a line has only the value in it. */
static bool is_last_column(struct text rest, char separator)
{
    struct json_scan scan;

    return !memchr(rest.data, separator, rest.size) ||
           (json_scan(rest, NULL, &scan) == JSON_OK && scan.stop == text_end(rest));
}

/* A key may look like a header, `user:7`, so that takes two more columns to be one. */
static bool starts_with_headers(struct text rest, char separator)
{
    struct text first = take_column(&rest, separator);

    return text_equal(first, TEXT("NO_HEADERS")) ||
           (rest.data && !is_last_column(rest, separator) && memchr(first.data, ':', first.size) &&
            *first.data != '{' && *first.data != '"');
}

static bool has_column(struct text *rest, enum column column, char separator)
{
    if (column < HEADERS)
        return take_label(rest, column);
    if (column == HEADERS)
        return starts_with_headers(*rest, separator);
    return column == VALUE || !is_last_column(*rest, separator);
}

struct console_layout console_find_layout(struct text line, char separator)
{
    struct console_layout layout = {.separator = separator};

    for (enum column column = 0; column < COLUMNS && line.data; column++) {
        if (has_column(&line, column, separator)) {
            layout.columns |= 1U << column;
            take_column(&line, separator);
        }
    }
    return layout;
}

static struct value read_column(struct text *rest, enum column column, char separator)
{
    struct text text = column == VALUE ? *rest : take_column(rest, separator);

    if (column >= HEADERS)
        return text_equal(text, TEXT("null")) ? NULL_VALUE : value_of(VALUE_TEXT, text);

    bool is_number = text.size && digits_at(text.data, text_end(text)).size == text.size &&
                     (text.size == 1 || *text.data != '0');
    return is_number ? value_of(VALUE_NUMBER, text) : NULL_VALUE;
}

bool console_read_line(struct console_layout layout, struct text line,
                       struct kafka_message *message, struct error *error)
{
    struct value parts[COLUMNS];

    for (enum column column = 0; column < COLUMNS; column++) {
        if (!(layout.columns & 1U << column))
            parts[column] = column == PARTITION || column == OFFSET ? NULL_VALUE : MISSING_VALUE;
        else if (line.data && (column >= HEADERS || take_label(&line, column)))
            parts[column] = read_column(&line, column, layout.separator);
        else
            return fail(error, "the line has no %s column, unlike the file's first",
                        column_names[column]);
    }
    *message = (struct kafka_message){NULL_VALUE,  parts[PARTITION], parts[OFFSET],
                                      parts[TIME], parts[KEY],       parts[VALUE]};
    return true;
}

bool console_is_farewell(struct text line)
{
    struct text opening = TEXT("Processed a total of ");

    if (!text_starts_with(line, opening))
        return false;
    line = text_after(line, opening.size);
    return text_equal(text_after(line, digits_at(line.data, text_end(line)).size),
                      TEXT(" messages"));
}
