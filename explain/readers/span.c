#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "explain/readers/reader.h"

/* So that a line number fits an int. */
enum { LINE_DIGIT_LIMIT = 9 };

static struct span trim_end(struct span span)
{
    while (span.end > span.start && isspace((unsigned char)span.end[-1]))
        span.end--;
    return span;
}

bool span_next_line(const char **cursor, struct span *line)
{
    const char *end = *cursor + strcspn(*cursor, "\n");

    if (**cursor == '\0')
        return false;
    *line = trim_end((struct span){ *cursor, end });
    *cursor = end + (*end == '\n');
    return true;
}

struct span span_trim(struct span span)
{
    while (span.start < span.end && isspace((unsigned char)*span.start))
        span.start++;
    return trim_end(span);
}

bool span_is_empty(struct span span)
{
    return span.start == span.end;
}

bool span_equals(struct span span, const char *text)
{
    return span_drop_suffix(&span, text) && span_is_empty(span);
}

bool span_drop_suffix(struct span *span, const char *suffix)
{
    size_t length = strlen(suffix);

    if ((size_t)(span->end - span->start) < length ||
        memcmp(span->end - length, suffix, length) != 0)
        return false;
    span->end -= length;
    return true;
}

int span_drop_line_number(struct span *span)
{
    const char *digits = span->end;
    int number = 0;

    while (digits > span->start && isdigit((unsigned char)digits[-1]))
        digits--;
    if (digits == span->end || span->end - digits > LINE_DIGIT_LIMIT || digits == span->start ||
        digits[-1] != ':')
        return -1;
    for (const char *at = digits; at < span->end; at++)
        number = number * 10 + (*at - '0');
    span->end = digits - 1;
    return number;
}

char *span_text(struct arena *arena, struct span span)
{
    return arena_strndup(arena, span.start, (size_t)(span.end - span.start));
}

struct span span_unfinished_line(const struct bytes *input, size_t *number)
{
    struct span line = { input->data, input->data + input->size };

    *number = 1;
    for (const char *end; (end = memchr(line.start, '\n', (size_t)(line.end - line.start)));
         ++*number)
        line.start = end + 1;
    return span_trim(line);
}
