#include "report/backtest.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/judging/judging.h"
#include "cli/print.h"
#include "cli/sources.h"
#include "gate/runs.h"
#include "report/json/json.h"

struct backtest_options {
    const char *format;
    int limit;
    bool runs;
};

static const struct backtest_options defaults = { .format = "text", .limit = 200 };

static const struct option options[] = {
    CHOICE_OPTION("format", struct backtest_options, format, "text|json", "default: text"),
    INTEGER_OPTION("limit", struct backtest_options, limit, 1, 100000,
                   "how many commits to replay (default: 200)"),
    FLAG_OPTION("runs", struct backtest_options, runs, "each entry of a folder is a run"),
    END_OF_OPTIONS,
};

static bool is_on_branch(const struct row *row, const void *branch)
{
    return provenance_is_baseline(row->run) && (!branch || text_equal(branch, row->run->branch));
}

/* The store counts runs, and a commit may have many, so this reads on until there is no more. */
static bool read_stored(struct context *context, size_t limit, struct rows *out, struct error *err)
{
    struct history_query query = { .run_limit = limit + BASELINE_RUNS, .with_meta = true };

    for (size_t known = 0;; known = out->count, query.run_limit *= 4) {
        *out = (struct rows){ 0 };
        if (!context_read_history(context, &query, out, err))
            return false;
        if (out->count == known || backtest_has_enough(out, limit))
            return true;
    }
}

static bool read_history(struct context *context, const struct backtest_options *given,
                         struct rows *out, struct error *err)
{
    if (context->operands.count == 0)
        return read_stored(context, (size_t)given->limit, out, err);
    if (!read_side(context, context->operands.items[0], given->runs, out, err))
        return false;
    *out = rows_filter(context->arena, out, is_on_branch, context->shared.overrides.branch);
    return true;
}

static bool refuse_short_history(const struct context *context, struct error *err)
{
    error_record(err, ERROR_INPUT, "cannot replay a history in which no commit has a baseline");
    return error_hint(err, "it takes two commits measured on one host, pull requests apart; %s",
                      context->operands.count > 0
                          ? "give rows with run ids, or a folder of runs with --runs"
                          : "choose another history with --repo or --branch");
}

static void show_progress(size_t done, size_t total)
{
    console_progress("replaying commit %zu of %zu", done, total);
}

static bool run(struct context *context, const void *data, struct error *err)
{
    const struct backtest_options *given = data;
    struct policy policy;
    struct rows history;

    if (!context_policy(context, &policy, err) || !read_history(context, given, &history, err))
        return false;

    struct backtest backtest = backtest_run(
        context->arena, &(struct replay){ &history, &policy, (size_t)given->limit, show_progress });

    console_progress_done();
    if (backtest.commits == 0)
        return refuse_short_history(context, err);
    console_warnings(&backtest.warnings);
    if (text_equal(given->format, "json"))
        backtest_json(&backtest, &context->out);
    else
        print_document(backtest_document(context->arena, &backtest), "text", &context->out);
    return true;
}

const struct command backtest_command = {
    .name = "backtest",
    .summary = "replay a history to see what this policy would have done",
    .usage = "[PATH] [OPTION...]",
    .description =
        "Judges each commit of a history against those before it. Says how often the gate\n"
        "would have failed or asked for a re-run, on which commits, and whether each\n"
        "change lasted; then each series' noise and the smallest slowdown that it can\n"
        "catch. The history is the base branch's in the database, or else the one in PATH.",
    .examples = "benchgate backtest\n"
                "benchgate backtest --config stricter.ini --limit 50\n"
                "benchgate backtest history.csv --format json",
    .takes = TAKES_DB | TAKES_CONFIG | TAKES_COMMIT | TAKES_ENCODING,
    .max_operands = 1,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
