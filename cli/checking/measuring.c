#include "cli/checking/checking.h"

#include <inttypes.h>

#include "base/row_key.h"
#include "base/scratch.h"
#include "base/timestamp.h"
#include "cli/console.h"
#include "cli/pairing.h"
#include "cli/profiling.h"
#include "gate/baseline/acceptances.h"

/* The head's run is named as `ingest` would name it. The base's is never stored as a run. */
static bool describe_runs(struct context *context, struct check *check, struct error *err)
{
    struct arena *arena = context->arena;
    const struct sides *sides = &check->sides;
    struct row row = { .run = ARENA_NEW(arena, struct provenance),
                       .host = ARENA_NEW(arena, struct host) };

    context->environment->run.dirty = sides->sources.here.run.dirty;
    if (!environment_stamp(arena, context->environment,
                           arena_printf(arena, "%" PRId64, timestamp_now()),
                           &(struct rows){ &row, 1 }, err))
        return false;

    struct provenance *base = arena_copy(arena, row.run, 1, sizeof *row.run);

    base->run_id = arena_printf(arena, "%s-base", base->run_id);
    base->sha = sides->revisions[SIDE_BASE].sha;
    if (!text_equal(base->sha, row.run->sha))
        base->branch = sides->base.commit.branch;
    base->head_sha = NULL;
    base->dirty = false;
    base->pr = 0;
    check->runs[SIDE_BASE] = base;
    check->runs[SIDE_HEAD] = row.run;
    check->host = row.host;
    return acceptances_find(&sides->sources, row.run, &sides->base.commit, &(struct rows){ 0 },
                            &check->acceptances, err);
}

static struct comparison start_comparison(struct arena *arena, const struct check *check)
{
    struct comparison comparison = comparison_start(arena, &check->sides.base.policy, check->host);

    comparison.acceptances = check->acceptances;
    comparison.reads_comments = check->runs[SIDE_HEAD]->pr && check->sides.sources.forge;
    comparison.has_store = check->sides.sources.store != NULL;
    comparison.base.run = check->runs[SIDE_BASE];
    comparison.head.run = check->runs[SIDE_HEAD];
    comparison.sharing = 0;
    for (size_t i = 0; i < check->count; i++)
        comparison.sharing += !check->suites[i].is_skipped;
    return comparison;
}

static void add_paired_verdict(struct arena *arena, struct check *check,
                               const struct checked_suite *suite,
                               const struct comparison *comparison)
{
    struct verdict *verdict = ARENA_PUSH(arena, check->parts, check->part_count);

    *verdict = pairing_verdict(arena, comparison, &suite->result.turns, &suite->result.rounds);
    for (size_t i = 0; i < verdict->notes.count && check->count > 1; i++)
        verdict->notes.items[i] =
            arena_printf(arena, "suite %s: %s", suite->config->name, verdict->notes.items[i]);
    /* Both sides ran, so having nothing to compare is no clean slate. */
    if (verdict->outcome == OUTCOME_NO_BASELINE)
        verdict->outcome = OUTCOME_INCONCLUSIVE;
}

static void profile_regressions(struct context *context, const struct checked_suite *suite,
                                struct verdict *verdict)
{
    const struct build *builds = suite->result.builds;
    struct map benchmarks = { 0 };

    rows_index_benchmarks(context->arena, &suite->head, &benchmarks);
    profiling_add_leads(context,
                        (struct profiling){ .workshop = suite->job.workshop,
                                            .suite = suite->config,
                                            .builds = { builds[SIDE_BASE], builds[SIDE_HEAD] },
                                            .benchmark_count = benchmarks.count },
                        verdict->results, verdict->count);
}

static bool measure_suite(struct context *context, struct check *check, struct checked_suite *suite,
                          struct error *err)
{
    struct arena *arena = context->arena;
    struct comparison comparison = start_comparison(arena, check);
    struct round_judge judge = pairing_judge(&comparison);

    if (!suite_run(arena, &suite->job, &judge, &suite->result, err)) {
        check->failed = err->kind == ERROR_INPUT ? suite : NULL;
        return suite->config->name ? error_wrap(err, "suite \"%s\"", suite->config->name) : false;
    }
    if (suite->result.is_paired) {
        suite->head = rounds_rows(arena, &comparison.head, &comparison.head);
        comparison.base_own = suite->result.base_own;
        add_paired_verdict(arena, check, suite, &comparison);
        profile_regressions(context, suite, &check->parts[check->part_count - 1]);
        return true;
    }
    console_output(&suite->result.last_lines);
    if (suite->result.base_failure)
        console_warning("%s", suite->result.base_failure);
    suite->head = suite->result.head_alone;
    for (size_t i = 0; i < suite->head.count; i++) {
        suite->head.items[i].run = check->runs[SIDE_HEAD];
        suite->head.items[i].host = check->host;
    }
    return true;
}

bool check_measure(struct context *context, struct check *check, struct error *err)
{
    struct arena *arena = context->arena;
    struct ingest_options *ingest = ARENA_NEW(arena, struct ingest_options);
    struct map *taken = ARENA_NEW(arena, struct map);
    struct workshop *workshop = ARENA_NEW(arena, struct workshop);
    bool ok = context_ingest_options(context, ingest, err) && describe_runs(context, check, err);

    ingest->config = check->sides.base.policy.config;
    *workshop = (struct workshop){ check->sides.top, ingest, &console_display, taken };
    for (size_t i = 0; ok && i < check->count; i++) {
        check->suites[i].job.workshop = workshop;
        ok = suite_is_unaffected(arena, &check->suites[i].job, &check->suites[i].is_skipped, err);
    }
    for (size_t i = 0; ok && i < check->count; i++) {
        struct checked_suite *suite = &check->suites[i];
        struct arena builds = { 0 };

        ok = suite->is_skipped || (scratch_create(&builds, &suite->job.folder, err) &&
                                   measure_suite(context, check, suite, err));
        arena_release(&builds);
        rows_index_benchmarks(arena, &suite->head, taken);
    }
    console_progress_done();
    return ok;
}
