#include "base/decode.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/buf.h"
#include "base/utf8.h"

enum { LONGEST_CHARACTER = 4, SNIFFED_BYTES = 512 };
enum byte_order { NOT_UTF16, LITTLE_END_FIRST, BIG_END_FIRST };

size_t utf8_encode(unsigned code_point, char *out)
{
    static const unsigned leads[] = { 0, 0, 0xC0, 0xE0, 0xF0 };

    if (code_point >= 0xD800 && code_point <= 0xDFFF)
        code_point = 0xFFFD;

    size_t length = code_point < 0x80 ? 1 : code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;

    for (size_t i = length - 1; i > 0; i--, code_point >>= 6)
        out[i] = (char)(0x80 | (code_point & 0x3F));
    out[0] = (char)(leads[length] | code_point);
    return length;
}

bool utf16_join(unsigned *unit, unsigned next)
{
    if (*unit < 0xD800 || *unit > 0xDBFF || next < 0xDC00 || next > 0xDFFF)
        return false;
    *unit = 0x10000 + ((*unit - 0xD800) << 10) + (next - 0xDC00);
    return true;
}

bool error_at_place(struct error *err, const char *text, const char *at)
{
    size_t line = 1;
    size_t column = 1;

    for (; text < at; text++) {
        line += *text == '\n';
        column = *text == '\n' ? 1 : column + ((*text & 0xC0) != 0x80);
    }
    return error_wrap(err, "line %zu, column %zu", line, column);
}

bool error_at_line(struct error *err, size_t line)
{
    if (!text_starts_with(err->message, "column "))
        return error_wrap(err, "line %zu", line);

    char *message = err->message;
    char *hint = err->hint;

    err->message = err->hint = NULL;
    error_record(err, err->kind, "line %zu, %s", line, message);
    err->hint = hint;
    free(message);
    return false;
}

static void add_character(struct buf *out, unsigned code_point)
{
    size_t length = utf8_encode(code_point, buf_reserve(out, LONGEST_CHARACTER));

    buf_set_length(out, out->length + length);
}

static void replace_bytes(struct arena *arena, struct bytes *bytes, struct buf *with)
{
    bytes->size = with->length;
    bytes->data = buf_finish(with, arena);
}

/* Without a mark, UTF-16 shows in the zero that goes with each ASCII character. */
static enum byte_order sniff_utf16(const struct bytes *bytes)
{
    size_t pairs = (bytes->size < SNIFFED_BYTES ? bytes->size : SNIFFED_BYTES) / 2;
    size_t little = 0;
    size_t big = 0;

    if (text_starts_with(bytes->data, "\xFF\xFE"))
        return LITTLE_END_FIRST;
    if (text_starts_with(bytes->data, "\xFE\xFF"))
        return BIG_END_FIRST;
    for (const char *pair = bytes->data; pair < bytes->data + 2 * pairs; pair += 2) {
        little += pair[0] && !pair[1];
        big += !pair[0] && pair[1];
    }
    return little * 2 > pairs ? LITTLE_END_FIRST : big * 2 > pairs ? BIG_END_FIRST : NOT_UTF16;
}

static unsigned unit_at(const char *at, enum byte_order order)
{
    const unsigned char *pair = (const unsigned char *)at;

    return order == BIG_END_FIRST ? pair[0] * 256U + pair[1] : pair[1] * 256U + pair[0];
}

static void convert_utf16(struct arena *arena, struct bytes *bytes, enum byte_order order)
{
    const char *end = bytes->data + bytes->size / 2 * 2;
    struct buf out = { 0 };

    for (const char *at = bytes->data; at < end; at += 2) {
        unsigned unit = unit_at(at, order);

        if (at + 2 < end && utf16_join(&unit, unit_at(at + 2, order)))
            at += 2;
        add_character(&out, unit);
    }
    replace_bytes(arena, bytes, &out);
}

static const char *skip_utf8(const char *at, const char *end)
{
    for (size_t length = 1; at < end && length; at += length) {
        uint64_t eight = UINT64_MAX;
        unsigned code_point;

        if (end - at >= 8)
            memcpy(&eight, at, sizeof eight);
        length = eight & UINT64_C(0x8080808080808080)
                     ? utf8_sequence(at, (size_t)(end - at), &code_point)
                     : sizeof eight;
    }
    return at;
}

static unsigned from_windows_1252(unsigned char byte)
{
    /* From 0xA0 on it agrees with Unicode. */
    static const uint16_t from_0x80[] = {
        0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178,
    };

    return byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
}

static void repair_utf8(struct arena *arena, struct bytes *bytes)
{
    const char *end = bytes->data + bytes->size;
    struct buf out = { 0 };

    if (skip_utf8(bytes->data, end) == end)
        return;
    for (const char *at = bytes->data; at < end;) {
        const char *stop = skip_utf8(at, end);

        buf_add_bytes(&out, at, (size_t)(stop - at));
        at = stop;
        if (at < end)
            add_character(&out, from_windows_1252((unsigned char)*at++));
    }
    replace_bytes(arena, bytes, &out);
}

/* A file that was converted twice has "\r\r\n", and a progress display a lone "\r". */
static void unify_line_ends(struct bytes *bytes)
{
    char *out = memchr(bytes->data, '\r', bytes->size);
    const char *end = bytes->data + bytes->size;

    if (!out)
        return;
    for (const char *at = out; at < end;) {
        at += strspn(at, "\r");
        at += *at == '\n';
        *out++ = '\n';

        const char *next = memchr(at, '\r', (size_t)(end - at));
        size_t length = (size_t)((next ? next : end) - at);

        memmove(out, at, length);
        out += length;
        at += length;
    }
    *out = '\0';
    bytes->size = (size_t)(out - bytes->data);
}

/* Some Windows programs end a file with Ctrl-Z. */
static void drop_marks(struct bytes *bytes)
{
    while (text_starts_with(bytes->data, UTF8_BOM)) {
        bytes->data += strlen(UTF8_BOM);
        bytes->size -= strlen(UTF8_BOM);
    }
    if (bytes->size && bytes->data[bytes->size - 1] == '\x1A')
        bytes->data[--bytes->size] = '\0';
}

static bool refuse_nul(const struct bytes *bytes, struct error *err)
{
    const char *nul = memchr(bytes->data, '\0', bytes->size);

    if (!nul)
        return true;
    error_record(err, ERROR_INPUT, "found a NUL byte, so this is not text in UTF-8 or UTF-16");
    return error_at_place(err, bytes->data, nul);
}

bool decode_text(struct arena *arena, struct bytes *bytes, struct error *err)
{
    enum byte_order order = sniff_utf16(bytes);
    bool ends_in_half = order != NOT_UTF16 && bytes->size % 2 != 0;

    if (order != NOT_UTF16)
        convert_utf16(arena, bytes, order);
    drop_marks(bytes);
    if (!refuse_nul(bytes, err))
        return false;
    repair_utf8(arena, bytes);
    unify_line_ends(bytes);
    if (!ends_in_half)
        return true;
    error_record(err, ERROR_INPUT, "the UTF-16 text is cut short");
    return error_at_place(err, bytes->data, bytes->data + bytes->size);
}
