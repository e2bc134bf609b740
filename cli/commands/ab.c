#include <limits.h>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/judging/judging.h"
#include "cli/pairing.h"
#include "cli/sources.h"

struct ab_options {
    const char *base;
    const char *head;
    const char *output;
    const char *base_output;
    const char *head_output;
    const char *measure;
    double time_limit;
    int max_rounds;
    int warmup;
    int seed;
    const char *format;
    bool all;
    bool strict;
};

static const struct ab_options defaults = {
    .measure = "auto",
    .time_limit = 600,
    .max_rounds = ROW_SAMPLE_LIMIT,
    .warmup = WARMUP_IF_NEEDED,
    .seed = SEED_FROM_CLOCK,
    .format = "text",
};

#define AB struct ab_options

static const struct option options[] = {
    TEXT_OPTION("base", AB, base, "CMD", "the shell command to compare against"),
    TEXT_OPTION("head", AB, head, "CMD", "the shell command under test"),
    TEXT_OPTION("output", AB, output, "PATH", "the file or folder of results that they write"),
    TEXT_OPTION("base-output", AB, base_output, "PATH", "the same, for the base alone"),
    TEXT_OPTION("head-output", AB, head_output, "PATH", "the same, for the head alone"),
    CHOICE_OPTION("measure", AB, measure, MEASURE_NAMES, "what to compare"),
    NUMBER_OPTION("time-limit", AB, time_limit, "SECONDS", 0.001, 1e7,
                  "stop undecided after this (default: 600)"),
    INTEGER_OPTION("max-rounds", AB, max_rounds, 1, ROW_SAMPLE_LIMIT,
                   "or after this many rounds (default: 10000)"),
    INTEGER_OPTION("warmup", AB, warmup, 0, ROW_SAMPLE_LIMIT,
                   "rounds to discard (default: 1, if needed)"),
    INTEGER_OPTION("seed", AB, seed, 0, INT_MAX, "fixes the random order"),
    CHOICE_OPTION("format", AB, format, "text|json|markdown", "the kind of report"),
    FLAG_OPTION("all", AB, all, "list every series, also those not gated"),
    FLAG_OPTION("strict", AB, strict, "exit with 4 when nothing was decided"),
    END_OF_OPTIONS,
};

static bool choose_measure(const struct context *context, const struct ab_options *chosen,
                           enum measure *out, struct error *err)
{
    bool base_writes = chosen->output || chosen->base_output;
    bool head_writes = chosen->output || chosen->head_output;
    bool reads = base_writes || head_writes || context->shared.source;

    measure_parse(chosen->measure, out);
    if (reads && *out == MEASURE_AUTO)
        *out = MEASURE_OUTPUT;
    if (reads && *out != MEASURE_OUTPUT)
        return error_set(err, ERROR_USAGE, "--measure %s reads no results, so it cannot go with %s",
                         chosen->measure, context->shared.source ? "--source" : "an output path");
    return true;
}

static const struct host *this_host(struct context *context)
{
    const struct host *unknown = ARENA_NEW(context->arena, struct host);
    struct row row = { .run = ARENA_NEW(context->arena, struct provenance), .host = unknown };

    environment_stamp_hosts(context->arena, context->shared.overrides.host,
                            &(struct rows){ &row, 1 });
    return row.host;
}

static bool run(struct context *context, const void *given, struct error *err)
{
    const struct ab_options *chosen = given;
    struct ingest_options reading;
    struct policy policy;
    struct strings notes = { 0 };
    enum measure measure;

    if (!chosen->base || !chosen->head)
        return error_set(err, ERROR_USAGE, "both --base and --head need a command");
    if (!choose_measure(context, chosen, &measure, err) ||
        !context_ingest_options(context, &reading, err) ||
        !context_policy_in_force(context, &policy, &notes, err))
        return false;

    struct measured_command common = { .measure = measure, .ingest = &reading };

    if (measure == MEASURE_INSTRUCTIONS && !instructions_choose_counter(&common.counter, err))
        return false;

    struct turns turns = { .commands = { common, common },
                           .warmup_rounds = chosen->warmup,
                           .round_limit = (size_t)chosen->max_rounds,
                           .time_limit = chosen->time_limit,
                           .seed = chosen->seed };

    for (size_t side = 0; side < SIDE_COUNT; side++) {
        bool is_base = side == SIDE_BASE;

        turns.commands[side].side = side_name(side);
        turns.commands[side].text = is_base ? chosen->base : chosen->head;
        turns.commands[side].output =
            text_or(is_base ? chosen->base_output : chosen->head_output, chosen->output);
    }

    struct comparison comparison = comparison_start(context->arena, &policy, this_host(context));
    struct round_judge judge = pairing_judge(&comparison);
    struct turns_result result;

    if (!turns_run(context->arena, &turns, &judge, &console_display, &result, err))
        return false;
    console_progress_done();

    struct verdict verdict = pairing_verdict(context->arena, &comparison, &turns, &result);

    for (size_t i = 0; i < notes.count; i++)
        strings_add(context->arena, &verdict.notes, notes.items[i]);
    verdict.base.label = chosen->base;
    verdict.head.label = chosen->head;
    print_verdict(context, &verdict, chosen->format, chosen->all);
    exit_with_outcome(context, verdict.outcome, chosen->strict);
    return true;
}

const struct command ab_command = {
    .name = "ab",
    .summary = "compare two commands by running them in turns on this machine",
    .usage = "--base CMD --head CMD [OPTION...]",
    .description = "Runs both shell commands round after round, in random order, and reads the\n"
                   "benchmark results that they print or write; commands that print none are\n"
                   "timed. It stops as soon as every benchmark is shown to have regressed or not,\n"
                   "or at the time limit. The policy, the report and the exit status are those of\n"
                   "compare. No database is needed.",
    .examples =
        "benchgate ab --base old/build/app --head build/app\n"
        "benchgate ab --base 'cd old && go test -bench .' --head 'go test -bench .'\n"
        "benchgate ab --base 'old/bench -o r.json' --head './bench -o r.json' --output r.json",
    .takes = TAKES_INPUT | TAKES_CONFIG,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
