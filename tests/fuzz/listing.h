/* For the targets that scan files: all that a scan finds, as text that can be compared. */
#ifndef TJOIN_TESTS_FUZZ_LISTING_H
#define TJOIN_TESTS_FUZZ_LISTING_H

#include "format/scanner.h"
#include "fuzz.h"

struct reading {
    struct format_options options;
    const struct field *fields;
    size_t field_count;
    void (*check)(struct scanner *scanner); /* of each record */
};

/* The file gives the same in pieces as it does whole and with no CSV index. Takes the size of the
 * pieces, and --skip-lines, from the input's end. */
void require_any_cut_agrees(struct reading *reading, struct text input);

#endif
