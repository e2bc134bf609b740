/* The literals were computed with NumPy and SciPy. */
#include "tests/unit/support/unit.h"

#include <math.h>
#include <stdlib.h>

#include "stats/bootstrap.h"
#include "stats/random.h"
#include "stats/student.h"

static const double eight[] = { 12.1, 9.4, 15.3, 11.0, 10.2, 13.7, 9.9, 30.5 };
static const double five[] = { 14.2, 16.9, 15.1, 18.4, 13.3 };

static void summaries_agree_with_numpy(void **state)
{
    const double *sorted = stats_sorted_copy(*state, eight, 8);

    assert_near(stats_quantile(sorted, 8, 0), 9.4, 0);
    assert_near(stats_quantile(sorted, 8, 0.1), 9.75, 1e-12);
    assert_near(stats_median(sorted, 8), 11.55, 1e-12);
    assert_near(stats_quantile(sorted, 8, 0.93), 23.052, 1e-12);
    assert_near(stats_quantile(sorted, 8, 1), 30.5, 0);
    assert_near(stats_mean(eight, 8), 14.0125, 1e-12);
    assert_near(stats_stddev(eight, 8), 6.959564333655212, 1e-12);
}

static void summaries_hold_at_the_edges(void **state)
{
    (void)state;
    assert_true(isnan(stats_median(eight, 0)) && isnan(stats_mean(eight, 0)));
    assert_true(isnan(stats_stddev(eight, 1)));
    assert_near(stats_stddev((double[]){ 0.1, 0.1, 0.1 }, 3), 0, 0);
    assert_near(stats_stddev((double[]){ 1e15 + 1, 1e15 + 2, 1e15 + 3 }, 3), 1, 0);
    assert_near(stats_median((double[]){ 1.5e308, 1.7e308 }, 2), 1.6e308, 1e294);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void sorting_and_selecting_agree_with_qsort(void **state)
{
    struct random random = random_seeded(1);

    for (size_t count = 1; count < 400; count++) {
        double *values = ARENA_ARRAY(*state, double, count);
        double share = random_uniform(&random);

        for (size_t i = 0; i < count; i++)
            values[i] = (double)(count % 5 ? random_below(&random, count % 3 ? count : 3) : i);
        double *expected = arena_copy(*state, values, count, sizeof(double));

        qsort(expected, count, sizeof(double), ascending);
        assert_memory_equal(stats_sorted_copy(*state, values, count), expected,
                            count * sizeof(double));
        assert_near(stats_select_quantile(values, count, share),
                    stats_quantile(expected, count, share), 0);
    }
}

static void the_t_distribution_agrees_with_scipy(void **state)
{
    (void)state;
    assert_near(stats_t_tail(2.5, 7.3), 0.019825117332800207, 1e-12);
    assert_near(stats_t_tail(50, 30) / 9.357708829611422e-31, 1, 1e-9);
    assert_near(stats_t_tail(-1, 1), 0.75, 1e-12);
    assert_near(stats_t_tail(3, INFINITY), 0.0013498980316300933, 1e-14);
    assert_near(stats_t_critical(0.025, 4), 2.7764451051977996, 1e-9);
    assert_near(stats_t_critical(1e-6, 2.5), 220.17342917823692, 1e-4);
    assert_near(stats_t_critical(0.001, INFINITY), 3.090232306167813, 1e-9);
    assert_true(isnan(stats_t_tail(1, 0)) && isnan(stats_t_critical(0.1, NAN)));
    assert_near(stats_level_per_test(0.05, 26), 0.0019708742865489626, 1e-15);
}

static void welch_and_prediction_agree_with_scipy(void **state)
{
    struct welch test = stats_welch(stats_moments(eight, 8), stats_moments(five, 5), 0.95);
    struct interval next = stats_prediction_interval(stats_moments(eight, 8), 0.95);

    (void)state;
    assert_near(test.p_value, 0.5658733297780417, 1e-10);
    assert_near(test.freedom, 8.802537559795708, 1e-10);
    assert_near(test.standard_error, 2.6278968709379966, 1e-12);
    assert_near(test.interval.low, -4.397605927509348, 1e-7);
    assert_near(test.interval.high, 7.532605927509346, 1e-7);
    assert_near(next.low, -3.442524160791347, 1e-7);
    assert_near(next.high, 31.467524160791346, 1e-7);
}

static void welch_has_an_answer_for_constant_sides(void **state)
{
    struct moments ones = { 3, 1, 0 };

    (void)state;
    assert_near(stats_welch(ones, ones, 0.95).p_value, 1, 0);
    assert_near(stats_welch(ones, (struct moments){ 3, 2, 0 }, 0.95).p_value, 0, 0);
    assert_true(isnan(stats_welch(ones, (struct moments){ 1, 2, NAN }, 0.95).p_value));
}

static struct ratio_estimate of_two_runs(struct sampled_run base, struct sampled_run head)
{
    return stats_bootstrap_ratio((struct sampled_side){ &base, 1 },
                                 (struct sampled_side){ &head, 1 },
                                 (struct resampling){ 50000, 1, 0.95 });
}

static void the_bootstrap_agrees_with_scipy(void **state)
{
    double base[40];
    double head[31];

    (void)state;
    for (size_t i = 0; i < 40; i++)
        base[i] = (double)(100 + i * 37 % 41);
    for (size_t i = 0; i < 31; i++)
        head[i] = (double)(120 + i * 29 % 53);
    struct ratio_estimate estimate = of_two_runs((struct sampled_run){ base, 40, NULL, 0 },
                                                 (struct sampled_run){ head, 31, NULL, 0 });

    assert_near(estimate.ratio, 1.2033195020746887, 1e-15);
    assert_near(estimate.sd, 0.05036855, 0.0005);
    assert_near(estimate.low, 1.1058823529411765, 0.004);
    assert_near(estimate.high, 1.3017241379310345, 0.004);
}

static void a_base_that_is_not_positive_has_no_ratio(void **state)
{
    struct sampled_run head = { five, 5, NULL, 0 };
    struct ratio_estimate sometimes =
        of_two_runs((struct sampled_run){ (double[]){ 0, 1, 1 }, 3, NULL, 0 }, head);

    (void)state;
    assert_true(
        isnan(of_two_runs((struct sampled_run){ (double[]){ 0 }, 1, NULL, 0 }, head).ratio));
    assert_true(sometimes.ratio == 15.1 && isnan(sometimes.sd) && isnan(sometimes.low));
}

struct shape {
    size_t runs;
    size_t launches;
    size_t samples; /* in a launch */
};

/* Each level that has several members adds noise of its own. */
static struct sampled_side simulate(struct arena *arena, struct shape shape, double level,
                                    struct random *random)
{
    struct sampled_run *runs = ARENA_ARRAY(arena, struct sampled_run, shape.runs);
    size_t *sizes = ARENA_ARRAY(arena, size_t, shape.launches);

    for (size_t run = 0; run < shape.runs; run++) {
        double *values = ARENA_ARRAY(arena, double, (shape.launches * shape.samples));
        double of_run = shape.runs > 1 ? 0.1 * random_normal(random) : 0;
        size_t count = 0;

        for (size_t launch = 0; launch < shape.launches; launch++) {
            double of_launch = shape.launches > 1 ? 0.05 * random_normal(random) : 0;

            for (sizes[launch] = 0; sizes[launch] < shape.samples; sizes[launch]++)
                values[count++] = level * exp(of_run + of_launch + 0.02 * random_normal(random));
        }
        runs[run] = (struct sampled_run){ values, count, sizes, shape.launches };
    }
    return (struct sampled_side){ runs, shape.runs };
}

static void bootstrap_intervals_cover_about_95_percent(void **state)
{
    static const struct shape shapes[] = { { 1, 1, 100 }, { 1, 6, 5 }, { 8, 1, 10 } };
    enum { TRIALS = 400 };
    struct random random = random_seeded(1);

    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        size_t covered = 0;

        for (uint64_t trial = 0; trial < TRIALS; trial++) {
            struct sampled_side base = simulate(*state, shapes[i], 100, &random);
            struct sampled_side head = simulate(*state, shapes[i], 130, &random);
            struct ratio_estimate estimate =
                stats_bootstrap_ratio(base, head, (struct resampling){ 300, trial, 0.95 });

            covered += estimate.low <= 1.3 && 1.3 <= estimate.high;
        }
        assert_in_range(covered, TRIALS * 92 / 100, TRIALS * 99 / 100);
    }
}

static void t_intervals_cover_about_95_percent(void **state)
{
    enum { TRIALS = 5000 };
    struct random random = random_seeded(1);
    size_t differences = 0;
    size_t predictions = 0;

    (void)state;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        double values[13];

        for (size_t i = 0; i < 13; i++)
            values[i] = i < 8 ? random_normal(&random) : 2 + 3 * random_normal(&random);
        struct interval difference =
            stats_welch(stats_moments(values, 7), stats_moments(values + 8, 5), 0.95).interval;
        struct interval next = stats_prediction_interval(stats_moments(values, 7), 0.95);

        differences += difference.low <= 2 && 2 <= difference.high;
        predictions += next.low <= values[7] && values[7] <= next.high;
    }
    assert_in_range(differences, TRIALS * 94 / 100, TRIALS * 96 / 100);
    assert_in_range(predictions, TRIALS * 94 / 100, TRIALS * 96 / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(summaries_agree_with_numpy),
        ARENA_TEST(summaries_hold_at_the_edges),
        ARENA_TEST(sorting_and_selecting_agree_with_qsort),
        ARENA_TEST(the_t_distribution_agrees_with_scipy),
        ARENA_TEST(welch_and_prediction_agree_with_scipy),
        ARENA_TEST(welch_has_an_answer_for_constant_sides),
        ARENA_TEST(the_bootstrap_agrees_with_scipy),
        ARENA_TEST(a_base_that_is_not_positive_has_no_ratio),
        ARENA_TEST(bootstrap_intervals_cover_about_95_percent),
        ARENA_TEST(t_intervals_cover_about_95_percent),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
