/* A report in the text format of Prometheus. */
#include "base/clock.h"
#include "output/report.h"
#include "value/instant.h"

static void add_family(struct buffer *out, const char *name, const char *type, const char *help)
{
    buffer_printf(out, "# HELP tjoin_%s %s\n# TYPE tjoin_%s %s\n", name, help, name, type);
}

static void add_series(struct buffer *out, const char *name, const char *input)
{
    buffer_printf(out, "tjoin_%s{input=\"", name);
    for (; *input; input++) {
        if (strchr("\\\"\n", *input))
            buffer_add_char(out, '\\');
        buffer_add_char(out, *input == '\n' ? 'n' : *input);
    }
    buffer_printf(out, "\"} ");
}

static void add_counts(const struct report *report, struct buffer *out, enum count kind)
{
    struct buffer name = {0};

    buffer_printf(&name, "records_%s%s", count_name(kind), kind == COUNT_PENDING ? "" : "_total");
    add_family(out, buffer_string(&name), kind == COUNT_PENDING ? "gauge" : "counter",
               "Records of an input, by what became of them.");
    for (size_t i = 0; i < report->side_count; i++) {
        add_series(out, name.data, report->sides[i].name);
        buffer_printf(out, "%" PRIu64 "\n", count_of(&report->sides[i].counts, kind));
    }
    buffer_free(&name);
}

void report_add_metrics(const struct report *report, struct buffer *out)
{
    int64_t now = clock_read(CLOCK_REALTIME);

    add_family(out, "rows_total", "counter", "Rows written to the main output.");
    buffer_printf(out, "tjoin_rows_total %" PRIu64 "\n", report->rows);
    for (int kind = 0; kind < COUNT_KINDS; kind++)
        add_counts(report, out, kind);
    add_family(out, "state_bytes", "gauge", "The size of an input's records in the join's state.");
    for (size_t i = 0; i < report->side_count; i++) {
        add_series(out, "state_bytes", report->sides[i].name);
        buffer_printf(out, "%zu\n", report->sides[i].state_bytes);
    }
    add_family(out, "watermark_lag_seconds", "gauge", "The wall clock less an input's watermark.");
    for (size_t i = 0; i < report->side_count; i++) {
        if (report->sides[i].counts.watermark == TIME_MIN)
            continue;
        add_series(out, "watermark_lag_seconds", report->sides[i].name);
        json_add_seconds(out, time_subtract(now, report->sides[i].counts.watermark));
        buffer_add_char(out, '\n');
    }
}
