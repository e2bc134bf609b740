#include <string.h>

#include "base/buf.h"
#include "base/json_parse.h"
#include "base/json_writer.h"
#include "base/sha256.h"
#include "tests/unit/support/unit.h"

/* The copy has no terminator, so that a sanitizer sees any read past the length. */
static bool parse(struct arena *arena, const char *text, size_t length, const cJSON **root,
                  struct error *err)
{
    return json_parse(arena, arena_copy(arena, text, length, 1), length, root, err);
}

static const char *const document =
    "{\"a\":[1,-2.5e3,true,false,null,{},[]],\"\\u00e9\\n\":\"\\ud83d\\ude00 é\\\"\",\"\":0.25}";

static void agrees_with_cjson(void **state)
{
    struct error err = { 0 };
    const cJSON *ours = NULL;
    cJSON *theirs = cJSON_Parse(document);

    assert_true(parse(*state, document, strlen(document), &ours, &err));
    assert_true(cJSON_Compare(ours, theirs, true));
    cJSON_Delete(theirs);
}

static void refuses_every_prefix(void **state)
{
    for (size_t length = 0; length < strlen(document); length++) {
        struct error err = { 0 };
        const cJSON *root;

        assert_false(parse(*state, document, length, &root, &err));
        error_clear(&err);
    }
}

static void repairs_what_harnesses_write(void **state)
{
    const char *text = "[NaN,-Infinity,inf,-nan,-nan(ind),1e999,\"a\tb\x01\"]";
    struct error err = { 0 };
    const cJSON *root = NULL;

    assert_true(parse(*state, text, strlen(text), &root, &err));
    assert_string_equal(json_text(*state, root),
                        "[null,null,null,null,null,null,\"a\\u0009b\\u0001\"]");
}

static void places_each_fault(void **state)
{
    static const char *const cases[][2] = {
        { "[01, 2]", "line 1, column 2: a number is malformed" },
        { "[1.]", "line 1, column 2: a number is malformed" },
        { "[1.", "line 1, column 4: the JSON is cut short" },
        { "[1,]", "line 1, column 4: expected a value" },
        { "{\"é\":1\n \"b\":2}", "line 2, column 2: expected \",\" or \"}\"" },
        { "{a:1}", "line 1, column 2: expected a key in double quotes" },
        { "[\"\\uZZZZ\"]", "line 1, column 3: a string has an invalid escape" },
        { "[\"\xFF\"]", "line 1, column 3: a string is not valid UTF-8" },
        { "[\"a\nb\"]", "line 1, column 4: a string is not closed" },
        { "[NaN,\"\\u0000\",NaN NaN]", "line 1, column 19: expected \",\" or \"]\"" },
        { "[1NaN]", "line 1, column 2: a number is malformed" },
        { "[{}1]", "line 1, column 4: expected \",\" or \"]\"" },
        { "[1}", "line 1, column 3: expected \",\" or \"]\"" },
        { "{\"a\":1,}", "line 1, column 8: expected a key in double quotes" },
        { "{\"a\" 1, x", "line 1, column 6: expected \":\"" },
        { ",", "line 1, column 1: expected a value" },
        { "{} {}", "line 1, column 4: more text follows the JSON" },
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error err = { 0 };
        const cJSON *root;

        assert_false(parse(*state, cases[i][0], strlen(cases[i][0]), &root, &err));
        assert_error(&err, cases[i][1]);
    }
}

static void bounds_the_depth(void **state)
{
    for (size_t depth = JSON_DEPTH_LIMIT; depth <= JSON_DEPTH_LIMIT + 1; depth++) {
        struct buf text = { 0 };
        struct error err = { 0 };
        const cJSON *root;

        buf_add_repeated(&text, "[", depth);
        buf_add_repeated(&text, "]", depth);
        assert_int_equal(parse(*state, text.data, text.length, &root, &err),
                         depth == JSON_DEPTH_LIMIT);
        error_clear(&err);
        buf_release(&text);
    }
}

static const char *read_deferring(struct arena *arena, const char *text)
{
    struct json_cursor cursor = { text, text + strlen(text), .deferred_key = "samples" };
    const cJSON *root;

    json_read(arena, &cursor, &root);
    return json_text(arena, root);
}

static void keeps_what_came_before_a_fault(void **state)
{
    static const char *const cases[][2] = {
        { "{\"a\":[1,{\"b\":", "{\"a\":[1,{\"b\":null}]}" },
        { "{\"a\":NaN,\"b\\u0000", "{\"a\":null}" },
        { "{\"samples\":[1,2],\"b\" 1,\"c\":2}", "{\"samples\":[1,2]}" },
        { "[[1 2],3]", "[[1]]" },
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(read_deferring(*state, cases[i][0]), cases[i][1]);
}

static void deferred_numbers_read_like_any_others(void **state)
{
    assert_string_equal(
        read_deferring(*state, "[{\"samples\": [ -1.5e3 ,\n0.30000000000000004 ]},"
                               "{\"samples\":[1,NaN]},{\"samples\":[]},{\"samples\":[[2]]}]"),
        "[{\"samples\":[-1500,0.30000000000000004]},"
        "{\"samples\":[1,null]},{\"samples\":[]},{\"samples\":[[2]]}]");
}

static void no_string_is_cut_short(void **state)
{
    assert_string_equal(read_deferring(*state, "[\"a\\u0000b\\udc00c\\\\u0000\"]"),
                        "[\"a\u2400b\uFFFDc\\\\u0000\"]");
}

static void hashes_the_standard_example(void **state)
{
    assert_string_equal(sha256_text(*state, "abc", 3),
                        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(agrees_with_cjson),
        ARENA_TEST(refuses_every_prefix),
        ARENA_TEST(repairs_what_harnesses_write),
        ARENA_TEST(places_each_fault),
        ARENA_TEST(bounds_the_depth),
        ARENA_TEST(keeps_what_came_before_a_fault),
        ARENA_TEST(deferred_numbers_read_like_any_others),
        ARENA_TEST(no_string_is_cut_short),
        ARENA_TEST(hashes_the_standard_example),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
