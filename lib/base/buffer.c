#include "base/buffer.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

void buffer_grow(struct buffer *buffer, size_t extra)
{
    buffer->capacity = MAX(buffer->size + extra + 1, buffer->capacity * 2);
    buffer->data = xrealloc(buffer->data, buffer->capacity + PADDING);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf(buffer_reserve(buffer, size + 1), size + 1, format, arguments);
    va_end(arguments);
    buffer->size += size;
}

void buffer_drop_front(struct buffer *buffer, size_t size)
{
    buffer->size -= size;
    if (size && buffer->size)
        memmove(buffer->data, buffer->data + size, buffer->size);
}

void buffer_add_escaped(struct buffer *buffer, struct text text)
{
    while (text.size) {
        char *room = buffer_reserve(buffer, ESCAPE_SIZE);

        buffer->size += text_escape_first(&text, room);
    }
}

void buffer_add_shell_word(struct buffer *buffer, struct text word)
{
    bool is_plain = word.size > 0;

    for (size_t i = 0; i < word.size; i++)
        is_plain &= isalnum((unsigned char)word.data[i]) ||
                    (word.data[i] && strchr("+,-./:=@_%", word.data[i]));
    if (is_plain) {
        buffer_add_text(buffer, word);
        return;
    }
    buffer_add_char(buffer, '\'');
    while (word.size) {
        char shown[ESCAPE_SIZE], first = *word.data;
        int size = (int)text_escape_first(&word, shown);

        if (first == '\'')
            buffer_add_text(buffer, TEXT("'\\''"));
        else
            buffer_printf(buffer, *shown == first ? "%.*s" : "'$'%.*s''", size, shown);
    }
    buffer_add_char(buffer, '\'');
}
