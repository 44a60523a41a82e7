#include "output/advice.h"

#include <stdlib.h>

#include "value/duration.h"

#define HOUR (3600 * SECOND)

int64_t suggested_delay(const struct side_findings *side)
{
    return round_outward(side->intake->counts->disorder);
}

const struct dialect *findings_dialect(const struct side_findings *side)
{
    return catalog_model(&side->intake->context->catalog, side->intake->index);
}

const char *findings_format(const struct side_findings *side)
{
    static const char *const names[] = {"empty", "csv", "ndjson"};

    if (side->intake->input.options.format.format == FORMAT_KAFKA)
        return "kafka";
    return names[findings_dialect(side)->syntax];
}

static void add_note(struct advice *advice, char *note)
{
    names_add(&advice->notes, text_of(note));
    free(note);
}

static void note_keys(struct advice *advice, const struct findings *findings)
{
    const struct side_findings *left = &findings->sides[LEFT], *right = &findings->sides[RIGHT];

    if (!left->keys || !right->keys)
        return;
    if (findings->loosely_common_keys > findings->common_keys)
        add_note(advice,
                 xprintf("%" PRIu64 " more keys would be in common but for letter case, spaces, "
                         "leading zeros or a zero fraction; even them out with --set, as in "
                         "--set 'k=lower(trim(FIELD))' or --set 'k=FIELD+0', and join on k",
                         findings->loosely_common_keys - findings->common_keys));
    else if (!findings->common_keys)
        add_note(advice, xprintf("no key is in common: one side has %s, the other %s; check --key",
                                 quote(left->sample_keys.at[0]).string,
                                 quote(right->sample_keys.at[0]).string));
}

static void note_times(struct advice *advice, const struct findings *findings)
{
    const struct side_findings *left = &findings->sides[LEFT], *right = &findings->sides[RIGHT];
    const struct spread *gaps = &findings->gaps;
    int64_t least = spread_percentile(gaps, 1), most = spread_percentile(gaps, 99);

    if (!gaps->count)
        return;
    if (least > findings->upper || most < findings->lower)
        add_note(advice, xprintf("partners are %s to %s apart, which is outside the bounds",
                                 duration_spell(least).string, duration_spell(most).string));
    if ((least >= HOUR || most <= -HOUR / 2) && most - least < HOUR && llabs(most) < 15 * HOUR)
        add_note(advice, xstrdup("all partners are about the same hours apart; if one side is in "
                                 "local time, give --left-timezone or --right-timezone"));
    else if (left->last < right->first || right->last < left->first)
        add_note(advice, xstrdup("the two inputs' times do not overlap"));
}

/* The first field that both inputs have and that is no time, preferring one named like an id. */
static const struct text *likely_key(const struct findings *findings)
{
    const struct names *left = &findings_dialect(&findings->sides[LEFT])->columns;
    const struct names *right =
        &findings_dialect(&findings->sides[findings->side_count - 1])->columns;
    const struct text *likely = NULL;

    for (const struct text *name = left->at; name < left->at + left->count; name++) {
        if (names_find(right, *name) < 0 ||
            names_contain(&findings->sides[LEFT].time_fields, *name))
            continue;
        if (strcasestr(name->data, "_id"))
            return name;
        likely = likely ? likely : name;
    }
    return likely;
}

/* Adds options for the key and the times that were not given. Returns whether there were any. */
static bool add_guesses(struct buffer *command, const struct findings *findings)
{
    const struct text *key = findings->side_count == 2 ? likely_key(findings) : NULL;
    size_t before = command->size;

    if (key && !findings->sides[LEFT].intake->input.key.count) {
        buffer_printf(command, " --key ");
        buffer_add_shell_word(command, *key);
    }
    for (size_t i = 0; i < findings->side_count; i++) {
        const struct side_findings *side = &findings->sides[i];

        if (!input_has_time(&side->intake->input) && side->time_fields.count) {
            buffer_printf(command, " --%s-time ", i == LEFT ? "left" : "right");
            buffer_add_shell_word(command, side->time_fields.at[0]);
        }
    }
    return command->size > before;
}

static void add_join_options(struct buffer *command, const struct findings *findings)
{
    int64_t delay = 0;

    if (findings->gaps.count)
        buffer_printf(command, " --between %s,%s", duration_spell(findings->lower).string,
                      duration_spell(findings->upper).string);
    for (size_t i = 0; i < findings->side_count; i++)
        delay = MAX(delay, suggested_delay(&findings->sides[i]));
    if (findings->gaps.count ||
        (findings->side_count == 1 && input_has_time(&findings->sides->intake->input)))
        buffer_printf(command, " --max-delay %s", duration_spell(delay).string);
}

struct advice advice_from(const struct findings *findings, struct echo echo)
{
    struct advice advice = {0};
    struct buffer options = {0};
    const char *mode = findings->side_count == 1 ? "merge"
                       : findings->gaps.count    ? "interval"
                                                 : "regular";

    if (add_guesses(&options, findings))
        mode = "inspect";
    else
        add_join_options(&options, findings);
    buffer_printf(&advice.command, "tjoin %s%s%s%s", mode, echo.options, buffer_string(&options),
                  echo.operands);
    buffer_free(&options);
    note_keys(&advice, findings);
    note_times(&advice, findings);
    return advice;
}

void advice_free(struct advice *advice)
{
    names_free(&advice->notes);
    buffer_free(&advice->command);
}

void add_verdict(struct buffer *out, const struct findings *findings, const struct traced *traced)
{
    if (traced->record->flags & RECORD_LATE)
        buffer_printf(out, "late: it is behind the watermark of --max-delay");
    else if (traced->partners)
        buffer_printf(out, "matches %zu; the nearest gap is %s", traced->partners,
                      duration_spell(traced->gap).string);
    else if (traced->nearest)
        buffer_printf(out, "no match: the nearest gap, %s, is outside %s,%s",
                      duration_spell(traced->gap).string, duration_spell(findings->lower).string,
                      duration_spell(findings->upper).string);
    else
        buffer_printf(out, "no match: the other side has no record with this key");
}
