#include <limits.h>

#include "base/timestamp.h"
#include "ci/user.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/judging/judging.h"
#include "cli/print.h"
#include "cli/sources.h"
#include "gate/baseline/acceptances.h"
#include "gate/to_accept.h"
#include "report/labels.h"
#include "store/acceptances.h"

struct accept_options {
    struct acceptance wanted;
    bool list;
    int revoke;
};

static const struct accept_options defaults = { 0 };

static const struct option options[] = {
    TEXT_OPTION("reason", struct accept_options, wanted.reason, "TEXT",
                "why it is intended; required"),
    NUMBER_OPTION("ratio", struct accept_options, wanted.max_ratio, "R", 1, 1e6,
                  "up to how many times worse (default: as measured)"),
    TEXT_OPTION("scenario", struct accept_options, wanted.scenario, "PATTERN",
                "which benchmarks, by name or slug"),
    TEXT_OPTION("source", struct accept_options, wanted.source, "PATTERN", "of which harness"),
    TEXT_OPTION("runtime", struct accept_options, wanted.runtime, "PATTERN", "on which runtime"),
    TEXT_OPTION("metric", struct accept_options, wanted.metric, "PATTERN", "in which metric"),
    TEXT_OPTION("by", struct accept_options, wanted.who, "NAME",
                "who accepts it (default: the CI actor or git user)"),
    FLAG_OPTION("list", struct accept_options, list, "show the acceptances"),
    INTEGER_OPTION("revoke", struct accept_options, revoke, 1, INT_MAX,
                   "withdraw the one with this id"),
    END_OF_OPTIONS,
};

static const char *subject_of(struct arena *arena, const struct acceptance *acceptance)
{
    if (acceptance->pr)
        return arena_printf(arena, "pull request %d", acceptance->pr);
    return arena_printf(arena, "commit %s", short_sha(arena, acceptance->sha));
}

static void print_acceptances(struct context *context, const struct acceptances *all)
{
    static const struct table_column columns[] = {
        { .heading = "id" },     { .heading = "for" },     { .heading = "scenario" },
        { .heading = "source" }, { .heading = "runtime" }, { .heading = "metric" },
        { .heading = "host" },   { .heading = "up to" },   { .heading = "by" },
        { .heading = "on" },     { .heading = "reason" },
    };
    struct arena *arena = context->arena;
    struct node *root = document_new(arena, NULL);
    struct node *table = add_table(root, columns, COUNT_OF(columns));

    for (size_t i = 0; i < all->count; i++) {
        const struct acceptance *one = &all->items[i];
        struct node *row = add_row(table);
        const char *cells[] = {
            arena_printf(arena, "%lld", (long long)one->id),
            subject_of(arena, one),
            text_or(one->scenario, "*"),
            text_or(one->source, "*"),
            text_or(one->runtime, "*"),
            text_or(one->metric, "*"),
            text_or(one->host, "*"),
            one->max_ratio == RATIO_OF_ABSENCE ? "not compared" : ratio_text(arena, one->max_ratio),
            one->who,
            arena_printf(arena, "%.10s", text_or(timestamp_text(arena, one->accepted_at), "")),
            one->reason,
        };

        for (size_t j = 0; j < COUNT_OF(cells); j++)
            add_cell(row, cells[j]);
    }
    print_document(root, "text", &context->out);
}

static bool accept_as_measured(struct context *context, const struct acceptance *wanted,
                               struct acceptances *out, struct error *err)
{
    struct judgement judgement;

    if (!judge_commit(context, NULL, NULL, &judgement, err))
        return false;
    *out = verdict_to_accept(context->arena, &judgement.verdict, wanted);
    if (out->count)
        return true;
    error_record(err, ERROR_INPUT, "commit %.10s has no such slowdown to accept",
                 judgement.run.sha);
    return error_hint(err, "name the series and its limit with --scenario and --ratio; a budget is "
                           "changed in benchgate.ini");
}

/* A ratio says nothing of a series that is gone, so those of the pattern are accepted by name. */
static void accept_by_pattern(struct context *context, struct acceptance wanted,
                              struct acceptances *out)
{
    struct acceptance absence = wanted;
    struct error unmeasured = { 0 };
    struct judgement judgement;

    absence.max_ratio = RATIO_OF_ABSENCE;
    if (wanted.max_ratio != RATIO_OF_ABSENCE &&
        judge_commit(context, NULL, NULL, &judgement, &unmeasured))
        *out = verdict_to_accept(context->arena, &judgement.verdict, &absence);
    error_clear(&unmeasured);
    *ARENA_PUSH(context->arena, out->items, out->count) = wanted;
}

static bool record(struct context *context, struct acceptance wanted, struct error *err)
{
    const struct environment *environment = context->environment;
    bool names_series = wanted.scenario || wanted.source || wanted.runtime || wanted.metric;
    struct acceptances made = { 0 };
    struct sources sources;

    wanted.who = wanted.who ? wanted.who : current_user(context->arena);
    wanted.accepted_at = timestamp_now();
    if (!context_sources(context, &sources, err) ||
        !acceptance_choose_subject(&sources, &wanted, err))
        return false;
    if (names_series && wanted.max_ratio > 0)
        accept_by_pattern(context, wanted, &made);
    else if (!accept_as_measured(context, &wanted, &made, err))
        return false;
    for (size_t i = 0; i < made.count; i++)
        if (!store_accept(context->store, environment->run.repo, &made.items[i], err))
            return false;
    print_acceptances(context, &made);
    console_note("gate again to update the check");
    return true;
}

static bool run(struct context *context, const void *data, struct error *err)
{
    const struct accept_options *given = data;
    struct environment *environment;
    struct store *store;
    struct acceptances all = { 0 };

    if ((given->wanted.reason != NULL) + given->list + (given->revoke != 0) != 1)
        return error_set(err, ERROR_USAGE, "\"accept\" takes one of --reason, --list and --revoke");
    if (!context_environment(context, &environment, err) || !context_store(context, &store, err))
        return false;
    if (given->wanted.reason)
        return record(context, given->wanted, err);
    if ((given->revoke && !store_revoke(store, environment->run.repo, given->revoke, err)) ||
        !store_read_acceptances(store, context->arena, environment->run.repo, &all, err))
        return false;
    if (all.count == 0)
        console_note("there are no acceptances");
    print_acceptances(context, &all);
    return true;
}

const struct command accept_command = {
    .name = "accept",
    .summary = "record an intended slowdown, removal or change of host",
    .usage = "--reason TEXT [--pr N | --sha SHA] [OPTION...]\n--list\n--revoke ID",
    .description = "Accepts what the gate flags on this commit now or, given both a pattern and\n"
                   "--ratio, whatever the pattern matches. It holds across further pushes, the\n"
                   "merge queue and a squash merge. A slowdown beyond the ratio still fails.\n"
                   "--ratio 1 accepts only that a series is not compared.",
    .examples =
        "benchgate accept --reason \"input is now validated\"\n"
        "benchgate accept --pr 42 --scenario \"parse*\" --ratio 1.5 --reason \"new grammar\"\n"
        "benchgate accept --pr 42 --scenario \"legacy*\" --ratio 1 --reason \"removed\"\n"
        "benchgate accept --list",
    .takes = TAKES_DB | TAKES_CONFIG | TAKES_COMMIT,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
