#include "tests/unit/support/unit.h"

#include "base/accept_line.h"

static void an_offered_line_selects_its_benchmark(void **state)
{
    static const char *const names[] = { "parse",   "sort 1000",     "say \"hi\" now", "'quoted'",
                                         "`ticks`", "“curly”",       "tab\there",      "two\nlines",
                                         "42",      " edge blanks ", "ends in \"" };

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct acceptance given = { .scenario = names[i], .max_ratio = 1.23, .reason = "as meant" };
        struct strings lines = accept_lines_find(*state, accept_line_write(*state, &given));
        struct acceptance read = { 0 };
        struct error err = { 0 };

        assert_int_equal(lines.count, 1);
        assert_true(accept_line_read(*state, lines.items[0], &read, &err));
        assert_true(text_matches(read.scenario, names[i]));
        assert_false(text_matches(read.scenario, "another"));
        assert_near(read.max_ratio, 1.23, 0);
        assert_string_equal(read.reason, "as meant");
    }
}

static void lines_are_read_as_people_type_them(void **state)
{
    static const char *const lines[] = {
        "/benchgate accept big file 1.5 fixes 2 bugs",
        "/benchgate  accept\t'big file'  1.5x fixes 2 bugs",
        "/benchgate accept “big file” ×1.5 fixes 2 bugs",
        "/benchgate accept `big file` x1.50 fixes 2 bugs",
    };

    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        struct acceptance read = { 0 };
        struct error err = { 0 };

        assert_true(accept_line_read(*state, lines[i], &read, &err));
        assert_string_equal(read.scenario, "big file");
        assert_near(read.max_ratio, 1.5, 0);
        assert_string_equal(read.reason, "fixes 2 bugs");
    }
}

static void a_doubtful_line_is_refused(void **state)
{
    static const char *const no_ratio = "it needs a pattern and then a ratio, such as 1.3";
    static const char *const range =
        "its ratio says how many times worse, and must be from 1 to a million";
    const char *const cases[][2] = {
        { "/benchgate accept", no_ratio },
        { "/benchgate accept parse 30% slower", no_ratio },
        { "/benchgate accept parse inf why", no_ratio },
        { "/benchgate accept \"open 1.3 why", no_ratio },
        { "/benchgate accept \"\" 1.3 why", no_ratio },
        { "/benchgate accept parse 0.5 why", range },
        { "/benchgate accept parse 1e9 why", range },
        { "/benchgate accept parse 1.3", "it needs a reason after the ratio" },
        { "/benchgate accept sort 1000 1.3 why",
          "either of two numbers may be its ratio; put the pattern in quotes" },
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct acceptance read = { 0 };
        struct error err = { 0 };

        assert_false(accept_line_read(*state, cases[i][0], &read, &err));
        assert_error(&err, cases[i][1]);
    }
}

#define LINE "/benchgate accept a 2 why"

static void only_a_line_that_is_said_counts(void **state)
{
    static const char *const shown[] = {
        "> " LINE,
        ">>>\n" LINE "\n>>>",
        "```\n" LINE "\n```",
        "````text\n```\n" LINE "\n````",
        "~~~\r\n" LINE "\r\n~~~",
        "    " LINE,
        "\t" LINE,
        "<!--\n" LINE "\n-->",
        "see <!-- this\n" LINE "\n-->",
        "<blockquote>\n" LINE "\n</blockquote>",
        "do not write " LINE,
        "`" LINE "`",
        "/benchgate accepted a 2 why",
    };

    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        struct strings found =
            accept_lines_find(*state, arena_printf(*state, "%s\r\n\r\n " LINE "!\r\n", shown[i]));

        assert_string_equal(strings_join(*state, &found, "|"), LINE "!");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(an_offered_line_selects_its_benchmark),
        ARENA_TEST(lines_are_read_as_people_type_them),
        ARENA_TEST(a_doubtful_line_is_refused),
        ARENA_TEST(only_a_line_that_is_said_counts),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
