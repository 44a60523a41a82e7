/* The values of options, by type. Each getter gives `otherwise` for an option that was not given,
 * and puts a fault, under the option's name, in the error. */
#ifndef TJOIN_CMD_VALUES_H
#define TJOIN_CMD_VALUES_H

#include "words.h"

/* Whose options are meant. */
struct asker {
    const struct words *words;
    size_t stage;
    int side;
    struct error *error;
};

const char *get_string(struct asker asker, enum option_id id);

/* Every value of a repeatable option, the plain spelling's first. The caller frees them. */
struct names get_all(struct asker asker, enum option_id id);

/* The index of the value among the words of the option's `argument`. */
int get_choice(struct asker asker, enum option_id id, int otherwise);

/* Not negative. */
int64_t get_duration(struct asker asker, enum option_id id, int64_t otherwise);

/* Exactly `count` of any sign, between commas. Returns whether the option was given. */
bool get_durations(struct asker asker, enum option_id id, int64_t *durations, size_t count);

size_t get_number(struct asker asker, enum option_id id, size_t least, size_t most,
                  size_t otherwise);

/* Bytes, or with K, M, G or T, powers of 1024. */
size_t get_size(struct asker asker, enum option_id id, size_t least, size_t most, size_t otherwise);

/* Fails with "--option: cause". */
bool refuse_value(struct asker asker, enum option_id id, const char *cause);

#endif
