#include "base/decode.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/buf.h"
#include "base/utf8.h"

bool error_at_place(struct error *err, const char *text, const char *at)
{
    size_t line = 1;
    size_t column = 1;

    for (; text < at; text++) {
        bool ends_line = *text == '\n' || (*text == '\r' && !strchr("\r\n", text[1]));

        line += ends_line;
        column = ends_line ? 1 : column + ((*text & 0xC0) != 0x80);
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

const char *encoding_of_mark(const char *data, size_t size)
{
    /* The mark of UTF-32LE starts with that of UTF-16LE. */
    static const struct {
        const char *bytes;
        size_t size;
        const char *encoding;
    } marks[] = {
        { UTF8_BOM, 3, "UTF-8" },          { "\xFF\xFE\0\0", 4, "UTF-32LE" },
        { "\0\0\xFE\xFF", 4, "UTF-32BE" }, { "\xFF\xFE", 2, "UTF-16LE" },
        { "\xFE\xFF", 2, "UTF-16BE" },
    };

    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (size >= marks[i].size && memcmp(data, marks[i].bytes, marks[i].size) == 0)
            return marks[i].encoding;
    return NULL;
}

static bool open_converter(const char *encoding, iconv_t *out, struct error *err)
{
    *out = iconv_open("UTF-8", encoding);
    if ((intptr_t)*out != -1)
        return true;
    error_record(err, ERROR_USAGE, "unknown encoding \"%s\"", encoding);
    return error_hint(err, "\"iconv --list\" shows the names that --encoding takes");
}

bool encoding_check(const char *encoding, struct error *err)
{
    iconv_t converter;

    if (!open_converter(text_or(encoding, "UTF-8"), &converter, err))
        return false;
    iconv_close(converter);
    return true;
}

/* Converts up to the first bad byte, where it leaves `rest`. Gives iconv's errno, or 0. */
static int convert(iconv_t converter, struct bytes *rest, struct buf *out)
{
    enum { LONGEST_CHARACTER = 16 };

    for (;;) {
        /* A last call with no input gives the character that some encodings hold back. */
        char **input = rest->size ? &rest->data : NULL;
        size_t room = rest->size + LONGEST_CHARACTER;
        char *end = buf_reserve(out, room);
        int fault = iconv(converter, input, &rest->size, &end, &room) == (size_t)-1 ? errno : 0;

        buf_set_length(out, (size_t)(end - out->data));
        if (!input || (fault && fault != E2BIG))
            return fault;
    }
}

/* Where the text fits it takes the place of the bytes, so that a large report is held once. */
static void replace_bytes(struct arena *arena, struct bytes *bytes, struct buf *text)
{
    bool fits = text->length <= bytes->size;

    bytes->size = text->length;
    if (fits)
        memcpy(bytes->data, buf_text(text), text->length + 1);
    else
        bytes->data = buf_finish(text, arena);
    buf_release(text);
}

/* A file that was converted twice has "\r\r\n", and a progress display a lone "\r". */
void decode_line_ends(struct bytes *bytes)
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

/* iconv lets through a NUL, and sequences past U+10FFFF, which Postgres refuses. */
static const char *end_of_text(const char *at)
{
    for (unsigned code_point;; at++) {
        at += strcspn(at, "\xF4\xF5\xF6\xF7\xF8\xF9\xFA\xFB\xFC\xFD");
        if (!utf8_sequence(at, strnlen(at, 4), &code_point))
            return at;
    }
}

bool decode_characters(struct arena *arena, struct bytes *bytes, const char *encoding,
                       struct error *err)
{
    const char *marked = encoding_of_mark(bytes->data, bytes->size);
    struct bytes rest = *bytes;
    struct buf text = { 0 };
    iconv_t converter;

    encoding = text_or(marked, text_or(encoding, "UTF-8"));
    if (!open_converter(encoding, &converter, err))
        return false;

    int fault = convert(converter, &rest, &text);
    unsigned char bad_byte = (unsigned char)*rest.data;

    iconv_close(converter);
    replace_bytes(arena, bytes, &text);
    drop_marks(bytes);

    const char *end = end_of_text(bytes->data);

    if (*end) {
        fault = EILSEQ;
        bad_byte = (unsigned char)*end;
    }
    if (!*end && end < bytes->data + bytes->size)
        error_record(err, ERROR_INPUT, "found a NUL byte, so this is not text in the encoding %s",
                     encoding);
    else if (fault == EINVAL)
        error_record(err, ERROR_INPUT, "the %s text is cut short", encoding);
    else if (fault)
        error_record(err, ERROR_INPUT, "byte 0x%02X is not valid in the encoding %s", bad_byte,
                     encoding);
    else
        return true;
    if (marked)
        error_advise(err, "its byte-order mark declares that encoding, and outranks --encoding");
    else
        error_advise(err, ENCODING_HINT);
    return error_at_place(err, bytes->data, end);
}

bool decode_text_as(struct arena *arena, struct bytes *bytes, const char *encoding,
                    struct error *err)
{
    if (!decode_characters(arena, bytes, encoding, err))
        return false;
    decode_line_ends(bytes);
    return true;
}

bool decode_text(struct arena *arena, struct bytes *bytes, struct error *err)
{
    return decode_text_as(arena, bytes, NULL, err) || error_hint(err, "save the file as UTF-8");
}
