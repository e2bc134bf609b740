#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/buf.h"

void strings_add(struct arena *arena, struct strings *list, const char *text)
{
    *ARENA_PUSH(arena, list->items, list->count) = text;
}

void strings_note(struct arena *arena, struct strings *list, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    const char *text = arena_vprintf(arena, format, args);

    va_end(args);
    if (!strings_contain(list, text))
        strings_add(arena, list, text);
}

bool strings_contain(const struct strings *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i], text))
            return true;
    return false;
}

static int compare_items(const void *a, const void *b)
{
    return text_compare(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(struct strings *list)
{
    if (list->count)
        qsort((void *)list->items, list->count, sizeof *list->items, compare_items);
}

char *strings_join(struct arena *arena, const struct strings *list, const char *separator)
{
    struct buf out = { 0 };

    for (size_t i = 0; i < list->count; i++) {
        buf_add(&out, i ? separator : "");
        buf_add(&out, list->items[i]);
    }
    return buf_finish(&out, arena);
}

bool text_equal(const char *a, const char *b)
{
    return text_compare(a, b) == 0;
}

int text_compare(const char *a, const char *b)
{
    if (a == b)
        return 0;
    if (!a || !b)
        return a ? 1 : -1;
    return strcmp(a, b);
}

bool text_is_empty(const char *text)
{
    return !text || !*text;
}

const char *text_or(const char *text, const char *fallback)
{
    return text_is_empty(text) ? fallback : text;
}

bool text_equal_fold(const char *a, const char *b)
{
    return a && b && strcasecmp(a, b) == 0;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return text_after(text, prefix) != NULL;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = text ? strlen(text) : 0;

    return text && length >= strlen(suffix) && strcmp(text + length - strlen(suffix), suffix) == 0;
}

const char *text_after(const char *text, const char *prefix)
{
    /* Callers try whole tables of prefixes, and most fail at the first byte. */
    if (!text || (*prefix && *prefix != *text))
        return NULL;

    size_t length = strlen(prefix);

    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

char *text_trim(struct arena *arena, const char *text)
{
    static const char blanks[] = " \t\r\n";

    text += strspn(text, blanks);
    size_t length = strlen(text);

    while (length && strchr(blanks, text[length - 1]))
        length--;
    return arena_strndup(arena, text, length);
}

static char lower_case(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

char *text_lower(struct arena *arena, const char *text)
{
    char *copy = arena_strndup(arena, text, strlen(text));

    for (char *at = copy; *at; at++)
        *at = lower_case(*at);
    return copy;
}

struct strings text_split(struct arena *arena, const char *text, char separator)
{
    struct strings pieces = { 0 };

    for (const char *end; (end = strchr(text, separator)); text = end + 1)
        strings_add(arena, &pieces, arena_strndup(arena, text, (size_t)(end - text)));
    strings_add(arena, &pieces, arena_strdup(arena, text));
    return pieces;
}

char *text_slug(struct arena *arena, const char *text)
{
    char *slug = arena_alloc(arena, strlen(text) + 1, 1);
    size_t length = 0;
    bool after_gap = false;

    for (; *text; text++) {
        char c = lower_case(*text);
        bool kept = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');

        if (kept && after_gap && length)
            slug[length++] = '-';
        if (kept)
            slug[length++] = c;
        after_gap = !kept;
    }
    return length ? slug : arena_strdup(arena, "unknown");
}

static const char *next_character(const char *text)
{
    do
        text++;
    while ((*text & 0xC0) == 0x80);
    return text;
}

bool text_matches(const char *pattern, const char *text)
{
    /* Only the latest "*" need ever take more, which keeps the work polynomial. */
    const char *after_star = NULL;
    const char *star_took_until = NULL;

    while (*text) {
        const char *literal = pattern + (pattern[0] == '\\' && pattern[1]);

        if (*pattern == '*') {
            after_star = ++pattern;
            star_took_until = text;
        } else if (*pattern == '?') {
            pattern++;
            text = next_character(text);
        } else if (*literal == *text) {
            pattern = literal + 1;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = star_took_until = next_character(star_took_until);
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, substitutions and swaps of neighbours, without regard to case. */
static size_t edit_distance(const char *a, const char *b)
{
    struct arena scratch = { 0 };
    size_t rows = strlen(a) + 1;
    size_t width = strlen(b) + 1;
    size_t *cost = ARENA_ARRAY(&scratch, size_t, rows * width);

    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < width; j++) {
            size_t *here = &cost[i * width + j];

            *here = i + j;
            if (i == 0 || j == 0)
                continue;
            *here = smaller(smaller(here[-1], *(here - width)) + 1,
                            *(here - width - 1) + (lower_case(a[i - 1]) != lower_case(b[j - 1])));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                *here = smaller(*here, *(here - 2 * width - 2) + 1);
        }
    }

    size_t distance = cost[rows * width - 1];

    arena_release(&scratch);
    return distance;
}

const char *text_closest(const char *word, const struct strings *candidates)
{
    size_t length = strlen(word);
    size_t to_beat = smaller(length / 3, 3) + 2;
    const char *best = NULL;

    for (size_t i = 0; i < candidates->count; i++) {
        const char *candidate = candidates->items[i];
        bool abbreviates = length >= 3 && text_starts_with(candidate, word);
        size_t distance = abbreviates ? 1 : edit_distance(word, candidate);

        if (distance < to_beat && distance < length) {
            to_beat = distance;
            best = candidate;
        }
    }
    return best;
}

const char *text_as_pattern(struct arena *arena, const char *text)
{
    struct buf pattern = { 0 };

    for (; *text; text++) {
        if (strchr("*?\\", *text))
            buf_add_char(&pattern, '\\');
        buf_add_char(&pattern, *text);
    }
    return buf_finish(&pattern, arena);
}

const char *text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

const char *env_text(const char *name)
{
    return text_or(getenv(name), NULL);
}

struct strings text_words(struct arena *arena, const char *text, const char *separators)
{
    struct strings words = { 0 };

    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);

        strings_add(arena, &words, arena_strndup(arena, text, length));
        text += length;
    }
    return words;
}
