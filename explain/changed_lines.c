#include "explain/changed_lines.h"

#include <stdlib.h>
#include <string.h>

#include "base/decode.h"
#include "explain/readers/reader.h"

struct changed_file {
    const char *path;
    long *lines;
    size_t count;
    bool is_new;
};

/* "b/src/a.c", which a tab and a date may follow. Git quotes a path with odd characters. */
static const char *path_of(struct arena *arena, const char *text)
{
    text += *text == '"';
    text = text_or(text_after(text, "b/"), text);
    return arena_strndup(arena, text, strcspn(text, "\"\t\n"));
}

struct changed_lines changed_lines_parse(struct arena *arena, const char *diff)
{
    struct changed_lines changed = { 0 };
    struct changed_file *file = NULL;
    struct span line;
    long number = 0;
    long left = 0; /* lines of the hunk's new side, any of which may look like a heading */

    for (const char *cursor = text_or(diff, ""); span_next_line(&cursor, &line);) {
        const char *plus = memchr(line.start, '+', (size_t)(line.end - line.start));
        char *rest;

        if (left > 0 && !strchr("-\\", *line.start)) {
            if (*line.start == '+')
                *ARENA_PUSH(arena, file->lines, file->count) = number;
            number++;
            left--;
        } else if (text_starts_with(line.start, "+++ ")) {
            file = ARENA_PUSH(arena, changed.files, changed.count);
            file->path = path_of(arena, line.start + strlen("+++ "));
        } else if (file && plus && text_starts_with(line.start, "@@ ")) {
            number = strtol(plus, &rest, 10) & INT32_MAX;
            left = *rest == ',' ? strtol(rest + 1, NULL, 10) : 1;
        }
    }
    return changed;
}

bool changed_lines_load(struct arena *arena, struct bytes *diff, const char *encoding,
                        struct changed_lines *out, struct error *err)
{
    if (!decode_text_as(arena, diff, encoding, err))
        return false;
    *out = changed_lines_parse(arena, diff->data);
    if (out->count || diff->size == 0 || text_starts_with(diff->data, "diff --git"))
        return true;
    error_record(err, ERROR_INPUT, "it is not a unified diff");
    return error_hint(err, "write one with: git diff --no-color BASE HEAD > FILE");
}

void changed_lines_add_file(struct arena *arena, struct changed_lines *changed, const char *path)
{
    *ARENA_PUSH(arena, changed->files, changed->count) =
        (struct changed_file){ .path = path, .is_new = true };
}

static bool ends_with_path(const char *whole, const char *end)
{
    return text_ends_with(whole, end) &&
           (strlen(whole) == strlen(end) || whole[strlen(whole) - strlen(end) - 1] == '/');
}

bool changed_lines_include(const struct changed_lines *changed, const struct frame *frame)
{
    const char *path = frame->file;

    if (!path || !frame->line)
        return false;
    /* A path from a build folder, such as "../a.c", says nothing before its last dots. */
    for (const char *dots; (dots = strstr(path, "./")) && text_starts_with(path, ".");)
        path = dots + strlen("./");
    for (size_t i = 0; i < changed->count; i++) {
        const struct changed_file *file = &changed->files[i];

        if (!ends_with_path(path, file->path) && !ends_with_path(file->path, path))
            continue;
        if (file->is_new)
            return true;
        for (size_t j = 0; j < file->count; j++)
            if (file->lines[j] == frame->line)
                return true;
    }
    return false;
}
