/* Flink has no reader for every spelling of a time, so the first record's decides. */
#include "flink/relation.h"

#define ISO "^\\d{4}-\\d\\d-\\d\\d"
#define ISO_CLOCK "[T ]\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?"

static const struct unit {
    const char *format;
    const char *pattern; /* by which `auto` knows it */
    const char *milliseconds;
} units[] = {
    {"s", "^\\d{10}(\\.\\d*)?$", "1000"},
    {"ms", "^\\d{13}(\\.\\d*)?$", "1"},
    {"us", "^\\d{16}(\\.\\d*)?$", "0.001"},
    {"ns", "^\\d{19}$", "0.000001"},
};

static bool first_time_matches(const struct relation *table, const char *pattern,
                               struct error *error)
{
    struct regex *regex = regex_compile(text_of(pattern), error);
    struct matcher *matcher = matcher_new();
    enum match match = regex_match(regex, matcher, buffer_text(&table->first_time), error);

    matcher_free(matcher);
    regex_free(regex);
    return match == MATCH_FOUND;
}

/* Adds `form`, with the text of the time in place of each @. */
static void add_around_text(struct sql sql, const struct relation *table, const char *form)
{
    const struct field_list *fields = &table->input->time;

    for (; *form; form++) {
        if (*form != '@')
            buffer_add_char(sql.out, *form);
        for (size_t i = 0; *form == '@' && i < fields->count; i++) {
            sql_add(sql, "%s", i ? " || ' ' || " : "");
            sql_add_name(
                sql, table->dialect.columns.at[relation_column(table, fields->at[i], sql.error)]);
        }
    }
}

static void add_epoch(struct sql sql, const struct relation *table, const struct unit *unit)
{
    add_around_text(sql, table, "CAST(TO_TIMESTAMP_LTZ(CAST(FLOOR(CAST(@ AS DECIMAL(29, 9)) * ");
    sql_add(sql, "%s) AS BIGINT), 3) AS TIMESTAMP(3))", unit->milliseconds);
}

static const char *java_directive(char letter)
{
    static const char letters[] = "YmdHMSFT";
    static const char *const patterns[] = {"yyyy", "MM", "dd",         "HH",
                                           "mm",   "ss", "yyyy-MM-dd", "HH:mm:ss"};
    const char *found = letter ? strchr(letters, letter) : NULL;

    return found ? patterns[found - letters] : NULL;
}

static void add_formatted(struct sql sql, const struct relation *table, const char *format)
{
    add_around_text(sql, table, "TO_TIMESTAMP(@, '");
    for (const char *at = format; *at && !failed(sql.error); at++) {
        if (*at == '%' && java_directive(at[1]))
            sql_add(sql, "%s", java_directive(*++at));
        else if (*at == 'T')
            sql_add(sql, "''T''");
        else if (strchr(" -/.:,_", *at))
            buffer_add_char(sql.out, *at);
        else
            fail(sql.error, "--time-format: %s is not translated",
                 quote((struct text){at, *at == '%' && at[1] ? 2 : 1}).string);
    }
    sql_add(sql, "')");
}

static void add_iso(struct sql sql, const struct relation *table)
{
    if (first_time_matches(table, ISO "(" ISO_CLOCK "Z?)?$", sql.error))
        add_around_text(sql, table, "CAST(REPLACE(REPLACE(@, 'T', ' '), 'Z', '') AS TIMESTAMP(3))");
    else if (first_time_matches(table, ISO ISO_CLOCK "[-+]\\d\\d:\\d\\d$", sql.error))
        add_around_text(sql, table,
                        "TIMESTAMPADD(MINUTE,\n"
                        "      CAST(REGEXP_EXTRACT(@, '(...):..$', 1) AS INT) * -60\n"
                        "      - CAST(REGEXP_EXTRACT(@, '(.)..:..$', 1) || RIGHT(@, 2) AS INT),\n"
                        "      CAST(REPLACE(REGEXP_REPLACE(@, '.{6}$', ''), 'T', ' ') AS "
                        "TIMESTAMP(3)))");
    else
        fail(sql.error, "%s: a time written like %s is not translated; try --time-format",
             table->input->options.paths[0], quote(buffer_text(&table->first_time)).string);
}

void relation_add_event_time(struct sql sql, const struct relation *table)
{
    const char *format = table->input->options.time_format;
    bool is_auto = !format || strcmp(format, "auto") == 0;

    for (const struct unit *unit = units; unit < units + COUNT_OF(units); unit++) {
        if (is_auto ? first_time_matches(table, unit->pattern, sql.error)
                    : strcmp(format, unit->format) == 0) {
            add_epoch(sql, table, unit);
            return;
        }
    }
    if (is_auto)
        add_iso(sql, table);
    else
        add_formatted(sql, table, format);
}
