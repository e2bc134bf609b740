#include "base/utf8.h"

#include <stdbool.h>
#include <string.h>

size_t utf8_sequence(const char *bytes, size_t available, unsigned *code_point)
{
    static const unsigned smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
    unsigned first = available ? (unsigned char)bytes[0] : 0xFF;
    size_t length = first < 0x80 ? 1 : first < 0xC0 ? 0 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;

    if (length == 0 || length > available || first > 0xF4)
        return 0;

    unsigned value = length == 1 ? first : first & (0xFFU >> (length + 1));

    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | ((unsigned char)bytes[i] & 0x3FU);
    }
    if (value < smallest[length] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 0;
    *code_point = value;
    return length;
}

size_t utf8_prefix(const char *text, size_t limit)
{
    size_t length = strnlen(text, limit);

    while (length && (text[length] & 0xC0) == 0x80)
        length--;
    return length;
}

/* wcwidth needs a UTF-8 locale to be installed; these blocks cover the names that people write. */
static size_t columns_of(unsigned code_point)
{
    static const struct {
        unsigned first;
        unsigned last;
        size_t columns;
    } blocks[] = {
        { 0x0300, 0x036F, 0 },   { 0x1100, 0x115F, 2 }, { 0x200B, 0x200F, 0 },
        { 0x2E80, 0xA4CF, 2 },   { 0xAC00, 0xD7A3, 2 }, { 0xF900, 0xFAFF, 2 },
        { 0xFE00, 0xFE0F, 0 },   { 0xFF00, 0xFF60, 2 }, { 0x1F300, 0x1FAFF, 2 },
        { 0x20000, 0x3FFFD, 2 },
    };

    for (size_t i = 0; i < COUNT_OF(blocks) && code_point >= blocks[i].first; i++)
        if (code_point <= blocks[i].last)
            return blocks[i].columns;
    return 1;
}

/* Steps over one character, or one invalid byte, and gives its width. */
static size_t step(const char **text)
{
    unsigned code_point = 0;
    size_t length = utf8_sequence(*text, strnlen(*text, 4), &code_point);

    *text += length ? length : 1;
    return columns_of(code_point);
}

size_t utf8_width(const char *text)
{
    size_t width = 0;

    while (*text)
        width += step(&text);
    return width;
}

const char *utf8_shorten(struct arena *arena, const char *text, size_t columns)
{
    size_t width = utf8_width(text);
    size_t front_width = 0;
    const char *front_end = text;

    if (width <= columns || columns < 3)
        return text;
    while (front_width + 1 < columns / 2)
        front_width += step(&front_end);

    const char *back = front_end;

    while (*back && width + 1 > columns)
        width -= step(&back);
    return arena_printf(arena, "%.*s…%s", (int)(front_end - text), text, back);
}
