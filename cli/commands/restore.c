#include <limits.h>

#include "base/escape.h"
#include "cli/command.h"
#include "store/replaced.h"

static bool run(struct context *context, const void *given, struct error *err)
{
    struct restoring restoring = *(const struct restoring *)given;
    struct environment *environment;
    struct store *store;
    struct upload_outcome outcome;

    if (!context_environment(context, &environment, err) || !context_store(context, &store, err))
        return false;
    restoring.repo = environment->run.repo;
    restoring.run_id = context->operands.items[0];
    if (!store_restore(store, context->arena, &restoring, &outcome, err))
        return false;

    size_t rows = outcome.stored + outcome.replaced;
    const char *run_id = terminal_text(context->arena, restoring.run_id);

    if (rows + outcome.profiles == 0)
        buf_printf(&context->out, "run %s has those values already\n", run_id);
    else
        buf_printf(&context->out, "restored %zu row%s and %zu profile%s of run %s\n", rows,
                   text_plural(rows), outcome.profiles, text_plural(outcome.profiles), run_id);
    return true;
}

#define OPTIONS struct restoring

static const struct option options[] = {
    INTEGER_OPTION("attempt", OPTIONS, run_attempt, 1, INT_MAX, "only this attempt (default: all)"),
    INTEGER_OPTION("replacement", OPTIONS, replacement, 1, INT_MAX, "undo only this replacement"),
    END_OF_OPTIONS,
};

static const OPTIONS defaults = { 0 };

const struct command restore_command = {
    .name = "restore",
    .summary = "bring back results that --replace overwrote",
    .usage = "RUN_ID [OPTION...]",
    .description = "Gives the run's replaced rows and profiles the values that they were first\n"
                   "stored with. What that overwrites is kept in turn. It takes the owner level.\n"
                   "\"benchgate query replaced\" lists who replaced what, and when.",
    .examples = "benchgate restore 9120031\n"
                "benchgate restore 9120031 --replacement 2",
    .takes = TAKES_DB,
    .min_operands = 1,
    .max_operands = 1,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
