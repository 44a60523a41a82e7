/* Durations: what is spelled is read back, and terms side by side add up. */
#include "value/duration.h"
#include "fuzz.h"

static bool parse(struct text text, int64_t *duration)
{
    struct error error = {0};
    bool is_read = duration_parse(text, duration, &error);

    require_explained(is_read, &error);
    return is_read;
}

static void require_read_back(int64_t duration)
{
    int64_t again;

    REQUIRE(parse(text_of(duration_spell(duration).string), &again) && again == duration);
}

static void require_sum(struct text terms, int64_t duration)
{
    struct buffer twice = {0};
    int64_t sum;

    buffer_add_text(&twice, terms);
    buffer_add_text(&twice, terms);
    if (parse(buffer_text(&twice), &sum))
        REQUIRE(sum == time_add(duration, duration));
    else
        REQUIRE(time_add(duration, duration) == TIME_MAX);
    buffer_free(&twice);
}

void fuzz(struct text input)
{
    int64_t duration;

    if (input.size == sizeof duration) {
        memcpy(&duration, input.data, sizeof duration);
        require_read_back(MAX(duration, TIME_MIN));
    }
    if (!parse(input, &duration))
        return;
    require_read_back(duration);
    if (duration && is_digit(*input.data))
        require_sum(text_trim(input), duration);
}
