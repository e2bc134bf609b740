#include "report/regressions.h"
#include "base/number.h"
#include "base/timestamp.h"
#include "ci/user.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/print.h"
#include "cli/regressions/regressions.h"
#include "report/json/json.h"
#include "store/regressions.h"
#include "trends/regressions/listing.h"

struct regressions_options {
    const char *format;
    bool all;
    bool update;
    bool post;
    int limit;
    const char *reason;
    const char *who;
};

static const struct regressions_options defaults = { .format = "text", .limit = 1000 };

#define OPTIONS struct regressions_options

static const struct option options[] = {
    FLAG_OPTION("all", OPTIONS, all, "also list the fixed, accepted and environment ones"),
    FLAG_OPTION("update", OPTIONS, update, "look for new ones and for fixes, and store them"),
    FLAG_OPTION("post", OPTIONS, post, "announce those that are not announced yet"),
    INTEGER_OPTION("limit", OPTIONS, limit, 1, 100000, "runs for --update to read (default: 1000)"),
    CHOICE_OPTION("format", OPTIONS, format, "text|json|markdown", "how to print them"),
    TEXT_OPTION("reason", OPTIONS, reason, "TEXT", "for \"set\": why; required"),
    TEXT_OPTION("by", OPTIONS, who, "NAME", "for \"set\": who (default: the CI actor or git user)"),
    END_OF_OPTIONS,
};

static bool read_decision(const struct context *context, const struct regressions_options *given,
                          struct regression *out, struct error *err)
{
    const struct strings *words = &context->operands;

    if (words->count != 3 || !text_equal(words->items[0], "set"))
        return error_set(err, ERROR_USAGE, "\"regressions\" takes nothing, or \"set ID STATE\"");
    if (!integer_parse(words->items[1], &out->id) || out->id < 1)
        return error_set(err, ERROR_USAGE, "\"%s\" is not a regression's id", words->items[1]);
    if (!regression_state_parse(words->items[2], &out->state)) {
        error_record(err, ERROR_USAGE, "unknown state \"%s\"", words->items[2]);
        return error_hint(err, "the states are open, fixed, accepted and environment");
    }
    if (!*text_trim(context->arena, text_or(given->reason, "")))
        return error_set(err, ERROR_USAGE, "\"regressions set\" needs --reason");
    if (given->update || given->post)
        return error_set(err, ERROR_USAGE, "\"regressions set\" cannot go with --update or --post");
    out->reason = given->reason;
    out->state_by = given->who ? given->who : current_user(context->arena);
    return true;
}

static void print_regressions(struct context *context, const struct regressions *listed,
                              const char *branch, const char *format)
{
    int64_t now = timestamp_now();

    if (text_equal(format, "json"))
        regressions_json(listed, now, &context->out);
    else
        print_document(regressions_document(context->arena, listed, branch, now), format,
                       &context->out);
}

static bool set_state(struct context *context, const struct regressions_options *given,
                      struct error *err)
{
    struct regression decided = { 0 };
    struct environment *environment;
    struct store *store;
    struct regressions all;

    if (!read_decision(context, given, &decided, err) ||
        !context_environment(context, &environment, err) || !context_store(context, &store, err) ||
        !store_set_regression_state(store, environment->run.repo, &decided, err) ||
        !read_regressions(context, &all, err))
        return false;

    struct regression *stored = regressions_find(&all, decided.id);
    struct regressions one = { .items = stored, .count = stored != NULL };

    if (text_equal(given->format, "json")) {
        regressions_json(&one, timestamp_now(), &context->out);
    } else {
        struct node *root = document_new(context->arena, NULL);

        add_regressions_table(root, &one, timestamp_now());
        print_document(root, given->format, &context->out);
    }
    return true;
}

static bool run(struct context *context, const void *data, struct error *err)
{
    const struct regressions_options *given = data;
    struct regressions all;
    const char *branch;

    if (context->operands.count)
        return set_state(context, given, err);
    if (given->reason || given->who)
        return error_set(err, ERROR_USAGE, "options --reason and --by go with \"set ID STATE\"");
    if (!regressions_branch(context, &branch, err) ||
        (given->update && !update_regressions(context, (size_t)given->limit, err)) ||
        !read_regressions(context, &all, err))
        return false;

    struct regressions listed = regressions_listed(context->arena, &all, branch, given->all);
    struct regressions open = regressions_listed(context->arena, &all, branch, false);

    print_regressions(context, &listed, branch, given->format);
    if (!given->update && regressions_listed(context->arena, &all, branch, true).count == 0)
        console_note("none has been stored; \"benchgate regressions --update\" looks for them");
    return !given->post || announce_regressions(context, &open, err);
}

const struct command regressions_command = {
    .name = "regressions",
    .summary = "list what got worse on the base branch and stayed so",
    .usage = "[--all] [--update] [--post] [OPTION...]\nset ID STATE --reason TEXT",
    .description =
        "Lists the stored regressions, worst first: steps, slow creep, lasting crashes\n"
        "and vanished benchmarks. --update looks for new ones and notices fixes. --post\n"
        "announces each once, on the pull request that brought it and to the webhook in\n"
        "BENCHGATE_WEBHOOK_URL. STATE is open, fixed, accepted or environment.",
    .examples = "benchgate regressions\n"
                "benchgate regressions --update --post\n"
                "benchgate regressions set 12 accepted --reason \"input is now validated\"",
    .takes = TAKES_DB | TAKES_CONFIG | TAKES_COMMIT,
    .max_operands = 3,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
