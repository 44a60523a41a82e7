#include "format/view.h"

#include "base/memory.h"

static bool is_csv(const struct view *view)
{
    return view->dialect->syntax == SYNTAX_CSV;
}

void view_init(struct view *view, struct budget *budget)
{
    *view = (struct view){.finder.strings.budget = budget};
}

void view_free(struct view *view)
{
    csv_fields_free(&view->fields);
    json_finder_free(&view->finder);
}

void view_open(struct view *view, const struct dialect *dialect, const struct record *record)
{
    struct json_scan scan;

    view->dialect = dialect;
    view->record = record;
    if (is_csv(view)) {
        (record->flags & RECORD_PLAIN ? csv_split_plain : csv_split)(
            &view->fields, record_raw(record), dialect->delimiter);
        view->count = dialect->columns.count;
    } else {
        json_finder_reset(&view->finder);
        json_scan(record_body(record), &view->finder.top, &scan);
        view->count = view->finder.top.count;
    }
}

static bool is_json(struct text text)
{
    struct json_scan scan;

    return json_scan(text, NULL, &scan) == JSON_OK && scan.stop == text_end(text);
}

bool view_can_open(struct view *view, const struct dialect *dialect, const struct record *record)
{
    for (size_t i = 0; i < record->slot_count; i++) {
        struct value value = record_value(record, i);

        if (value.type == VALUE_JSON && !is_json(value_text(value)))
            return false;
    }
    if (dialect->syntax != SYNTAX_CSV)
        return is_json(record_body(record)) && *record_body(record).data == '{';

    struct csv_frame frame = csv_frame(record_raw(record), dialect->delimiter);
    if (frame.is_ended || frame.is_unclosed || frame.has_trailer ||
        (record->flags & RECORD_PLAIN && !frame.is_strict))
        return false;
    view_open(view, dialect, record);
    return view->fields.count >= view->count;
}

struct text view_name(struct view *view, size_t index)
{
    if (is_csv(view))
        return view->dialect->columns.at[index];
    return value_text(json_decode(&view->finder, view->finder.top.at[index].name));
}

struct value view_value(struct view *view, size_t index)
{
    if (is_csv(view))
        return view->fields.at[index];
    return json_decode(&view->finder, view->finder.top.at[index].value);
}

size_t view_take_in_order(struct view *view, const struct names *names, size_t most,
                          struct value *values)
{
    const struct json_member *member = view->finder.top.at;
    size_t count = 0;

    for (most = is_csv(view) ? 0 : MIN(most, view->count); count < most; count++, member++) {
        struct text name = names->at[count];

        if (member->name.escaped || member->name.size != name.size ||
            !lanes_equal(member->name.data, name.data, name.size))
            break;
        values[count] = json_decode(&view->finder, member->value);
    }
    return count;
}

struct value view_find(struct view *view, struct text name)
{
    if (!is_csv(view))
        return json_find(&view->finder, name);
    int column = names_find(&view->dialect->columns, name);
    return column < 0 ? MISSING_VALUE : view->fields.at[column];
}

void view_add_names(struct view *view, struct names *names)
{
    for (size_t i = 0; i < view->count; i++)
        if (!names_contain(names, view_name(view, i)))
            names_add(names, view_name(view, i));
}
