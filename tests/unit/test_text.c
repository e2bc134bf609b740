#include "tests/unit/support/unit.h"

#include <string.h>

#include "base/escape.h"
#include "base/map.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "base/utf8.h"

static void patterns_treat_brackets_as_text(void **state)
{
    (void)state;
    assert_true(text_matches("sort[*]", "sort[N=10]"));
    assert_true(text_matches("a*b*c", "aXbXbXc"));
    assert_true(text_matches("gr??e", "größe"));
    assert_true(text_matches("a\\*b", "a*b"));
    assert_false(text_matches("a\\*b", "axb"));
    assert_false(text_matches("sort", "sort2"));
    assert_false(
        text_matches("*a*a*a*a*a*a*a*a*b", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"));
}

static void slugs_keep_letters_and_digits(void **state)
{
    assert_string_equal(text_slug(*state, " Arc<str>/10 "), "arc-str-10");
    assert_string_equal(text_slug(*state, "解析"), "unknown");
}

static void utf8_is_checked_measured_and_cut_whole(void **state)
{
    static const char *const invalid[] = { "\xC0\x80", "\xED\xA0\x80", "\xE2\x82", "\x80" };
    unsigned code_point;

    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        assert_int_equal(utf8_sequence(invalid[i], strlen(invalid[i]), &code_point), 0);
    assert_int_equal(utf8_width("µ解x"), 4);
    assert_int_equal(utf8_prefix("a解", 3), 1);
    assert_string_equal(utf8_shorten(*state, "ääääbbbbcccc", 8), "äää…cccc");
}

static const char *escaped(struct arena *arena, void (*escape)(struct buf *, const char *),
                           const char *text)
{
    struct buf out = { 0 };

    escape(&out, text);
    return buf_finish(&out, arena);
}

static void text_stays_text(void **state)
{
    assert_string_equal(escaped(*state, escape_terminal, "::a\n\033##[b\xFF"),
                        "\\::a\\n\\x1b#\\#[b\\xff");
    assert_string_equal(escaped(*state, escape_url, "a/b é"), "a%2Fb%20%C3%A9");
    assert_string_equal(escaped(*state, escape_csv, "=a,\"b\""), "\"'=a,\"\"b\"\"\"");
}

static void a_guarded_csv_field_reads_back(void **state)
{
    static const char *const texts[] = { "=1", "'=1", "''-x", "'plain", "@", "" };

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(csv_unguard(escaped(*state, escape_csv, texts[i])), texts[i]);
}

static void timestamps_read_in_any_zone(void **state)
{
    static const char *const refused[] = { "2023-02-29", "2024-01-01T24:00", "2024-01-01x",
                                           "1/2/3" };
    int64_t instant;

    assert_true(timestamp_parse("2024-03-01 01:30:00.25+02", &instant));
    assert_int_equal(instant, 1709249400250000);
    assert_string_equal(timestamp_text(*state, instant), "2024-02-29T23:30:00.250Z");
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(timestamp_parse(refused[i], &instant));
}

static void a_map_numbers_keys_in_order(void **state)
{
    struct map map = { 0 };

    for (size_t i = 0; i < 2000; i++)
        assert_int_equal(map_intern(*state, &map, arena_printf(*state, "%zu", i % 1000)), i % 1000);
    assert_false(map_get(&map, "1000", NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(patterns_treat_brackets_as_text),
        ARENA_TEST(slugs_keep_letters_and_digits),
        ARENA_TEST(utf8_is_checked_measured_and_cut_whole),
        ARENA_TEST(text_stays_text),
        ARENA_TEST(a_guarded_csv_field_reads_back),
        ARENA_TEST(timestamps_read_in_any_zone),
        ARENA_TEST(a_map_numbers_keys_in_order),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
