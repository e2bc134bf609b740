/*
 * pprof's drop_frames and keep_frames, by which a profiler hides its own or an allocator's insides.
 */
#include <regex.h>
#include <string.h>

#include "explain/readers/reader.h"

/* The C library expands repeats when it compiles them, so nesting many takes exponential memory. */
enum { LONGEST_PATTERN = 8192, MOST_REPEATS = 8 };

static bool is_tractable(const char *pattern)
{
    size_t repeats = 0;

    for (const char *at = pattern; *at; at++) {
        if (*at == '\\' && at[1] && (at[1] < '0' || at[1] > '9'))
            at++;
        else if (*at == '\\' || *at == '{' || (strchr("*+?", *at) && at[1] && strchr("*+?", at[1])))
            return false;
        else
            repeats += *at == '+' || (*at == ')' && at[1] == '*');
    }
    return strlen(pattern) <= LONGEST_PATTERN && repeats <= MOST_REPEATS;
}

/* Sets the flag of each frame whose whole function name matches. */
static bool flag_matches(struct builder *builder, const char *pattern, bool value, bool *flags)
{
    const struct profile *profile = builder->profile;
    regex_t compiled;

    if (!is_tractable(pattern) ||
        regcomp(&compiled, arena_printf(&builder->scratch, "^(%s)$", pattern),
                REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    for (size_t i = 0; i < profile->frame_count; i++)
        if (regexec(&compiled, profile->frames[i].function, 0, NULL, 0) == 0)
            flags[i] = value;
    regfree(&compiled);
    return true;
}

const bool *frames_to_drop(struct builder *builder, const char *drop, const char *keep)
{
    bool *flags = ARENA_ARRAY(&builder->scratch, bool, builder->profile->frame_count);

    if (!*drop)
        return NULL;
    if (flag_matches(builder, drop, true, flags) &&
        (!*keep || flag_matches(builder, keep, false, flags)))
        return flags;
    strings_note(builder->arena, &builder->profile->warnings,
                 "\"%s\" asks to drop frames by a pattern that is not supported; all were kept",
                 builder->profile->name);
    return NULL;
}

size_t count_dropped(const bool *is_dropped, const uint32_t *frames, size_t depth)
{
    if (!is_dropped)
        return 0;
    while (depth && is_dropped[frames[depth - 1]])
        depth--;
    while (depth && !is_dropped[frames[depth - 1]])
        depth--;
    return depth;
}
