#include "format/json_path.h"

#include <stdlib.h>

#include "base/memory.h"

/* The container last opened at one depth: several paths often lead through the same one. */
struct json_level {
    const char *opened;
    bool is_array;
    struct json_members members;
};

struct text json_finder_unescape(struct json_finder *finder, struct text string)
{
    char *room = arena_take(&finder->strings, round_up(string.size, 8));

    return (struct text){room, json_unescape(string, room)};
}

void json_finder_reset(struct json_finder *finder)
{
    for (size_t i = 0; i < finder->level_count; i++)
        finder->levels[i]->opened = NULL;
    if (finder->strings.pieces)
        arena_rewind(&finder->strings);
}

void json_finder_free(struct json_finder *finder)
{
    for (size_t i = 0; i < finder->level_count; i++) {
        free(finder->levels[i]->members.at);
        free(finder->levels[i]);
    }
    free(finder->levels);
    free(finder->top.at);
    arena_clear(&finder->strings);
}

static const struct json_level *open_level(struct json_finder *finder, struct json_span span,
                                           size_t depth)
{
    struct json_scan scan;

    if (depth == finder->level_count) {
        RESERVE(finder->levels, finder->level_capacity, depth + 1);
        finder->levels[finder->level_count++] = xcalloc(1, sizeof(struct json_level));
    }
    struct json_level *level = finder->levels[depth];
    if (level->opened == span.data)
        return level;

    struct text text = text_trim(value_text(json_decode(finder, span)));
    level->opened = NULL;
    if (json_scan(text, &level->members, &scan) != JSON_OK || scan.value.type != VALUE_JSON ||
        scan.stop != text_end(text))
        return NULL;
    level->opened = span.data;
    level->is_array = *text.data == '[';
    return level;
}

static struct text member_name(struct json_finder *finder, const struct json_member *member)
{
    if (member->name.escaped)
        return value_text(json_decode(finder, member->name));
    return (struct text){member->name.data, member->name.size};
}

ALWAYS_INLINE const struct json_member *
exact_member(struct json_finder *finder, const struct json_members *members, struct text name)
{
    for (size_t i = members->count; i-- > 0;) {
        const struct json_member *member = &members->at[i];
        const struct json_span *own = &member->name;

        if (own->escaped ? text_equal(member_name(finder, member), name)
                         : own->size == name.size && (name.size == 0 || *own->data == *name.data) &&
                               text_equal((struct text){own->data, own->size}, name))
            return member;
    }
    return NULL;
}

static const struct json_member *alike_member(struct json_finder *finder,
                                              const struct json_members *members, struct text name)
{
    const struct json_member *found = NULL;

    for (size_t i = 0; i < members->count; i++) {
        if (!text_alike(member_name(finder, &members->at[i]), name))
            continue;
        if (found)
            return NULL;
        found = &members->at[i];
    }
    return found;
}

static const struct json_member *element(const struct json_members *members, struct text index)
{
    size_t position = 0;

    for (size_t i = 0; i < index.size; i++) {
        if (!is_digit(index.data[i]) || position > members->count)
            return NULL;
        position = position * 10 + (size_t)(index.data[i] - '0');
    }
    return index.size && position < members->count ? &members->at[position] : NULL;
}

struct walk {
    struct json_finder *finder;
    bool is_lenient;
};

/* Tries the longest leading part of `path` as a name first. */
static struct value walk_path(struct walk walk, const struct json_level *level, struct text path,
                              size_t depth)
{
    for (const char *end = text_end(path); end;
         end = memrchr(path.data, '.', (size_t)(end - path.data))) {
        struct text name = text_between(path.data, end);
        const struct json_member *member = level->is_array
                                               ? element(&level->members, name)
                                               : exact_member(walk.finder, &level->members, name);

        if (!member && walk.is_lenient && !level->is_array)
            member = alike_member(walk.finder, &level->members, name);
        if (!member)
            continue;
        if (name.size == path.size)
            return json_decode(walk.finder, member->value);

        const struct json_level *inner = open_level(walk.finder, member->value, depth);
        struct value value = MISSING_VALUE;
        if (inner)
            value = walk_path(walk, inner, text_after(path, name.size + 1), depth + 1);
        if (value.type != VALUE_MISSING)
            return value;
    }
    return MISSING_VALUE;
}

int json_place(struct json_finder *finder, struct text name)
{
    const struct json_member *member = exact_member(finder, &finder->top, name);

    return member ? (int)(member - finder->top.at) : -1;
}

__attribute__((noinline)) static struct value find_deeper(struct json_finder *finder,
                                                          struct text path)
{
    struct json_level top = {.members = finder->top};
    struct value value = walk_path((struct walk){finder, false}, &top, path, 0);
    return value.type != VALUE_MISSING ? value
                                       : walk_path((struct walk){finder, true}, &top, path, 0);
}

struct value json_find(struct json_finder *finder, struct text path)
{
    const struct json_member *member = exact_member(finder, &finder->top, path);

    return member ? json_decode(finder, member->value) : find_deeper(finder, path);
}
