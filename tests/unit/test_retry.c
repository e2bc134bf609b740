#include "tests/unit/support/unit.h"

#include <stdlib.h>

#include "base/retry.h"
#include "base/timestamp.h"

static void retries_go_on_until_the_time_is_up(void **state)
{
    int tries = 0;

    (void)state;
    setenv("BENCHGATE_RETRY_SECONDS", "0.05", 1);

    struct retry retry = retry_start();
    double start = monotonic_seconds();

    assert_false(retry_wait(&retry, 1));
    while (retry_wait(&retry, 0))
        tries++;
    assert_true(monotonic_seconds() - start >= 0.05);
    assert_in_range(tries, 8, 12);

    setenv("BENCHGATE_RETRY_SECONDS", "0", 1);
    retry = retry_start();
    assert_false(retry_wait(&retry, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(retries_go_on_until_the_time_is_up) };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
