/* Turns a strptime format into steps. */
#include "base/memory.h"
#include "value/time_pattern.h"

static const struct directive {
    char letter;
    struct step step;
    const char *expansion;
} directives[] = {
    {'Y', .step = {STEP_NUMBER, PART_YEAR, 4, 4}},
    {'y', .step = {STEP_NUMBER, PART_YEAR, 2, 2}},
    {'m', .step = {STEP_NUMBER, PART_MONTH, 1, 2}},
    {'d', .step = {STEP_NUMBER, PART_DAY, 1, 2}},
    {'e', .step = {STEP_PADDED_NUMBER, PART_DAY, 1, 2}},
    {'j', .step = {STEP_NUMBER, PART_DAY, 1, 3}},
    {'H', .step = {STEP_NUMBER, PART_HOUR, 1, 2}},
    {'I', .step = {STEP_NUMBER, PART_HOUR, 1, 2}},
    {'M', .step = {STEP_NUMBER, PART_MINUTE, 1, 2}},
    {'S', .step = {STEP_NUMBER, PART_SECOND, 1, 2}},
    {'f', .step = {STEP_DIGITS, PART_FRACTION}},
    {'p', .step = {STEP_NAME, PART_AFTERNOON}},
    {'b', .step = {STEP_NAME, PART_MONTH}},
    {'a', .step = {STEP_NAME, PART_WEEKDAY}},
    {'z', .step = {STEP_OFFSET, PART_OFFSET}},
    {'Z', .step = {STEP_ZONE, PART_ZONE}},
    {'s', .step = {STEP_EPOCH, PART_EPOCH}},
    {'%', .step = {STEP_LITERAL, PART_NONE, .literal = '%'}},
    {'B', .expansion = "%b"},
    {'h', .expansion = "%b"},
    {'A', .expansion = "%a"},
    {'F', .expansion = "%Y-%m-%d"},
    {'D', .expansion = "%m/%d/%y"},
    {'T', .expansion = "%H:%M:%S"},
    {'R', .expansion = "%H:%M"},
    {'n', .expansion = " "},
    {'t', .expansion = " "},
};

static const char *const part_names[] = {
    [PART_YEAR] = "year (%Y or %y)",   [PART_MONTH] = "month (%m or %b)",
    [PART_DAY] = "day (%d)",           [PART_HOUR] = "hour (%H)",
    [PART_MINUTE] = "minute (%M)",     [PART_SECOND] = "second (%S)",
    [PART_FRACTION] = "fraction (%f)", [PART_AFTERNOON] = "AM or PM (%p)",
    [PART_WEEKDAY] = "weekday (%a)",   [PART_OFFSET] = "offset (%z)",
    [PART_ZONE] = "zone (%Z)",         [PART_EPOCH] = "epoch time (%s)",
};

struct compiler {
    struct time_pattern *pattern;
    bool has_short_hour;
    struct error *error;
};

static bool claim(struct compiler *compiler, enum time_part part)
{
    if (part == PART_NONE)
        return true;
    if (pattern_has(compiler->pattern, part))
        return fail(compiler->error, "it gives the %s twice", part_names[part]);
    compiler->pattern->parts |= 1U << part;
    return true;
}

static bool reads_digits(const struct step *step)
{
    return step->kind == STEP_NUMBER || step->kind == STEP_PADDED_NUMBER ||
           step->kind == STEP_DIGITS;
}

/* Returns whether `last` now does the work of both. */
static bool merge_steps(struct step *last, struct step *step)
{
    /* Only their widths tell numbers apart that touch. */
    if (reads_digits(last) && reads_digits(step)) {
        last->fewest = last->most;
        step->fewest = step->most;
    }
    if (step->kind == STEP_DIGITS && (last->literal == '.' || last->literal == ',')) {
        last->kind = STEP_FRACTION;
        return true;
    }
    return last->kind == STEP_SPACE && step->kind == STEP_SPACE;
}

static bool add_step(struct compiler *compiler, struct step step)
{
    struct time_pattern *pattern = compiler->pattern;

    if (pattern->step_count == MOST_STEPS)
        return fail(compiler->error, "it is too long");
    if (!pattern->step_count || !merge_steps(&pattern->steps[pattern->step_count - 1], &step))
        pattern->steps[pattern->step_count++] = step;
    return claim(compiler, step.part);
}

static bool add_format(struct compiler *compiler, const char *format);

/* `at` is the percent sign. */
static bool add_directive(struct compiler *compiler, const char *at)
{
    char letter = at[1];

    compiler->has_short_hour |= letter == 'I';
    compiler->pattern->has_short_year |= letter == 'y';
    compiler->pattern->has_day_of_year |= letter == 'j';
    if (letter == 'j' && !claim(compiler, PART_MONTH))
        return false;
    for (const struct directive *d = directives; d < directives + COUNT_OF(directives); d++)
        if (d->letter == letter)
            return d->expansion ? add_format(compiler, d->expansion) : add_step(compiler, d->step);
    return fail(compiler->error, "%s is not a directive; they are %s",
                quote((struct text){at, strnlen(at, 2)}).string,
                "%Y %y %m %b %B %h %d %e %j %a %A %H %I %p %M %S %f %z %Z %s %F %D %T %R %n %t %%");
}

static bool add_character(struct compiler *compiler, char c)
{
    return add_step(compiler, is_space(c) ? (struct step){STEP_SPACE, PART_NONE, .literal = ' '}
                                          : (struct step){STEP_LITERAL, PART_NONE, .literal = c});
}

static bool add_format(struct compiler *compiler, const char *format)
{
    for (const char *at = format; *at; at++)
        if (!(*at == '%' ? add_directive(compiler, at++) : add_character(compiler, *at)))
            return false;
    return true;
}

static bool check_parts(const struct compiler *compiler)
{
    const struct time_pattern *pattern = compiler->pattern;
    unsigned with_epoch =
        1U << PART_EPOCH | 1U << PART_FRACTION | 1U << PART_OFFSET | 1U << PART_ZONE;

    if (pattern_has(pattern, PART_EPOCH))
        return !(pattern->parts & ~with_epoch) ||
               fail(compiler->error, "%%s is a whole time, and goes only with %%f, %%z and %%Z");
    if (!pattern_has(pattern, PART_YEAR))
        return fail(compiler->error,
                    "it has no %s, and none is guessed; a time may be made of several fields, as "
                    "in --set year=2027 --time year,FIELD",
                    part_names[PART_YEAR]);
    for (enum time_part part = PART_DAY; part <= PART_FRACTION; part++)
        if (pattern_has(pattern, part) && !pattern_has(pattern, part - 1))
            return fail(compiler->error, "it has the %s but no %s", part_names[part],
                        part_names[part - 1]);
    return compiler->has_short_hour == pattern_has(pattern, PART_AFTERNOON) ||
           fail(compiler->error, "%%I and %%p need each other; %%H is the hour from 0 to 24");
}

static bool extend_mould(struct mould *mould, const struct step *step)
{
    bool is_number = step->kind == STEP_NUMBER;
    size_t size = is_number ? step->most : 1;

    if (mould->size + size > LONGEST_MOULD ||
        !(is_number || step->kind == STEP_LITERAL || step->kind == STEP_SPACE))
        return false;
    if (is_number) {
        mould->numbers[mould->number_count].part = step->part;
        mould->numbers[mould->number_count].at = mould->size;
        mould->numbers[mould->number_count++].size = step->most;
    }
    memset(mould->least + mould->size, is_number ? '0' : step->literal, size);
    memset(mould->range + mould->size, is_number ? 9 : 0, size);
    mould->size += size;
    mould->step_count++;
    return true;
}

/* It must not end in a space, which may go on. */
static void make_mould(struct time_pattern *pattern)
{
    struct mould mould = {0};

    memset(mould.range, UINT8_MAX, sizeof mould.range);
    pattern->mould = mould;
    for (size_t i = 0; i < pattern->step_count && extend_mould(&mould, &pattern->steps[i]); i++)
        if (pattern->steps[i].kind != STEP_SPACE)
            pattern->mould = mould;
}

bool time_pattern_compile(struct time_pattern *pattern, const char *format, struct error *error)
{
    struct compiler compiler = {.pattern = pattern, .error = error};

    *pattern = (struct time_pattern){0};
    if (!add_format(&compiler, format) || !check_parts(&compiler))
        return fail_at(error, "--time-format %s", quote(text_of(format)).string);
    make_mould(pattern);
    return true;
}
