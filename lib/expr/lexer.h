/* Cuts an expression's source into tokens, and words the errors that point into it. After an error
 * every token is TOKEN_END, so a parser winds up by itself and looks once, at the end. */
#ifndef TJOIN_EXPR_LEXER_H
#define TJOIN_EXPR_LEXER_H

#include "base/buffer.h"
#include "base/error.h"

enum token_kind {
    TOKEN_END,
    TOKEN_NAME, /* or a keyword */
    TOKEN_STAR, /* NAME.* */
    TOKEN_TEXT,
    TOKEN_NUMBER,
    TOKEN_SYMBOL
};

/* Zero it, but for the source. Its owner frees `unquoted` and the error. */
struct lexer {
    struct text source;
    enum token_kind kind;
    struct text token;        /* as it is written */
    struct buffer unquoted;   /* a name or a text, without quotes */
    const char *previous_end; /* of the token before */
    struct error error;
};

void lexer_advance(struct lexer *lexer);

/* Whether the token is that symbol, or that keyword in any letter case. */
bool lexer_is(const struct lexer *lexer, const char *spelling);

/* The same, and passes over it if so. */
bool lexer_take(struct lexer *lexer, const char *spelling);

/* Whether the token after this one starts with `c`. */
bool lexer_precedes(const struct lexer *lexer, char c);

/* Only the first failure counts. `at` points into the source. */
void lexer_fail(struct lexer *lexer, const char *at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fails because the token is not what is `wanted`. */
void lexer_refuse(struct lexer *lexer, const char *wanted);

#endif
