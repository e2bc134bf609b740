/* How further runs of the commit under test settle a finding, and what its reason then says. */
#include "tests/unit/support/unit.h"

#include "tests/unit/support/made_suite.h"

/* A letter for each run: F fails at once, s is a suspect, . is clean and - lacks the series. */
static struct finding after_runs(struct arena *arena, const char *runs)
{
    size_t count = 0;

    while (runs[count])
        count++;
    struct made_suite made = make_suite(arena, (struct recipe){ 6, 60, count, 0.02, 0, 3 });

    for (size_t run = 0; run < count; run++) {
        made_row(&made, 0, 60 + run)->value = runs[run] == 'F' ? 150 : runs[run] == 's' ? 113 : 100;
        if (runs[run] == '-')
            made.suite.series[0].head[run] = NULL;
    }
    return made_judge(&made)[0];
}

static void further_runs_confirm_or_clear(void **state)
{
    static const struct {
        const char *runs;
        enum status status;
    } cases[] = {
        { "s", STATUS_SUSPECT },     { "ss", STATUS_REGRESSED },  { "s.", STATUS_UNCHANGED },
        { ".s", STATUS_UNCHANGED },  { "s.s", STATUS_REGRESSED }, { "s..", STATUS_UNCHANGED },
        { "FF..", STATUS_SUSPECT },  { "F", STATUS_REGRESSED },   { "F.", STATUS_SUSPECT },
        { "F..", STATUS_UNCHANGED }, { "FF.", STATUS_REGRESSED }, { "F.F", STATUS_REGRESSED },
        { ".F", STATUS_SUSPECT },    { "..F", STATUS_UNCHANGED }, { "s-", STATUS_SUSPECT },
        { "-s", STATUS_SUSPECT },    { "s-s", STATUS_REGRESSED }, { "sF", STATUS_REGRESSED },
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (after_runs(*state, cases[i].runs).status != cases[i].status)
            fail_msg("%s: %s", cases[i].runs, after_runs(*state, cases[i].runs).reason);
}

static void reasons_give_the_numbers_that_decided(void **state)
{
    static const char *const cases[][2] = {
        { "s", "15% slower than the last 10 runs; noise alone can reach *%, but one run can be an "
               "outlier, so a second must agree" },
        { "ss", "15% slower than the last 10 runs; noise alone can reach *% over 2 runs" },
        { "s.", "8% slower than the last 10 runs; noise alone can reach *%, and the 2 runs do not "
                "agree on more" },
        { "F", "52% slower than the last 10 runs; noise alone can reach *%" },
        { "F.", "27% slower than the last 10 runs; the 2 runs disagree too much, so another must "
                "decide" },
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!text_matches(cases[i][1], after_runs(*state, cases[i][0]).reason))
            fail_msg("%s", after_runs(*state, cases[i][0]).reason);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(further_runs_confirm_or_clear),
        ARENA_TEST(reasons_give_the_numbers_that_decided),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
