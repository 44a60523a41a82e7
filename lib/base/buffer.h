/* A growing run of bytes. A zeroed buffer is empty and ready; once anything has been reserved,
 * PADDING bytes after its end may be read. */
#ifndef TJOIN_BASE_BUFFER_H
#define TJOIN_BASE_BUFFER_H

#include "base/simd.h"
#include "base/text.h"

struct buffer {
    char *data;
    size_t size;
    size_t capacity;
};

void buffer_grow(struct buffer *buffer, size_t extra);
void buffer_free(struct buffer *buffer);
void buffer_printf(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void buffer_drop_front(struct buffer *buffer, size_t size);

/* Adds a user's text as a terminal may be shown it. */
void buffer_add_escaped(struct buffer *buffer, struct text text);

/* Adds it so that a shell takes it as one word, and a terminal as text. */
void buffer_add_shell_word(struct buffer *buffer, struct text word);

/* Returns room for `extra` bytes at the end. The caller adds what it used to `size`. */
ALWAYS_INLINE char *buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (UNLIKELY(buffer->size + extra >= buffer->capacity))
        buffer_grow(buffer, extra);
    return buffer->data + buffer->size;
}

ALWAYS_INLINE void buffer_add(struct buffer *buffer, const void *bytes, size_t size)
{
    char *end = buffer_reserve(buffer, size);

    if (size)
        memcpy(end, bytes, size);
    buffer->size += size;
}

ALWAYS_INLINE void buffer_add_text(struct buffer *buffer, struct text text)
{
    buffer_add(buffer, text.data, text.size);
}

static inline void buffer_add_char(struct buffer *buffer, char c)
{
    *buffer_reserve(buffer, 1) = c;
    buffer->size++;
}

static inline struct text buffer_text(const struct buffer *buffer)
{
    return (struct text){buffer->data ? buffer->data : "", buffer->size};
}

/* The contents with a NUL after them, valid until the buffer changes. */
static inline const char *buffer_string(struct buffer *buffer)
{
    *buffer_reserve(buffer, 1) = '\0';
    return buffer->data;
}

/* The same as buffer_add_text, faster, for a short text that is followed by PADDING readable bytes.
 */
static inline void buffer_add_padded(struct buffer *buffer, struct text text)
{
    lanes_copy(buffer_reserve(buffer, text.size), text.data, text.size);
    buffer->size += text.size;
}

#endif
