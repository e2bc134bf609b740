#include "report/diff.h"

#include "ci/git.h"
#include "cli/branch.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/print.h"
#include "report/json/json.h"

struct diff_options {
    const char *format;
    const char *since;
    bool all;
    struct history_query query;
};

static const struct diff_options defaults = { .format = "text" };

#define DIFF struct diff_options

static const struct option options[] = {
    TEXT_OPTION("since", DIFF, since, "WHEN", "in place of FROM: an age (7d), date, tag or commit"),
    CHOICE_OPTION("format", DIFF, format, "text|json|csv|markdown", "how to print it"),
    FLAG_OPTION("all", DIFF, all, "also show the unchanged series, and their changes"),
    TEXT_OPTION("source", DIFF, query.source, "PATTERN", "only these harnesses"),
    TEXT_OPTION("runtime", DIFF, query.runtime, "PATTERN", "only these runtimes"),
    TEXT_OPTION("host", DIFF, query.host, "PATTERN", "only these hosts"),
    END_OF_OPTIONS,
};

static bool read_range(struct context *context, const char *since, struct range *out,
                       struct error *err)
{
    const struct strings *words = &context->operands;
    size_t own = since ? 0 : 1;
    const char *from = since || !words->count ? since : words->items[0];
    const char *to = words->count > own ? words->items[own] : NULL;

    if (words->count > own + 1)
        return error_set(err, ERROR_USAGE, "option --since cannot go with both FROM and TO");
    if (from && !since && !to)
        range_split(context->arena, from, &from, &to);
    if (text_is_empty(from))
        return error_set(err, ERROR_USAGE, "\"diff\" needs FROM or --since");
    return context_range(context, from, to, out, err);
}

static bool read_analysed(struct context *context, const struct diff_options *given,
                          const struct policy *policy, struct range range,
                          struct analysed_branch *out, struct error *err)
{
    if (!context_read_branch(context, &given->query, &(struct extent){ ANALYSED_RUNS, range },
                             &out->branch, err))
        return false;
    if (out->branch.rows.count == 0) {
        error_record(err, ERROR_INPUT, "there is no history %s%s",
                     range.to.sha ? "up to " : "on this branch", range.to.sha ? range.to.text : "");
        return error_hint(err, "runs of pull requests and of uncommitted changes are left out; "
                               "choose another history with --repo or --branch");
    }
    console_progress("looking for changes in %zu commits", out->branch.measured.count);
    branch_analyse(context->arena, policy, out);
    return true;
}

/* Where the start left the branch, if it is not on it and git knows; else NULL. */
static const char *fork_of(struct arena *arena, const struct branch *branch,
                           const struct range_end *start)
{
    struct place place;

    if (branch_place(branch, start, &place) || branch->log.ancestry_count == 0)
        return NULL;
    return git_merge_base(arena, start->sha, branch->log.commits.items[0].sha);
}

static bool run(struct context *context, const void *data, struct error *err)
{
    const struct diff_options *given = data;
    struct analysed_branch history;
    struct analysed_branch other;
    struct policy policy;
    struct range range;
    struct diff diff;

    if (!read_range(context, given->since, &range, err) || !context_policy(context, &policy, err) ||
        !read_analysed(context, given, &policy, range, &history, err))
        return false;

    const char *fork = fork_of(context->arena, &history.branch, &range.from);

    if ((fork && !read_analysed(context, given, &policy, (struct range){ .to = range.from }, &other,
                                err)) ||
        !diff_of(context->arena, &policy, &range, &history, fork ? &other : NULL, fork, &diff, err))
        return false;
    if (text_equal(given->format, "json")) {
        diff_json(&diff, &context->out);
    } else if (text_equal(given->format, "csv")) {
        console_notes(&diff.notes);
        console_note("%s", diff_sentence(context->arena, &diff));
        diff_csv(&diff, &context->out);
    } else {
        print_document(diff_document(context->arena, &diff, given->all), given->format,
                       &context->out);
    }
    return true;
}

const struct command diff_command = {
    .name = "diff",
    .summary = "compare two releases, commits or dates, and say where things moved",
    .usage = "FROM [TO] [OPTION...]\n--since WHEN [OPTION...]",
    .description =
        "FROM and TO are tags, commits, dates or ages; TO defaults to the base branch's\n"
        "newest run. Each end pools the runs near it that no step parts from it, and an\n"
        "unmeasured one takes the nearest measured commit. It exits 0 whatever it finds.",
    .examples = "benchgate diff v2.6.0 v2.7.0 --format markdown\n"
                "benchgate diff --since 7d\n"
                "benchgate diff 2024-01-01 2024-06-30 --format csv",
    .takes = TAKES_DB | TAKES_CONFIG | TAKES_COMMIT,
    .max_operands = 2,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
