#include "ingester/log_prefix.h"

#include <stdlib.h>
#include <string.h>

#include "base/buf.h"
#include "base/decode.h"

enum { HOUR = 3600, DAY = 24 * HOUR };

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
const char *after_timestamp(const char *text)
{
    bool is_bracketed = *text == '[';
    const char *at = text + is_bracketed;

    at += shape_length(at, "0000-00-00T");
    at += is_bracketed ? shape_length(at, "0000-00-00 ") : 0;
    if (!shape_length(at, "00:00:00"))
        return text;
    at += strspn(at, "0123456789:.+-Z");
    if (is_bracketed && *at++ != ']')
        return text;
    /* GitLab goes on with the number of the stream. */
    if (shape_length(at, " 00O") || shape_length(at, " 00E"))
        return at + 4 + (at[4] == ' ' || at[4] == '+');
    return *at == ' ' ? at + 1 : strchr("\r\n", *at) ? at : text;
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

static const char *next_line(const char *line, const char *end)
{
    const char *newline = memchr(line, '\n', (size_t)(end - line));

    return newline ? newline + 1 : end;
}

/* Joined files have a byte-order mark at the start of each. */
static const char *stamp_of(const char *line, const char *next)
{
    return skip_job_and_step(skip_mark(line), next);
}

static bool is_blank(const char *line)
{
    return strchr("\n", line[strspn(line, " \t\r")]);
}

/* What the lines of a text say about whether it is a log. */
struct evidence {
    size_t stamped;
    size_t bare;
    bool is_certain;
    bool has_leap; /* two stamps in a row go backwards, or are hours apart */
    long last_time;
};

/* Names have no brackets or fractions in their times, and are never just a time. */
static void weigh_stamp(struct evidence *evidence, const char *stamp, const char *rest)
{
    const char *clock = strchr(stamp, ':') - 2;
    long time = strtol(clock, NULL, 10) * HOUR + strtol(clock + 3, NULL, 10) * 60 +
                strtol(clock + 6, NULL, 10);

    evidence->is_certain |= *stamp == '[' || clock[8] == '.' || is_blank(rest);
    evidence->has_leap |= evidence->stamped && (time - evidence->last_time + DAY) % DAY > HOUR;
    evidence->last_time = time;
    evidence->stamped++;
}

static struct evidence weigh_lines(const struct bytes *bytes)
{
    const char *end = bytes->data + bytes->size;
    struct evidence evidence = { 0 };

    for (const char *line = bytes->data, *next; line < end; line = next) {
        next = next_line(line, end);

        const char *stamp = stamp_of(line, next);
        const char *rest = after_timestamp(stamp);

        if (rest != stamp)
            weigh_stamp(&evidence, stamp, rest);
        else if (text_starts_with(line, "[Pipeline] ") || text_starts_with(line, "Started by "))
            evidence.is_certain = true; /* Jenkins does not stamp its own lines. */
        else
            evidence.bare += !is_blank(line);
    }
    return evidence;
}

static bool has_bare_header(const struct bytes *bytes, bool (*has_header)(const char *, size_t))
{
    const char *end = bytes->data + bytes->size;
    struct buf bare = { 0 };

    for (const char *line = bytes->data, *next; line < end; line = next) {
        next = next_line(line, end);

        const char *stamp = stamp_of(line, next);

        if (after_timestamp(stamp) == stamp) {
            buf_add_bytes(&bare, stamp, strcspn(stamp, "\r\n"));
            buf_add_char(&bare, '\n');
        }
    }

    bool is_found = has_header(buf_text(&bare), bare.length);

    buf_release(&bare);
    return is_found;
}

static bool is_log(const struct bytes *bytes, bool (*has_header)(const char *, size_t))
{
    enum { STAMPED_FOR_EACH_BARE = 4 };
    struct evidence evidence = weigh_lines(bytes);
    bool is_stamped_throughout =
        evidence.stamped >= STAMPED_FOR_EACH_BARE * evidence.bare && !evidence.has_leap;

    return evidence.stamped && (evidence.is_certain || is_stamped_throughout) &&
           !(has_header && has_bare_header(bytes, has_header));
}

void log_prefixes_remove(struct bytes *bytes, bool (*has_header)(const char *text, size_t size))
{
    const char *end = bytes->data + bytes->size;
    bool has_prefixes = is_log(bytes, has_header);
    char *out = bytes->data;

    for (const char *line = bytes->data, *next; line < end; line = next) {
        next = next_line(line, end);
        line = skip_mark(has_prefixes ? after_timestamp(stamp_of(line, next)) : line);
        if (out != line)
            memmove(out, line, (size_t)(next - line));
        out += next - line;
    }
    *out = '\0';
    bytes->size = (size_t)(out - bytes->data);
}
