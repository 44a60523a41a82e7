/* Finds a CSV file's header and separator by one rule: of the first rows, under each separator,
 * take the first that holds the columns the command names. A title can hold one such name by
 * chance, so with fewer than two the row must also be as wide as the next. */
#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "format/csv.h"
#include "format/layout.h"
#include "format/lines.h"

enum { ROWS_SEARCHED = 100 };

struct candidate {
    struct text row;
    char delimiter;
    struct names columns;
    size_t held; /* of the names insisted on */
};

struct search {
    const struct layout *layout;
    bool is_whole;
    bool needs_more;
    size_t insisted;
    struct csv_fields fields;
    struct candidate best;
};

/* Splits the first row that is not blank into `search->fields`, and moves `rest` past it. */
static bool take_row(struct search *search, struct text *rest, char delimiter, struct text *row)
{
    uint64_t skipped = 0;

    while ((*rest = layout_skip_lines(search->layout, *rest, true, &skipped)).size) {
        struct csv_frame frame = csv_frame(*rest, delimiter);

        if (!frame.is_ended && !search->is_whole)
            break;
        *row = frame.row;
        *rest = text_after(*rest, row->size);
        *rest = text_after(*rest, line_end_size(*rest));
        search->fields.count = 0;
        if (frame.is_unclosed || frame.has_trailer)
            return true;
        csv_split(&search->fields, *row, delimiter);
        if (csv_filled_width(&search->fields))
            return true;
    }
    search->needs_more |= !search->is_whole;
    return false;
}

static struct candidate read_candidate(struct search *search, struct text row, char delimiter)
{
    const struct layout *layout = search->layout;
    struct candidate candidate = {.row = row, .delimiter = delimiter};

    if (search->fields.count == 0)
        return candidate;
    for (size_t i = 0, width = csv_filled_width(&search->fields); i < width; i++)
        names_add(&candidate.columns, value_text(search->fields.at[i]));
    for (size_t i = 0; i < layout->field_count; i++)
        candidate.held += layout->fields[i].option &&
                          names_find(&candidate.columns, layout->fields[i].name) != NAME_ABSENT;
    return candidate;
}

static bool is_as_wide(const struct csv_fields *fields, size_t width)
{
    return fields->count >= width && csv_filled_width(fields) <= width;
}

static bool is_convincing(struct search *search, const struct candidate *candidate,
                          struct text rest)
{
    const struct candidate *best = &search->best;
    size_t width = candidate->columns.count;
    struct text next;

    if (candidate->held < search->insisted || width < 2)
        return false;
    if (search->insisted >= 2)
        return true;
    if (take_row(search, &rest, candidate->delimiter, &next))
        return is_as_wide(&search->fields, width);

    /* A last row that is merely wider than the header is a bad record. */
    return best->columns.count < 2 || best->held < candidate->held ||
           best->row.data == candidate->row.data;
}

/* Failing a convincing one, the best is the first that holds the most names, under the separator
 * that makes it widest. */
static bool is_better(const struct candidate *candidate, const struct candidate *best)
{
    if (!best->row.data || candidate->held != best->held)
        return !best->row.data || candidate->held > best->held;
    return candidate->columns.count > best->columns.count &&
           (candidate->row.data == best->row.data || (!best->held && best->columns.count < 2));
}

/* Returns whether the search is over. */
static bool consider(struct search *search, struct text *rest, char delimiter)
{
    struct text row;

    if (!take_row(search, rest, delimiter, &row))
        return search->needs_more;
    struct candidate candidate = read_candidate(search, row, delimiter);
    const struct candidate *best = &search->best;

    /* Passing over a header for a data row of its width would lose records. */
    bool may_replace = best->held < candidate.held || best->row.data == row.data ||
                       best->columns.count < candidate.columns.count;
    bool is_found = may_replace && is_convincing(search, &candidate, *rest);
    if (is_found || is_better(&candidate, best)) {
        names_free(&search->best.columns);
        search->best = candidate;
    } else {
        names_free(&candidate.columns);
    }
    return is_found || search->needs_more;
}

static void search_rows(struct search *search, struct text text, struct text delimiters)
{
    struct text rests[] = {text, text, text, text};

    for (int row = 0; row < ROWS_SEARCHED; row++)
        for (size_t i = 0; i < delimiters.size; i++)
            if (consider(search, &rests[i], delimiters.data[i]))
                return;
}

static bool explain_absence(const struct layout *layout, const struct field *field, int found,
                            struct error *error)
{
    struct buffer columns = {0};

    if (found == NAME_AMBIGUOUS)
        return fail(error, "more than one column is named %s", quote(field->name).string);
    names_describe(&layout->dialect.columns, field->name, "columns", &columns);
    if (layout->dialect.columns.count == 1)
        buffer_add_text(&columns, TEXT("; name another separator with --delimiter, or pass over "
                                       "comments with --skip-lines"));
    fail(error, "no column %s for %s; %s", quote(field->name).string, field->option,
         buffer_string(&columns));
    buffer_free(&columns);
    return false;
}

static bool map_fields(struct layout *layout, struct error *error)
{
    layout->column_of = xcalloc(layout->field_count, sizeof(int));
    for (size_t i = 0; i < layout->field_count; i++) {
        const struct field *field = &layout->fields[i];
        int found = layout->column_of[i] =
            field->is_computed ? NAME_ABSENT : names_find(&layout->dialect.columns, field->name);

        if (found == NAME_AMBIGUOUS || (found == NAME_ABSENT && field->option))
            return explain_absence(layout, field, found, error);
    }
    return true;
}

static bool adopt(struct layout *layout, struct text head, struct candidate header,
                  struct error *error)
{
    struct dialect *dialect = &layout->dialect;
    struct text after = text_between(text_end(header.row), text_end(head));
    size_t start = (size_t)(after.data - head.data) + line_end_size(after);

    layout->framing = FRAMING_CSV;
    dialect->syntax = SYNTAX_CSV;
    dialect->delimiter = header.delimiter;
    dialect->columns = header.columns;
    if (line_end_size(after))
        memcpy(dialect->newline, after.data, line_end_size(after));
    if (layout->options->columns)
        return map_fields(layout, error);
    buffer_add_text(&dialect->header, header.row);
    for (struct text title = text_between(head.data + layout->start, header.row.data);
         title.size;) {
        title = layout_skip_lines(layout, title, true, &layout->skipped_lines);
        title = text_after(title, MIN(first_line(title).size + 1, title.size));
    }
    layout->start = start;
    if (text_valid_prefix(header.row) < header.row.size ||
        memchr(header.row.data, '\0', header.row.size))
        return fail(error, "the text is not UTF-8; name its encoding with --encoding");
    if (header.columns.count == 0)
        return fail(error, "the header has a stray or unclosed quote");
    return map_fields(layout, error);
}

/* With --columns, the separator is the first that gives a row as many fields. */
static void search_width(struct search *search, struct text text, struct text delimiters)
{
    struct text rests[] = {text, text, text, text}, row;
    struct candidate *best = &search->best;

    names_add_list(&best->columns, search->layout->options->columns);
    for (size_t i = 0; i < ROWS_SEARCHED * delimiters.size && !search->needs_more; i++) {
        size_t which = i % delimiters.size;

        if (!take_row(search, &rests[which], delimiters.data[which], &row))
            continue;
        bool fits = is_as_wide(&search->fields, best->columns.count);
        if (fits || !best->row.data) {
            best->row = row;
            best->delimiter = delimiters.data[which];
        }
        if (fits)
            return;
    }
}

/* Excel takes a first line such as `sep=;` to name the separator. */
static struct text find_delimiters(struct layout *layout, struct text head)
{
    struct text rest = text_after(head, layout->start), line = first_line(rest);
    size_t quotes = text_starts_with(line, TEXT("\""));
    bool is_hint = line.size == 5 + 2 * quotes && strncasecmp(line.data + quotes, "sep=", 4) == 0 &&
                   csv_is_delimiter(line.data[quotes + 4]);

    if (is_hint)
        layout->start += line.size + line_end_size(text_after(rest, line.size));
    if (layout->options->delimiter)
        return (struct text){&layout->options->delimiter, 1};
    return is_hint ? (struct text){line.data + quotes + 4, 1} : TEXT(",\t;|");
}

enum detection csv_detect(struct layout *layout, struct text head, bool is_whole,
                          struct error *error)
{
    struct search search = {.layout = layout, .is_whole = is_whole};

    if (!is_whole)
        head.size = MAX(whole_lines(head), layout->start);
    for (size_t i = 0; i < layout->field_count; i++)
        search.insisted += layout->fields[i].option != NULL;

    struct text delimiters = find_delimiters(layout, head);
    (layout->options->columns ? search_width
                              : search_rows)(&search, text_after(head, layout->start), delimiters);
    csv_fields_free(&search.fields);
    if (search.needs_more || !search.best.row.data) {
        names_free(&search.best.columns);
        layout->start = head.size;
        return is_whole ? DETECTED : DETECT_MORE;
    }
    if (adopt(layout, head, search.best, error))
        return DETECTED;
    fail_at(error, "%" PRIu64, 1 + count_lines(text_between(head.data, search.best.row.data)));
    return DETECT_FAILED;
}
