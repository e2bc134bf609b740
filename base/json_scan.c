#include "base/json_scan.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/utf8.h"
#include "base/words.h"

#define CUT_SHORT "the JSON is cut short"

enum { ESCAPE_LENGTH = 6 }; /* of \uXXXX */
enum expectation { A_VALUE, A_KEY, A_COLON, A_SEPARATOR };

struct scan {
    struct json_cursor *cursor;
    struct buf *out;
    const char *start;
    const char *copied; /* the text before this is in `out` */
    enum expectation expects;
    bool is_under_deferred_key;
    size_t deferred_count;
    size_t depth;
    char closers[JSON_DEPTH_LIMIT + 1]; /* by depth, from 1 */
};

const char *json_skip_blanks(const char *at, const char *end)
{
    while (at < end && (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r'))
        at++;
    return at;
}

/* Like the other functions that give the end of a token, this gives NULL for a fault. */
static const char *stop(struct scan *scan, const char *at, const char *fault)
{
    scan->cursor->at = at;
    scan->cursor->fault = at < scan->cursor->end ? fault : CUT_SHORT;
    return NULL;
}

static const char *stop_unexpected(struct scan *scan, const char *at, enum expectation expected)
{
    const char *const faults[] = {
        [A_VALUE] = "expected a value",
        [A_KEY] = "expected a key in double quotes",
        [A_COLON] = "expected \":\"",
        [A_SEPARATOR] = scan->closers[scan->depth] == '}' ? "expected \",\" or \"}\""
                                                          : "expected \",\" or \"]\"",
    };

    return stop(scan, at, faults[expected]);
}

static const char *replace(struct scan *scan, const char *from, const char *to, const char *with)
{
    buf_add_bytes(scan->out, scan->copied, (size_t)(from - scan->copied));
    buf_add(scan->out, with);
    return scan->copied = to;
}

/* The code unit of a \uXXXX at `at`, or -1. */
static long escaped_unit(const char *at, const char *end)
{
    char digits[5] = "";

    if (end - at >= ESCAPE_LENGTH && at[0] == '\\' && at[1] == 'u')
        memcpy(digits, at + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

/* cJSON ends a string in silence at \u0000 and at a malformed \u, and refuses a lone surrogate. */
static const char *scan_escape(struct scan *scan, const char *at)
{
    const char *end = scan->cursor->end;
    long unit = escaped_unit(at, end);

    if (end - at > 1 && at[1] && strchr("\"\\/bfnrt", at[1]))
        return at + 2;
    if (unit < 0)
        return stop(scan, at, "a string has an invalid escape");

    const char *next = at + ESCAPE_LENGTH;

    if ((unit & ~0x3FF) == 0xD800 && (escaped_unit(next, end) & ~0x3FF) == 0xDC00)
        return next + ESCAPE_LENGTH;
    if (unit == 0 || (unit & ~0x7FF) == 0xD800)
        return replace(scan, at, next, unit ? "\\ufffd" : "\\u2400");
    return next;
}

static const char *scan_string(struct scan *scan, const char *at)
{
    const char *end = scan->cursor->end;

    for (at++; at;) {
        unsigned code_point;

        while (at < end && (signed char)*at > '\n' && *at != '"' && *at != '\\')
            at++;
        if (at == end || *at == '\n' || *at == '\0')
            return stop(scan, at, "a string is not closed");
        if (*at == '"')
            return at + 1;

        size_t length = utf8_sequence(at, (size_t)(end - at), &code_point);

        if (length == 0)
            return stop(scan, at, "a string is not valid UTF-8");
        at = *at == '\\' ? scan_escape(scan, at) : at + length;
    }
    return NULL;
}

static const char *skip_digits(const char *at, const char *end)
{
    const char *first = at;

    while (at < end && *at >= '0' && *at <= '9')
        at++;
    return at > first ? at : NULL;
}

/* cJSON also takes "05" and "1.", which are what a decimal comma and a cut leave behind. */
static const char *skip_number(const char *at, const char *end)
{
    const char *first = at + (at < end && *at == '-');

    at = skip_digits(first, end);
    if (!at || (*first == '0' && at - first > 1))
        return NULL;
    if (at < end && *at == '.')
        at = skip_digits(at + 1, end);
    if (at && at < end && (*at == 'e' || *at == 'E'))
        at = skip_digits(at + 1 + (end - at > 1 && (at[1] == '+' || at[1] == '-')), end);
    return at;
}

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '+' || c == '-' || c == '.' || c == '(' || c == ')';
}

static const char *scan_word(struct scan *scan, const char *at)
{
    const char *end = scan->cursor->end;
    const char *after = skip_number(at, end);
    char word[sizeof "-infinity?"] = "";

    if (after && (after == end || !is_in_word(*after)))
        return after;
    for (after = at; after < end && is_in_word(*after); after++)
        if ((size_t)(after - at) < sizeof word - 1)
            word[after - at] = *after;
    if (text_equal(word, "null") || text_equal(word, "true") || text_equal(word, "false"))
        return after;
    if (words_contain("nan|nan(ind)|inf|infinity", word + (*at == '-' || *at == '+')))
        return replace(scan, at, after, *at == '-' ? "-1e999" : "1e999");
    if (scan->expects != A_VALUE)
        return stop_unexpected(scan, at, scan->expects);
    /* A word that runs up to the end of the text may only lack its rest. */
    if (after == end && strspn(word, "0123456789+-.eEtrufalsnNIiy") == strlen(word))
        return stop(scan, end, CUT_SHORT);
    return strspn(word, "0123456789+-.") ? stop(scan, at, "a number is malformed")
                                         : stop_unexpected(scan, at, A_VALUE);
}

/*
 * A node of cJSON takes 64 bytes, so a report that is mostly samples would need over four times its
 * size in memory, where the target is three. Gives NULL, with no fault, for any other array.
 */
static const char *defer_numbers(struct scan *scan, const char *opening)
{
    const char *end = scan->cursor->end;
    const char *at = opening;

    do {
        at = skip_number(json_skip_blanks(at + 1, end), end);
        at = at ? json_skip_blanks(at, end) : end;
    } while (at < end && *at == ',');
    if (at == end || *at != ']')
        return NULL;
    replace(scan, opening, at + 1, "");
    buf_printf(scan->out, "\"" JSON_DEFERRED_MARK "%td\"", opening - scan->start);
    scan->deferred_count++;
    return at + 1;
}

static bool is_deferred_key(const struct scan *scan, const char *at, const char *after)
{
    const char *key = scan->cursor->deferred_key;

    return key && after && at[1] == *key && (size_t)(after - at) == strlen(key) + 2 &&
           memcmp(at + 1, key, strlen(key)) == 0;
}

/* Gives the token's end, and what should follow it in `next`. */
static const char *scan_token(struct scan *scan, const char *at, enum expectation *next)
{
    const char *after = NULL;

    *next = A_SEPARATOR;
    if (*at == '"') {
        after = scan_string(scan, at);
        *next = scan->expects == A_KEY ? A_COLON : A_SEPARATOR;
        scan->is_under_deferred_key = *next == A_COLON && is_deferred_key(scan, at, after);
        return after;
    }
    if (*at == ':' || *at == ',') {
        *next = *at == ',' && scan->closers[scan->depth] == '}' ? A_KEY : A_VALUE;
        return at + 1;
    }
    if (*at == '[' && scan->is_under_deferred_key)
        after = defer_numbers(scan, at);
    scan->is_under_deferred_key = false;
    if (after)
        return after;
    if (*at != '[' && *at != '{')
        return scan->depth && *at == scan->closers[scan->depth] ? at + 1 : scan_word(scan, at);
    *next = *at == '{' ? A_KEY : A_VALUE;
    scan->cursor->is_too_deep = scan->depth == JSON_DEPTH_LIMIT;
    return scan->cursor->is_too_deep
               ? stop(scan, at, "the JSON is nested past the limit of 200 levels")
               : at + 1;
}

size_t json_scan(struct json_cursor *cursor, size_t limit, struct buf *out)
{
    struct scan scan = { .cursor = cursor, .out = out, .start = cursor->at, .copied = cursor->at };
    size_t whole_length = 0; /* of the last state of `out` that brackets can complete */
    char last_whole = '\0';
    char last = '\0';

    do {
        const char *at = json_skip_blanks(cursor->at, cursor->end);
        enum expectation next = A_VALUE;
        /* Where a key is missing, cJSON's offset is one too far. */
        bool is_missing = at == cursor->end ||
                          (scan.expects == A_KEY && *at != '"' && !(*at == '}' && last == '{'));
        const char *after =
            is_missing ? stop_unexpected(&scan, at, scan.expects) : scan_token(&scan, at, &next);
        size_t length = after ? out->length + (size_t)(after - scan.copied) : 0;

        if (!after || (length > limit && !stop_unexpected(&scan, at, scan.expects)))
            break;
        last = *at;
        if ((last == '{' || last == '[') && next != A_SEPARATOR)
            scan.closers[++scan.depth] = last == '{' ? '}' : ']';
        scan.depth -= last == '}' || last == ']';
        if (last != ',' && next != A_COLON) {
            whole_length = length;
            last_whole = last;
        }
        scan.expects = next;
        cursor->at = after;
    } while (scan.depth);

    if (!cursor->fault && !out->data)
        return 0;
    if (whole_length > out->length)
        buf_add_bytes(out, scan.copied, whole_length - out->length);
    buf_set_length(out, whole_length);
    buf_add(out, last_whole == ':' ? "null" : "");
    while (scan.depth)
        buf_add_char(out, scan.closers[scan.depth--]);
    return scan.deferred_count;
}
