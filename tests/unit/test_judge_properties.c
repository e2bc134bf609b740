/* What holds of the verdict over many random suites: its error rates, and what cannot move it. */
#include "tests/unit/support/unit.h"

#include <math.h>

#include "stats/random.h"
#include "tests/unit/support/made_suite.h"

static void normal_noise_rarely_fails_at_any_length_of_history(void **state)
{
    static const size_t lengths[] = { 1, 2, 3, 5, 8, 15, 40 };
    enum { TRIALS = 200 };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        size_t failed = 0;
        size_t asked = 0;

        for (uint64_t seed = 0; seed < TRIALS; seed++) {
            struct arena arena = { 0 };
            struct made_suite made = make_suite(
                &arena, (struct recipe){ made_size(seed), lengths[i], 2, 0.04, 0, seed });

            made.suite.head_count = 1;
            if (made_count(&made, STATUS_SUSPECT) > 0) {
                asked++;
                made.suite.head_count = 2;
            }
            failed += made_count(&made, STATUS_REGRESSED) > 0;
            arena_release(&arena);
        }
        assert_in_range(failed, 0, TRIALS * 2 / 100);
        assert_in_range(asked, 0, TRIALS * 8 / 100);
    }
}

static void intervals_hold_the_true_ratio(void **state)
{
    enum { TRIALS = 600 };
    size_t held = 0;

    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        struct made_suite made = make_suite(*state, (struct recipe){ 1, 30, 1, 0.05, 0, seed });
        double truth = seed % 2 ? 1 : 1.3;

        made_step(&made, 0, 30, truth);
        const struct finding *finding = made_judge(&made);

        held += finding->ci_low <= truth && truth <= finding->ci_high;
    }

    assert_in_range(held, TRIALS * 93 / 100, TRIALS * 99 / 100);
}

static struct made_suite eventful(struct arena *arena, uint64_t seed)
{
    struct made_suite made = make_suite(
        arena, (struct recipe){ 3 + seed % 9, 1 + seed % 37, 1 + seed % 4, 0.03, 0.05, seed });
    struct random random = random_seeded(seed);

    for (size_t i = 0; i < made.suite.count; i++) {
        size_t gap = random_below(&random, made.suite.past_count);

        made_step(&made, i, random_below(&random, made.run_count), exp(random_normal(&random) / 3));
        made_step(&made, i, made.suite.past_count, exp(random_normal(&random) / 4));
        if (i % 2)
            made.suite.series[i].past[gap] = NULL;
    }
    return made;
}

static void the_order_of_series_changes_nothing(void **state)
{
    for (uint64_t seed = 0; seed < 150; seed++) {
        struct made_suite made = eventful(*state, seed);
        const struct finding *forward = made_judge(&made);
        size_t last = made.suite.count - 1;

        for (size_t i = 0; i < last - i; i++) {
            struct suite_series series = made.suite.series[i];

            made.suite.series[i] = made.suite.series[last - i];
            made.suite.series[last - i] = series;
        }
        const struct finding *backward = made_judge(&made);

        for (size_t i = 0; i <= last; i++) {
            assert_string_equal(forward[i].reason, backward[last - i].reason);
            assert_memory_equal(&forward[i].ci_low, &backward[last - i].ci_low, sizeof(double));
        }
    }
}

static void swap_rows(const struct row **rows, size_t a, size_t b)
{
    const struct row *row = rows[a];

    rows[a] = rows[b];
    rows[b] = row;
}

/* Gives a run samples around its value, which it has to keep from then on. */
static void add_samples(const struct made_suite *made, struct row *row, double spread,
                        struct random *random)
{
    enum { SAMPLES = 9 };
    double *samples = ARENA_ARRAY(made->arena, double, SAMPLES);

    for (size_t i = 0; i < SAMPLES; i++)
        samples[i] = row->value * exp(spread * random_normal(random));
    row->samples = (struct samples){ .values = samples, .count = SAMPLES };
}

static void nor_does_the_order_of_runs(void **state)
{
    for (uint64_t seed = 0; seed < 150; seed++) {
        struct made_suite made = eventful(*state, seed);
        struct random random = random_seeded(seed);
        size_t past = made.suite.past_count;
        size_t repeated = past < 3 ? past : 3;
        size_t other = random_below(&random, made.suite.head_count);

        for (size_t run = past - repeated; run < made.run_count; run++) {
            made.runs[run].sha = run < past ? "parent" : "head";
            for (size_t i = 0; i < made.suite.count; i++) {
                made_scale(&made, i, run, run + 1, exp(random_normal(&random) / 8));
                add_samples(&made, made_row(&made, i, run), random_uniform(&random) / 3, &random);
            }
        }
        const struct finding *before = made_judge(&made);

        for (size_t i = 0; i < made.suite.count; i++) {
            swap_rows(made.suite.series[i].head, 0, other);
            swap_rows(made.suite.series[i].past, past - repeated, past - 1);
        }
        const struct finding *after = made_judge(&made);

        for (size_t i = 0; i < made.suite.count; i++) {
            assert_int_equal(before[i].status, after[i].status);
            if (before[i].status == STATUS_NEW)
                continue;
            assert_true(before[i].ratio == after[i].ratio);
            assert_near(before[i].ci_low, after[i].ci_low, 1e-9);
            assert_near(before[i].ci_high, after[i].ci_high, 1e-9);
            assert_near(before[i].p_value, after[i].p_value, 1e-9);
        }
    }
}

static int severity_of(enum status status)
{
    return status == STATUS_REGRESSED ? 3
           : status == STATUS_SUSPECT ? 2
                                      : status == STATUS_UNCHANGED;
}

/* The seeds slow one run of a series, all its runs, or the whole suite. */
static void a_larger_slowdown_never_gets_a_milder_status(void **state)
{
    /* In these, some past runs lack a series, and have too few left to show the runner. */
    static const uint64_t with_gaps[] = { 650, 920, 1325, 1865 };

    (void)state;
    for (size_t trial = 0; trial < 120 + COUNT_OF(with_gaps); trial++) {
        uint64_t seed = trial < 120 ? trial : with_gaps[trial - 120];
        struct arena arena = { 0 };
        struct made_suite made = eventful(&arena, seed);
        size_t past = made.suite.past_count;
        size_t slowed = seed % 5 == 0 ? made.suite.count : 1;
        size_t end = seed % 5 == 1 ? past + 1 : made.run_count;
        int before = 0;

        if (seed % 7 < 3)
            made_host(&made);
        for (int step = 0; step < 25; step++) {
            int severity = severity_of(made_judge(&made)[0].status);

            if (severity < before)
                fail_msg("seed %d, step %d: %s", (int)seed, step, made_judge(&made)[0].reason);
            before = severity;
            for (size_t i = 0; i < slowed; i++)
                made_scale(&made, i, past, end, 1.06);
        }
        arena_release(&arena);
    }
}

static void the_smallest_detectable_slowdown_is_caught_half_the_time(void **state)
{
    enum { TRIALS = 200 };
    size_t caught = 0;

    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        struct made_suite made =
            make_suite(*state, (struct recipe){ 1 + seed % 8, 1 + seed % 31, 1, 0.05, 0, seed });

        made_step(&made, 0, made.suite.past_count, 1 + made_judge(&made)[0].smallest_detectable);
        caught += made_judge(&made)[0].status <= STATUS_SUSPECT;
    }
    assert_in_range(caught, TRIALS * 40 / 100, TRIALS * 60 / 100);
}

static void nor_does_the_unit(void **state)
{
    for (uint64_t seed = 0; seed < 150; seed++) {
        struct made_suite made = eventful(*state, seed);
        const struct finding *before = made_judge(&made);

        for (size_t i = 0; i < made.suite.count; i++)
            made_step(&made, i, 0, i % 2 ? 1e-6 : 1024);
        const struct finding *after = made_judge(&made);

        for (size_t i = 0; i < made.suite.count; i++) {
            assert_int_equal(before[i].status, after[i].status);
            if (before[i].status != STATUS_NEW)
                assert_near(before[i].ci_high, after[i].ci_high, 1e-6);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(normal_noise_rarely_fails_at_any_length_of_history),
        ARENA_TEST(intervals_hold_the_true_ratio),
        ARENA_TEST(the_order_of_series_changes_nothing),
        ARENA_TEST(nor_does_the_order_of_runs),
        ARENA_TEST(a_larger_slowdown_never_gets_a_milder_status),
        ARENA_TEST(the_smallest_detectable_slowdown_is_caught_half_the_time),
        ARENA_TEST(nor_does_the_unit),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
