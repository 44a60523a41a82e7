#include "base/names.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/memory.h"

enum { LONGEST_COMPARED = 64, MOST_LISTED = 40 };

void names_add(struct names *names, struct text name)
{
    struct buffer copy = {0};

    buffer_add_text(&copy, name);
    RESERVE(names->at, names->capacity, names->count + 1);
    names->at[names->count++] = (struct text){buffer_string(&copy), name.size};
}

void names_free(struct names *names)
{
    for (size_t i = 0; i < names->count; i++)
        free((char *)names->at[i].data);
    free(names->at);
    *names = (struct names){0};
}

void names_add_list(struct names *names, const char *list)
{
    for (const char *end = list; *end; list = end + 1) {
        end = strchrnul(list, ',');
        names_add(names, text_between(list, end));
    }
}

static int find_only(const struct names *names, struct text name,
                     bool (*same)(struct text, struct text))
{
    int found = NAME_ABSENT;

    for (size_t i = 0; i < names->count; i++)
        if (same(names->at[i], name))
            found = found == NAME_ABSENT ? (int)i : NAME_AMBIGUOUS;
    return found;
}

int names_find(const struct names *names, struct text name)
{
    int exact = find_only(names, name, text_equal);

    return exact == NAME_ABSENT ? find_only(names, name, text_alike) : exact;
}

bool names_contain(const struct names *names, struct text exact)
{
    return find_only(names, exact, text_equal) != NAME_ABSENT;
}

bool names_lead_to(const struct names *names, struct text path)
{
    for (const char *end = text_end(path); end;
         end = memrchr(path.data, '.', (size_t)(end - path.data)))
        if (names_find(names, text_between(path.data, end)) >= 0)
            return true;
    return false;
}

bool names_equal(const struct names *a, const struct names *b)
{
    for (size_t i = 0; i < a->count && i < b->count; i++)
        if (!text_equal(a->at[i], b->at[i]))
            return false;
    return a->count == b->count;
}

/* Levenshtein's, blind to ASCII case. */
static size_t edit_distance(struct text a, struct text b)
{
    size_t row[LONGEST_COMPARED + 1];

    b.size = MIN(b.size, LONGEST_COMPARED);
    for (size_t j = 0; j <= b.size; j++)
        row[j] = j;
    for (size_t i = 0; i < MIN(a.size, LONGEST_COMPARED); i++) {
        size_t diagonal = row[0]++;

        for (size_t j = 0; j < b.size; j++) {
            size_t replace =
                diagonal + (tolower((unsigned char)a.data[i]) != tolower((unsigned char)b.data[j]));

            diagonal = row[j + 1];
            row[j + 1] = MIN(replace, MIN(row[j], row[j + 1]) + 1);
        }
    }
    return row[b.size];
}

const struct text *names_nearest(const struct names *names, struct text wanted)
{
    const struct text *nearest = NULL;
    size_t least = wanted.size / 3 + 2;

    for (size_t i = 0; i < names->count; i++) {
        size_t distance = edit_distance(names->at[i], wanted);

        if (distance < least && distance < wanted.size) {
            least = distance;
            nearest = &names->at[i];
        }
    }
    return nearest;
}

void names_describe(const struct names *names, struct text wanted, const char *noun,
                    struct buffer *message)
{
    const struct text *nearest = names_nearest(names, wanted);

    if (nearest)
        buffer_printf(message, "did you mean %s? ", quote(*nearest).string);
    buffer_printf(message, names->count ? "the %s are " : "there are no %s", noun);
    for (size_t i = 0; i < MIN(names->count, MOST_LISTED); i++)
        buffer_printf(message, "%s%s", i ? ", " : "", quote(names->at[i]).string);
    if (names->count > MOST_LISTED)
        buffer_printf(message, " and %zu more", names->count - MOST_LISTED);
}
