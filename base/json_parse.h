/*
 * The JSON front end, for callers that find documents within a longer text.
 *
 * It builds cJSON's tree itself, in an arena. cJSON's parser gives no reason for a failure,
 * truncates some strings silently, and is too slow for reports of 20 MB.
 * Beyond the standard it takes what harnesses really write: a bare NaN, Infinity, nan or inf, and
 * control characters in a string. "\u0000" becomes U+2400, and a lone surrogate U+FFFD.
 */
#ifndef BASE_JSON_PARSE_H
#define BASE_JSON_PARSE_H

#include "base/json.h"

enum { JSON_DEPTH_LIMIT = 200 };

/* The bulky parts of a document that need no tree. They are still checked. */
struct json_savings {
    const char *deferred_key; /* an array of numbers here stays text, for json_need_numbers */
    const char *sifted_key;   /* an array here loses the items that `is_wanted` refuses */
    bool (*is_wanted)(const cJSON *item);
    const char *whole_key; /* neither happens within an object under this key */
};

struct json_cursor {
    const char *at;
    const char *end;
    const struct json_savings *savings; /* may be NULL */
    const char *fault;                  /* after a failure, what is wrong at `at` */
    bool is_too_deep;
};

/* Reads one value and moves past it. After a failure `root` holds as much as could be read. */
bool json_read(struct arena *arena, struct json_cursor *cursor, const cJSON **root);

/* Turns the cursor's fault into an error with its line and column in `text`. Returns false. */
bool json_blame(const struct json_cursor *cursor, const char *text, struct error *err);

/* The numbers of a deferred array, which is a cJSON_Raw item. Its text must still exist. */
struct numbers json_deferred_numbers(struct arena *arena, const cJSON *item);

#endif
