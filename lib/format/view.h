/* All the fields of one record, found again in its text, for whoever needs more than its slots. */
#ifndef TJOIN_FORMAT_VIEW_H
#define TJOIN_FORMAT_VIEW_H

#include "format/csv.h"
#include "format/json_path.h"
#include "record/origin.h"

/* Start it with view_init. What it yields holds until the next view_open. */
struct view {
    const struct dialect *dialect;
    const struct record *record;
    size_t count;
    struct csv_fields fields;
    struct json_finder finder;
};

void view_init(struct view *view, struct budget *budget);
void view_free(struct view *view);
void view_open(struct view *view, const struct dialect *dialect, const struct record *record);

/* For a whole record from a file: whether its text, and any JSON in its slots, is what it should
 * be.
 */
bool view_can_open(struct view *view, const struct dialect *dialect, const struct record *record);

/* The columns of a CSV record, or the top-level members of a JSON one. */
struct text view_name(struct view *view, size_t index);
struct value view_value(struct view *view, size_t index);

/* Gives the values of a JSON record's members for as long as they have the first `most` names, in
 * that order, and returns their number. */
size_t view_take_in_order(struct view *view, const struct names *names, size_t most,
                          struct value *values);

/* By the rules for field names, JSON paths included. */
struct value view_find(struct view *view, struct text name);

/* Adds the names of the record's fields that `names` lacks. */
void view_add_names(struct view *view, struct names *names);

#endif
