#include "base/utf8.h"

#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { LAST_ASCII = 0x7F, LAST_CODE_POINT = 0x10FFFF, EXIT_BROKEN_SYSTEM = 2 };

static locale_t utf8_locale;

/* It comes with the C library. Going on without it would garble the names that are stored. */
static void load_locale(void)
{
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!utf8_locale) {
        fputs("benchgate: error: the locale C.UTF-8 is not installed\n", stderr);
        _Exit(EXIT_BROKEN_SYSTEM);
    }
}

/* Text is UTF-8 whatever the user's locale. Gives the locale to go back to. */
static locale_t use_utf8(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, load_locale);
    return uselocale(utf8_locale);
}

size_t utf8_sequence(const char *bytes, size_t available, unsigned *code_point)
{
    if (available && (unsigned char)*bytes <= LAST_ASCII) {
        *code_point = (unsigned char)*bytes;
        return 1;
    }

    locale_t before = use_utf8();
    wchar_t character = 0;
    size_t length = mbrtowc(&character, bytes, available, &(mbstate_t){ 0 });

    uselocale(before);
    if (length > available || character > LAST_CODE_POINT)
        return 0;
    *code_point = (unsigned)character;
    return length;
}

bool utf8_is_valid(const char *text)
{
    locale_t before = use_utf8();
    bool is_valid = mbstowcs(NULL, text, 0) != (size_t)-1;

    uselocale(before);
    return is_valid;
}

size_t utf8_prefix(const char *text, size_t limit)
{
    size_t length = strnlen(text, limit);

    while (length && (text[length] & 0xC0) == 0x80)
        length--;
    return length;
}

static size_t columns_of(unsigned code_point)
{
    if (code_point <= LAST_ASCII)
        return 1;

    locale_t before = use_utf8();
    int columns = wcwidth((wchar_t)code_point);

    uselocale(before);
    return columns < 0 ? 1 : (size_t)columns;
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
