/* The literals were computed with NumPy and SciPy. */
#include "tests/unit/support/unit.h"

#include <math.h>
#include <stdlib.h>

#include "stats/bootstrap.h"
#include "stats/groups.h"
#include "stats/random.h"
#include "stats/student.h"

static const double eight[] = { 12.1, 9.4, 15.3, 11.0, 10.2, 13.7, 9.9, 30.5 };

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
}

/* With every resample enumerated, the logarithm of the median of these has that deviation. */
static void the_bootstrap_agrees_with_an_exact_enumeration(void **state)
{
    static const double five[] = { 14.2, 16.9, 15.1, 18.4, 13.3 };
    struct resampling how = { NULL, 1, 100000 };

    (void)state;
    assert_near(stats_bootstrap_error((struct sampled_run[]){ { .samples = five, .count = 5 },
                                                              { .samples = five, .count = 5 } },
                                      2, how),
                0.084650, 0.001);
    assert_near(stats_bootstrap_error((struct sampled_run[]){ { .samples = five, .count = 4 },
                                                              { .samples = five, .count = 4 } },
                                      2, how),
                0.069808, 0.001);
}

static void a_few_samples_err_no_more_than_their_mean(void **state)
{
    struct sampled_run run = { .unit = 1, .samples = (double[]){ 1, 1, 3, 3, 3 }, .count = 5 };

    (void)state;
    assert_near(stats_bootstrap_run(&run), sqrt(1.2 / 5), 1e-12);
}

static void a_run_without_usable_samples_has_its_stated_error(void **state)
{
    struct sampled_run run = { .error = 0.1, .samples = (double[]){ 0, 1, 1 }, .count = 3 };

    (void)state;
    assert_near(stats_bootstrap_run(&run), 0.1, 0.015);
    run.count = 1;
    assert_near(stats_bootstrap_run(&run), 0.1, 0);
}

static void runs_are_drawn_by_weight_and_in_no_order(void **state)
{
    struct sampled_run runs[] = { { .score = 0 }, { .score = 1 }, { .score = 100 } };
    struct sampled_run turned[] = { runs[2], runs[1], runs[0] };
    double error =
        stats_bootstrap_error(runs, 3, (struct resampling){ (double[]){ 9, 1, 0 }, 1, 20000 });

    (void)state;
    assert_near(error, 0.3, 0.01);
    assert_near(
        stats_bootstrap_error(turned, 3, (struct resampling){ (double[]){ 0, 1, 9 }, 1, 20000 }),
        error, 0);
}

static void a_step_does_not_disturb_the_offset_of_a_group(void **state)
{
    static const double scores[] = { 0, 0, 2, 0, 2, NAN, 0, 10, 10, 12, 10 };
    static const size_t groups[] = { 1, 1, 0, 1, 0, 2, 1, 1, 1, 0, 1 };
    const double *offsets = stats_group_offsets(*state, scores, groups, COUNT_OF(scores), 3);

    assert_true(offsets[0] == 2 && offsets[1] == 0 && offsets[2] == 0);
}

struct shape {
    size_t runs;
    size_t launches;
    size_t samples; /* in a launch */
};

/* Each level that has several members adds noise of its own. */
static struct sampled_run *simulate(struct arena *arena, struct shape shape, struct random *random)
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
                values[count++] = exp(of_run + of_launch + 0.02 * random_normal(random));
        }
        runs[run] = (struct sampled_run){ .score = log(stats_median(
                                              stats_sorted_copy(arena, values, count), count)),
                                          .samples = values,
                                          .count = count,
                                          .launch_sizes = sizes,
                                          .launch_count = shape.launches };
    }
    return runs;
}

static void the_bootstrap_finds_the_error_at_each_level(void **state)
{
    static const struct shape shapes[] = { { 1, 1, 100 }, { 1, 6, 5 }, { 8, 1, 10 } };
    enum { TRIALS = 400 };
    struct random random = random_seeded(1);

    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        double medians[TRIALS];
        double errors[TRIALS];

        for (size_t trial = 0; trial < TRIALS; trial++) {
            size_t count = shapes[i].runs;
            const struct sampled_run *runs = simulate(*state, shapes[i], &random);
            double *scores = ARENA_ARRAY(*state, double, count);

            for (size_t run = 0; run < count; run++)
                scores[run] = runs[run].score;
            medians[trial] = stats_select_median(scores, count);
            errors[trial] = stats_bootstrap_error(
                runs, count, (struct resampling){ NULL, count, BOOTSTRAP_RESAMPLES });
        }
        assert_near(stats_mean(errors, TRIALS) / stats_stddev(medians, TRIALS), 1, 0.25);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(summaries_agree_with_numpy),
        ARENA_TEST(summaries_hold_at_the_edges),
        ARENA_TEST(sorting_and_selecting_agree_with_qsort),
        ARENA_TEST(the_t_distribution_agrees_with_scipy),
        ARENA_TEST(the_bootstrap_agrees_with_an_exact_enumeration),
        ARENA_TEST(a_few_samples_err_no_more_than_their_mean),
        ARENA_TEST(a_run_without_usable_samples_has_its_stated_error),
        ARENA_TEST(runs_are_drawn_by_weight_and_in_no_order),
        ARENA_TEST(a_step_does_not_disturb_the_offset_of_a_group),
        ARENA_TEST(the_bootstrap_finds_the_error_at_each_level),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
