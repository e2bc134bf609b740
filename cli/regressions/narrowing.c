#include "trends/regressions/narrowing.h"

#include "base/number.h"
#include "base/timestamp.h"
#include "ci/git.h"
#include "cli/console.h"
#include "cli/regressions/regressions.h"

enum { MOST_COMMITS = 20000 };

bool regression_to_bisect(struct context *context, const char *id, struct regression *out,
                          struct selector *selector, struct error *err)
{
    struct regressions all;
    int64_t number;

    if (!integer_parse(id, &number))
        return error_set(err, ERROR_USAGE, "\"bisect\" needs GOOD and BAD, or a regression's id");
    if (!read_regressions(context, &all, err))
        return false;

    const struct regression *found = regressions_find(&all, number);

    if (!found) {
        error_record(err, ERROR_INPUT, "repository \"%s\" has no regression %s",
                     context->environment->run.repo, id);
        return error_hint(err, "\"benchgate regressions --all\" lists them");
    }
    *out = *found;
    return regression_selector(context->arena, out, selector, err);
}

struct answer {
    struct arena *arena;
    int64_t id;
    const struct bisection *bisection;
    struct commit_log log;
};

static void apply_answer(struct regressions *all, void *data)
{
    const struct answer *answer = data;
    struct regression *one = regressions_find(all, answer->id);

    if (one)
        regression_narrow(answer->arena, one, answer->bisection, &answer->log, timestamp_now());
}

bool keep_bisection(struct context *context, int64_t id, const struct bisection *bisection,
                    struct error *err)
{
    struct commits ancestry = git_ancestors(context->arena, bisection->bad, MOST_COMMITS);
    struct answer answer = { context->arena, id, bisection,
                             commit_log_of(context->arena, &ancestry) };

    if (!edit_regressions(context, apply_answer, &answer, err))
        return error_wrap(err, "could not store the answer");
    console_note("stored the answer with regression %lld", (long long)id);
    return true;
}
