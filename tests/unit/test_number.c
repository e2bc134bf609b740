#include "tests/unit/support/unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/metric.h"
#include "base/number.h"

static const char *written(struct arena *arena, double value)
{
    struct buf out = { 0 };

    number_add(&out, value);
    return buf_finish(&out, arena);
}

static void writes_short_numbers_briefly(void **state)
{
    assert_string_equal(written(*state, 0), "0");
    assert_string_equal(written(*state, -0.0), "-0");
    assert_string_equal(written(*state, 1500), "1500");
    assert_string_equal(written(*state, -0.05), "-0.05");
    assert_string_equal(written(*state, 0.1 + 0.2), "0.30000000000000004");
    assert_string_equal(written(*state, 1e300), "1e+300");
}

static void every_double_reads_back(void **state)
{
    uint64_t bits = 1;

    for (int i = 0; i < 50000; i++) {
        double value;

        bits = bits * 6364136223846793005U + 1442695040888963407U;
        memcpy(&value, &bits, sizeof value);
        if (i % 2)
            value = (double)(bits >> (11 + i % 40)) / pow(10, i % 23);
        if (isfinite(value))
            assert_true(strtod(written(*state, value), NULL) == value);
    }
}

static void parses_only_finite_decimals(void **state)
{
    static const char *const refused[] = { "", " 1", "1,5", "nan", "inf", "0x10", "1e999", "1-" };
    double value;

    (void)state;
    assert_true(number_parse("-1.5E3", &value));
    assert_near(value, -1500, 0);
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(number_parse(refused[i], &value));
}

static void chooses_a_readable_unit(void **state)
{
    assert_string_equal(number_with_unit(*state, 1523000, "ns"), "1.52 ms");
    assert_string_equal(number_with_unit(*state, 999.9, "us"), "1.00 ms");
    assert_string_equal(number_with_unit(*state, 4096, "bytes"), "4.00 KiB");
    assert_string_equal(number_with_unit(*state, 24, "bytes"), "24 B");
    assert_string_equal(number_with_unit(*state, 0.0123, "ns"), "0.0123 ns");
    assert_string_equal(number_with_unit(*state, 70, "req/s"), "70 req/s");
    assert_string_equal(number_with_unit(*state, NAN, "ns"), "-");
}

static void a_unit_gives_scale_and_direction(void **state)
{
    static const struct {
        const char *text;
        const char *base;
        double scale;
        enum better better;
    } cases[] = {
        { "µs/op", "ns", 1e3, BETTER_LOWER },      { "ns/iter", "ns", 1, BETTER_LOWER },
        { "KiB", "bytes", 1024, BETTER_LOWER },    { "ops/ms", "ops/s", 1e3, BETTER_HIGHER },
        { "MB/s", "bytes/s", 1e6, BETTER_HIGHER }, { "Mb/s", "Mb/s", 1, BETTER_HIGHER },
        { "req/s", "req/s", 1, BETTER_HIGHER },    { "keys/op", "keys/op", 1, BETTER_NONE },
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct unit unit = unit_lookup(cases[i].text);

        assert_string_equal(unit.base, cases[i].base);
        assert_near(unit.scale, cases[i].scale, 0);
        assert_int_equal(unit.better, cases[i].better);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(writes_short_numbers_briefly),     ARENA_TEST(every_double_reads_back),
        ARENA_TEST(parses_only_finite_decimals),      ARENA_TEST(chooses_a_readable_unit),
        ARENA_TEST(a_unit_gives_scale_and_direction),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
