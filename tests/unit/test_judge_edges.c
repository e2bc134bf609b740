/*
 * The verdict on short histories, exact metrics, coarse clocks and values that have no logarithm.
 */
#include "tests/unit/support/unit.h"

#include <math.h>

#include "stats/random.h"
#include "tests/unit/support/made_suite.h"

/* One series with these values, the last `heads` of which are under test. */
#define SERIES(arena, heads, ...)                                                                  \
    series_of(arena, heads, (const double[]){ __VA_ARGS__ },                                       \
              sizeof((const double[]){ __VA_ARGS__ }) / sizeof(double))

static struct made_suite series_of(struct arena *arena, size_t heads, const double *values,
                                   size_t count)
{
    struct made_suite made = make_suite(arena, (struct recipe){ 1, count - heads, heads, 0, 0, 0 });

    for (size_t run = 0; run < count; run++)
        made_row(&made, 0, run)->value = values[run];
    return made;
}

static struct made_suite as_bytes(struct made_suite made, const char *metric)
{
    made.suite.series[0].follows_runner = false;
    made.suite.series[0].smallest_absolute = 8;
    for (size_t run = 0; run < made.run_count; run++) {
        made_row(&made, 0, run)->metric = metric;
        made_row(&made, 0, run)->unit = "bytes";
    }
    return made;
}

static struct made_suite allocated(struct made_suite made)
{
    return as_bytes(made, "allocated_bytes");
}

static struct made_suite size(struct made_suite made)
{
    return as_bytes(made, "size");
}

static struct made_suite ticking(struct made_suite made)
{
    for (size_t run = 0; run < made.run_count; run++)
        made_row(&made, 0, run)->meta = "{\"tick_ns\": 1}";
    return made;
}

static struct made_suite throughput(struct made_suite made)
{
    made.suite.series[0].better = BETTER_HIGHER;
    return made;
}

static struct finding judged(struct made_suite made)
{
    return made_judge(&made)[0];
}

#define assert_status(made, expected) assert_int_equal(judged(made).status, STATUS_##expected)

static void a_series_with_no_past_is_new(void **state)
{
    struct finding finding = judged(SERIES(*state, 2, 10, 12));

    assert_int_equal(finding.status, STATUS_NEW);
    assert_true(finding.head == 11 && isnan(finding.base) && finding.head_runs == 2);
}

static void one_run_a_side_fails_a_doubling(void **state)
{
    for (size_t count = 1; count <= 40; count++) {
        struct made_suite made = make_suite(*state, (struct recipe){ count, 1, 1, 0.02, 0, count });

        assert_int_equal(made_count(&made, STATUS_REGRESSED), 0);
        for (size_t i = 0; i < count; i++) {
            made_step(&made, i, 1, 2);
            assert_int_equal(made_count(&made, STATUS_REGRESSED), i + 1);
        }
    }
}

static void a_neighbours_change_does_not_blind_a_series(void **state)
{
    struct made_suite made = make_suite(*state, (struct recipe){ 6, 3, 1, 0.01, 0, 1 });

    made_step(&made, 0, 3, 1.3);
    made_step(&made, 1, 3, 5);
    made_step(&made, 2, 3, 0.2);
    assert_status(made, REGRESSED);
    assert_true(made_judge(&made)[5].ci_high < 1.25);
}

static void one_event_does_not_blind_a_short_history(void **state)
{
    assert_status(SERIES(*state, 1, 1000, 1001, 3000, 1000, 1001, 1800), SUSPECT);
    assert_status(SERIES(*state, 2, 1000, 1001, 3000, 1000, 1001, 1800, 1800), REGRESSED);
    assert_status(SERIES(*state, 2, 1000, 1001, 300, 1000, 1001, 1800, 1800), REGRESSED);
}

static void assumed_noise_is_declared_and_obeyed(void **state)
{
    struct made_suite made = SERIES(*state, 1, 100, 110);

    assert_string_equal(judged(made).reason,
                        "10% slower than the baseline; noise alone can reach 15% "
                        "(assuming 5% between runs)");
    assert_true(judged(made).noise_assumed);
    made.suite.assumed_noise = 0.01;
    assert_status(made, REGRESSED);
    made.suite.assumed_noise = 0;
    assert_status(made, REGRESSED);
}

static void assumed_noise_gives_way_smoothly(void **state)
{
    double before = 0.05;

    for (size_t past = 1; past <= 30; past++) {
        struct made_suite made = make_suite(*state, (struct recipe){ 1, past, 1, 0.005, 0, 1 });
        double noise = judged(made).noise;

        assert_true(noise < before * 1.05 && noise > before * 0.8);
        before = noise;
    }
    assert_true(before < 0.012);
}

static void both_sides_are_estimated_alike(void **state)
{
    struct finding findings[] = { judged(SERIES(*state, 1, 100, 100)),
                                  judged(SERIES(*state, 2, 100, 104, 104, 100)),
                                  judged(SERIES(*state, 3, 100, 101, 130, 130, 100, 101)),
                                  judged(SERIES(*state, 3, 130, 100, 100, 100, 100, 130)) };

    for (size_t i = 0; i < COUNT_OF(findings); i++)
        assert_true(findings[i].status == STATUS_UNCHANGED && findings[i].ratio == 1);
}

static void scattered_samples_widen_a_pair(void **state)
{
    static const double tight[] = { 99, 100, 101, 100, 100 };
    static const double wide[] = { 40, 70, 100, 150, 220 };
    struct made_suite made = SERIES(*state, 1, 100, 130);
    double slower[2][5];

    for (size_t i = 0; i < 5; i++) {
        slower[0][i] = 1.3 * tight[i];
        slower[1][i] = 1.3 * wide[i];
    }
    made_row(&made, 0, 0)->samples = (struct samples){ .values = tight, .count = 5 };
    made_row(&made, 0, 1)->samples = (struct samples){ .values = slower[0], .count = 5 };
    assert_status(made, REGRESSED);
    assert_string_equal(judged(made).method, "bootstrap");
    made_row(&made, 0, 0)->samples.values = wide;
    made_row(&made, 0, 1)->samples.values = slower[1];
    assert_status(made, UNCHANGED);
}

static void several_runs_a_side_need_no_assumption(void **state)
{
    struct made_suite steady = SERIES(*state, 4, 100, 100.4, 99.7, 100.1, 107, 107.3, 106.6, 107.2);

    assert_status(steady, REGRESSED);
    assert_status(SERIES(*state, 4, 100, 108, 93, 101, 107, 115, 99, 108), UNCHANGED);
}

static void repeats_of_one_commit_teach_its_noise(void **state)
{
    struct made_suite calm = make_suite(*state, (struct recipe){ 1, 25, 1, 0.01, 0, 1 });
    struct made_suite wild = make_suite(*state, (struct recipe){ 1, 25, 1, 0.2, 0, 1 });

    for (size_t run = 0; run < 25; run++)
        calm.runs[run].sha = wild.runs[run].sha = "base";
    made_row(&calm, 0, 25)->value = 115;
    made_row(&wild, 0, 25)->value = 130;
    assert_status(calm, REGRESSED);
    assert_status(wild, UNCHANGED);
}

static void no_value_is_more_precise_than_its_tick(void **state)
{
    assert_status(SERIES(*state, 1, 3, 4), REGRESSED);
    assert_status(ticking(SERIES(*state, 1, 3, 4)), UNCHANGED);
    assert_status(ticking(SERIES(*state, 1, 11, 13)), UNCHANGED);
    assert_status(ticking(SERIES(*state, 1, 0, 1)), UNCHANGED);
    assert_status(ticking(SERIES(*state, 1, 1, 0)), UNCHANGED);
    assert_status(ticking(SERIES(*state, 1, 1, 3)), UNCHANGED);
    assert_status(ticking(SERIES(*state, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2)), UNCHANGED);
    assert_status(ticking(SERIES(*state, 1, 11, 22)), REGRESSED);
    assert_status(ticking(SERIES(*state, 1, 0, 30)), REGRESSED);
    assert_string_equal(judged(ticking(SERIES(*state, 1, 11, 13))).reason,
                        "18% slower than the baseline; noise and rounding to 1 ns can reach 28% "
                        "(assuming 5% between runs)");
}

static void exact_metrics_need_no_allowance(void **state)
{
    assert_status(allocated(SERIES(*state, 1, 1000, 1050)), REGRESSED);
    assert_status(allocated(SERIES(*state, 1, 1000, 940)), IMPROVED);
    assert_status(allocated(SERIES(*state, 1, 500, 1000, 1060)), REGRESSED);
    assert_status(allocated(SERIES(*state, 1, 500, 500, 500, 1000, 1000)), UNCHANGED);
    assert_status(size(SERIES(*state, 1, 1000, 1000, 1060)), REGRESSED);
    assert_status(size(SERIES(*state, 1, 700, 700, 2000, 2000, 2000, 1000, 1060)), REGRESSED);
    assert_string_equal(judged(allocated(SERIES(*state, 1, 1000, 1060))).reason,
                        "6% higher than the baseline; the metric is exact");
}

static void what_varies_or_may_is_not_exact(void **state)
{
    assert_status(size(SERIES(*state, 1, 1000, 1060)), UNCHANGED);
    assert_status(size(SERIES(*state, 1, 1000, 1000, 1080, 1000, 1000, 1060)), UNCHANGED);
    assert_status(allocated(SERIES(*state, 1, 1000, 1070, 950, 1010, 1070)), UNCHANGED);
    assert_status(SERIES(*state, 1, 100, 100, 100, 100, 100, 107), UNCHANGED);
}

static void a_time_that_has_always_repeated_is_still_not_exact(void **state)
{
    struct made_suite made = make_suite(*state, (struct recipe){ 1, 100, 1, 0, 0, 1 });

    made_row(&made, 0, 100)->value = 107;
    assert_status(made, SUSPECT);
    made_row(&made, 0, 100)->value = 120;
    assert_status(made, REGRESSED);
}

static void small_changes_do_not_count(void **state)
{
    struct made_suite strict = allocated(SERIES(*state, 1, 1000, 1020));
    struct made_suite tiny = SERIES(*state, 1, 0.2, 0.6);

    assert_string_equal(judged(strict).reason,
                        "2% higher than the baseline; a change counts from 5%");
    strict.suite.series[0].smallest_ratio = 1.01;
    assert_status(strict, REGRESSED);
    assert_status(allocated(SERIES(*state, 1, 16, 20)), UNCHANGED);
    assert_status(allocated(SERIES(*state, 1, 16, 24)), REGRESSED);
    tiny.suite.series[0].smallest_absolute = 0.5;
    assert_status(tiny, UNCHANGED);
}

static void a_steady_count_shows_the_smallest_change_asked_for(void **state)
{
    struct made_suite made = size(make_suite(*state, (struct recipe){ 1, 60, 1, 1e-4, 0, 1 }));

    made_step(&made, 0, 0, 1e6);
    made.suite.series[0].smallest_ratio = 1.005;
    assert_status(made, UNCHANGED);
    made_step(&made, 0, 60, 1.03);
    assert_status(made, REGRESSED);
}

static void zero_is_judged_by_difference(void **state)
{
    struct finding from_zero = judged(allocated(SERIES(*state, 1, 0, 24)));

    assert_true(judged(allocated(SERIES(*state, 1, 0, 0))).ratio == 1);
    assert_status(SERIES(*state, 1, 0, 0, 0), UNCHANGED);
    assert_status(allocated(SERIES(*state, 1, 0, 4)), UNCHANGED);
    assert_true(from_zero.status == STATUS_REGRESSED && isnan(from_zero.ratio));
    assert_string_equal(from_zero.reason, "up from 0 B to 24 B; the metric is exact");
    assert_status(allocated(SERIES(*state, 1, 24, 0)), IMPROVED);
    assert_status(SERIES(*state, 1, 0, 50), REGRESSED);
    assert_status(SERIES(*state, 1, 50, 0), IMPROVED);
    assert_true(judged(SERIES(*state, 1, 50, 0)).ci_low == 0);
    assert_status(SERIES(*state, 1, 0, 3, 0, 4, 0, 0, 3, 0, 3), UNCHANGED);
}

static void negative_values_keep_their_direction(void **state)
{
    assert_status(size(SERIES(*state, 1, -100, -102, -99, -101, -40)), REGRESSED);
    assert_status(size(SERIES(*state, 1, -100, -102, -99, -101, -200)), IMPROVED);
    assert_status(size(SERIES(*state, 1, -100, -102, -99, -101, -98)), UNCHANGED);
    assert_status(size(SERIES(*state, 1, -30, 25, -20, 28, -5, 30)), UNCHANGED);
}

static void for_a_throughput_lower_is_worse(void **state)
{
    struct finding halved = judged(throughput(SERIES(*state, 1, 100, 50)));

    assert_true(halved.status == STATUS_REGRESSED && halved.ratio == 0.5);
    assert_status(throughput(SERIES(*state, 1, 100, 200)), IMPROVED);
    assert_status(throughput(SERIES(*state, 1, 100, 0)), REGRESSED);
}

static void any_finite_values_give_sound_findings(void **state)
{
    static const double values[] = { 0, 0, 1, 1, 2, 100, 101, -1, 1e-300, 1e300, -1e300, 1.7e308 };
    struct random random = random_seeded(1);

    for (uint64_t seed = 0; seed < 2000; seed++) {
        struct made_suite made = make_suite(
            *state, (struct recipe){ 1 + seed % 7, seed % 11, 1 + seed % 4, 0, 0, seed });
        size_t first = seed % 3 ? 0 : 2;
        size_t choices = seed % 5 ? 5 : COUNT_OF(values) - first;

        for (size_t i = 0; i < made.suite.count; i++) {
            made.suite.series[i].follows_runner = random_below(&random, 4) > 0;
            made.suite.series[i].better = random_below(&random, 2) ? BETTER_LOWER : BETTER_HIGHER;
            for (size_t run = 0; run < made.run_count; run++)
                made_row(&made, i, run)->value = values[first + random_below(&random, choices)];
        }
        assert_int_equal(made_count(&made, STATUS_NEW), seed % 11 ? 0 : made.suite.count);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_series_with_no_past_is_new),
        ARENA_TEST(one_run_a_side_fails_a_doubling),
        ARENA_TEST(a_neighbours_change_does_not_blind_a_series),
        ARENA_TEST(one_event_does_not_blind_a_short_history),
        ARENA_TEST(assumed_noise_is_declared_and_obeyed),
        ARENA_TEST(assumed_noise_gives_way_smoothly),
        ARENA_TEST(both_sides_are_estimated_alike),
        ARENA_TEST(scattered_samples_widen_a_pair),
        ARENA_TEST(several_runs_a_side_need_no_assumption),
        ARENA_TEST(repeats_of_one_commit_teach_its_noise),
        ARENA_TEST(no_value_is_more_precise_than_its_tick),
        ARENA_TEST(exact_metrics_need_no_allowance),
        ARENA_TEST(what_varies_or_may_is_not_exact),
        ARENA_TEST(a_time_that_has_always_repeated_is_still_not_exact),
        ARENA_TEST(small_changes_do_not_count),
        ARENA_TEST(a_steady_count_shows_the_smallest_change_asked_for),
        ARENA_TEST(zero_is_judged_by_difference),
        ARENA_TEST(negative_values_keep_their_direction),
        ARENA_TEST(for_a_throughput_lower_is_worse),
        ARENA_TEST(any_finite_values_give_sound_findings),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
