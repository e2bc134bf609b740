#include "trends/regressions/review.h"

#include <math.h>

bool review_is_behind(const struct review *review)
{
    const struct measured *measured = &review->branch->measured;

    for (size_t i = 0; i < review->all->count; i++) {
        const struct regression *one = &review->all->items[i];

        if (text_equal(one->branch, review->branch_name) &&
            (measured_find(measured, one->to_sha, one->ended_at) == measured->count ||
             measured_find(measured, one->fixed_sha, one->fixed_at) == measured->count))
            return true;
    }
    return false;
}

bool review_span(const struct review *review, const struct regression *one, struct span *out)
{
    const struct measured *measured = &review->branch->measured;
    size_t from;

    if (!text_equal(one->branch, review->branch_name))
        return false;
    out->last = measured_find(measured, one->to_sha, one->ended_at);
    out->first = one->from_sha && map_get(&measured->numbers, one->from_sha, &from)
                     ? from + 1
                     : measured_find(measured, one->sha, one->began_at);
    if (out->first > out->last)
        out->first = out->last;
    return true;
}

struct row review_subject(const struct review *review, const struct regression *one)
{
    struct row row = { .source = one->source,
                       .scenario = text_or(one->scenario, ""),
                       .name = text_or(one->name, ""),
                       .runtime = one->runtime,
                       .metric = text_or(one->metric, ""),
                       .unit = one->unit,
                       .benchmark_version = one->benchmark_version };

    return row_renamed(review->arena, review->policy, &row);
}

bool review_is_on(const struct review *review, const struct regression *one, size_t host_group)
{
    size_t group;

    return !map_get(&review->timelines->host_groups, text_or(one->host, ""), &group) ||
           group == host_group;
}

struct regression *review_add(struct review *review, const struct row *row, bool is_whole)
{
    struct regression *one = ARENA_PUSH(review->arena, review->all->items, review->all->count);

    *one = (struct regression){
        .branch = review->branch_name,
        .source = row->source,
        .scenario = is_whole ? NULL : row->scenario,
        .name = is_whole ? NULL : row->name,
        .runtime = row->runtime,
        .host = row->host->label,
        .before = NAN,
        .after = NAN,
        .ratio = NAN,
        .ci_low = NAN,
        .ci_high = NAN,
        .size = NAN,
        .share_left = 1,
        .is_changed = true,
    };
    return one;
}

static void name_commit(const struct review *review, struct regression *one, size_t at)
{
    const struct provenance *run = review->branch->measured.items[at].run;
    const struct commit *commit = commit_log_find(&review->branch->log, run->sha);

    one->sha = run->sha;
    one->subject = commit ? commit->subject : NULL;
    one->pr = commit ? commit->merged_pr : 0;
    one->blames_pr = false;
    one->run_id = run->run_id;
    one->run_url = run->run_url;
    one->began_at = run->run_at;
    one->is_changed = true;
}

void review_place(const struct review *review, struct regression *one, struct span span, size_t at)
{
    const struct measured *measured = &review->branch->measured;
    const struct provenance *from = measured->items[span.first - 1].run;
    const struct provenance *to = measured->items[span.last].run;
    size_t named = measured_find(measured, one->sha, one->began_at);

    if (one->bisected_at)
        return;
    if (!one->began_at || named < span.first || named > span.last)
        name_commit(review, one, at);

    size_t commits =
        commit_log_count(&review->branch->log, from->sha, to->sha, span.last - span.first + 1);

    /* A shallow clone may know fewer of the same commits. */
    if (text_equal(one->from_sha, from->sha) && one->ended_at == to->run_at &&
        text_equal(one->to_sha, to->sha) && (size_t)one->commits >= commits)
        return;
    one->from_sha = from->sha;
    one->to_sha = to->sha;
    one->ended_at = to->run_at;
    one->commits = (int64_t)commits;
    one->is_changed = true;
}

void review_set_state(const struct review *review, struct regression *one,
                      enum regression_state state, const char *reason)
{
    one->state = state;
    one->is_set_by_hand = false;
    one->state_by = SET_BY_PROGRAM;
    one->state_at = review->now;
    one->reason = reason;
    one->acceptance_id = 0;
    one->fixed_sha = NULL;
    one->fixed_at = 0;
    one->is_changed = true;
}

void review_fix(const struct review *review, struct regression *one, size_t commit,
                const char *reason)
{
    const struct provenance *run = review->branch->measured.items[commit].run;

    if (one->state != REGRESSION_OPEN)
        return;
    review_set_state(review, one, REGRESSION_FIXED, reason);
    one->fixed_sha = run->sha;
    one->fixed_at = run->run_at;
}
