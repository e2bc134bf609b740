#include <limits.h>

#include "base/escape.h"
#include "ci/user.h"
#include "cli/command.h"
#include "store/set_aside.h"

struct set_aside_options {
    const char *reason;
    int attempt;
    bool undo;
};

static const char *outcome_in_words(bool undo, size_t changed)
{
    if (undo)
        return changed ? "counts again" : "was not set aside";
    return changed ? "is set aside" : "was set aside already";
}

static bool run(struct context *context, const void *given, struct error *err)
{
    const struct set_aside_options *options = given;
    struct arena *arena = context->arena;
    const char *reason = text_trim(arena, text_or(options->reason, ""));
    struct environment *environment;
    struct store *store;
    size_t changed;

    if (options->undo == (*reason != '\0'))
        return error_set(err, ERROR_USAGE, "give either --reason TEXT or --undo");
    if (!context_environment(context, &environment, err) || !context_store(context, &store, err))
        return false;

    struct set_aside aside = {
        .repo = environment->run.repo,
        .run_id = context->operands.items[0],
        .run_attempt = options->attempt,
        .reason = options->undo ? NULL : reason,
        .who = current_user(arena),
    };

    if (!store_set_aside(store, arena, &aside, &changed, err))
        return false;
    buf_printf(&context->out, "run %s", terminal_text(arena, aside.run_id));
    if (aside.run_attempt)
        buf_printf(&context->out, " (attempt %d)", aside.run_attempt);
    buf_printf(&context->out, " %s\n", outcome_in_words(options->undo, changed));
    return true;
}

#define OPTIONS struct set_aside_options

static const struct option options[] = {
    TEXT_OPTION("reason", OPTIONS, reason, "TEXT", "why the run cannot be trusted"),
    INTEGER_OPTION("attempt", OPTIONS, attempt, 1, INT_MAX, "only this attempt (default: all)"),
    FLAG_OPTION("undo", OPTIONS, undo, "let the run count again"),
    END_OF_OPTIONS,
};

static const OPTIONS defaults = { 0 };

const struct command set_aside_command = {
    .name = "set-aside",
    .summary = "keep a bad run out of baselines, without deleting it",
    .usage = "RUN_ID --reason TEXT [OPTION...]\nRUN_ID --undo [OPTION...]",
    .description = "The gate and the history commands then pass over the run. Its rows stay in\n"
                   "perf_results, with the reason. \"benchgate query runs\" lists the run ids.",
    .examples = "benchgate set-aside 9120031 --reason \"the runner was swapping\"\n"
                "benchgate set-aside 9120031 --undo",
    .takes = TAKES_DB,
    .min_operands = 1,
    .max_operands = 1,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
