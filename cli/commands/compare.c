#include "cli/command.h"
#include "cli/judging/judging.h"
#include "cli/judging/leads.h"
#include "cli/runtimes.h"

struct compare_options {
    const char *format;
    const char *runtimes;
    bool runs;
    bool all;
    bool strict;
};

static const struct compare_options defaults = { .format = "text" };

static const struct option options[] = {
    CHOICE_OPTION("format", struct compare_options, format, "text|json|markdown", "default: text"),
    FLAG_OPTION("runs", struct compare_options, runs, "each entry of a folder is a run"),
    FLAG_OPTION("all", struct compare_options, all, "show every series and metric"),
    FLAG_OPTION("strict", struct compare_options, strict, "exit 4 on inconclusive or no-baseline"),
    TEXT_OPTION("runtimes", struct compare_options, runtimes, "A,B",
                "compare two runtimes within one input"),
    END_OF_OPTIONS,
};

static bool run(struct context *context, const void *data, struct error *err)
{
    const struct compare_options *given = data;
    const struct strings *paths = &context->operands;
    struct judgement judgement;
    struct rows rows;

    if (paths->count != (given->runtimes ? 1 : 2))
        return error_set(err, ERROR_USAGE,
                         "\"compare\" takes BASE and HEAD, or one PATH with --runtimes");
    if (given->runtimes)
        return read_side(context, paths->items[0], given->runs, &rows, err) &&
               runtimes_show(context, &rows, given->runtimes, given->format, err);
    if (!judge_paths(context, paths->items[0], paths->items[1], given->runs, &judgement, err))
        return false;
    leads_fill(context, &judgement);
    exit_with_outcome(context, judgement.verdict.outcome,
                      given->strict || (judgement.verdict.is_unrelated && environment_is_ci()));
    print_verdict(context, &judgement.verdict, given->format, given->all);
    return true;
}

const struct command compare_command = {
    .name = "compare",
    .summary = "judge one set of results against another, with no database",
    .usage = "BASE HEAD [OPTION...]\n--runtimes A,B PATH [OPTION...]",
    .description =
        "Each side is any file or folder that \"ingest\" reads. A side is one run, unless\n"
        "its rows carry run ids or --runs is given. Exits 1 on \"fail\", and only then;\n"
        "in CI, exits 4 on \"inconclusive\".",
    .examples = "benchgate compare before.json after.json\n"
                "benchgate compare --runs results/main results/branch --format markdown\n"
                "benchgate compare --runtimes node,bun results.json",
    .takes = TAKES_CONFIG | TAKES_INPUT,
    .min_operands = 1,
    .max_operands = 2,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
