#include "measure/patterns.h"

#include <fnmatch.h>
#include <string.h>

#include "base/file.h"

#define ANY_FOLDERS "**/"

const char *path_within(struct arena *arena, const char *folder, const char *path)
{
    struct strings parts = text_split(arena, arena_printf(arena, "%s/%s", folder, path), '/');
    struct strings kept = { parts.items, 0 };

    if (*path == '/')
        return NULL;
    for (size_t i = 0; i < parts.count; i++) {
        const char *part = parts.items[i];

        if (text_equal(part, "..") && kept.count == 0)
            return NULL;
        if (text_equal(part, ".."))
            kept.count--;
        else if (*part && !text_equal(part, "."))
            kept.items[kept.count++] = part;
    }
    return strings_join(arena, &kept, "/");
}

static bool matches(struct arena *scratch, const char *pattern, const char *path)
{
    const char *any = strstr(pattern, ANY_FOLDERS);

    if (fnmatch(pattern, path, 0) == 0 || fnmatch(path_join(scratch, pattern, "*"), path, 0) == 0)
        return true;
    /* Any number of folders may be none. */
    return any && matches(scratch,
                          arena_printf(scratch, "%.*s%s", (int)(any - pattern), pattern,
                                       any + strlen(ANY_FOLDERS)),
                          path);
}

/*
 * A pattern selects what it matches and all below that. "*" matches "/" too. It also selects a
 * submodule that it leads into.
 */
static bool pattern_selects(const char *pattern, const char *path)
{
    struct arena scratch = { 0 };
    bool selects =
        !*pattern || text_after(text_after(pattern, path), "/") || matches(&scratch, pattern, path);

    arena_release(&scratch);
    return selects;
}

bool patterns_select(const struct strings *patterns, const char *path)
{
    for (size_t i = patterns->count; i-- > 0;) {
        const char *excluded = text_after(patterns->items[i], "!");

        if (excluded
                ? pattern_selects(excluded, path) && !text_after(text_after(excluded, path), "/")
                : pattern_selects(patterns->items[i], path))
            return !excluded;
    }
    /* A list that starts with an exclusion excludes from everything. */
    return patterns->count && patterns->items[0][0] == '!';
}

const char *patterns_find_unused(const struct strings *patterns, const struct strings *paths)
{
    for (size_t i = 0; i < patterns->count; i++) {
        bool is_used = patterns->items[i][0] == '!';

        for (size_t j = 0; j < paths->count && !is_used; j++)
            is_used = pattern_selects(patterns->items[i], paths->items[j]);
        if (!is_used)
            return patterns->items[i];
    }
    return NULL;
}
