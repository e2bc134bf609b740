#include "trends/regressions/narrowing.h"

#include "trends/timeline.h"

bool regression_selector(struct arena *arena, const struct regression *one, struct selector *out,
                         struct error *err)
{
    if (!one->from_sha || !one->to_sha)
        return error_set(err, ERROR_INPUT,
                         "cannot bisect regression %lld: its runs name no commits",
                         (long long)one->id);
    if (!regression_is_slowdown(one)) {
        error_record(err, ERROR_INPUT, "cannot bisect regression %lld: it is no slowdown",
                     (long long)one->id);
        return error_hint(err, "\"git bisect start %.10s %.10s\" searches the same commits",
                          one->to_sha, one->from_sha);
    }
    /* A speed goes by whichever metric this machine's suite gates. */
    *out = (struct selector){
        .scenario = one->name ? text_as_pattern(arena, one->name) : NULL,
        .metric = one->metric && *timeline_measure(one->unit) ? text_as_pattern(arena, one->metric)
                                                              : NULL,
    };
    return true;
}

/* The pull request of the first parent of `tip`, or `tip`, with which the branch gained a commit.
 */
static int request_that_brought(struct arena *arena, const struct commit_log *log, const char *tip,
                                const char *sha)
{
    for (const struct commit *commit = commit_log_find(log, tip); commit && commit->parents.count;
         commit = commit_log_find(log, commit->parents.items[0])) {
        struct commits gained =
            commit_log_between(arena, log, commit->parents.items[0], commit->sha);

        for (size_t i = 0; i < gained.count; i++)
            if (text_equal(gained.items[i].sha, sha))
                return commit->merged_pr;
    }
    return 0;
}

void regression_narrow(struct arena *arena, struct regression *one,
                       const struct bisection *bisection, const struct commit_log *log, int64_t now)
{
    static const char *const answers[] = {
        [BISECTION_FOUND] = "found",           [BISECTION_SPREAD] = "spread",
        [BISECTION_UNDECIDED] = "undecided",   [BISECTION_NO_SLOWDOWN] = "no-slowdown",
        [BISECTION_UNCONFIRMED] = "undecided",
    };
    bool is_narrowed = bisection->stretch_count == 1 && bisection->outcome != BISECTION_SPREAD;

    /* A search that tells less does not undo one that named commits. */
    if (one->bisected_at && (!is_narrowed || (size_t)one->commits < bisection->candidate_count))
        return;
    one->bisection = answers[bisection->outcome];
    one->is_changed = true;
    if (!is_narrowed)
        return;

    const struct authored_commit *last = &bisection->candidates[bisection->candidate_count - 1];

    if (!text_equal(one->sha, last->sha) || !one->pr)
        one->pr = request_that_brought(arena, log, bisection->bad, last->sha);
    one->sha = last->sha;
    one->subject = last->subject;
    one->commits = (int64_t)bisection->candidate_count;
    one->blames_pr = one->pr && one->commits == 1;
    one->bisected_at = now;
}
