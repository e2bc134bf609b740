#include "ingester/input.h"

#include <string.h>

#include "base/decode.h"

#define DIGITS "0123456789"

/* The length of the text's start that fits the pattern, in which "0" is any digit; else 0. */
static size_t shape_length(const char *text, const char *pattern)
{
    size_t length = 0;

    for (; pattern[length]; length++) {
        char c = text[length];

        if (pattern[length] == '0' ? c < '0' || c > '9' : c != pattern[length])
            return 0;
    }
    return length;
}

/* "2024-05-01T12:00:00.1234567Z " and "12:00:00 ", with or without brackets. */
static const char *skip_timestamp(const char *line)
{
    bool is_bracketed = *line == '[';
    const char *at = line + is_bracketed;

    at += shape_length(at, "0000-00-00T");
    at += is_bracketed ? shape_length(at, "0000-00-00 ") : 0;
    if (!shape_length(at, "00:00:00"))
        return line;
    at += strspn(at, DIGITS ":.+-Z");
    if (is_bracketed && *at++ != ']')
        return line;
    /* GitLab goes on with the number of the stream. */
    if (shape_length(at, " 00O") || shape_length(at, " 00E"))
        return at + 4 + (at[4] == ' ' || at[4] == '+');
    return *at == ' ' ? at + 1 : *at == '\n' || !*at ? at : line;
}

static const char *skip_mark(const char *line)
{
    return *line == UTF8_BOM[0] && text_starts_with(line, UTF8_BOM) ? line + strlen(UTF8_BOM)
                                                                    : line;
}

/* `gh run view --log` puts the job and the step before the time, each followed by a tab. */
static const char *skip_job_and_step(const char *line, const char *end)
{
    const char *step = memchr(line, '\t', (size_t)(end - line));
    const char *time = step ? memchr(step + 1, '\t', (size_t)(end - step - 1)) : NULL;

    if (time && shape_length(skip_mark(time + 1), "0000-00-00T00:00:00.0000000Z "))
        return skip_mark(time + 1);
    return line;
}

/* Joined files have a byte-order mark at the start of each. */
static void remove_line_prefixes(struct bytes *bytes)
{
    const char *end = bytes->data + bytes->size;
    char *out = bytes->data;

    for (const char *line = bytes->data, *next; line < end; line = next) {
        next = memchr(line, '\n', (size_t)(end - line));
        next = next ? next + 1 : end;
        line = skip_mark(skip_timestamp(skip_job_and_step(skip_mark(line), next)));
        if (out != line)
            memmove(out, line, (size_t)(next - line));
        out += next - line;
    }
    *out = '\0';
    bytes->size = (size_t)(out - bytes->data);
}

/* Colours and cursor moves; titles, links and Buildkite's times; choices of character set. */
static const char *skip_terminal_code(const char *escape)
{
    const char *at = escape + 2;

    if (escape[1] == '[') {
        at += strspn(at, DIGITS ";:?");
        return *at >= '@' && *at <= '~' ? at + 1 : escape;
    }
    if (escape[1] == ']' || escape[1] == '_') {
        at += strcspn(at, "\a\x1B\n");
        return *at == '\a' ? at + 1 : text_starts_with(at, "\x1B\\") ? at + 2 : escape;
    }
    return escape[1] == '(' && *at == 'B' ? at + 1 : escape;
}

static void remove_terminal_codes(struct bytes *bytes)
{
    char *out = memchr(bytes->data, '\x1B', bytes->size);

    if (!out)
        return;
    for (const char *at = out; *at;) {
        const char *after = *at == '\x1B' ? skip_terminal_code(at) : at;

        if (after == at)
            *out++ = *after++;
        at = after;
    }
    *out = '\0';
    bytes->size = (size_t)(out - bytes->data);
}

bool input_decode(struct arena *arena, struct bytes bytes, struct input *in, struct error *err)
{
    if (!decode_gzip(arena, &bytes, err) || !decode_text_as(arena, &bytes, in->encoding, err))
        return false;
    remove_terminal_codes(&bytes);
    remove_line_prefixes(&bytes);
    in->text = bytes.data;
    in->size = bytes.size;
    return true;
}

char *lines_next(struct arena *arena, struct lines *lines)
{
    const char *line = lines->rest;
    size_t length = strcspn(line, "\n");

    if (!*line)
        return NULL;
    lines->rest += length + (line[length] == '\n');
    lines->number++;
    return arena_strndup(arena, line, length);
}
