#include "gate/accepted.h"

#include <math.h>

#include "gate/levels.h"

#define NOWHERE SIZE_MAX

static bool names_commit(const struct acceptance *acceptance, const char *sha)
{
    return acceptance->sha && text_starts_with(sha, acceptance->sha);
}

bool acceptance_has_commit(const struct acceptance *acceptance, const struct commit *commit)
{
    return names_commit(acceptance, commit->sha) ||
           strings_contain(&acceptance->commits, commit->sha) ||
           (commit->tree && strings_contain(&acceptance->trees, commit->tree));
}

/*
 * A squash or rebase that is not known to have merged the request still has the tree that was
 * measured. A request is merged once, so of several commits that name it the oldest counts.
 */
static size_t find_commit(const struct acceptance *acceptance, const struct commits *commits)
{
    size_t merge = NOWHERE;
    size_t nearest = NOWHERE;

    for (size_t i = 0; i < commits->count; i++) {
        const struct commit *commit = &commits->items[i];

        if (acceptance->pr && commit->merged_pr == acceptance->pr)
            merge = i;
        if (nearest == NOWHERE && acceptance_has_commit(acceptance, commit))
            nearest = i;
    }
    return merge != NOWHERE ? merge : nearest;
}

/*
 * For each commit, the one with which the base branch gained it. A merged branch's commits are
 * older than their merge, and the runs of the base branch in between did not have them.
 */
static size_t *find_arrivals(struct arena *arena, const struct commits *commits,
                             const struct map *distances, const char *base_sha)
{
    size_t *arrivals = ARENA_ARRAY(arena, size_t, commits->count);
    size_t *merged_by = ARENA_ARRAY(arena, size_t, commits->count); /* an index plus one, or 0 */
    const char *next_on_branch = base_sha;

    for (size_t i = 0; i < commits->count; i++) {
        const struct strings *parents = &commits->items[i].parents;
        bool is_on_branch = text_equal(commits->items[i].sha, next_on_branch);
        size_t parent;

        arrivals[i] = is_on_branch || !merged_by[i] ? i : merged_by[i] - 1;
        if (is_on_branch)
            next_on_branch = parents->count ? parents->items[0] : NULL;
        for (size_t j = 0; (is_on_branch || merged_by[i]) && j < parents->count; j++)
            if (map_get(distances, parents->items[j], &parent) && merged_by[parent] <= arrivals[i])
                merged_by[parent] = arrivals[i] + 1;
    }
    return arrivals;
}

struct placed_acceptances acceptances_place(struct arena *arena, const struct acceptances *all,
                                            const struct provenance *head, const char *base_sha,
                                            const struct commits *commits)
{
    struct placed_acceptances placed = { 0 };

    for (size_t i = 0; i < commits->count; i++)
        map_put(arena, &placed.distances, commits->items[i].sha, i);

    const size_t *arrivals = find_arrivals(arena, commits, &placed.distances, base_sha);

    for (size_t i = 0; i < all->count; i++) {
        const struct acceptance *acceptance = &all->items[i];
        bool is_own = (acceptance->pr && acceptance->pr == head->pr) ||
                      names_commit(acceptance, head->head_sha);
        size_t commit = is_own ? NOWHERE : find_commit(acceptance, commits);

        if (is_own || commit != NOWHERE)
            *ARENA_PUSH(arena, placed.items, placed.count) =
                (struct placed_acceptance){ acceptance, is_own ? 0 : arrivals[commit] };
    }
    return placed;
}

struct selector acceptance_selector(const struct acceptance *acceptance)
{
    return (struct selector){ acceptance->source, acceptance->scenario, acceptance->runtime,
                              acceptance->metric };
}

static bool covers(const struct acceptance *acceptance, const struct row *row)
{
    struct selector selector = acceptance_selector(acceptance);
    const char *host = acceptance->host;

    return selector_matches(&selector, row) &&
           (!host || text_matches(host, row->host->label) ||
            (row->host->runner_label && text_matches(host, row->host->runner_label)));
}

static bool is_of_slowdown(const struct acceptance *acceptance, const struct row *row)
{
    return acceptance->max_ratio != RATIO_OF_ABSENCE && covers(acceptance, row);
}

/* A later acceptance of the same change replaces an earlier one; it does not add to it. */
static bool applies(const struct placed_acceptances *placed, size_t index, const struct row *row)
{
    if (!is_of_slowdown(placed->items[index].acceptance, row))
        return false;
    for (size_t later = index + 1; later < placed->count; later++)
        if (placed->items[later].distance == placed->items[index].distance &&
            is_of_slowdown(placed->items[later].acceptance, row))
            return false;
    return true;
}

static bool has_change(const struct placed_acceptances *placed, size_t index,
                       const struct provenance *run)
{
    size_t distance;

    return run->sha && map_get(&placed->distances, run->sha, &distance) &&
           distance <= placed->items[index].distance;
}

const struct acceptance *acceptances_of_absence(const struct placed_acceptances *placed,
                                                const struct row *row)
{
    for (size_t i = placed->count; i-- > 0;) {
        const struct acceptance *acceptance = placed->items[i].acceptance;

        if (acceptance->max_ratio == RATIO_OF_ABSENCE && covers(acceptance, row) &&
            !has_change(placed, i, row->run))
            return acceptance;
    }
    return NULL;
}

static bool covers_any(const struct acceptance *acceptance, const struct rows *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        if (covers(acceptance, &rows->items[i]))
            return true;
    return false;
}

void acceptances_check_use(struct arena *arena, const struct placed_acceptances *placed,
                           const struct rows *base, const struct rows *head,
                           struct strings *warnings)
{
    for (size_t i = 0; i < placed->count; i++) {
        const struct acceptance *one = placed->items[i].acceptance;

        if (placed->items[i].distance == 0 && !covers_any(one, head) && !covers_any(one, base))
            strings_note(arena, warnings, "the acceptance of \"%s\" by %s matches no series",
                         text_or(one->scenario, "*"), one->who);
    }
}

static const struct row *scaled_row(struct arena *arena, const struct row *row, double factor)
{
    struct row *copy = arena_copy(arena, row, 1, sizeof *row);
    double *samples = arena_copy(arena, row->samples.values, row->samples.count, sizeof *samples);

    for (size_t i = 0; i < row->samples.count; i++)
        samples[i] *= factor;
    copy->samples.values = samples;
    copy->value *= factor;
    copy->stddev *= factor;
    return copy;
}

/* How many times worse a series got at a run; NaN if it has since gone most of the way back. */
static double step_at(const struct suite *suite, size_t index, size_t split)
{
    const struct suite_series *series = &suite->series[index];
    double before = level_at_end(series->past, split);
    double step = level_worsening(series->better, before,
                                  level_at_start(series->past + split, suite->past_count - split));
    size_t end = suite->past_count;

    while (end > split && !series->past[end - 1])
        end--;
    if (end == split ||
        level_worsening(series->better, before, series->past[end - 1]->value) < sqrt(step))
        return NAN;
    return step;
}

bool acceptances_rebase(struct arena *arena, const struct placed_acceptances *placed,
                        const struct suite *suite, size_t index, const struct row *series)
{
    const struct row **past = suite->series[index].past;
    enum better better = suite->series[index].better;
    bool is_rebased = false;

    for (size_t i = 0; i < placed->count; i++) {
        size_t split = 0;

        if (!applies(placed, i, series))
            continue;
        while (split < suite->past_count && !has_change(placed, i, suite->past_runs[split]))
            split++;

        double step = step_at(suite, index, split);

        if (!(step > suite->series[index].smallest_ratio) || isinf(step))
            continue;
        step = fmin(step, placed->items[i].acceptance->max_ratio);
        for (size_t run = 0; run < split; run++)
            if (past[run])
                past[run] = scaled_row(arena, past[run], better == BETTER_HIGHER ? 1 / step : step);
        is_rebased = true;
    }
    return is_rebased;
}

struct allowance acceptances_allow(const struct placed_acceptances *placed,
                                   const struct row *series, const struct provenance *newest)
{
    struct allowance allowance = { 0 };

    for (size_t i = 0; i < placed->count; i++) {
        const struct acceptance *acceptance = placed->items[i].acceptance;

        if (applies(placed, i, series) && !has_change(placed, i, newest))
            allowance = (struct allowance){ fmax(allowance.ratio, 1) * acceptance->max_ratio,
                                            acceptance->who, acceptance->reason };
    }
    return allowance;
}
