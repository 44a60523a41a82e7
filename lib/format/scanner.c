#include "format/scanner.h"

#include <stdlib.h>

#include "base/memory.h"
#include "format/lines.h"

void scanner_init(struct scanner *scanner, size_t most_fields, struct budget *budget)
{
    struct value *table = xcalloc(LONGEST_RUN * most_fields, sizeof *table);

    *scanner = (struct scanner){.values = table,
                                .table = table,
                                .member_of = xcalloc(most_fields, sizeof(int)),
                                .index = xmalloc(sizeof *scanner->index),
                                .finder.strings.budget = budget};
}

void scanner_free(struct scanner *scanner)
{
    free(scanner->table);
    free(scanner->member_of);
    free(scanner->index);
    csv_fields_free(&scanner->fields);
    json_finder_free(&scanner->finder);
    buffer_free(&scanner->compact);
    buffer_free(&scanner->built);
    free(scanner->key_members.at);
    matcher_free(scanner->matcher);
    error_clear(&scanner->error);
}

bool scanner_take_line(struct scanner *scanner)
{
    const char *end =
        scanner->has_returns ? NULL : memchr(scanner->rest.data, '\n', scanner->rest.size);
    struct text line = end ? text_between(scanner->rest.data, end) : first_line(scanner->rest);
    struct text after = text_after(scanner->rest, line.size);

    if (after.size == 0 && (line.size == 0 || !scanner->is_last))
        return false;
    scanner->raw = line;
    scanner->line = scanner->point.line++;
    scanner->rest = text_after(after, line_end_size(after));
    return true;
}

/* Nothing before it could be refused by scanner_vet, or passed over by --skip-lines. */
const char *scanner_run_limit(const struct scanner *scanner)
{
    const struct format_options *options = scanner->layout->options;
    size_t most = options->skip ? 0 : MIN(options->max_record_size, scanner->rest.size);

    return MIN(scanner->valid_end, scanner->rest.data + most);
}

void scanner_start_run(struct scanner *scanner, size_t count, unsigned flags, const char *next)
{
    scanner->run.flags = scanner->flags = flags;
    scanner->run.next = 1;
    scanner->run.count = count;
    scanner->raw = scanner->run.raws[0];
    scanner->rest = text_between(next, text_end(scanner->rest));
    scanner->line = scanner->point.line;
    scanner->point.line += count;
}

static enum scan_result skip_or_next(struct scanner *scanner)
{
    struct text line = first_line(scanner->rest), after = text_after(scanner->rest, line.size);

    if (line.size == 0 || (after.size == 0 && !scanner->is_last) ||
        regex_match(scanner->layout->options->skip, scanner->matcher, line, &scanner->error) !=
            MATCH_FOUND) {
        scanner->line = scanner->point.line;
        return failed(&scanner->error) ? SCAN_FATAL : scanner->next_unskipped(scanner);
    }
    scanner_take_line(scanner);
    scanner->indexed = NULL;
    return SCAN_SKIPPED;
}

void scanner_start(struct scanner *scanner, const struct layout *layout, struct text text,
                   struct scan_point point, bool is_last)
{
    scanner->layout = layout;
    scanner->field_count = layout->field_count;
    scanner->rest = text;
    scanner->point = point;
    scanner->is_last = is_last;
    scanner->valid_end = text.data + text_valid_prefix(text);
    scanner->has_returns = (layout->framing != FRAMING_CSV || layout->options->skip) &&
                           memchr(text.data, '\r', text.size);
    scanner->indexed = NULL;
    scanner->run.count = scanner->mould.count = 0;
    if (layout->framing == FRAMING_CSV)
        scanner->next = csv_next;
    else if (layout->framing == FRAMING_CONSOLE)
        scanner->next = message_next_line;
    else
        scanner->next = layout_is_line_based(layout) ? json_next_line : json_next_value;
    scanner->next_unskipped = scanner->next;
    if (layout->options->skip && !scanner->matcher)
        scanner->matcher = matcher_new();
    if (layout->options->skip && layout_is_line_based(layout))
        scanner->next = skip_or_next;
}

void scanner_stop(struct scanner *scanner)
{
    struct plain_run *run = &scanner->run;

    if (run->next < run->count) {
        scanner->rest = text_between(run->raws[run->next].data, text_end(scanner->rest));
        scanner->point.line = scanner->line + 1;
    }
    scanner->indexed = NULL;
    run->count = 0;
}

static enum scan_result refuse_size(struct scanner *scanner)
{
    error_clear(&scanner->error);
    fail(&scanner->error, "a record is over %zu bytes%s; raise --max-record-size if it is meant",
         scanner->layout->options->max_record_size,
         scanner->layout->framing == FRAMING_CSV ? ", or a quote is not closed" : "");
    return SCAN_FATAL;
}

enum scan_result scanner_vet(struct scanner *scanner, enum scan_result result)
{
    if (result == SCAN_DONE) {
        scanner->raw = scanner->rest;
        scanner->line = scanner->point.line;
    }
    if (scanner->raw.size > scanner->layout->options->max_record_size)
        return refuse_size(scanner);
    if (scanner->rest.data <= scanner->valid_end)
        return result;
    scanner->valid_end = scanner->rest.data + text_valid_prefix(scanner->rest);

    const char *encoding = scanner->layout->options->encoding;
    size_t valid = text_valid_prefix(scanner->raw);
    if ((result != SCAN_RECORD && result != SCAN_BAD) || valid == scanner->raw.size)
        return result;
    error_clear(&scanner->error);
    if (encoding)
        fail(&scanner->error, "some bytes are not text in %s; check --encoding",
             quote(text_of(encoding)).string);
    else
        fail(&scanner->error, "byte 0x%02x is not UTF-8; name the file's encoding with --encoding",
             (unsigned char)scanner->raw.data[valid]);
    return SCAN_BAD;
}
