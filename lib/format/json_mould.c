/* Only the last wall has a line end in it, and no value has one. So nothing here can get past the
 * end of the first line, and nothing needs to look out for the end of the text. */
#include "format/json_mould.h"

#include "format/lines.h"

static bool build_wall(struct wall *wall, struct text text)
{
    if (text.size > MOULD_WALL)
        return false;
    memcpy(wall->bytes, text.data, MOULD_WALL);
    wall->mask = (uint32_t)((UINT64_C(1) << text.size) - 1);
    wall->size = (uint32_t)text.size;
    return true;
}

bool mould_cast(struct json_mould *mould, struct text line, const struct json_members *members)
{
    const char *at = line.data;

    mould->count = 0;
    if (members->count > MOULD_MEMBERS)
        return false;
    for (size_t i = 0; i < members->count; i++) {
        struct text value = json_source(members->at[i].value);

        if (!build_wall(&mould->walls[i], text_between(at, value.data)))
            return false;
        at = text_end(value);
    }
    if (build_wall(&mould->walls[members->count], text_between(at, text_end(line))))
        mould->count = members->count;
    return mould->count;
}

/* Returns the place after the wall, or NULL. */
ALWAYS_INLINE const char *pass_wall(const struct wall *wall, const char *at)
{
    uint32_t same = lanes_mask(lanes_load(at) == lanes_load(wall->bytes));

    if (UNLIKELY(wall->size > LANES))
        same |= lanes_mask(lanes_load(at + LANES) == lanes_load(wall->bytes + LANES)) << LANES;
    return ~same & wall->mask ? NULL : at + wall->size;
}

/* Returns the place after the value, or NULL. */
ALWAYS_INLINE const char *pass_value(const char *at, const char *end, struct json_span *value)
{
    if (*at == '"') {
        const char *mark = at + 1;
        unsigned marks;

        while (!(marks = json_marks(mark)))
            mark += LANES;
        mark += (unsigned)__builtin_ctz(marks);
        *value = (struct json_span){at + 1, (uint32_t)(mark - at - 1), VALUE_TEXT, false};
        if (!UNLIKELY(*mark != '"'))
            return mark + 1;
    }

    struct text rest = text_between(at, end);
    return json_scan_member(is_digit(*at) ? rest : first_line(rest), value);
}

size_t mould_fit(const struct json_mould *mould, struct text lines, struct json_span *values)
{
    const struct wall *wall = mould->walls, *last = wall + mould->count;
    const char *at = lines.data;

    for (; wall < last; wall++)
        if (!(at = pass_wall(wall, at)) || !(at = pass_value(at, text_end(lines), values++)))
            return 0;
    at = mould->count ? pass_wall(last, at) : NULL;
    return at ? (size_t)(at - lines.data) : 0;
}
