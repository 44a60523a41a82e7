/* Perl's regular expressions over UTF-8 text; invalid bytes in the text match nothing. A regex is
 * read-only once compiled, so threads may share it; each needs a matcher of its own. */
#ifndef TJOIN_BASE_REGEX_H
#define TJOIN_BASE_REGEX_H

#include "base/error.h"
#include "base/text.h"

struct regex;

struct regex *regex_compile(struct text pattern, struct error *error);
void regex_free(struct regex *regex);

/* How many groups the pattern has in parentheses. */
size_t regex_group_count(const struct regex *regex);

/* One matcher serves any number of regexes. */
struct matcher;

struct matcher *matcher_new(void);
void matcher_free(struct matcher *matcher);

enum match { MATCH_NONE, MATCH_FOUND, MATCH_FAILED };

/* Looks for the pattern anywhere in the text. It fails if that takes too many steps. */
enum match regex_match(const struct regex *regex, struct matcher *matcher, struct text text,
                       struct error *error);

/* What a group took in the match just found in `text`; group 0 is the whole match. Returns false
 * if the group had no part in it. */
bool matcher_group(const struct matcher *matcher, struct text text, size_t group,
                   struct text *taken);

#endif
