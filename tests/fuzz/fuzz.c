#include "fuzz.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz((struct text){(const char *)data, size});
    return 0;
}

void out_of_memory(void)
{
    broken(__FILE__, __LINE__, "there is enough memory");
}

void broken(const char *file, int line, const char *property)
{
    fprintf(stderr, "%s:%d: it does not hold that %s\n", file, line, property);
    abort();
}

static void show(const char *label, struct text text)
{
    fprintf(stderr, "%s:\n", label);
    while (text.size) {
        struct buffer line = {0};

        buffer_add_escaped(&line, take_line(&text));
        fprintf(stderr, "    %s\n", buffer_string(&line));
        buffer_free(&line);
    }
}

void require_same(struct text expected, struct text actual)
{
    if (text_equal(expected, actual))
        return;
    show("expected", expected);
    show("actual", actual);
    abort();
}

void require_explained(bool is_done, struct error *error)
{
    REQUIRE(is_done != failed(error));
    if (is_done)
        return;

    struct text message = text_of(error->message);
    REQUIRE(message.size && text_valid_prefix(message) == message.size);
    REQUIRE(!strpbrk(error->message, "\033\a\b\r"));
    error_clear(error);
}

struct budget *shared_budget(void)
{
    static struct budget *budget;

    if (!budget)
        budget = budget_new(SIZE_MAX);
    return budget;
}

uint8_t take_choice(struct text *input)
{
    return input->size ? (uint8_t)input->data[--input->size] : 0;
}

struct text take_line(struct text *input)
{
    const char *end = memchr(input->data, '\n', input->size);
    struct text line = end ? text_between(input->data, end) : *input;

    *input = text_after(*input, line.size + (end != NULL));
    return line;
}

struct text padded_copy(struct text text, char filler)
{
    char *copy = xmalloc(text.size + PADDING);

    memcpy(copy, text.data, text.size);
    memset(copy + text.size, filler, PADDING);
    return (struct text){copy, text.size};
}

void padded_free(struct text copy)
{
    free((char *)copy.data);
}
