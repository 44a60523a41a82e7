/* What the fuzz targets share. They also get out_of_memory() from here. */
#ifndef TJOIN_TESTS_FUZZ_H
#define TJOIN_TESTS_FUZZ_H

#include <stdint.h>
#include <stdlib.h>

#include "base/budget.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"

/* Each target defines this. */
void fuzz(struct text input);

#define REQUIRE(property) ((property) ? (void)0 : broken(__FILE__, __LINE__, #property))
_Noreturn void broken(const char *file, int line, const char *property);

/* Shows both if they differ. */
void require_same(struct text expected, struct text actual);

/* An error is set just when a call has failed, and is fit for a terminal. Clears it. */
void require_explained(bool is_done, struct error *error);

/* One for all inputs, since making one takes longer than most of them do. */
struct budget *shared_budget(void);

/* Choices come off the end of the input, so that any sample file is a seed. */
uint8_t take_choice(struct text *input);

/* Takes the text up to a line feed. */
struct text take_line(struct text *input);

/* A copy followed by just PADDING bytes of `filler`. */
struct text padded_copy(struct text text, char filler);
void padded_free(struct text copy);

#endif
