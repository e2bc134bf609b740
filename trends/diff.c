#include "trends/diff.h"

#include <math.h>

#include "base/key.h"
#include "base/timestamp.h"
#include "gate/engine.h"
#include "trends/settle.h"

enum { MOST_NAMED_OUTLIERS = 5 };

static bool contains(const struct commit_log *log, const char *sha, const char *ancestor)
{
    return commit_log_count(log, sha, ancestor, 0) == 0;
}

/*
 * An unmeasured commit takes the nearer of its measured ancestors and descendants, and the older
 * of equals. Beside a merged branch lie commits that are neither.
 */
static size_t nearest_measured(struct arena *arena, const struct branch *branch,
                               const struct range_end *end, struct place place,
                               struct strings *notes)
{
    const struct measured_commit *items = branch->measured.items;
    const struct commit_log *log = &branch->log;
    size_t count = branch->measured.count;
    size_t before = place.count;
    size_t after = place.count;

    while (before > 0 && !contains(log, place.sha, items[before - 1].run->sha))
        before--;
    while (after < count && !contains(log, items[after].run->sha, place.sha))
        after++;
    if (before == 0 && after == count)
        before = after = place.count;

    size_t back =
        before > 0 ? commit_log_count(log, items[before - 1].run->sha, place.sha, 1) : SIZE_MAX;
    size_t ahead =
        after < count ? commit_log_count(log, place.sha, items[after].run->sha, 1) : SIZE_MAX;
    size_t number = ahead < back ? after : before - 1;
    size_t distance = ahead < back ? ahead : back;

    strings_note(arena, notes,
                 "%s was not measured, so the nearest measured commit stands for it: %.10s, %zu "
                 "commit%s %s",
                 end->text, text_or(items[number].run->sha, items[number].run->run_id), distance,
                 text_plural(distance), ahead < back ? "later" : "earlier");
    return number;
}

static bool find_end(struct arena *arena, const struct branch *branch, const struct range_end *end,
                     struct diff_end *out, size_t *number, struct strings *notes, struct error *err)
{
    struct place place;

    if (!branch_place(branch, end, &place))
        return branch_refuse_end(end, err);
    *number = place.count ? place.count - 1 : 0;
    if (place.sha && !place.is_measured)
        *number = nearest_measured(arena, branch, end, place, notes);
    else if (place.count == 0)
        strings_note(arena, notes,
                     "nothing was measured before %.10s, so the first run stands for it",
                     text_or(timestamp_text(arena, end->time), end->text));

    const struct provenance *run = branch->measured.items[*number].run;

    *out =
        (struct diff_end){ end->text, place.sha, run, commit_log_subject(&branch->log, run->sha) };
    return true;
}

static void add_to_mean(struct suite_mean *mean, const struct result *result)
{
    mean->row = result->row;
    mean->mean += log(result_worsening(result));
    mean->count++;
}

static void finish_mean(struct suite_mean *mean)
{
    mean->mean = mean->count ? exp(mean->mean / (double)mean->count) : NAN;
}

static void find_means(struct arena *arena, struct diff *diff)
{
    struct suite_mean all = { 0 };
    struct map indexes = { 0 };

    for (size_t i = 0; i < diff->verdict.count; i++) {
        const struct result *result = &diff->verdict.results[i];
        const struct row *row = result->row;
        const char *measure = timeline_measure(row->unit);

        if (!(result->finding.ratio > 0) || !result->finding.base_runs)
            continue;

        size_t index = KEY_INTERN(arena, &indexes, row->source, row->runtime, measure);

        if (index == diff->suite_count)
            *ARENA_PUSH(arena, diff->suites, diff->suite_count) = (struct suite_mean){ 0 };
        add_to_mean(&diff->suites[index], result);
        add_to_mean(*measure ? &all : &diff->overall, result);
    }
    if (diff->overall.count == 0)
        diff->overall = all;
    finish_mean(&diff->overall);
    for (size_t i = 0; i < diff->suite_count; i++)
        finish_mean(&diff->suites[i]);
}

static void note_pool(struct arena *arena, const struct analysed_branch *history,
                      const struct pool *pool, struct strings *notes)
{
    struct strings named = pool->outliers;
    size_t idle = 0;

    for (size_t i = 0; i < history->trends.timelines.count; i++)
        idle += pool->is_idle[i];
    if (idle)
        strings_note(arena, notes, "left out: %zu series that did not run between the two ends",
                     idle);
    named.count = named.count < MOST_NAMED_OUTLIERS ? named.count : MOST_NAMED_OUTLIERS;
    if (named.count)
        strings_note(arena, notes,
                     "the newest run is far from those before it, and counts as an outlier until "
                     "another agrees: %s%s",
                     strings_join(arena, &named, ", "),
                     named.count < pool->outliers.count ? " and more" : "");
}

/* A pool may run on past its commit, where a benchmark of that commit may be gone. */
static size_t rows_after(const struct branch *branch, const struct pool *pool, size_t commit)
{
    size_t count = 0;

    for (size_t i = branch->measured.items[commit + 1].first_row; i < branch->rows.count; i++)
        count += pool->has_row[i];
    return count;
}

static void judge_pools(struct arena *arena, const struct policy *policy, struct rows base,
                        size_t later_base_rows, struct rows head, struct diff *diff)
{
    /* The verdict points into both. */
    struct rows *sides = arena_copy(arena, (struct rows[]){ base, head }, 2, sizeof(struct rows));

    diff->verdict = gate_judge(arena, &(struct gate_input){ .base = &sides[0],
                                                            .head = &sides[1],
                                                            .later_base_rows = later_base_rows,
                                                            .policy = policy,
                                                            .base_sha = diff->from.run->sha });
}

static struct rows rows_of(struct arena *arena, const struct analysed_branch *history,
                           const struct pool *pool)
{
    return pool_rows(arena, &history->branch, pool, true, pool->end);
}

/* No run is in both pools: the newer end chooses first, among the commits after the older. */
static void compare_on_branch(struct arena *arena, const struct policy *policy,
                              const struct analysed_branch *history, size_t from, size_t to,
                              struct diff *diff)
{
    size_t older = from < to ? from : to;
    struct pool newer_pool =
        pool_near(arena, history,
                  (struct pooling){ from < to ? POOL_AS_HEAD : POOL_AS_BASE, from < to ? to : from,
                                    older + 1, SIZE_MAX },
                  NULL);
    size_t first_taken = 0;

    while (first_taken + 1 < history->branch.rows.count && !newer_pool.has_row[first_taken])
        first_taken++;

    struct pool older_pool =
        pool_near(arena, history,
                  (struct pooling){ from < to ? POOL_AS_BASE : POOL_AS_HEAD, older, 0,
                                    measured_of_row(&history->branch.measured, first_taken) },
                  newer_pool.is_idle);

    struct crossings crossings = pools_cross_hosts(history, &older_pool, &newer_pool);

    if (crossings.level)
        strings_note(arena, &diff->notes,
                     "the ends ran on different hosts; %zu series did not step when the host "
                     "changed, and are compared all the same",
                     crossings.level);
    if (crossings.stepped)
        strings_note(arena, &diff->notes,
                     "the ends ran on different hosts; %zu series stepped when the host changed, "
                     "and cannot be compared across that commit",
                     crossings.stepped);
    note_pool(arena, history, &newer_pool, &diff->notes);

    const struct pool *base = from < to ? &older_pool : &newer_pool;

    judge_pools(arena, policy, rows_of(arena, history, base),
                rows_after(&history->branch, base, from),
                rows_of(arena, history, from < to ? &newer_pool : &older_pool), diff);
}

static void compare_across_fork(struct arena *arena, const struct policy *policy,
                                const struct analysed_branch *other, size_t from,
                                const struct analysed_branch *history, struct pooling to,
                                struct diff *diff)
{
    struct pool base =
        pool_near(arena, other, (struct pooling){ POOL_AS_BASE, from, 0, SIZE_MAX }, NULL);
    struct pool head = pool_near(arena, history, to, NULL);

    note_pool(arena, history, &head, &diff->notes);
    judge_pools(arena, policy, rows_of(arena, other, &base),
                rows_after(&other->branch, &base, from), rows_of(arena, history, &head), diff);
}

bool diff_of(struct arena *arena, const struct policy *policy, const struct range *range,
             struct analysed_branch *history, const struct analysed_branch *other, const char *fork,
             struct diff *out, struct error *err)
{
    const struct branch *branch = &history->branch;
    struct place common = { 0 };
    size_t from = 0;
    size_t to = 0;

    *out = (struct diff){ 0 };
    if (!find_end(arena, other ? &other->branch : branch, &range->from, &out->from, &from,
                  &out->notes, err) ||
        !find_end(arena, branch, &range->to, &out->to, &to, &out->notes, err))
        return false;

    size_t first = (from < to ? from : to) + 1;
    size_t end = (from < to ? to : from) + 1;

    if (other) {
        branch_place(branch, &(struct range_end){ fork, fork, 0 }, &common);
        end = to + 1;
        first = common.count < end ? common.count : end;
        strings_note(arena, &out->notes,
                     "%s is on a branch that forked at %.10s, so the changes "
                     "are those since then",
                     range->from.text, fork);
    }
    if (runs_are_same(out->from.run, out->to.run))
        strings_note(arena, &out->notes, "nothing was measured between the two ends");
    else if (other)
        compare_across_fork(
            arena, policy, other, from, history,
            (struct pooling){ POOL_AS_HEAD, to, first < end ? first : to, SIZE_MAX }, out);
    else
        compare_on_branch(arena, policy, history, from, to, out);
    if (!other && from > to)
        strings_note(arena, &out->notes,
                     "the first end is the newer, so the ratios go back in time "
                     "and the changes do not");
    find_means(arena, out);
    out->first = first;
    out->measured_count = end - first;
    out->commit_count =
        commit_log_count(&branch->log, first ? branch->measured.items[first - 1].run->sha : NULL,
                         branch->measured.items[end - 1].run->sha, end - first);
    trends_crop(&history->trends, first, end);
    if (!other)
        settle_by_changes(arena, &history->trends, first, end, from > to, &out->verdict);
    trends_describe(arena, &history->trends, &branch->log);
    out->changes = history->trends.changes;
    return true;
}

struct rows diff_pool_head(struct arena *arena, const struct policy *policy, const char *sha,
                           const struct branch *history, struct gate_input *input)
{
    struct analysed_branch analysed = { .branch = *history };
    struct place base;
    size_t at;

    if (!map_get(&history->measured.numbers, sha, &at) ||
        !branch_place(history, &(struct range_end){ input->base_sha, input->base_sha, 0 }, &base) ||
        at + 1 < base.count + SHORTEST_SEGMENT)
        return (struct rows){ 0 };
    branch_analyse(arena, policy, &analysed);

    struct pool pool = pool_near(
        arena, &analysed, (struct pooling){ POOL_AS_WITNESSES, at, base.count, at + 1 }, NULL);
    struct rows *head = ARENA_NEW(arena, struct rows);

    *head = pool_rows(arena, history, &pool, true, at);
    for (size_t i = 0; i < input->head->count; i++)
        rows_add(arena, head, &input->head->items[i]);
    input->head = head;
    strings_note(arena, &input->notes,
                 "%zu measured commits lie between the base and this one; those just before it "
                 "count with it where no step parts them, and \"benchgate diff %.10s %.10s\" "
                 "says where things moved",
                 at - base.count, input->base_sha, sha);
    return pool_rows(arena, history, &pool, false, at);
}
