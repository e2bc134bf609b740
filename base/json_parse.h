/*
 * cJSON's parser, for callers that find documents within a longer text.
 *
 * Beyond the standard it takes what harnesses really write: a bare NaN, Infinity, nan or inf, which
 * becomes an infinite number, and control characters in a string. "\u0000" becomes U+2400, and a
 * lone surrogate U+FFFD.
 */
#ifndef BASE_JSON_PARSE_H
#define BASE_JSON_PARSE_H

#include "base/json.h"

enum { JSON_DEPTH_LIMIT = 200 };

struct json_cursor {
    const char *at;
    const char *end;
    const char *deferred_key; /* if set, an array of numbers there is left to json_need_numbers */
    const char *fault;        /* after a failure, what is wrong at `at` */
    bool is_too_deep;
};

/* Reads one value and moves past it. After a failure `root` holds what came before, or is NULL. */
bool json_read(struct arena *arena, struct json_cursor *cursor, const cJSON **root);

/* Turns the cursor's fault into an error with its line and column in `text`. Returns false. */
bool json_blame(const struct json_cursor *cursor, const char *text, struct error *err);

/* The numbers of a deferred array, which is a cJSON_Raw item. Its text must still exist. */
struct numbers json_deferred_numbers(struct arena *arena, const cJSON *item);

#endif
