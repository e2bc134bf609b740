#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/buf.h"
#include "base/decimal.h"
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

static void assert_reads_as_strtod(const char *text)
{
    const char *end = text + strlen(text);
    double expected = strtod(text, NULL);
    double value = NAN;

    assert_ptr_equal(decimal_read(text, end, &value), end);
    assert_memory_equal(&value, &expected, sizeof value);
}

static void reads_numbers_bit_for_bit(void **state)
{
    static const char *const edges[] = { "-0",
                                         "0e5",
                                         "0.0000000000000000000",
                                         "9007199254740993",
                                         "9007199254740993.001",
                                         "18446744073709551616",
                                         "1e23",
                                         "4.9e-324",
                                         "1e-999999999999999999999",
                                         "4503599627370496.5" };

    for (size_t i = 0; i < COUNT_OF(edges); i++)
        assert_reads_as_strtod(edges[i]);
    for (uint64_t i = 1; i <= 100000; i++) {
        uint64_t digits = i * UINT64_C(0x9E3779B97F4A7C15) >> i % 24;

        assert_reads_as_strtod(
            arena_printf(*state, "%llue%d", (unsigned long long)digits, (int)(i % 31) - 25));
    }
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
        ARENA_TEST(reads_numbers_bit_for_bit),
        ARENA_TEST(hashes_the_standard_example),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
