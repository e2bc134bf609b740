/*
 * The pass in front of cJSON. It finds the end of a document, limits its depth, rewrites the tokens
 * that cJSON would refuse or cut short in silence, and stops at those that it would misread.
 * Whether the tokens come in a valid order is left to cJSON.
 */
#ifndef BASE_JSON_SCAN_H
#define BASE_JSON_SCAN_H

#include "base/buf.h"
#include "base/json_parse.h"

/* Starts the string that stands for a deferred array, as no valid UTF-8 can; its offset follows. */
#define JSON_DEFERRED_MARK "\xFF"

/*
 * Moves the cursor past one value. Unless cJSON can take that as it is, `out` gets a copy for it.
 * At a fault, or at the token that would reach past `limit` bytes of `out`, the cursor stops and
 * says what is wrong, and `out` holds what came before, with its brackets closed. Gives the number
 * of arrays that were deferred.
 */
size_t json_scan(struct json_cursor *cursor, size_t limit, struct buf *out);

/* The first character from `at` that is not a blank, or `end`. */
const char *json_skip_blanks(const char *at, const char *end);

#endif
