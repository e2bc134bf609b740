#include "tests/unit/support/unit.h"

#include <math.h>

#include "gate/paired/comparison.h"
#include "stats/paired.h"
#include "stats/random.h"

enum { SERIES = 6 };

static const char *const names[SERIES] = { "a", "b", "c", "d", "e", "f" };

struct machine {
    double (*noise)(struct random *random, size_t series);
    double slowdown; /* of the first series */
    size_t limit;
};

static double quiet(struct random *random, size_t series)
{
    (void)series;
    return 0.014 * random_normal(random);
}

/* Each series has its own noise, and one run in six has a long stall. */
static double busy(struct random *random, size_t series)
{
    double stall = random_below(random, 6) == 0 ? random_uniform(random) : 0;

    return 0.01 * (double)(series + 1) * random_normal(random) + stall;
}

/* The first series runs in one of two modes, as a JIT's code can. */
static double bimodal(struct random *random, size_t series)
{
    return quiet(random, series) + (series == 0 ? 0.3 * (double)random_below(random, 2) : 0);
}

static struct row time_of(const char *name, double value)
{
    return (struct row){ .source = "rows",
                         .name = name,
                         .scenario = name,
                         .runtime = "",
                         .metric = "median_ns",
                         .unit = "ns",
                         .value = value,
                         .better = BETTER_LOWER,
                         .stddev = NAN };
}

static struct comparison start(struct arena *arena)
{
    struct policy *policy = ARENA_NEW(arena, struct policy);
    struct host *host = ARENA_NEW(arena, struct host);
    struct error err = { 0 };

    host->label = "here";
    assert_true(policy_read(arena, ARENA_NEW(arena, struct config), policy, &err));
    return comparison_start(arena, policy, host);
}

static bool is_asked(const struct rows *asked, const char *name)
{
    for (size_t i = 0; i < asked->count; i++)
        if (text_equal(asked->items[i].name, name))
            return true;
    return asked->count == 0;
}

/* Looks after every round, and runs only what is undecided. */
static struct verdict compare(struct arena *arena, struct random *random, struct machine machine)
{
    struct comparison comparison = start(arena);
    struct rows asked = { 0 };

    for (size_t round = 0; round < machine.limit; round++) {
        struct rows sides[2] = { 0 };

        for (size_t i = 0; i < SERIES; i++) {
            for (size_t side = 0; side < 2 && is_asked(&asked, names[i]); side++) {
                double level = side == 1 && i == 0 ? machine.slowdown : 1;
                struct row row = time_of(names[i], 1000 * level * exp(machine.noise(random, i)));

                rows_add(arena, &sides[side], &row);
            }
        }
        comparison_add(&comparison, &sides[0], &sides[1], asked.count ? &asked : NULL);
        asked = (struct rows){ 0 };
        if (comparison_is_settled(&comparison, arena, &asked))
            break;
    }
    return comparison_verdict(&comparison);
}

static void check_agreement(const struct finding *finding)
{
    assert_true(finding->ci_low <= finding->ratio && finding->ratio <= finding->ci_high);
    assert_int_equal(finding->status == STATUS_REGRESSED,
                     finding->ratio >= 1 + finding->smallest_detectable);
    if (finding->status == STATUS_REGRESSED)
        assert_true(finding->ci_low > 1 && finding->p_value < 0.05);
    if (finding->status == STATUS_UNCHANGED)
        assert_true(finding->ratio < 1.05 && finding->ci_high <= 1.25);
}

/* Of 200 comparisons. */
static int count_outcomes(struct machine machine, enum outcome outcome)
{
    struct random random = random_seeded(1);
    int count = 0;

    for (int trial = 0; trial < 200; trial++) {
        struct arena arena = { 0 };
        struct verdict verdict = compare(&arena, &random, machine);

        assert_int_equal(verdict.compared, SERIES);
        for (size_t i = 0; i < verdict.count; i++)
            check_agreement(&verdict.results[i].finding);
        count += verdict.outcome == outcome;
        arena_release(&arena);
    }
    return count;
}

static void five_quiet_rounds_tell_ten_percent_from_nothing(void **state)
{
    (void)state;
    assert_in_range(count_outcomes((struct machine){ quiet, 1, 5 }, OUTCOME_PASS), 198, 200);
    assert_in_range(count_outcomes((struct machine){ quiet, 1.1, 5 }, OUTCOME_FAIL), 195, 200);
}

static void stalls_neither_raise_alarms_nor_hide_a_slowdown(void **state)
{
    (void)state;
    assert_in_range(count_outcomes((struct machine){ busy, 1, 40 }, OUTCOME_FAIL), 0, 3);
    assert_in_range(count_outcomes((struct machine){ busy, 1.25, 40 }, OUTCOME_FAIL), 190, 200);
}

static void two_modes_are_no_regression(void **state)
{
    (void)state;
    assert_in_range(count_outcomes((struct machine){ bimodal, 1, 30 }, OUTCOME_FAIL), 0, 3);
}

static void a_lasting_difference_under_the_smallest_change_passes(void **state)
{
    (void)state;
    assert_in_range(count_outcomes((struct machine){ quiet, 1.025, 50 }, OUTCOME_FAIL), 0, 2);
}

static void a_filter_that_selects_nothing_decides_nothing(void **state)
{
    struct comparison comparison = start(*state);
    struct row base = time_of("a", 1000);
    struct rows none = { 0 };

    for (int round = 0; round < 3; round++) {
        struct row head = time_of("a", round == 1 ? 900 : 2000);

        comparison_add(&comparison, &(struct rows){ &base, 1 }, &(struct rows){ &head, 1 }, NULL);
    }
    for (int round = 0; round < 10; round++)
        comparison_add(&comparison, &none, &none, &(struct rows){ &base, 1 });
    assert_int_equal(comparison_verdict(&comparison).by_status[STATUS_SUSPECT], 1);
}

static void the_estimate_is_yuens(void **state)
{
    const struct paired_difference differences[] = { { 9, 0 }, { 1, 0 },  { 2, 0 },
                                                     { 4, 0 }, { -7, 0 }, { 5, 0 } };
    struct paired_estimate estimate = stats_paired_estimate(*state, differences, 6);

    /* Clipped, they are 1, 1, 2, 4, 5 and 5, whose squared deviations sum to 18. */
    assert_near(estimate.centre, 3, 1e-12);
    assert_near(stats_paired_error(&estimate), sqrt(18.0 / (4 * 3)), 1e-12);
    assert_near(estimate.freedom, 3, 0);
}

static void a_disturbed_pair_counts_less(void **state)
{
    const struct paired_difference differences[] = { { 0, 1 }, { 0, 1 }, { 21, 19 } };

    assert_near(stats_paired_estimate(*state, differences, 3).centre, 1, 1e-12);
}

static double freedom_lent(double spread)
{
    struct paired_estimate estimates[20];
    struct paired_estimate *all[20];

    for (size_t i = 0; i < COUNT_OF(all); i++) {
        estimates[i] = (struct paired_estimate){ 5, 0, i % 2 ? spread : 1, 4 };
        all[i] = &estimates[i];
    }
    stats_paired_moderate(all, COUNT_OF(all));
    return estimates[0].freedom - 4;
}

static void only_a_suite_of_like_noise_lends_much(void **state)
{
    (void)state;
    assert_true(freedom_lent(1) > 10);
    assert_true(freedom_lent(1000) < 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(five_quiet_rounds_tell_ten_percent_from_nothing),
        cmocka_unit_test(stalls_neither_raise_alarms_nor_hide_a_slowdown),
        cmocka_unit_test(two_modes_are_no_regression),
        cmocka_unit_test(a_lasting_difference_under_the_smallest_change_passes),
        ARENA_TEST(a_filter_that_selects_nothing_decides_nothing),
        ARENA_TEST(the_estimate_is_yuens),
        ARENA_TEST(a_disturbed_pair_counts_less),
        cmocka_unit_test(only_a_suite_of_like_noise_lends_much),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
