#include "ingester/headings.h"

#include <string.h>

#define DECORATION " \t#=-*_~:"

static const char *undecorated(struct arena *arena, const char *line)
{
    const char *start = line + strspn(line, DECORATION);
    size_t length = strlen(start);

    while (length && strchr(DECORATION, start[length - 1]))
        length--;
    return length && !text_starts_with(start, "```") ? arena_strndup(arena, start, length) : NULL;
}

const char *headings_title(struct arena *arena, const char *before, const char *line)
{
    enum { LONGEST = 200 };
    const char *words = undecorated(arena, line + strspn(line, "$>+"));

    if (!words)
        return before;
    return strchr(" \t|", *line) || strlen(words) > LONGEST ? NULL : words;
}

void headings_offer(struct headings *headings, const char *line)
{
    size_t indent = strspn(line, " \t");
    size_t level = strspn(line + indent, "#");
    const char *words = undecorated(headings->arena, line);

    if (level && level <= HEADING_LEVELS && line[indent + level] == ' ') {
        for (size_t i = level; i < HEADING_LEVELS; i++)
            headings->marked[i] = NULL;
        headings->marked[level - 1] = text_trim(headings->arena, line + indent + level);
        headings->plain = NULL;
    } else if (!line[indent]) {
        headings->is_adjacent &= headings->has_results;
    } else if (words &&
               !(headings->has_results && headings->plain && indent > headings->plain_indent)) {
        headings->plain = words;
        headings->plain_indent = indent;
        /* A command that a shell, npm or Jenkins echoes is no title. */
        headings->is_adjacent = !strchr("$>+[", line[indent]);
        headings->has_results = false;
    }
}

const char *headings_name(struct headings *headings, const char *line, const char *name,
                          bool takes_any)
{
    struct strings parts = { 0 };

    for (size_t i = 0; i < HEADING_LEVELS; i++)
        if (!text_is_empty(headings->marked[i]))
            strings_add(headings->arena, &parts, headings->marked[i]);

    bool is_title =
        !parts.count && headings->is_adjacent && strspn(line, " \t") > headings->plain_indent;

    if (headings->plain && (is_title || takes_any))
        strings_add(headings->arena, &parts, headings->plain);
    strings_add(headings->arena, &parts, name);
    headings->has_results = true;
    return strings_join(headings->arena, &parts, "/");
}
