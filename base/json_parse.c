#include "base/json_parse.h"

#include <stdlib.h>
#include <string.h>

#include "base/decode.h"
#include "base/json_scan.h"

/*
 * Set while cJSON parses, since its hooks take no argument. With malloc and cJSON_Delete, a large
 * BenchmarkDotNet report comes close to its limit of twice Node's time.
 */
static _Thread_local struct arena *tree_arena;

static void *allocate(size_t size)
{
    return tree_arena ? arena_alloc(tree_arena, size, 1) : malloc(size);
}

static void deallocate(void *memory)
{
    if (!tree_arena)
        free(memory);
}

/* Turns the strings that stand for deferred arrays into items that point at their text. */
static void link_deferred(cJSON *item, const char *start)
{
    for (; item; item = item->next) {
        const char *offset = text_after(item->valuestring, JSON_DEFERRED_MARK);

        if (offset) {
            item->valuestring = (char *)start + strtoull(offset, NULL, 10);
            item->type = cJSON_Raw | cJSON_IsReference;
        }
        link_deferred(item->child, start);
    }
}

struct numbers json_deferred_numbers(struct arena *arena, const cJSON *item)
{
    struct numbers numbers = { .count = 1 };
    char *at = item->valuestring;

    for (const char *next = at; *next != ']'; next++)
        numbers.count += *next == ',';
    numbers.values = ARENA_ARRAY(arena, double, numbers.count);
    for (size_t i = 0; i < numbers.count; i++) {
        numbers.values[i] = strtod(at + 1, &at);
        while (*at != ',' && *at != ']')
            at++;
    }
    return numbers;
}

/* Parses the tokens within `*limit` bytes. On failure that becomes the offset of cJSON's fault. */
static cJSON *parse(struct arena *arena, struct json_cursor *cursor, size_t *limit)
{
    const char *start = cursor->at;
    struct buf rewritten = { 0 };
    size_t deferred_count = json_scan(cursor, *limit, &rewritten);
    const char *text = rewritten.data ? rewritten.data : start;
    size_t length = rewritten.data ? rewritten.length : (size_t)(cursor->at - start);
    const char *stop = text;

    cJSON_InitHooks(&(cJSON_Hooks){ allocate, deallocate });
    tree_arena = arena;

    cJSON *tree = cJSON_ParseWithLengthOpts(text, length, &stop, false);

    tree_arena = NULL;
    *limit = (size_t)(stop - text);
    buf_release(&rewritten);
    if (deferred_count)
        link_deferred(tree, start);
    return stop == text + length ? tree : NULL;
}

bool json_read(struct arena *arena, struct json_cursor *cursor, const cJSON **root)
{
    const struct json_cursor start = *cursor;
    size_t limit = SIZE_MAX;
    cJSON *tree = parse(arena, cursor, &limit);

    /* Going again up to cJSON's offset gives the place, the cause, and the tree so far. */
    if (!tree) {
        *cursor = start;
        tree = parse(arena, cursor, &limit);
        cursor->fault = text_or(cursor->fault, "the JSON is malformed");
    }
    *root = tree;
    return !cursor->fault;
}

bool json_blame(const struct json_cursor *cursor, const char *text, struct error *err)
{
    error_record(err, ERROR_INPUT, "%s", cursor->fault);
    return error_at_place(err, text, cursor->at);
}

bool json_parse(struct arena *arena, const char *text, size_t length, const cJSON **root,
                struct error *err)
{
    bool has_mark = text_equal(encoding_of_mark(text, length), "UTF-8");
    struct json_cursor cursor = { .at = text + (has_mark ? strlen(UTF8_BOM) : 0),
                                  .end = text + length };
    const cJSON *tree;

    if (!json_read(arena, &cursor, &tree))
        return json_blame(&cursor, text, err);
    cursor.at = json_skip_blanks(cursor.at, cursor.end);
    if (cursor.at < cursor.end) {
        cursor.fault = "more text follows the JSON";
        return json_blame(&cursor, text, err);
    }
    *root = tree;
    return true;
}
