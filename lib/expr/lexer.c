#include "expr/lexer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "expr/characters.h"

enum { CONTEXT = 60 }; /* characters shown on each side of a fault */

/* Returns the columns that it takes on a terminal. */
static int add_escaped(struct buffer *out, struct text text)
{
    size_t start = out->size;
    int width = 0;

    while (text.size)
        out->size += text_escape_first(&text, buffer_reserve(out, ESCAPE_SIZE));
    for (struct text added = text_after(buffer_text(out), start); added.size;)
        width += utf8proc_charwidth(characters_take(&added));
    return width;
}

static void fail_with_caret(struct lexer *lexer, const char *at, const char *cause)
{
    struct text before = text_between(lexer->source.data, at);
    struct text after = text_after(lexer->source, before.size);
    size_t column = characters_count(before) + 1;
    struct text lead = characters_after(before, (int64_t)column - 1 - CONTEXT);
    struct text hidden = characters_after(after, CONTEXT);
    struct buffer line = {0};

    int width = add_escaped(&line, text_of(lead.size < before.size ? "..." : ""));
    width += add_escaped(&line, lead);
    add_escaped(&line, text_between(at, hidden.data));
    fail(&lexer->error, "column %zu: %s\n  %s%s\n  %*s^", column, cause, buffer_string(&line),
         hidden.size ? "..." : "", width, "");
    buffer_free(&line);
}

void lexer_fail(struct lexer *lexer, const char *at, const char *format, ...)
{
    va_list arguments;
    char *cause;

    if (failed(&lexer->error))
        return;
    va_start(arguments, format);
    int size = vasprintf(&cause, format, arguments);
    va_end(arguments);
    fail_with_caret(lexer, at, allocated(size < 0 ? NULL : cause));
    free(cause);
    lexer->kind = TOKEN_END;
}

void lexer_refuse(struct lexer *lexer, const char *wanted)
{
    lexer_fail(lexer, lexer->token.data, "expected %s, but found %s", wanted,
               lexer->kind == TOKEN_END ? "the end" : quote(lexer->token).string);
}

static bool starts_with(struct text text, char c)
{
    return text.size && *text.data == c;
}

static bool starts_with_digit(struct text text)
{
    return text.size && is_digit(*text.data);
}

/* The letters, marks, digits and underscores at the start of the text. */
static struct text word_at(struct text text)
{
    struct text word = {text.data, 0};

    while (text.size) {
        int32_t code = characters_take(&text);
        utf8proc_category_t category = utf8proc_category(code);

        if (code != '_' && (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NO))
            break;
        word = text_between(word.data, text.data);
    }
    return word;
}

static bool starts_with_name(struct text text)
{
    return starts_with(text, '"') || word_at(text).size;
}

/* The scanners return what is left after their token. */

/* A quote inside is written twice. */
static struct text scan_quoted(struct lexer *lexer, struct text rest)
{
    const char *opening = rest.data;

    for (rest = text_after(rest, 1); rest.size; rest = text_after(rest, 1)) {
        if (*rest.data == *opening) {
            rest = text_after(rest, 1);
            if (!starts_with(rest, *opening))
                return rest;
        }
        buffer_add_char(&lexer->unquoted, *rest.data);
    }
    lexer_fail(lexer, opening, "this quote is never closed");
    return rest;
}

static struct text scan_name(struct lexer *lexer, struct text rest)
{
    for (;;) {
        struct text word = word_at(rest);

        buffer_add_text(&lexer->unquoted, word);
        rest = word.size ? text_after(rest, word.size) : scan_quoted(lexer, rest);
        if (text_starts_with(rest, TEXT(".*"))) {
            lexer->kind = TOKEN_STAR;
            return text_after(rest, 2);
        }
        if (!starts_with(rest, '.') || !starts_with_name(text_after(rest, 1)))
            return rest;
        buffer_add_char(&lexer->unquoted, '.');
        rest = text_after(rest, 1);
    }
}

/* Takes whatever clings to the digits too, so that 15m is refused as a whole. */
static struct text scan_number(struct text rest)
{
    for (;;) {
        rest = text_after(rest, word_at(rest).size);

        bool has_sign = starts_with(rest, '+') || starts_with(rest, '-');
        if (!starts_with(rest, '.') && !(has_sign && (rest.data[-1] | ('a' - 'A')) == 'e'))
            return rest;
        rest = text_after(rest, 1);
    }
}

static struct text scan_symbol(struct text rest)
{
    static const char *const pairs[] = {"<=", ">=", "<>", "!=", "||"};

    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (text_starts_with(rest, text_of(pairs[i])))
            return text_after(rest, 2);
    return characters_after(rest, 1);
}

static struct text scan(struct lexer *lexer, struct text rest)
{
    if (starts_with_digit(text_after(rest, starts_with(rest, '.')))) {
        lexer->kind = TOKEN_NUMBER;
        return scan_number(rest);
    }
    if (starts_with(rest, '\'')) {
        lexer->kind = TOKEN_TEXT;
        return scan_quoted(lexer, rest);
    }
    if (starts_with_name(rest)) {
        lexer->kind = TOKEN_NAME;
        return scan_name(lexer, rest);
    }
    lexer->kind = rest.size ? TOKEN_SYMBOL : TOKEN_END;
    return scan_symbol(rest);
}

static const char *token_end(const struct lexer *lexer)
{
    return lexer->token.data ? text_end(lexer->token) : lexer->source.data;
}

static struct text upcoming(const struct lexer *lexer)
{
    struct text rest = text_between(token_end(lexer), text_end(lexer->source));

    while (rest.size && is_space(*rest.data))
        rest = text_after(rest, 1);
    return rest;
}

void lexer_advance(struct lexer *lexer)
{
    if (failed(&lexer->error))
        return;

    struct text rest = upcoming(lexer);
    lexer->previous_end = token_end(lexer);
    lexer->unquoted.size = 0;
    lexer->token = text_between(rest.data, scan(lexer, rest).data);

    size_t valid = text_valid_prefix(lexer->token);
    if (valid < lexer->token.size)
        lexer_fail(lexer, lexer->token.data + valid, "this byte is not UTF-8");
}

bool lexer_is(const struct lexer *lexer, const char *spelling)
{
    struct text wanted = text_of(spelling);

    return lexer->kind != TOKEN_END && lexer->token.size == wanted.size &&
           text_alike(lexer->token, wanted);
}

bool lexer_take(struct lexer *lexer, const char *spelling)
{
    if (!lexer_is(lexer, spelling))
        return false;
    lexer_advance(lexer);
    return true;
}

bool lexer_precedes(const struct lexer *lexer, char c)
{
    return starts_with(upcoming(lexer), c);
}
