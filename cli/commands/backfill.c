#include <limits.h>

#include "cli/backfilling.h"
#include "cli/print.h"
#include "report/backfill.h"

struct backfill_options {
    struct suite_options suites;
    struct backfill_request request;
    const char *format;
};

static const struct backfill_options defaults = { .request.runs = 3 };

#define BACKFILL struct backfill_options

static const struct option options[] = {
    INTEGER_OPTION("commits", BACKFILL, request.commits, 1, INT_MAX,
                   "the newest N (default: 20, or all of a range)"),
    FLAG_OPTION("tags", BACKFILL, request.tags, "the tagged commits"),
    INTEGER_OPTION("runs", BACKFILL, request.runs, 1, ROW_SAMPLE_LIMIT,
                   "store the median of N runs (default: 3)"),
    FLAG_OPTION("again", BACKFILL, request.again, "also measure commits that are stored"),
    TEXT_OPTION("branch", BACKFILL, request.branch, "NAME", "the branch to store them under"),
    SUITE_OPTIONS(BACKFILL, "for each build and each run (default: 1800)"),
    CHOICE_OPTION("format", BACKFILL, format, "text|json|markdown", "default: text"),
    END_OF_OPTIONS,
};

static bool run(struct context *context, const void *data, struct error *err)
{
    const BACKFILL *given = data;
    struct backfill_request request = given->request;
    struct backfill backfill;

    request.suites = given->suites;
    request.range = context->operands.count ? context->operands.items[0] : NULL;
    if (!backfill_commits(context, &request, &backfill, err))
        return false;
    if (text_equal(given->format, "json"))
        backfill_json(&backfill, &context->out);
    else
        print_document(backfill_document(context->arena, &backfill), given->format, &context->out);
    return backfill_count(&backfill, BACKFILL_BROKEN) < backfill.count ||
           error_set(err, ERROR_INPUT, "none of the commits could be measured");
}

const struct command backfill_command = {
    .name = "backfill",
    .summary = "build, measure and store past commits",
    .usage = "[--commits N | RANGE | --tags] [OPTION...]",
    .description = "Builds each commit outside the working tree, by a [suite] or by --build and\n"
                   "--run, and stores its results under the commit's own date. It skips commits\n"
                   "that are stored for this class of machine, and goes on past broken ones.",
    .examples = "benchgate backfill --commits 50\n"
                "benchgate backfill v2.0..main --suite parser\n"
                "benchgate backfill --tags --build make --run 'build/bench --json'",
    .takes = TAKES_DB | TAKES_CONFIG | TAKES_INPUT,
    .max_operands = 1,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
