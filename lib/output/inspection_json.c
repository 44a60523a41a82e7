/* The report of `inspect`, as one line of JSON. Durations are in seconds. */
#include "output/advice.h"
#include "output/report.h"
#include "value/duration.h"

/* Ends a list or an object whose members were each followed by a comma. */
static void close_with(struct buffer *out, char bracket)
{
    out->size -= out->data[out->size - 1] == ',';
    buffer_add_char(out, bracket);
    buffer_add_char(out, ',');
}

static void add_string(struct buffer *out, const char *name, const char *value)
{
    buffer_printf(out, "\"%s\":", name);
    json_add_string(out, text_of(value));
    buffer_add_char(out, ',');
}

static void add_count(struct buffer *out, const char *name, uint64_t count)
{
    buffer_printf(out, "\"%s\":%" PRIu64 ",", name, count);
}

static void add_duration(struct buffer *out, const char *name, int64_t duration)
{
    buffer_printf(out, "\"%s\":", name);
    json_add_seconds(out, duration);
    buffer_add_char(out, ',');
}

static void add_list(struct buffer *out, const char *name, const struct names *list)
{
    buffer_printf(out, "\"%s\":[", name);
    for (size_t i = 0; i < list->count; i++) {
        json_add_string(out, list->at[i]);
        buffer_add_char(out, ',');
    }
    close_with(out, ']');
}

static void add_spread(struct buffer *out, const char *name, const struct spread *spread)
{
    buffer_printf(out, "\"%s\":{", name);
    add_duration(out, "least", spread_percentile(spread, 0));
    add_duration(out, "median", spread_percentile(spread, 50));
    add_duration(out, "p99", spread_percentile(spread, 99));
    add_duration(out, "greatest", spread_percentile(spread, 100));
    buffer_printf(out, "\"histogram\":{");
    for (size_t bar = 0; bar < SPREAD_BARS; bar++)
        if (spread->bars[bar])
            add_count(out, duration_spell(spread_bar_edge(bar)).string, spread->bars[bar]);
    close_with(out, '}');
    close_with(out, '}');
}

static void add_side(struct buffer *out, const struct side_findings *side)
{
    const struct input *input = &side->intake->input;
    const struct counts *counts = side->intake->counts;

    json_add_string(out, text_of(input->options.name));
    buffer_printf(out, ":{");
    add_string(out, "format", findings_format(side));
    add_list(out, "fields", &findings_dialect(side)->columns);
    add_count(out, "files", side->intake->feed_count);
    add_count(out, "read", counts->of[COUNT_READ]);
    for (enum count kind = COUNT_LATE; kind <= COUNT_FILTERED; kind++)
        add_count(out, count_name(kind), counts->of[kind]);
    add_list(out, "faults", &side->sample_faults);
    if (input_has_time(input) && side->records) {
        add_string(out, "first", time_spell(side->first).string);
        add_string(out, "last", time_spell(side->last).string);
        add_spread(out, "disorder", counts->disorders);
        add_string(out, "max_delay", duration_spell(suggested_delay(side)).string);
    }
    if (input->key.count) {
        add_count(out, "keys", side->keys);
        add_count(out, "keyless", side->keyless);
    }
    close_with(out, '}');
}

static void add_traced(struct buffer *out, const struct findings *findings,
                       const struct traced *traced)
{
    const struct catalog *catalog = scope_catalog(&findings->joiner->scope);
    const struct origin *origin = catalog_origin(catalog, traced->record);
    struct buffer verdict = {0};

    add_verdict(&verdict, findings, traced);
    buffer_add_char(out, '{');
    add_string(out, "input", catalog->input_names[origin->input]);
    add_string(out, "file", origin->name);
    add_count(out, "line", record_line(traced->record));
    if (traced->record->time != TIME_MIN)
        add_string(out, "time", time_spell(traced->record->time).string);
    add_count(out, "partners", traced->partners);
    add_string(out, "why", buffer_string(&verdict));
    close_with(out, '}');
    buffer_free(&verdict);
}

void inspection_add_json(struct buffer *out, const struct findings *findings, struct echo echo)
{
    struct advice advice = advice_from(findings, echo);

    buffer_printf(out, "{\"inputs\":{");
    for (size_t i = 0; i < findings->side_count; i++)
        add_side(out, &findings->sides[i]);
    close_with(out, '}');
    if (findings->sides[LEFT].keys && findings->sides[RIGHT].keys)
        add_count(out, "common_keys", findings->common_keys);
    if (findings->gaps.count)
        add_spread(out, "gaps", &findings->gaps);
    if (findings->joiner->options->trace) {
        buffer_printf(out, "\"trace\":[");
        for (size_t i = 0; i < findings->trace_count; i++)
            add_traced(out, findings, &findings->trace[i]);
        close_with(out, ']');
    }
    add_list(out, "notes", &advice.notes);
    add_string(out, "command", buffer_string(&advice.command));
    close_with(out, '}');
    out->data[out->size - 1] = '\n';
    advice_free(&advice);
}
