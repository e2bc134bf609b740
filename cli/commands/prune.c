#include "store/prune.h"
#include "base/escape.h"
#include "base/number.h"
#include "base/timestamp.h"
#include "cli/command.h"
#include "cli/console.h"
#include <inttypes.h>

#define CHOICES "--samples, --pull-requests, --verdicts or --reports"
#define DEFAULT_AGE "90d"

struct prune_options {
    bool samples;
    bool pull_requests;
    bool verdicts;
    bool reports;
    const char *older_than;
    bool yes;
};

static bool read_age(struct arena *arena, const char *text, int64_t *before, struct error *err)
{
    /* A bare number counts days. */
    if (timestamp_parse_age(text, before) ||
        timestamp_parse_age(arena_printf(arena, "%sd", text), before) ||
        timestamp_parse(text, before))
        return true;
    error_record(err, ERROR_USAGE, "--older-than \"%s\" is neither an age nor a date", text);
    return error_hint(err, "write it as 90d, 12w, 1y or 2024-05-01");
}

static void show_progress(int64_t done)
{
    console_progress("pruned %" PRId64 " runs and verdicts", done);
}

static void report(struct context *context, const struct pruning *pruning,
                   const struct pruned *pruned, const char *verb)
{
    struct buf *out = &context->out;

    buf_printf(out, "in %s, before %.10s:\n", terminal_text(context->arena, pruning->repo),
               text_or(timestamp_text(context->arena, pruning->before), "1970-01-01"));
    if (pruning->pull_requests)
        buf_printf(out, "  %s %" PRId64 " pull-request run%s with %" PRId64 " row%s\n", verb,
                   pruned->runs, text_plural((size_t)pruned->runs), pruned->rows,
                   text_plural((size_t)pruned->rows));
    if (pruning->samples)
        buf_printf(out, "  %s the samples of %" PRId64 " run%s (%s)\n", verb, pruned->thinned_runs,
                   text_plural((size_t)pruned->thinned_runs),
                   number_with_unit(context->arena, (double)pruned->sample_bytes, "bytes"));
    if (pruning->verdicts)
        buf_printf(out, "  %s %" PRId64 " verdict%s (%s)\n", verb, pruned->verdicts,
                   text_plural((size_t)pruned->verdicts),
                   number_with_unit(context->arena, (double)pruned->verdict_bytes, "bytes"));
    if (pruning->reports || pruned->reports)
        buf_printf(out, "  %s %" PRId64 " kept report%s (%s)\n", verb, pruned->reports,
                   text_plural((size_t)pruned->reports),
                   number_with_unit(context->arena, (double)pruned->report_bytes, "bytes"));
}

static bool run(struct context *context, const void *given, struct error *err)
{
    const struct prune_options *options = given;
    struct pruning pruning = { .samples = options->samples,
                               .pull_requests = options->pull_requests,
                               .verdicts = options->verdicts,
                               .reports = options->reports,
                               .progress = show_progress };
    struct environment *environment;
    struct store *store;
    struct pruned pruned;
    bool is_chosen =
        options->samples || options->pull_requests || options->verdicts || options->reports;

    if (!is_chosen) {
        if (options->yes)
            return error_set(err, ERROR_USAGE, "--yes needs " CHOICES);
        pruning.samples = pruning.pull_requests = pruning.verdicts = pruning.reports = true;
    }
    if (!read_age(context->arena, options->older_than, &pruning.before, err) ||
        !context_environment(context, &environment, err) || !context_store(context, &store, err))
        return false;
    pruning.repo = environment->run.repo;
    if (!store_plan_pruning(store, context->arena, &pruning, &pruned, err) ||
        (options->yes && !store_prune(store, context->arena, &pruning, &pruned, err)))
        return false;
    report(context, &pruning, &pruned, options->yes ? "removed" : "would remove");
    if (!options->yes)
        buf_printf(&context->out, "nothing was removed; to do it, add --yes%s\n",
                   is_chosen ? "" : " with " CHOICES);
    return true;
}

#define OPTIONS struct prune_options

static const struct option options[] = {
    FLAG_OPTION("samples", OPTIONS, samples, "drop raw samples; value, n and stddev stay"),
    FLAG_OPTION("pull-requests", OPTIONS, pull_requests, "drop the runs of pull requests"),
    FLAG_OPTION("verdicts", OPTIONS, verdicts, "drop the stored verdicts"),
    FLAG_OPTION("reports", OPTIONS, reports, "drop the reports that ingest kept"),
    TEXT_OPTION("older-than", OPTIONS, older_than, "AGE",
                "30d, 12w, 1y or a date (default: " DEFAULT_AGE ")"),
    FLAG_OPTION("yes", OPTIONS, yes, "remove them, instead of only reporting"),
    END_OF_OPTIONS,
};

static const OPTIONS defaults = { .older_than = DEFAULT_AGE };

const struct command prune_command = {
    .name = "prune",
    .summary = "drop old samples, pull-request runs, verdicts or reports",
    .usage = "[--samples] [--pull-requests] [--verdicts] [--reports] [OPTION...]",
    .description = "Makes room in one repository, and only reports until it is given --yes.\n"
                   "No value of a baseline is ever removed, nor are acceptances or\n"
                   "the runs of a pull request that has an acceptance.",
    .examples = "benchgate prune\n"
                "benchgate prune --pull-requests --older-than 30d --yes\n"
                "benchgate prune --samples --verdicts --older-than 2024-01-01 --yes",
    .takes = TAKES_DB,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
