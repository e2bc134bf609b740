#include "tests/unit/support/made_suite.h"

#include <math.h>
#include <string.h>

#include "stats/random.h"
#include "tests/unit/support/unit.h"

size_t made_size(uint64_t seed)
{
    static const size_t sizes[] = { 1, 2, 6, 30 };

    return sizes[seed % COUNT_OF(sizes)];
}

struct row *made_row(const struct made_suite *made, size_t series, size_t run)
{
    return &made->rows[series * made->run_count + run];
}

static void add_run(struct made_suite *made, const struct recipe *recipe, size_t run,
                    struct random *random)
{
    static const struct host host = { .label = "ci" };
    double runner = recipe->runner_noise * random_normal(random);

    made->runs[run].sha = made->runs[run].run_id = arena_printf(made->arena, "%zu", run);
    made->suite.past_runs[run] = &made->runs[run];
    for (size_t i = 0; i < recipe->series; i++) {
        struct row *row = made_row(made, i, run);

        *row = (struct row){ .run = &made->runs[run],
                             .host = &host,
                             .metric = "median_ns",
                             .unit = "ns",
                             .value = 100 * exp(runner + recipe->noise * random_normal(random)),
                             .stddev = NAN };
        made->suite.series[i].past[run] = row;
    }
}

struct made_suite make_suite(struct arena *arena, struct recipe recipe)
{
    size_t runs = recipe.past + recipe.heads;
    struct random random = random_seeded(recipe.seed);
    struct made_suite made = {
        .arena = arena,
        .suite = { .series = ARENA_ARRAY(arena, struct suite_series, recipe.series),
                   .count = recipe.series,
                   .past_runs = ARENA_ARRAY(arena, const struct provenance *, runs),
                   .past_count = recipe.past,
                   .head_count = recipe.heads,
                   .assumed_noise = 0.05,
                   .family_size = recipe.series },
        .runs = ARENA_ARRAY(arena, struct provenance, runs),
        .rows = ARENA_ARRAY(arena, struct row, recipe.series * runs),
        .run_count = runs
    };

    for (size_t i = 0; i < recipe.series; i++) {
        const struct row **cells = ARENA_ARRAY(arena, const struct row *, runs);

        made.suite.series[i] = (struct suite_series){ .better = BETTER_LOWER,
                                                      .follows_runner = true,
                                                      .smallest_ratio = 1.05,
                                                      .past = cells,
                                                      .head = cells + recipe.past };
    }
    for (size_t run = 0; run < runs; run++)
        add_run(&made, &recipe, run, &random);
    return made;
}

void made_scale(const struct made_suite *made, size_t series, size_t first, size_t end,
                double factor)
{
    for (size_t run = first; run < end; run++)
        made_row(made, series, run)->value *= factor;
}

void made_step(const struct made_suite *made, size_t series, size_t first, double factor)
{
    made_scale(made, series, first, made->run_count, factor);
}

void made_host(const struct made_suite *made)
{
    static const struct host hosted = { .label = "ci", .runner_label = "hosted" };

    for (size_t i = 0; i < made->suite.count * made->run_count; i++)
        made->rows[i].host = &hosted;
}

static void check_finding(const struct finding *finding, enum better better)
{
    const double numbers[] = { finding->base,     finding->head,   finding->ratio,
                               finding->ratio_sd, finding->ci_low, finding->ci_high,
                               finding->p_value,  finding->noise,  finding->smallest_detectable };
    bool is_shown = finding->status == STATUS_REGRESSED || finding->status == STATUS_IMPROVED;
    bool went_up = (finding->status == STATUS_REGRESSED) == (better == BETTER_LOWER);

    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        assert_true(fabs(numbers[i]) != INFINITY);
    assert_null(strstr(finding->reason, "nan"));
    assert_null(strstr(finding->reason, "inf"));
    if (finding->status == STATUS_NEW)
        return;
    assert_true(finding->p_value >= 0 && finding->p_value <= (is_shown ? 0.05 : 1));
    if (isnan(finding->ratio) || finding->base <= 0)
        return;
    assert_true(finding->ratio == finding->head / finding->base);

    assert_true(finding->ci_low <= finding->ratio && finding->ratio <= finding->ci_high);
    if (is_shown)
        assert_true(went_up ? finding->ci_low > 1 : finding->ci_high < 1);

    bool excludes_one = finding->ci_low > 1 || finding->ci_high < 1;

    /* Far beyond any real measurement, scores are bounded and exponentials overflow. */
    if (fabs(finding->ci_low) > 1e9 || fabs(finding->ci_high) > 1e9 || fabs(finding->ratio) < 1e-9)
        return;
    assert_int_equal(excludes_one, finding->p_value < 0.05);
    if (finding->status == STATUS_UNCHANGED && finding->p_value < 0.05)
        assert_non_null(strstr(finding->reason, "a change counts from"));
}

struct finding *made_judge(const struct made_suite *made)
{
    struct finding *findings = judge_suite(made->arena, &made->suite);

    for (size_t i = 0; i < made->suite.count; i++)
        check_finding(&findings[i], made->suite.series[i].better);
    return findings;
}

size_t made_count(const struct made_suite *made, enum status status)
{
    const struct finding *findings = made_judge(made);
    size_t count = 0;

    for (size_t i = 0; i < made->suite.count; i++)
        count += findings[i].status == status;
    return count;
}
