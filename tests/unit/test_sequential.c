#include "tests/unit/support/unit.h"

#include <math.h>

#include "stats/random.h"
#include "stats/sequential.h"

enum { ROUNDS = 200 };

/* A run on a busy machine: some noise always, and one time in six a long stall. */
static double busy_run(struct random *random)
{
    double stall = random_below(random, 6) == 0 ? 2 * random_uniform(random) : 0;

    return 0.05 * random_normal(random) + stall;
}

/* The round after which a look first shows a centre above 0, or 0 if none does. */
static size_t rounds_to_show(struct random *random, double centre, double level)
{
    double values[ROUNDS];

    for (size_t count = 1; count <= ROUNDS; count++) {
        double head = busy_run(random);

        values[count - 1] = centre + head - busy_run(random);
        if (stats_shown_above((struct differences){ values, count }, 0, level))
            return count;
    }
    return 0;
}

static void looking_after_every_round_keeps_the_level(void **state)
{
    struct random random = random_seeded(1);
    int false_alarms = 0;

    (void)state;
    for (int trial = 0; trial < 300; trial++)
        false_alarms += rounds_to_show(&random, 0, 0.1) > 0;
    assert_in_range(false_alarms, 1, 30);
}

static void ten_percent_is_shown_despite_stalls(void **state)
{
    struct random random = random_seeded(2);

    (void)state;
    for (int trial = 0; trial < 100; trial++)
        assert_in_range(rounds_to_show(&random, log(1.1), 0.01), 8, 150);
}

static void few_pairs_bound_nothing(void **state)
{
    const double values[] = { 0.7, 0.7, 0.7 };
    struct interval interval = stats_anytime_interval((struct differences){ values, 3 }, 0.01);

    (void)state;
    assert_true(interval.low == -INFINITY && interval.high == INFINITY);
}

static void the_interval_agrees_with_the_test(void **state)
{
    struct random random = random_seeded(3);
    size_t count = 5000;
    double *values = ARENA_ARRAY(*state, double, count);
    struct differences differences = { values, count };

    for (size_t i = 0; i < count; i++)
        values[i] = 0.1 + 0.05 * random_normal(&random);

    struct interval interval = stats_anytime_interval(differences, 0.01);

    assert_near(interval.low, 0.097, 0.003);
    assert_near(interval.high, 0.103, 0.003);
    assert_true(stats_shown_above(differences, interval.low, 0.01));
    assert_false(stats_shown_above(differences, interval.low + 1e-5, 0.01));
    assert_true(stats_shown_below(differences, interval.high, 0.01));
    assert_near(stats_anytime_p(differences), 0, 1e-100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(looking_after_every_round_keeps_the_level),
        cmocka_unit_test(ten_percent_is_shown_despite_stalls),
        cmocka_unit_test(few_pairs_bound_nothing),
        ARENA_TEST(the_interval_agrees_with_the_test),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
