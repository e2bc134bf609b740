/* Small operations on terminated UTF-8 strings. Case means ASCII case, in any locale. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>

#include "base/arena.h"

/* A list of strings; a zeroed struct is empty. */
struct strings {
    const char **items;
    size_t count;
};

/* Keeps the pointer, not a copy. */
void strings_add(struct arena *arena, struct strings *list, const char *text);
/* Formats a text and adds it unless the list has it already. Meant for short lists of notes. */
void strings_note(struct arena *arena, struct strings *list, const char *format, ...)
    PRINTF_LIKE(3, 4);
bool strings_contain(const struct strings *list, const char *text);
/* In byte order. */
void strings_sort(struct strings *list);
char *strings_join(struct arena *arena, const struct strings *list, const char *separator);

/* In these four, NULL is a value: equal to NULL, ordered first, and empty. */
bool text_equal(const char *a, const char *b);
int text_compare(const char *a, const char *b);
bool text_is_empty(const char *text);
const char *text_or(const char *text, const char *fallback);

bool text_equal_fold(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);
/* What follows the prefix, or NULL when the text is NULL or starts otherwise. */
const char *text_after(const char *text, const char *prefix);

char *text_trim(struct arena *arena, const char *text);
char *text_lower(struct arena *arena, const char *text);
/* Every piece between separators, empty ones included. */
struct strings text_split(struct arena *arena, const char *text, char separator);

/* The pieces between any of the separators, empty ones left out. */
struct strings text_words(struct arena *arena, const char *text, const char *separators);

/* Lower case, each run outside a-z0-9 as one "-", none at the ends; "unknown" if empty. */
char *text_slug(struct arena *arena, const char *text);

/* Whole-text match: "*" is any run, "?" one character, "\" quotes the next; all else is literal. */
bool text_matches(const char *pattern, const char *text);
/* The pattern that matches this text alone. */
const char *text_as_pattern(struct arena *arena, const char *text);

/* The candidate that `word` is most likely a misspelling of, or NULL when none is close. */
const char *text_closest(const char *word, const struct strings *candidates);

/* "s" unless the count is 1. */
const char *text_plural(size_t count);

/* The value of an environment variable; an empty one counts as unset and gives NULL. */
const char *env_text(const char *name);

#endif
