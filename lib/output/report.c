#include "output/report.h"

#include <stdlib.h>

#include "base/clock.h"
#include "format/json.h"
#include "value/timestamp.h"

uint64_t report_total(const struct report *report, enum count kind)
{
    uint64_t total = 0;

    for (size_t i = 0; i < report->side_count; i++)
        total += count_of(&report->sides[i].counts, kind);
    return total;
}

void json_add_seconds(struct buffer *out, int64_t duration)
{
    buffer_printf(out, "%s%lld.%09lld", duration < 0 ? "-" : "", llabs(duration) / SECOND,
                  llabs(duration) % SECOND);
    while (out->data[out->size - 1] == '0' && out->data[out->size - 2] != '.')
        out->size--;
}

static void add_side(struct buffer *out, const char *name, const struct counts *counts)
{
    buffer_printf(out, "    ");
    json_add_string(out, text_of(name));
    buffer_printf(out, ": {\n");
    for (int kind = 0; kind < COUNT_KINDS; kind++)
        buffer_printf(out, "      \"%s\": %" PRIu64 ",\n", count_name(kind),
                      count_of(counts, kind));
    if (counts->watermark == TIME_MIN)
        buffer_printf(out, "      \"watermark\": null,\n");
    else
        buffer_printf(out, "      \"watermark\": \"%s\",\n", time_spell(counts->watermark).string);
    buffer_printf(out, "      \"disorder_seconds\": ");
    json_add_seconds(out, counts->disorder);
    buffer_printf(out, "\n    }");
}

void report_add_json(const struct report *report, struct buffer *out)
{
    buffer_printf(out, "{\n  \"rows\": %" PRIu64 ",\n  \"inputs\": {\n", report->rows);
    for (size_t i = 0; i < report->side_count; i++) {
        add_side(out, report->sides[i].name, &report->sides[i].counts);
        buffer_printf(out, i + 1 < report->side_count ? ",\n" : "\n");
    }
    buffer_printf(out, "  },\n  \"timings\": {\"wall_seconds\": ");
    json_add_seconds(out, report->elapsed);
    buffer_printf(out, ", \"cpu_seconds\": ");
    json_add_seconds(out, clock_read(CLOCK_PROCESS_CPUTIME_ID));
    buffer_printf(out, ", \"peak_state_bytes\": %zu}\n}\n", report->peak_state_bytes);
}
