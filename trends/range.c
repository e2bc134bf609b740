#include "trends/range.h"

#include <string.h>

#include "base/timestamp.h"

enum { SHORTEST_SHA = 4, LONGEST_AGE = sizeof "365d" - 1, DATE_LENGTH = sizeof "2024-05-01" - 1 };

static bool parse_end(struct arena *arena, const struct git_source *git, const char *text,
                      int64_t day_shift, struct range_end *out, struct error *err)
{
    *out = (struct range_end){ 0 };
    if (text_is_empty(text))
        return true;

    size_t length = strlen(text);

    out->text = text;
    /* "365d" could begin a SHA, but nobody would mean that. */
    if (length <= LONGEST_AGE && timestamp_parse_age(text, &out->time))
        return true;
    out->sha = git->resolve(arena, text);
    if (!out->sha && length >= SHORTEST_SHA && strspn(text, "0123456789abcdef") == length)
        out->sha = text;
    if (out->sha || timestamp_parse_age(text, &out->time))
        return true;
    if (timestamp_parse(text, &out->time)) {
        out->time += length == DATE_LENGTH ? day_shift : 1;
        return true;
    }
    error_record(err, ERROR_INPUT, "\"%s\" is no tag, branch or commit here, and no date", text);
    return error_hint(err, "write a date as 2024-05-01 or an age as 7d; a clone may lack a tag "
                           "until \"git fetch --tags\"");
}

bool range_parse(struct arena *arena, const struct git_source *git, const char *from,
                 const char *to, struct range *out, struct error *err)
{
    return parse_end(arena, git, from, 0, &out->from, err) &&
           parse_end(arena, git, to, MICROSECONDS_PER_DAY, &out->to, err);
}

bool range_split(struct arena *arena, const char *text, const char **from, const char **to)
{
    const char *dots = strstr(text, "..");

    if (!dots || text_equal(text, "..") || dots[2] == '/' || dots[2] == '.')
        return false;
    *from = arena_strndup(arena, text, (size_t)(dots - text));
    *to = dots + 2;
    return true;
}
