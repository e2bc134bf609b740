/*
 * The verdict on series that have a history. Each behaviour must hold for every one of many seeds.
 */
#include "tests/unit/support/unit.h"

#include <math.h>
#include <string.h>

#include "stats/random.h"
#include "tests/unit/support/made_suite.h"

enum { SEEDS = 40, PAST = 25 };

/* A quiet machine, with suites of each size in turn. */
static struct made_suite quiet(struct arena *arena, size_t heads, uint64_t seed)
{
    return make_suite(arena, (struct recipe){ made_size(seed), PAST, heads, 0.01, 0, seed });
}

static struct made_suite shared_runner(struct arena *arena, size_t heads, uint64_t seed)
{
    return make_suite(arena, (struct recipe){ 12, 40, heads, 0.02, 0.1, seed });
}

static enum status first_status(const struct made_suite *made)
{
    return made_judge(made)[0].status;
}

static void a_quiet_machine_fails_a_fifth_at_once(void **state)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made_suite made = quiet(*state, 1, seed);

        assert_int_equal(made_count(&made, STATUS_UNCHANGED), made.suite.count);
        made_step(&made, 0, PAST, 1.2);
        assert_int_equal(first_status(&made), STATUS_REGRESSED);
        assert_int_equal(made_count(&made, STATUS_UNCHANGED), made.suite.count - 1);
        for (size_t i = 1; i < made.suite.count; i++)
            made_step(&made, i, PAST, 1.2);
        assert_true(made_count(&made, STATUS_REGRESSED) > 0);
        assert_int_equal(made_count(&made, STATUS_UNCHANGED), 0);
    }
}

static void so_does_a_large_suite_or_one_with_noisy_members(void **state)
{
    struct made_suite large = make_suite(*state, (struct recipe){ 1000, PAST, 1, 0.01, 0, 1 });
    struct made_suite mixed = make_suite(*state, (struct recipe){ 8, PAST, 1, 0.01, 0, 1 });
    struct random random = random_seeded(1);

    made_step(&large, 0, PAST, 1.2);
    assert_int_equal(first_status(&large), STATUS_REGRESSED);
    assert_int_equal(made_count(&large, STATUS_UNCHANGED), 999);
    for (size_t i = 5; i < 8; i++)
        for (size_t run = 0; run < PAST; run++)
            made_row(&mixed, i, run)->value *= exp(0.2 * random_normal(&random));
    made_step(&mixed, 0, PAST, 1.2);
    made_step(&mixed, 7, PAST, 1.2);
    assert_int_equal(first_status(&mixed), STATUS_REGRESSED);
    assert_int_equal(made_count(&mixed, STATUS_UNCHANGED), 7);
}

static void a_doubling_is_never_unchanged(void **state)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made_suite made =
            make_suite(*state, (struct recipe){ 1 + seed % 8, 40, 1 + seed % 3,
                                                0.008 * (double)seed, 0, seed });

        for (size_t run = 40; run < made.run_count; run++)
            made_row(&made, 0, run)->value = 1e6;

        double base = made_judge(&made)[0].base;

        for (size_t run = 40; run < made.run_count; run++)
            made_row(&made, 0, run)->value = 2 * base;
        assert_in_range(first_status(&made), STATUS_REGRESSED, STATUS_SUSPECT);
    }
}

static void after_a_doubled_parent_either_level_passes(void **state)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made_suite made = quiet(*state, 1 + seed % 3, seed);

        if (seed % 5 < 2)
            made_host(&made);
        made_scale(&made, 0, PAST - 1, PAST, 2);
        assert_int_equal(first_status(&made), STATUS_UNCHANGED);
        assert_false(made_judge(&made)[0].is_inherited);
        made_step(&made, 0, PAST, 2);
        assert_int_equal(first_status(&made), STATUS_UNCHANGED);
        assert_true(made_judge(&made)[0].is_inherited);
        made_step(&made, 0, PAST, 1.5);
        assert_in_range(first_status(&made), STATUS_REGRESSED, STATUS_SUSPECT);
    }
}

static void undoing_a_recent_gain_is_caught(void **state)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made_suite calm = quiet(*state, 1, seed);
        struct made_suite restless = shared_runner(*state, 2, seed);

        made_scale(&calm, 0, PAST - 2, PAST, seed % 2 ? 0.5 : 0.75);
        assert_int_equal(first_status(&calm), STATUS_REGRESSED);
        made_scale(&restless, 0, 38, 40, 0.5);
        assert_int_equal(first_status(&restless), STATUS_REGRESSED);
    }
}

static void a_parents_gain_is_the_level_once_two_runs_have_shown_it(void **state)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made_suite made = quiet(*state, 1 + seed % 3, seed);
        double gain = seed % 2 ? 0.5 : 0.1;

        made_scale(&made, 0, PAST - 1, PAST, gain);
        assert_int_equal(first_status(&made), STATUS_UNCHANGED);
        made.runs[PAST - 2].sha = made.runs[PAST - 1].sha;
        assert_int_equal(first_status(&made), STATUS_UNCHANGED);
        made_scale(&made, 0, PAST - 2, PAST - 1, gain);
        assert_int_equal(first_status(&made), STATUS_REGRESSED);
    }
}

static void one_relapse_does_not_erase_a_gain(void **state)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made_suite gain = quiet(*state, 2, seed);

        made_scale(&gain, 0, PAST - 5, PAST - 2, 0.6);
        made_scale(&gain, 0, PAST - 1, PAST, 0.6);
        assert_int_equal(first_status(&gain), STATUS_REGRESSED);
    }
}

static void part_of_a_lucky_parents_gain_is_explained(void **state)
{
    struct made_suite made = quiet(*state, 1, 0);

    made_scale(&made, 0, PAST - 1, PAST, 0.68);
    made_step(&made, 0, PAST, 0.85);
    const struct finding *finding = made_judge(&made);

    assert_true(finding->status == STATUS_UNCHANGED && finding->ci_low <= 1);
    assert_non_null(strstr(finding->reason, "the parent commit was at 6"));
}

static void a_steady_drift_is_no_regression(void **state)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made_suite made = quiet(*state, 2, seed);

        for (size_t run = 1; run <= PAST; run++)
            made_step(&made, 0, run, 1.04);
        assert_int_equal(first_status(&made), STATUS_UNCHANGED);
        made_step(&made, 0, PAST, 2);
        assert_in_range(first_status(&made), STATUS_REGRESSED, STATUS_SUSPECT);
    }
}

static void one_lucky_parent_fails_nobody(void **state)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made_suite made = quiet(*state, 1, seed);

        made_scale(&made, 0, PAST - 1, PAST, 0.7);
        assert_int_equal(first_status(&made), STATUS_UNCHANGED);
    }
}

static void a_regression_on_the_base_branch_is_not_charged_again(void **state)
{
    static const double sizes[] = { 1.1, 1.3, 1.6 };

    for (uint64_t seed = 0; seed < SEEDS; seed++)
        for (size_t age = 1; age <= 7; age += 2) {
            struct made_suite made = quiet(*state, 1 + seed / 4 % 2, seed);
            size_t slowed = seed / 8 % 2 ? made.suite.count : 1;

            for (size_t i = 0; i < slowed; i++)
                made_step(&made, i, PAST - age, age > 1 && seed % 5 == 0 ? 3 : sizes[seed % 3]);
            assert_int_equal(made_count(&made, STATUS_UNCHANGED), made.suite.count);
        }
}

static void a_step_is_not_taken_for_noise(void **state)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made_suite made = quiet(*state, 1, seed);

        made_step(&made, 0, 10, 0.5);
        made_step(&made, 0, PAST - 3, 3);
        made_step(&made, 0, PAST, 1.25);
        assert_int_equal(first_status(&made), STATUS_REGRESSED);
        assert_near(made_judge(&made)[0].base, 150, 4);
    }
}

static void speeding_up_most_of_a_suite_does_not_fail_the_rest(void **state)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made_suite made = shared_runner(*state, 1 + seed % 2, seed);
        struct made_suite calm = make_suite(*state, (struct recipe){ 12, 40, 1, 0.01, 0, seed });

        for (size_t i = 3; i < 12; i++) {
            made_step(&made, i, 40, seed % 4 < 2 ? 0.5 : 0.6);
            made_step(&calm, i, 40, 0.7);
        }
        assert_int_equal(made_count(&made, STATUS_REGRESSED), 0);
        assert_int_equal(made_count(&calm, STATUS_IMPROVED), 9);
        assert_int_equal(made_count(&calm, STATUS_UNCHANGED), 3);
    }
}

/* A run with one series cannot show the runner's speed, so it predicts worst of all. */
static void the_runs_before_a_suite_grew_do_not_blind_its_first_series(void **state)
{
    enum { TRIALS = 40, EARLY_RUNS = 15 };
    size_t caught = 0;

    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        struct made_suite made = make_suite(*state, (struct recipe){ 7, 50, 2, 0.02, 0.15, seed });

        for (size_t i = 1; i < made.suite.count; i++)
            for (size_t run = 0; run < EARLY_RUNS; run++)
                made.suite.series[i].past[run] = NULL;
        made_step(&made, 0, made.suite.past_count, 1.5);
        caught += made_judge(&made)[0].status == STATUS_REGRESSED;
    }
    assert_in_range(caught, TRIALS * 9 / 10, TRIALS);
}

static void the_runners_speed_neither_fails_nor_hides(void **state)
{
    size_t false_alarms = 0;

    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made_suite made = shared_runner(*state, 2, seed);

        false_alarms += made_count(&made, STATUS_REGRESSED) > 0;
        made_step(&made, 0, 40, 1.8);
        assert_int_equal(first_status(&made), STATUS_REGRESSED);
        for (size_t i = 0; i < made.suite.count; i++)
            made_step(&made, i, 40, 2.5);
        assert_int_equal(made_count(&made, STATUS_REGRESSED), made.suite.count);
    }
    assert_in_range(false_alarms, 0, 1);
}

static void a_known_slow_mode_is_not_a_regression(void **state)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made_suite made = quiet(*state, 2, seed);

        for (size_t run = 2; run < PAST - 2; run += 5)
            made_scale(&made, 0, run, run + 1, 1.4);
        made_step(&made, 0, PAST, 1.4);
        assert_int_equal(first_status(&made), STATUS_UNCHANGED);
    }
}

static void cpu_models_are_pooled(void **state)
{
    static const struct host slow = { .label = "slow", .cpu_model = "slow" };
    struct made_suite made = make_suite(*state, (struct recipe){ 1, PAST, 1, 0.01, 0, 1 });

    for (size_t run = 5; run <= PAST; run += 10) {
        made_row(&made, 0, run)->host = &slow;
        made_scale(&made, 0, run, run + 1, 1.4);
    }
    assert_int_equal(first_status(&made), STATUS_UNCHANGED);
    assert_near(made_judge(&made)[0].base, 140, 4);
}

static void a_disturbed_run_is_trusted_less(void **state)
{
    struct made_suite made = make_suite(*state, (struct recipe){ 1, PAST, 1, 0.01, 0, 1 });

    for (size_t run = 0; run <= PAST; run++)
        made_row(&made, 0, run)->stddev = 1;
    made_step(&made, 0, PAST, 1.2);
    assert_int_equal(first_status(&made), STATUS_REGRESSED);
    made_row(&made, 0, PAST)->stddev = 30;
    assert_int_equal(first_status(&made), STATUS_SUSPECT);
}

static void a_slow_runner_is_named_as_such(void **state)
{
    struct made_suite made = make_suite(*state, (struct recipe){ 8, 60, 1, 0.002, 0.4, 1 });

    for (size_t i = 0; i < made.suite.count; i++) {
        for (size_t run = 50; run < 60; run++)
            made_row(&made, i, run)->value = 100;
        made_row(&made, i, 60)->value = 186;
    }
    assert_int_equal(made_count(&made, STATUS_UNCHANGED), 8);
    assert_non_null(
        strstr(made_judge(&made)[0].reason,
               "86% slower than the last 10 runs, while the whole runner was 86% slower;"));
}

static void the_repeats_of_one_job_are_one_run(void **state)
{
    struct made_suite made = make_suite(*state, (struct recipe){ 1, 40, 1, 0.01, 0, 1 });

    /* A slow commit that one job measured fifteen times, and that was then reverted. */
    for (size_t run = 24; run < 39; run++) {
        made.runs[run].sha = "slow";
        made.runs[run].run_id = arena_printf(*state, "job-r%zu", run);
    }
    made_scale(&made, 0, 24, 39, 1.5);
    assert_int_equal(first_status(&made), STATUS_UNCHANGED);
    assert_int_equal(made_judge(&made)[0].base_runs, 26);
    assert_near(made_judge(&made)[0].base, 100, 1);
    made_step(&made, 0, 40, 1.5);
    assert_in_range(first_status(&made), STATUS_REGRESSED, STATUS_SUSPECT);
}

static void a_history_from_one_job_says_nothing_of_other_machines(void **state)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made_suite made = quiet(*state, 2, seed);

        for (size_t i = 0; i < made.suite.count; i++)
            made_step(&made, i, PAST, 1.2);
        assert_int_equal(made_count(&made, STATUS_REGRESSED), made.suite.count);
        for (size_t run = 0; run < PAST; run++)
            made.runs[run].run_id = arena_printf(*state, "backfill-r%zu", run + 1);
        assert_int_equal(made_count(&made, STATUS_UNCHANGED), made.suite.count);
        assert_true(made_judge(&made)[0].noise_assumed);
        made_step(&made, 0, PAST, 1.7);
        assert_int_equal(first_status(&made), STATUS_REGRESSED);
    }
}

static void a_short_hosted_history_asks_for_a_second_run(void **state)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made_suite made =
            make_suite(*state, (struct recipe){ made_size(seed), 1 + seed % 3, 2, 0.01, 0, seed });

        made_step(&made, 0, made.suite.past_count, 1.65);
        made.suite.head_count = 1;
        assert_int_equal(first_status(&made), STATUS_REGRESSED);
        made_host(&made);
        assert_int_equal(first_status(&made), STATUS_SUSPECT);
        made.suite.head_count = 2;
        assert_int_equal(first_status(&made), STATUS_REGRESSED);
    }
}

static void a_recent_step_is_inherited_and_an_old_one_is_not(void **state)
{
    for (size_t age = 1; age < 10; age++) {
        struct made_suite made = quiet(*state, 1, 2);

        made_step(&made, 0, PAST - age, 1.5);
        assert_int_equal(made_judge(&made)[0].is_inherited, age <= 5);
        assert_false(made_judge(&made)[1].is_inherited);
    }
}

static void gains_are_reported_with_the_same_care(void **state)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made_suite made = quiet(*state, 1, seed);
        struct made_suite noisy = make_suite(*state, (struct recipe){ 6, 40, 1, 0.15, 0, seed });

        made_step(&made, 0, PAST, 0.8);
        assert_int_equal(first_status(&made), STATUS_IMPROVED);
        made_row(&noisy, 0, 40)->value = 90;
        assert_int_equal(first_status(&noisy), STATUS_UNCHANGED);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_quiet_machine_fails_a_fifth_at_once),
        ARENA_TEST(so_does_a_large_suite_or_one_with_noisy_members),
        ARENA_TEST(a_doubling_is_never_unchanged),
        ARENA_TEST(after_a_doubled_parent_either_level_passes),
        ARENA_TEST(undoing_a_recent_gain_is_caught),
        ARENA_TEST(a_parents_gain_is_the_level_once_two_runs_have_shown_it),
        ARENA_TEST(one_relapse_does_not_erase_a_gain),
        ARENA_TEST(part_of_a_lucky_parents_gain_is_explained),
        ARENA_TEST(a_steady_drift_is_no_regression),
        ARENA_TEST(one_lucky_parent_fails_nobody),
        ARENA_TEST(a_regression_on_the_base_branch_is_not_charged_again),
        ARENA_TEST(a_step_is_not_taken_for_noise),
        ARENA_TEST(speeding_up_most_of_a_suite_does_not_fail_the_rest),
        ARENA_TEST(the_runs_before_a_suite_grew_do_not_blind_its_first_series),
        ARENA_TEST(the_runners_speed_neither_fails_nor_hides),
        ARENA_TEST(a_known_slow_mode_is_not_a_regression),
        ARENA_TEST(cpu_models_are_pooled),
        ARENA_TEST(a_disturbed_run_is_trusted_less),
        ARENA_TEST(a_slow_runner_is_named_as_such),
        ARENA_TEST(the_repeats_of_one_job_are_one_run),
        ARENA_TEST(a_history_from_one_job_says_nothing_of_other_machines),
        ARENA_TEST(a_short_hosted_history_asks_for_a_second_run),
        ARENA_TEST(a_recent_step_is_inherited_and_an_old_one_is_not),
        ARENA_TEST(gains_are_reported_with_the_same_care),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
