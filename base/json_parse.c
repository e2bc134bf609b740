#include "base/json_parse.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/decimal.h"
#include "base/decode.h"
#include "base/text.h"
#include "base/utf8.h"

enum { RECENT_KEYS = 64, SYMBOL_FOR_NUL = 0x2400 };

struct parser {
    struct arena *arena;
    struct json_cursor cursor;
    int depth;
    cJSON *spare_items; /* those that were sifted out, linked by `next` */
    /* Records repeat their keys, and sharing them saves a quarter of the tree's memory. */
    struct key {
        char *text;
        size_t length;
    } recent_keys[RECENT_KEYS];
};

static bool fail(struct json_cursor *cursor, const char *fault)
{
    cursor->fault = cursor->at < cursor->end ? fault : "the JSON is cut short";
    return false;
}

/* Skips blanks and gives the next character, or NUL at the end. */
static inline char peek(struct json_cursor *cursor)
{
    const char *at = cursor->at;

    while (at < cursor->end && (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r'))
        at++;
    cursor->at = at;
    return (char)(at < cursor->end ? *at : '\0');
}

static inline bool take(struct json_cursor *cursor, char wanted)
{
    bool found = peek(cursor) == wanted;

    cursor->at += found;
    return found;
}

static bool take_word(struct json_cursor *cursor, const char *word,
                      int (*compare)(const char *, const char *, size_t))
{
    size_t length = strlen(word);
    bool found =
        (size_t)(cursor->end - cursor->at) >= length && compare(cursor->at, word, length) == 0;

    cursor->at += found ? length : 0;
    return found;
}

static bool read_hex(const char *at, const char *end, unsigned *unit)
{
    static const char digits[] = "0123456789abcdef";

    *unit = 0;
    for (int i = 0; i < 4; i++) {
        const char *digit = at + i < end && at[i] >= '0' ? strchr(digits, at[i] | 0x20) : NULL;

        if (!digit)
            return false;
        *unit = *unit << 4 | (unsigned)(digit - digits);
    }
    return true;
}

/* Gives the end of the escape at `at`, or NULL when it is not one. */
static const char *read_escape(const char *at, const char *end, unsigned *code_point)
{
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = end - at > 1 && at[1] ? strchr(letters, at[1]) : NULL;
    unsigned low = 0;

    if (letter) {
        *code_point = (unsigned char)meanings[letter - letters];
        return at + 2;
    }
    if (end - at < 2 || at[1] != 'u' || !read_hex(at + 2, end, code_point))
        return NULL;
    at += 6;
    if (end - at > 2 && at[0] == '\\' && at[1] == 'u' && read_hex(at + 2, end, &low) &&
        utf16_join(code_point, low))
        at += 6;
    if (*code_point == 0)
        *code_point = SYMBOL_FOR_NUL;
    return at;
}

/* Moves from after an opening quote to the closing one, and notes whether there are escapes. */
static bool scan_string(struct json_cursor *cursor, bool *has_escapes)
{
    for (const char *at = cursor->at, *end = cursor->end;;) {
        unsigned code_point;

        while (at < end && (signed char)*at > '\n' && *at != '"' && *at != '\\')
            at++;
        cursor->at = at;
        if (at == end || *at == '\n' || *at == '\0')
            return fail(cursor, "a string is not closed");
        if (*at == '"')
            return true;
        if (*at == '\\') {
            *has_escapes = true;
            at = read_escape(at, end, &code_point);
            if (!at)
                return fail(cursor, "a string has an invalid escape");
        } else {
            at += utf8_sequence(at, (size_t)(end - at), &code_point);
            if (at == cursor->at)
                return fail(cursor, "a string is not valid UTF-8");
        }
    }
}

/* No escape is shorter than what it stands for. */
static char *unescape(struct arena *arena, const char *at, const char *end)
{
    char *text = arena_alloc(arena, (size_t)(end - at) + 1, 1);

    for (char *out = text; at && at < end;) {
        unsigned code_point = 0;

        if (*at == '\\') {
            at = read_escape(at, end, &code_point);
            out += utf8_encode(code_point, out);
        } else {
            *out++ = *at++;
        }
    }
    return text;
}

static char *share_key(struct parser *parser, const char *text, size_t length)
{
    size_t hash = length * 5 + (size_t)text[0] * 3 + (size_t)text[length / 2];
    struct key *key = &parser->recent_keys[hash % RECENT_KEYS];

    if (!key->text || key->length != length || memcmp(key->text, text, length) != 0)
        *key = (struct key){ arena_strndup(parser->arena, text, length), length };
    return key->text;
}

static bool read_string(struct parser *parser, bool is_key, char **out)
{
    const char *start = ++parser->cursor.at;
    bool has_escapes = false;

    if (!scan_string(&parser->cursor, &has_escapes))
        return false;

    const char *end = parser->cursor.at++;

    if (has_escapes)
        *out = unescape(parser->arena, start, end);
    else if (is_key)
        *out = share_key(parser, start, (size_t)(end - start));
    else
        *out = arena_strndup(parser->arena, start, (size_t)(end - start));
    return true;
}

static bool read_non_finite(struct json_cursor *cursor, double *value)
{
    const char *start = cursor->at;
    bool is_negative = take_word(cursor, "-", strncmp);

    if (!is_negative)
        take_word(cursor, "+", strncmp);
    if (take_word(cursor, "nan", strncasecmp)) {
        take_word(cursor, "(ind)", strncmp);
        *value = NAN;
    } else if (take_word(cursor, "inf", strncasecmp)) {
        take_word(cursor, "inity", strncasecmp);
        *value = is_negative ? -INFINITY : INFINITY;
    } else {
        cursor->at = start;
    }
    return cursor->at != start;
}

/* A word or number that runs up to the end of the text may only lack its rest. */
static bool refuse_token(struct json_cursor *cursor)
{
    const char *at = cursor->at;
    bool is_numeric = at < cursor->end && *at && strchr("0123456789+-.", *at);

    while (at < cursor->end && *at && strchr("0123456789+-.eEtrufalsnNIiy", *at))
        at++;
    if (at == cursor->end)
        cursor->at = at;
    return fail(cursor, is_numeric ? "a number is malformed" : "expected a value");
}

static bool read_scalar(struct json_cursor *cursor, cJSON *item)
{
    const char *end = decimal_read(cursor->at, cursor->end, &item->valuedouble);

    if (end) {
        cursor->at = end;
        item->type = cJSON_Number;
        item->valueint = fabs(item->valuedouble) < INT_MAX ? (int)item->valuedouble : INT_MAX;
    } else if (take_word(cursor, "null", strncmp)) {
        item->type = cJSON_NULL;
    } else if (take_word(cursor, "true", strncmp)) {
        item->type = cJSON_True;
    } else if (take_word(cursor, "false", strncmp)) {
        item->type = cJSON_False;
    } else if (read_non_finite(cursor, &item->valuedouble)) {
        item->type = cJSON_Number;
    }
    return item->type != cJSON_Invalid || refuse_token(cursor);
}

/* The item points into the text and counts the numbers. Anything but numbers changes nothing. */
static bool defer_numbers(struct json_cursor *cursor, cJSON *item)
{
    struct json_cursor ahead = *cursor;
    int count = 0;

    if (!take(&ahead, '['))
        return false;
    do {
        peek(&ahead);
        ahead.at = decimal_read(ahead.at, ahead.end, NULL);
        count++;
    } while (ahead.at && take(&ahead, ','));
    if (!ahead.at || !take(&ahead, ']'))
        return false;
    item->type = cJSON_Raw | cJSON_IsReference;
    item->valuestring = (char *)cursor->at;
    item->valueint = count;
    item->valuedouble = (double)(ahead.at - cursor->at);
    cursor->at = ahead.at;
    return true;
}

struct numbers json_deferred_numbers(struct arena *arena, const cJSON *item)
{
    struct numbers numbers = { .count = (size_t)item->valueint };
    struct json_cursor cursor = { .at = item->valuestring,
                                  .end = item->valuestring + (size_t)item->valuedouble };

    numbers.values = ARENA_ARRAY(arena, double, numbers.count);
    for (size_t i = 0; i < numbers.count; i++) {
        take(&cursor, i == 0 ? '[' : ',');
        peek(&cursor);
        cursor.at = decimal_read(cursor.at, cursor.end, &numbers.values[i]);
    }
    return numbers;
}

static bool read_value(struct parser *parser, cJSON *item);

static bool read_member(struct parser *parser, cJSON *member)
{
    struct json_cursor *cursor = &parser->cursor;
    const struct json_savings *savings = cursor->savings;

    if (peek(cursor) != '"')
        return fail(cursor, "expected a key in double quotes");
    if (!read_string(parser, true, &member->string))
        return false;
    if (!take(cursor, ':'))
        return fail(cursor, "expected \":\"");

    char first = peek(cursor);

    if (savings && first == '[' && text_equal(member->string, savings->deferred_key) &&
        defer_numbers(cursor, member))
        return true;
    if (savings && first == '{' && text_equal(member->string, savings->whole_key))
        cursor->savings = NULL;

    bool ok = read_value(parser, member);

    cursor->savings = savings;
    return ok;
}

static cJSON *new_item(struct parser *parser)
{
    cJSON *item = parser->spare_items;

    if (!item)
        return ARENA_NEW(parser->arena, cJSON);
    parser->spare_items = item->next;
    *item = (cJSON){ 0 };
    return item;
}

static void recycle(struct parser *parser, cJSON *item)
{
    for (cJSON *child = item->child, *next; child; child = next) {
        next = child->next;
        recycle(parser, child);
    }
    item->next = parser->spare_items;
    parser->spare_items = item;
}

static bool read_container(struct parser *parser, cJSON *item, bool is_object)
{
    struct json_cursor *cursor = &parser->cursor;
    char closing = is_object ? '}' : ']';
    const struct json_savings *savings = is_object ? NULL : cursor->savings;
    bool is_sifted = savings && text_equal(item->string, savings->sifted_key);
    cJSON **place = &item->child;

    item->type = is_object ? cJSON_Object : cJSON_Array;
    if (parser->depth == JSON_DEPTH_LIMIT) {
        cursor->is_too_deep = true;
        return fail(cursor, "the JSON is nested past the limit of 200 levels");
    }
    cursor->at++;
    if (take(cursor, closing))
        return true;
    parser->depth++;
    do {
        cJSON *child = new_item(parser);
        bool ok = is_object ? read_member(parser, child) : read_value(parser, child);

        if (ok && is_sifted && !savings->is_wanted(child)) {
            recycle(parser, child);
            continue;
        }
        if (ok || (is_object ? child->string != NULL : child->type != cJSON_Invalid))
            *place = child;
        if (!ok)
            return false;
        place = &child->next;
    } while (take(cursor, ','));
    parser->depth--;
    return take(cursor, closing) ||
           fail(cursor, is_object ? "expected \",\" or \"}\"" : "expected \",\" or \"]\"");
}

static bool read_value(struct parser *parser, cJSON *item)
{
    char first = peek(&parser->cursor);

    if (first == '{' || first == '[')
        return read_container(parser, item, first == '{');
    if (first != '"')
        return read_scalar(&parser->cursor, item);
    if (!read_string(parser, false, &item->valuestring))
        return false;
    item->type = cJSON_String;
    return true;
}

bool json_read(struct arena *arena, struct json_cursor *cursor, const cJSON **root)
{
    struct parser parser = { .arena = arena, .cursor = *cursor };
    cJSON *item = ARENA_NEW(arena, cJSON);
    bool ok = read_value(&parser, item);

    *cursor = parser.cursor;
    *root = item;
    return ok;
}

bool json_blame(const struct json_cursor *cursor, const char *text, struct error *err)
{
    error_record(err, ERROR_INPUT, "%s", cursor->fault);
    return error_at_place(err, text, cursor->at);
}

bool json_parse(struct arena *arena, const char *text, size_t length, const cJSON **root,
                struct error *err)
{
    struct json_cursor cursor = { .at = text, .end = text + length };
    const cJSON *tree;

    take_word(&cursor, UTF8_BOM, strncmp);
    if (!json_read(arena, &cursor, &tree))
        return json_blame(&cursor, text, err);
    peek(&cursor);
    if (cursor.at < cursor.end) {
        cursor.fault = "more text follows the JSON";
        return json_blame(&cursor, text, err);
    }
    *root = tree;
    return true;
}
