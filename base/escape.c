#include "base/escape.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "base/text.h"
#include "base/utf8.h"

/* Controls, and the characters that reorder or break a line. */
static bool is_unprintable(unsigned code_point)
{
    return code_point < 0x20 || (code_point >= 0x7F && code_point < 0xA0) ||
           (code_point >= 0x2028 && code_point <= 0x202E) ||
           (code_point >= 0x2066 && code_point <= 0x2069);
}

const char *escape_character(struct buf *out, const char *text)
{
    unsigned code_point = 0;
    size_t length = utf8_sequence(text, strnlen(text, 4), &code_point);

    if (length && !is_unprintable(code_point))
        buf_add_bytes(out, text, length);
    else if (length > 1)
        buf_printf(out, "\\u%04x", code_point);
    else if (*text == '\n' || *text == '\t' || *text == '\r')
        buf_add(out, *text == '\n' ? "\\n" : *text == '\t' ? "\\t" : "\\r");
    else
        buf_printf(out, "\\x%02x", (unsigned char)*text);
    return text + (length ? length : 1);
}

void escape_terminal(struct buf *out, const char *text)
{
    buf_reserve(out, 0);
    if (text_starts_with(text + strspn(text, " "), "::"))
        buf_add_char(out, '\\');
    while (*text) {
        size_t plain = 0;

        while (text[plain] >= ' ' && text[plain] <= '~' && text[plain] != '#')
            plain++;
        buf_add_bytes(out, text, plain);
        text += plain;
        if (!*text)
            break;
        /* GitHub's and Azure's runners obey these anywhere in a line. */
        if (*text == '#' && (text_starts_with(text, "##[") || text_starts_with(text, "##vso["))) {
            buf_add(out, "#\\");
            text++;
        }
        text = escape_character(out, text);
    }
}

const char *terminal_text(struct arena *arena, const char *text)
{
    struct buf out = { 0 };

    escape_terminal(&out, text);
    return buf_finish(&out, arena);
}

static bool is_letter_or_digit(char c)
{
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

void escape_url(struct buf *out, const char *text)
{
    for (; *text; text++) {
        if (is_letter_or_digit(*text) || strchr("-._~", *text))
            buf_add_char(out, *text);
        else
            buf_printf(out, "%%%02X", (unsigned char)*text);
    }
}

/* Apostrophes in front are looked through, so that guarding can always be undone. */
static bool needs_guard(const char *text)
{
    text += strspn(text, "'");
    return *text && strchr("=+-@\t\r", *text);
}

void escape_csv(struct buf *out, const char *text)
{
    bool quoted = strpbrk(text, ",;\"\t\r\n") || text[0] == ' ' || text_ends_with(text, " ");

    buf_add(out, quoted ? "\"" : "");
    buf_add(out, needs_guard(text) ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            buf_add_char(out, '"');
        buf_add_char(out, *text);
    }
    buf_add(out, quoted ? "\"" : "");
}

const char *csv_unguard(const char *field)
{
    return field + (field[0] == '\'' && needs_guard(field));
}

/* The length of the password at `text`, after `*lead` bytes that introduce it; 0 without one. */
static size_t password_at(const char *text, size_t *lead)
{
    if (text_starts_with(text, "password=")) {
        *lead = strlen("password=");
        return text[*lead] == '\'' ? strcspn(text + *lead + 1, "'") + 1
                                   : strcspn(text + *lead, " &\"");
    }
    if (!text_starts_with(text, "://"))
        return 0;

    /* An unescaped password may hold "@" and "/", so it runs to the last "@". */
    size_t end = strcspn(text, " \"");

    *lead = strlen("://") + strcspn(text + strlen("://"), ":/ \"") + 1;
    if (text[*lead - 1] != ':' || text_starts_with(text + *lead, "PASSWORD@"))
        return 0;
    for (size_t at = end; at > *lead; at--)
        if (text[at] == '@')
            return at - *lead;

    /* With no "@" it is a port or part of an IPv6 address, unless the URL was cut short. */
    size_t digits = strspn(text + *lead, "0123456789");

    return text[strlen("://")] == '[' || (digits && !isalnum((unsigned char)text[*lead + digits]))
               ? 0
               : end - *lead;
}

const char *text_without_passwords(struct arena *arena, const char *text)
{
    struct buf out = { 0 };

    while (*text) {
        size_t lead = 0;
        size_t length = password_at(text, &lead);

        buf_add_bytes(&out, text, length ? lead : 1);
        buf_add(&out, length ? "***" : "");
        text += length ? lead + length : 1;
    }
    return buf_finish(&out, arena);
}
