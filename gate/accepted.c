#include "gate/accepted.h"

#include <math.h>

#include "gate/levels.h"

/* A measurement may exceed the accepted ratio by twice its noise, up to this much. */
#define LARGEST_TOLERANCE 0.05

#define NOWHERE SIZE_MAX

static bool names_commit(const struct acceptance *acceptance, const char *sha)
{
    return acceptance->sha && text_starts_with(sha, acceptance->sha);
}

/*
 * A merge's own message is the best sign, because the base branch did not have the slowdown
 * before that commit even where the pull request's commits are older. A squash or rebase that
 * says nothing still has the tree that was measured.
 */
static size_t find_landing(const struct acceptance *acceptance, const struct commits *lineage)
{
    size_t by_tree = NOWHERE;
    size_t by_sha = NOWHERE;

    for (size_t i = 0; i < lineage->count; i++) {
        const struct commit *commit = &lineage->items[i];

        if (acceptance->pr && commit->merged_pr == acceptance->pr)
            return i;
        if (by_tree == NOWHERE && commit->tree && strings_contain(&acceptance->trees, commit->tree))
            by_tree = i;
        if (by_sha == NOWHERE && (names_commit(acceptance, commit->sha) ||
                                  strings_contain(&acceptance->commits, commit->sha)))
            by_sha = i;
    }
    return by_tree < by_sha ? by_tree : by_sha;
}

struct placed_acceptances acceptances_place(struct arena *arena, const struct acceptances *all,
                                            const struct provenance *head,
                                            const struct commits *lineage)
{
    struct placed_acceptances placed = { 0 };

    for (size_t i = 0; i < lineage->count; i++)
        map_put(arena, &placed.distances, lineage->items[i].sha, i);
    for (size_t i = 0; i < all->count; i++) {
        const struct acceptance *acceptance = &all->items[i];
        bool is_own = (acceptance->pr && acceptance->pr == head->pr) ||
                      names_commit(acceptance, head->head_sha);
        size_t distance = is_own ? 0 : find_landing(acceptance, lineage);

        if (distance != NOWHERE)
            *ARENA_PUSH(arena, placed.items, placed.count) =
                (struct placed_acceptance){ acceptance, distance };
    }
    return placed;
}

static bool covers(const struct acceptance *acceptance, const struct row *row)
{
    struct selector selector = { acceptance->source, acceptance->scenario, acceptance->runtime,
                                 acceptance->metric };

    return selector_matches(&selector, row);
}

/* A later acceptance of the same change replaces an earlier one; it does not add to it. */
static bool applies(const struct placed_acceptances *placed, size_t index, const struct row *row)
{
    if (!covers(placed->items[index].acceptance, row))
        return false;
    for (size_t later = index + 1; later < placed->count; later++)
        if (placed->items[later].distance == placed->items[index].distance &&
            covers(placed->items[later].acceptance, row))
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

void acceptances_rebase(struct arena *arena, const struct placed_acceptances *placed,
                        const struct suite *suite, size_t index, const struct row *series)
{
    const struct row **past = suite->series[index].past;
    enum better better = suite->series[index].better;

    for (size_t i = 0; i < placed->count; i++) {
        size_t split = 0;

        if (!applies(placed, i, series))
            continue;
        while (split < suite->past_count && !has_change(placed, i, suite->past_runs[split]))
            split++;

        double step = level_worsening(better, level_at_end(past, split),
                                      level_at_start(past + split, suite->past_count - split));

        if (!(step > suite->series[index].smallest_ratio) || isinf(step))
            continue;
        step = fmin(step, placed->items[i].acceptance->max_ratio);
        for (size_t run = 0; run < split; run++)
            if (past[run])
                past[run] = scaled_row(arena, past[run], better == BETTER_HIGHER ? 1 / step : step);
    }
}

void acceptances_excuse(struct arena *arena, const struct placed_acceptances *placed,
                        struct result *result)
{
    struct finding *finding = &result->finding;
    const struct acceptance *latest = NULL;
    double allowed = 1;

    if (!result_is_flagged(result) || result->past.count == 0)
        return;
    for (size_t i = 0; i < placed->count; i++) {
        if (applies(placed, i, result->row) &&
            !has_change(placed, i, result->past.items[result->past.count - 1]->run)) {
            latest = placed->items[i].acceptance;
            allowed *= latest->max_ratio;
        }
    }
    if (!latest)
        return;

    double tolerance = isnan(finding->noise) ? 0 : fmin(2 * finding->noise, LARGEST_TOLERANCE);

    /* A change from zero has no ratio to hold it to. */
    if (result_worsening(result) > allowed * (1 + tolerance) &&
        isfinite(result_worsening(result))) {
        finding->reason = arena_printf(arena, "beyond the ×%.2f that %s accepted; %s", allowed,
                                       latest->who, finding->reason);
        return;
    }
    finding->status = STATUS_ACCEPTED;
    finding->reason =
        arena_printf(arena, "accepted up to ×%.2f by %s: %s", allowed, latest->who, latest->reason);
}
