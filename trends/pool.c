#include "trends/pool.h"

#include <math.h>

/* Counts of runs. A base also teaches the noise, so it takes more. */
enum { MOST_IN_HEAD = 10, MOST_IN_BASE = 20, ENOUGH = 5, REMEMBERED_GAPS = 20 };

/* One run in twenty is outside its band; few are this many times as far out. */
#define FAR_BANDS 1.5

/* Whether the series was still being measured at a commit after its point `index`. */
static bool goes_on(const struct timeline *timeline, size_t index, size_t commit)
{
    const struct point *points = timeline->points;
    size_t since = commit - points[index].commit;

    if (since == 0 ||
        (index + 1 < timeline->count && points[index + 1].commit <= points[index].commit + 3))
        return true;
    for (size_t i = index; i > 0 && i + REMEMBERED_GAPS > index; i--)
        if (points[i].commit - points[i - 1].commit > since)
            return true;
    return false;
}

/* 1 far above the band, -1 far below it, else 0. */
static int side_of(const struct timeline *timeline, const struct band *band, size_t index)
{
    double off = timeline->points[index].row->value - band->level;
    double least = fabs(band->level) * (timeline->treatment.smallest_ratio - 1);
    double usual = fabs((off > 0 ? band->high : band->low) - band->level);

    return fabs(off) <= fmax(least, FAR_BANDS * usual) ? 0 : off > 0 ? 1 : -1;
}

/* Points, from `start` up to but not including `end`. */
struct taken {
    size_t start;
    size_t end;
    bool ends_with_outlier;
};

static struct taken take_level(const struct timeline *timeline, const struct trend *trend,
                               size_t index, struct pooling pooling)
{
    const struct point *points = timeline->points;
    const struct band *band = trend->bands;
    size_t most = pooling.use == POOL_AS_BASE ? MOST_IN_BASE : MOST_IN_HEAD;
    struct taken taken = { index + 1, index + 1, false };

    while (band + 1 < trend->bands + trend->band_count && band[1].commit <= points[index].commit)
        band++;

    size_t first = band->commit > pooling.first ? band->commit : pooling.first;
    size_t end = band + 1 < trend->bands + trend->band_count && band[1].commit < pooling.end
                     ? band[1].commit
                     : pooling.end;
    int side = side_of(timeline, band, index);

    while (taken.start > 0 && points[taken.start - 1].commit >= first &&
           taken.end - taken.start < most)
        taken.start--;
    if (side && pooling.use == POOL_AS_WITNESSES)
        return (struct taken){ index, index + 1, false };
    /* The newest runs are too few to show a step, but two that agree are not averaged away. */
    if (side && index + 1 == timeline->count && index > taken.start &&
        side_of(timeline, band, index - 1) == side)
        return (struct taken){ index - 1, index + 1, false };
    taken.ends_with_outlier = side && index + 1 == timeline->count && index > taken.start;
    while (taken.end < timeline->count && points[taken.end].commit < end &&
           taken.end - taken.start < ENOUGH)
        taken.end++;
    /* The gate would take an outlier that ends a baseline for a step that may last. */
    for (int left = SHORTEST_SEGMENT - 1;
         pooling.use == POOL_AS_BASE && left > 0 && taken.end > taken.start + 1 &&
         side_of(timeline, band, taken.end - 1);
         left--)
        taken.end--;
    return taken;
}

static void pool_timeline(struct arena *arena, const struct analysed_branch *history, size_t number,
                          struct pooling pooling, struct pool *pool)
{
    const struct timeline *timeline = &history->trends.timelines.items[number];
    const struct point *points = timeline->points;
    size_t count = timeline->count;

    while (count > 0 && points[count - 1].commit > pooling.at)
        count--;
    if (count == 0 || !goes_on(timeline, count - 1, pooling.at) ||
        (pooling.use == POOL_AS_WITNESSES && points[count - 1].commit < pooling.at))
        return;
    if (points[count - 1].commit < pooling.first) {
        pool->is_idle[number] = true;
        return;
    }

    struct taken taken = take_level(timeline, &history->trends.series[number], count - 1, pooling);

    for (size_t i = taken.start; i < taken.end; i++) {
        pool->has_row[points[i].row - history->branch.rows.items] = true;
        pool->end = points[i].commit < pool->end ? pool->end : points[i].commit + 1;
    }
    if (taken.ends_with_outlier)
        strings_note(arena, &pool->outliers, "%s", timeline->row->name);
}

struct pool pool_near(struct arena *arena, const struct analysed_branch *history,
                      struct pooling pooling, const bool *skipped)
{
    const struct branch *branch = &history->branch;
    const struct measured_commit *at = &branch->measured.items[pooling.at];
    size_t count = history->trends.timelines.count;
    struct pool pool = { .has_row = ARENA_ARRAY(arena, bool, branch->rows.count),
                         .hosts = ARENA_ARRAY(arena, const struct host *, branch->rows.count),
                         .end = pooling.at + 1,
                         .is_idle = ARENA_ARRAY(arena, bool, count) };

    for (size_t i = 0; i < count; i++)
        if (!skipped || !skipped[i])
            pool_timeline(arena, history, i, pooling, &pool);
    for (size_t i = at->first_row; i < at[1].first_row; i++)
        pool.has_row[i] |= row_is_failure(&branch->rows.items[i]);
    return pool;
}

static size_t row_of(const struct analysed_branch *history, const struct point *point)
{
    return (size_t)(point->row - history->branch.rows.items);
}

static struct taken taken_of(const struct analysed_branch *history, const struct timeline *timeline,
                             const struct pool *pool)
{
    struct taken taken = { 0 };

    for (size_t i = 0; i < timeline->count; i++) {
        if (pool->has_row[row_of(history, &timeline->points[i])]) {
            taken.start = taken.end ? taken.start : i;
            taken.end = i + 1;
        }
    }
    return taken;
}

static bool share_host(const struct point *points, struct taken older, struct taken newer)
{
    for (size_t i = older.start; i < older.end; i++)
        for (size_t k = newer.start; k < newer.end; k++)
            if (points[i].host == points[k].host)
                return true;
    return false;
}

static bool steps_with_host(const struct changes *changes, size_t after, size_t last)
{
    for (size_t i = 0; i < changes->count; i++)
        if (changes->items[i].commit > after && changes->items[i].commit <= last &&
            change_is_of_host(&changes->items[i]))
            return true;
    return false;
}

struct crossings pools_cross_hosts(const struct analysed_branch *history, struct pool *older,
                                   struct pool *newer)
{
    struct crossings crossings = { 0 };

    for (size_t i = 0; i < history->trends.timelines.count; i++) {
        const struct timeline *timeline = &history->trends.timelines.items[i];
        const struct point *points = timeline->points;
        struct taken before = taken_of(history, timeline, older);
        struct taken after = taken_of(history, timeline, newer);

        if (!before.end || !after.end || share_host(points, before, after))
            continue;

        const struct host *host = points[after.end - 1].row->host;

        /* The gate knows by itself how far a hosted runner's processors differ. */
        if (host->runner_label &&
            text_equal(host->runner_label, points[before.end - 1].row->host->runner_label))
            continue;
        if (after.start + SHORTEST_SEGMENT > timeline->count ||
            steps_with_host(&history->trends.series[i].changes, points[before.start].commit,
                            points[after.end - 1].commit)) {
            crossings.stepped++;
            continue;
        }
        for (size_t k = before.start; k < after.end; k++)
            older->hosts[row_of(history, &points[k])] = newer->hosts[row_of(history, &points[k])] =
                host;
        crossings.level++;
    }
    return crossings;
}

struct rows pool_rows(struct arena *arena, const struct branch *branch, const struct pool *pool,
                      bool inside, size_t end)
{
    struct rows rows = { 0 };

    for (size_t i = 0; i < branch->measured.items[end].first_row; i++) {
        if (pool->has_row[i] != inside)
            continue;

        struct row *row = rows_add(arena, &rows, &branch->rows.items[i]);

        row->host = pool->hosts[i] ? pool->hosts[i] : row->host;
    }
    return rows;
}
