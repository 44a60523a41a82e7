#include "values.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "value/duration.h"

static const struct given *find(struct asker asker, enum option_id id)
{
    return words_find(asker.words, asker.stage, asker.side, id);
}

bool refuse_value(struct asker asker, enum option_id id, const char *cause)
{
    const struct given *given = find(asker, id);

    return fail(asker.error, "%s %s: %s", option_name(id, given->side).string,
                quote(text_of(given->value)).string, cause);
}

const char *get_string(struct asker asker, enum option_id id)
{
    const struct given *given = find(asker, id);

    return given ? given->value : NULL;
}

struct names get_all(struct asker asker, enum option_id id)
{
    const int sides[] = {BOTH_SIDES, asker.side};
    struct names values = {0};

    for (size_t pass = 0; pass < (asker.side == BOTH_SIDES ? 1 : 2); pass++) {
        for (size_t i = 0; i < asker.words->given_count; i++) {
            const struct given *given = &asker.words->given[i];

            if (given->id == id && given->stage == asker.stage && given->side == sides[pass])
                names_add(&values, text_of(given->value));
        }
    }
    return values;
}

int get_choice(struct asker asker, enum option_id id, int otherwise)
{
    const char *value = get_string(asker, id), *choices = option_table[id].argument;
    int index = 0;

    if (!value)
        return otherwise;
    for (const char *start = choices, *end = start; *end; start = end + 1, index++) {
        end = strchrnul(start, '|');
        if (text_alike(text_between(start, end), text_of(value)))
            return index;
    }
    char *cause = xprintf("expected one of %s", choices);
    refuse_value(asker, id, cause);
    free(cause);
    return otherwise;
}

bool get_durations(struct asker asker, enum option_id id, int64_t *durations, size_t count)
{
    const struct given *given = find(asker, id);
    struct names parts = {0};
    struct error error = {0};

    if (!given)
        return false;
    names_add_list(&parts, given->value);
    if (parts.count != count)
        fail(&error, "expected %s, such as %s", option_table[id].argument,
             count == 1 ? "30s" : "1m,15m");
    for (size_t i = 0; i < count && !failed(&error); i++)
        duration_parse(text_trim(parts.at[i]), &durations[i], &error);
    if (failed(&error))
        fail_at(&error, "%s", option_name(id, given->side).string);
    error_move(asker.error, &error);
    names_free(&parts);
    return true;
}

int64_t get_duration(struct asker asker, enum option_id id, int64_t otherwise)
{
    if (get_durations(asker, id, &otherwise, 1) && otherwise < 0)
        refuse_value(asker, id, "must not be negative");
    return otherwise;
}

static size_t check_range(struct asker asker, enum option_id id, double number, size_t least,
                          size_t most)
{
    if (number >= (double)least && number <= (double)most)
        return (size_t)number;
    char *cause = xprintf("expected %s from %zu to %zu", option_table[id].argument, least, most);
    refuse_value(asker, id, cause);
    free(cause);
    return least;
}

size_t get_number(struct asker asker, enum option_id id, size_t least, size_t most,
                  size_t otherwise)
{
    const char *value = get_string(asker, id);
    char *end;

    if (!value)
        return otherwise;
    double number = (double)strtoll(value, &end, 10);
    return check_range(asker, id, *end || end == value ? -1 : number, least, most);
}

size_t get_size(struct asker asker, enum option_id id, size_t least, size_t most, size_t otherwise)
{
    static const char units[] = "KMGT";
    const char *value = get_string(asker, id);
    char *end;

    if (!value)
        return otherwise;
    double size = strtod(value, &end);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit) {
        size *= (double)(UINT64_C(1024) << 10 * (unit - units));
        end += end[1] == 'i' ? 2 : 1;
    }
    return check_range(asker, id, *end && strcasecmp(end, "B") != 0 ? -1 : size, least, most);
}
