/* The report of `inspect`, for a terminal. */
#include <stdlib.h>

#include "output/advice.h"
#include "value/duration.h"

enum { BAR_WIDTH = 40, FIELDS_SHOWN = 40 };

static void add_label(struct buffer *out, const char *label)
{
    buffer_printf(out, "  %-10s", label);
}

static void add_list(struct buffer *out, const struct names *names, size_t most)
{
    for (size_t i = 0; i < MIN(names->count, most); i++) {
        buffer_printf(out, "%s", i ? ", " : "");
        buffer_add_escaped(out, names->at[i]);
    }
    buffer_printf(out, "%s\n", names->count > most ? ", ..." : "");
}

static void add_histogram(struct buffer *out, const struct spread *spread)
{
    size_t first = 0, last = SPREAD_BARS - 1;
    uint64_t tallest = 1;

    while (first < last && !spread->bars[first])
        first++;
    while (last > first && !spread->bars[last])
        last--;
    for (size_t bar = first; bar <= last; bar++)
        tallest = MAX(tallest, spread->bars[bar]);
    for (size_t bar = first; bar <= last; bar++) {
        int64_t edge = spread_bar_edge(bar);
        uint64_t length = (spread->bars[bar] * BAR_WIDTH + tallest - 1) / tallest;

        buffer_printf(out, "    %4s %-6s %10" PRIu64 "%s",
                      edge < 0 ? "from"
                      : edge   ? "to"
                               : "",
                      duration_spell(edge).string, spread->bars[bar], length ? " " : "");
        while (length--)
            buffer_add_char(out, '#');
        buffer_add_char(out, '\n');
    }
}

static void add_records(struct buffer *out, const struct side_findings *side)
{
    const struct counts *counts = side->intake->counts;

    add_label(out, "records");
    buffer_printf(out, "%" PRIu64, counts->of[COUNT_READ]);
    for (enum count kind = COUNT_LATE; kind <= COUNT_FILTERED; kind++)
        if (counts->of[kind])
            buffer_printf(out, ", %" PRIu64 " %s", counts->of[kind], count_name(kind));
    buffer_add_char(out, '\n');
    for (size_t i = 0; i < side->sample_faults.count; i++) {
        add_label(out, "");
        buffer_add_escaped(out, side->sample_faults.at[i]);
        buffer_add_char(out, '\n');
    }
}

static void add_times(struct buffer *out, const struct side_findings *side)
{
    const struct spread *disorder = side->intake->counts->disorders;

    add_label(out, "time");
    buffer_printf(out, "%s to %s\n", time_spell(side->first).string, time_spell(side->last).string);
    add_label(out, "disorder");
    buffer_printf(out, "median %s, p99 %s, greatest %s; --max-delay %s loses none\n",
                  duration_spell(spread_percentile(disorder, 50)).string,
                  duration_spell(spread_percentile(disorder, 99)).string,
                  duration_spell(spread_percentile(disorder, 100)).string,
                  duration_spell(suggested_delay(side)).string);
    if (side->intake->counts->disorder)
        add_histogram(out, disorder);
}

static void add_side(struct buffer *out, const struct side_findings *side)
{
    const struct input *input = &side->intake->input;
    const struct dialect *dialect = findings_dialect(side);

    buffer_printf(out, "%s: ", input->options.name);
    buffer_add_escaped(out, text_of(input->options.paths[0]));
    if (side->intake->feed_count > 1)
        buffer_printf(out, " (%zu files)", side->intake->feed_count);
    buffer_add_char(out, '\n');
    add_label(out, "format");
    buffer_printf(out, "%s", findings_format(side));
    if (dialect->syntax == SYNTAX_CSV && dialect->delimiter != ',')
        buffer_printf(out, ", separated by %s",
                      dialect->delimiter == '\t'
                          ? "tabs"
                          : quote((struct text){&dialect->delimiter, 1}).string);
    buffer_add_char(out, '\n');
    add_label(out, "fields");
    add_list(out, &dialect->columns, FIELDS_SHOWN);
    add_records(out, side);
    if (input_has_time(input) && side->records)
        add_times(out, side);
    if (input->key.count && side->records) {
        add_label(out, "keys");
        buffer_printf(out, "%" PRIu64 " distinct, %" PRIu64 " records with none; such as ",
                      side->keys, side->keyless);
        add_list(out, &side->sample_keys, SAMPLES);
    }
}

static void add_overlap(struct buffer *out, const struct findings *findings)
{
    const struct spread *gaps = &findings->gaps;

    buffer_printf(out, "both\n");
    add_label(out, "keys");
    buffer_printf(out, "%" PRIu64 " in common: %" PRIu64 "%% of left's, %" PRIu64 "%% of right's\n",
                  findings->common_keys, 100 * findings->common_keys / findings->sides[LEFT].keys,
                  100 * findings->common_keys / findings->sides[RIGHT].keys);
    if (!gaps->count)
        return;
    add_label(out, "gaps");
    buffer_printf(out, "right less its nearest left: least %s, median %s, p99 %s, greatest %s\n",
                  duration_spell(spread_percentile(gaps, 0)).string,
                  duration_spell(spread_percentile(gaps, 50)).string,
                  duration_spell(spread_percentile(gaps, 99)).string,
                  duration_spell(spread_percentile(gaps, 100)).string);
    add_histogram(out, gaps);
}

static void add_trace(struct buffer *out, const struct findings *findings)
{
    const struct catalog *catalog = scope_catalog(&findings->joiner->scope);

    buffer_printf(out, "trace of %s\n", quote(text_of(findings->joiner->options->trace)).string);
    for (size_t i = 0; i < findings->trace_count; i++) {
        const struct record *record = findings->trace[i].record;
        const struct origin *origin = catalog_origin(catalog, record);

        buffer_printf(out, "  %s  %-5s  ",
                      record->time == TIME_MIN ? "" : time_spell(record->time).string,
                      catalog->input_names[origin->input]);
        buffer_add_escaped(out, text_of(origin->name));
        buffer_printf(out, ":%" PRIu64 "  ", record_line(record));
        add_verdict(out, findings, &findings->trace[i]);
        buffer_add_char(out, '\n');
    }
    if (findings->untraced)
        buffer_printf(out, "  and %" PRIu64 " later records, not considered\n", findings->untraced);
    if (!findings->trace_count)
        buffer_printf(out, "  no record has this key\n");
}

void inspection_add_text(struct buffer *out, const struct findings *findings, struct echo echo)
{
    struct advice advice = advice_from(findings, echo);

    for (size_t i = 0; i < findings->side_count; i++)
        add_side(out, &findings->sides[i]);
    if (findings->sides[LEFT].keys && findings->sides[RIGHT].keys)
        add_overlap(out, findings);
    if (findings->joiner->options->trace)
        add_trace(out, findings);
    for (size_t i = 0; i < advice.notes.count; i++)
        buffer_printf(out, "note: %s\n", advice.notes.at[i].data);
    buffer_printf(out, "try\n  %s\n", buffer_string(&advice.command));
    advice_free(&advice);
}
