#include "tests/unit/support/unit.h"

#include <math.h>

#include "stats/descriptive.h"
#include "stats/random.h"
#include "stats/shared_noise.h"
#include "stats/shifts.h"

enum { LENGTH = 100, TRIALS = 200 };

static double *noise(struct arena *arena, struct random *random, double deviation)
{
    double *values = ARENA_ARRAY(arena, double, LENGTH);

    for (size_t i = 0; i < LENGTH; i++)
        values[i] = deviation * random_normal(random);
    return values;
}

static void add_step(double *values, size_t start, double size)
{
    for (size_t i = start; i < LENGTH; i++)
        values[i] += size;
}

static struct shifts shifts_of(struct arena *arena, const double *values, size_t count)
{
    struct segments segments = stats_segment(arena, values, count, NULL);

    return stats_shifts(arena, values, NULL, &segments);
}

static void outliers_and_second_modes_are_not_steps(void **state)
{
    struct random random = random_seeded(1);
    size_t reports = 0;

    for (int trial = 0; trial < TRIALS; trial++) {
        double *values = noise(*state, &random, 0.02);

        for (size_t i = 0; i < LENGTH; i++)
            values[i] += random_below(&random, trial % 2 ? 3 : 12) == 0 ? 0.5 : 0;
        reports += shifts_of(*state, values, LENGTH).count;
    }
    assert_in_range(reports, 0, TRIALS / 20);
}

static void a_step_is_found_once_with_honest_ranges(void **state)
{
    struct random random = random_seeded(2);
    int found = 0;
    int placed = 0;
    int sized = 0;

    for (int trial = 0; trial < TRIALS; trial++) {
        double *values = noise(*state, &random, 0.05);

        add_step(values, 60, 0.15);

        struct shifts shifts = shifts_of(*state, values, LENGTH);
        const struct shift *step = shifts.items;

        if (shifts.count != 1 || step->is_drift)
            continue;
        found++;
        placed += step->earliest <= 60 && 60 <= step->latest;
        sized += fabs(step->after - step->before - 0.15) <= step->margin;
    }
    assert_in_range(found, TRIALS * 90 / 100, TRIALS);
    assert_in_range(placed, found * 90 / 100, found);
    assert_in_range(sized, found * 90 / 100, found);
}

static void a_slope_is_one_drift(void **state)
{
    struct random random = random_seeded(3);
    int found = 0;

    for (int trial = 0; trial < TRIALS; trial++) {
        double *values = noise(*state, &random, 0.02);

        for (size_t i = 20; i < 80; i++)
            add_step(values, i, 0.2 / 60);

        struct shifts shifts = shifts_of(*state, values, LENGTH);

        found += shifts.count == 1 && shifts.items->is_drift &&
                 fabs(shifts.items->after - shifts.items->before - 0.2) < 0.03;
    }
    assert_in_range(found, TRIALS * 90 / 100, TRIALS);
}

static void an_exact_step_has_no_margin(void **state)
{
    const double values[] = { 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2 };
    struct shifts shifts = shifts_of(*state, values, COUNT_OF(values));

    assert_int_equal(shifts.count, 1);
    assert_int_equal(shifts.items->earliest, 7);
    assert_int_equal(shifts.items->latest, 7);
    assert_near(shifts.items->margin, 0, 0);
    assert_int_equal(shifts_of(*state, values, 1).count, 0);
}

static void each_sequence_loses_its_own_share_of_the_runner(void **state)
{
    struct random random = random_seeded(4);
    const double *runner = noise(*state, &random, 0.2);
    size_t times[LENGTH];
    struct sequence sequences[8];
    struct panel panel = { sequences, COUNT_OF(sequences), LENGTH };

    for (size_t i = 0; i < LENGTH; i++)
        times[i] = i;
    for (size_t s = 0; s < panel.count; s++) {
        sequences[s] = (struct sequence){ noise(*state, &random, 0.01), times, LENGTH };
        for (size_t i = 0; i < LENGTH; i++)
            sequences[s].values[i] += runner[i] * 0.2 * (double)s;
    }
    add_step(sequences[7].values, 40, 0.1);
    assert_int_equal(stats_remove_shared_noise(*state, &panel).segments.count, 1);
    for (size_t s = 0; s < 7; s++)
        assert_near(stats_stddev(sequences[s].values, LENGTH), 0.01, 0.01);

    struct shifts shifts = shifts_of(*state, sequences[7].values, LENGTH);

    assert_int_equal(shifts.count, 1);
    assert_int_equal(shifts.items->start, 40);
    assert_near(shifts.items->after - shifts.items->before, 0.1, 0.02);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(outliers_and_second_modes_are_not_steps),
        ARENA_TEST(a_step_is_found_once_with_honest_ranges),
        ARENA_TEST(a_slope_is_one_drift),
        ARENA_TEST(an_exact_step_has_no_margin),
        ARENA_TEST(each_sequence_loses_its_own_share_of_the_runner),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
