/* A first reading of a file, only to count its partitions, need not parse the lines of those that
 * it has found. In kcat's dumps they are known by how they start. */
#ifndef TJOIN_STREAM_SURVEY_H
#define TJOIN_STREAM_SURVEY_H

#include "format/scanner.h"
#include "stream/input.h"

/* Adds the start of the record just found to `known`, if that tells its partition. */
void survey_note(const struct scanner *scanner, const struct input_options *options,
                 struct names *known);

/* Passes over the lines that come next with a known start. */
void survey_pass_known(struct scanner *scanner, const struct names *known);

#endif
