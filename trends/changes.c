#include "trends/changes.h"

#include <math.h>
#include <stdlib.h>

#include "base/words.h"
#include "trends/suite_changes.h"

static int compare_changes(const void *left, const void *right)
{
    const struct change *a = left;
    const struct change *b = right;

    if (a->commit != b->commit)
        return a->commit < b->commit ? -1 : 1;
    if (a->member_count != b->member_count)
        return a->member_count > b->member_count ? -1 : 1;
    return (a->timeline > b->timeline) - (a->timeline < b->timeline);
}

static void sort_changes(struct changes *changes)
{
    if (changes->count > 1)
        qsort(changes->items, changes->count, sizeof *changes->items, compare_changes);
}

static bool concerns_wanted(const struct change *change, const struct timelines *suite,
                            const bool *wanted)
{
    for (size_t i = 0; i < change->member_count; i++)
        if (wanted[change->members[i] - suite->items])
            return true;
    return wanted[change->timeline - suite->items];
}

static void add_suite(struct arena *arena, const struct timelines *suite, const bool *wanted,
                      struct trends *trends)
{
    struct trend *series = ARENA_ARRAY(arena, struct trend, suite->count);
    struct suite_trend *whole = ARENA_PUSH(arena, trends->suites, trends->suite_count);
    struct changes changes = suite_changes_find(arena, suite, series, &whole->trend);

    whole->first = trends->timelines.count;
    for (size_t i = 0; i < changes.count; i++)
        if (concerns_wanted(&changes.items[i], suite, wanted))
            *ARENA_PUSH(arena, trends->changes.items, trends->changes.count) = changes.items[i];
    for (size_t i = 0; i < suite->count; i++) {
        if (!wanted[i])
            continue;
        sort_changes(&series[i].changes);
        trends->series[trends->timelines.count] = series[i];
        trends->timelines.items[trends->timelines.count++] = suite->items[i];
        whole->count++;
    }
}

struct trends trends_find(struct arena *arena, const struct timelines *timelines,
                          const bool *wanted)
{
    struct trends trends = {
        .timelines = { ARENA_ARRAY(arena, struct timeline, timelines->count), 0,
                       timelines->commit_count, timelines->host_count, timelines->host_groups },
        .series = ARENA_ARRAY(arena, struct trend, timelines->count),
    };

    for (size_t first = 0, end = 0; first < timelines->count; first = end) {
        struct timelines suite = *timelines;
        bool is_wanted = false;

        suite.items += first;
        for (;
             end < timelines->count && text_equal(timelines->items[end].suite, suite.items->suite);
             end++)
            is_wanted |= wanted[end];
        suite.count = end - first;
        if (is_wanted)
            add_suite(arena, &suite, wanted + first, &trends);
    }
    sort_changes(&trends.changes);
    return trends;
}

const bool *timelines_gated(struct arena *arena, const struct timelines *timelines)
{
    bool *gated = ARENA_ARRAY(arena, bool, timelines->count);

    for (size_t i = 0; i < timelines->count; i++)
        gated[i] = treatment_is_judged(&timelines->items[i].treatment);
    return gated;
}

static void describe_changes(struct changes *changes, const struct commit_log *log)
{
    for (size_t i = 0; i < changes->count; i++) {
        struct change *change = &changes->items[i];

        change->described = commit_log_find(log, change->at->run->sha);
        change->candidate_count = commit_log_count(log, change->from->run->sha,
                                                   change->to->run->sha, change->candidate_count);
    }
}

void trends_describe(struct arena *arena, struct trends *trends, const struct commit_log *log)
{
    trends->log = arena_copy(arena, log, 1, sizeof *log);
    describe_changes(&trends->changes, log);
    for (size_t i = 0; i < trends->timelines.count; i++)
        describe_changes(&trends->series[i].changes, log);
}

double change_share_within(const struct change *change, size_t first, size_t end)
{
    size_t after = (change->is_drift ? change->last_commit : change->commit) + 1;
    size_t start = change->commit > first ? change->commit : first;
    size_t stop = after < end ? after : end;

    return start < stop ? (double)(stop - start) / (double)(after - change->commit) : 0;
}

/* A step belongs where it most likely began, and a drift also wherever enough of it went on. */
static bool lies_within(const struct change *change, size_t first, size_t end)
{
    if (first >= end || change->commit >= end)
        return false;
    if (change->commit >= first || !change->is_drift || change->last_commit < first)
        return change->commit >= first;

    double share = change_share_within(change, first, end);

    return share > 0.5 ||
           share * fabs(change->size) >= log(change->timeline->treatment.smallest_ratio);
}

static void crop_changes(struct changes *changes, size_t first, size_t end)
{
    size_t count = 0;

    for (size_t i = 0; i < changes->count; i++)
        if (lies_within(&changes->items[i], first, end))
            changes->items[count++] = changes->items[i];
    changes->count = count;
}

void trends_crop(struct trends *trends, size_t first, size_t end)
{
    size_t count = 0;

    for (size_t i = 0; i < trends->timelines.count; i++) {
        struct timeline timeline = trends->timelines.items[i];
        struct trend trend = trends->series[i];

        while (timeline.count && timeline.points[timeline.count - 1].commit >= end)
            timeline.count--;
        for (; timeline.count && timeline.points->commit < first; timeline.count--)
            timeline.points++;
        if (timeline.count == 0)
            continue;
        timeline.row = timeline.points[timeline.count - 1].row;
        for (; trend.band_count > 1 && trend.bands[1].commit <= timeline.points->commit;
             trend.band_count--)
            trend.bands++;
        crop_changes(&trend.changes, first, end);
        trends->timelines.items[count] = timeline;
        trends->series[count++] = trend;
    }
    trends->timelines.count = count;
    trends->timelines.commit_count = end - first;
    trends->suite_count = 0;
    crop_changes(&trends->changes, first, end);
}

bool change_is_of_host(const struct change *change)
{
    for (size_t i = 0; i < change->environment.count; i++)
        if (words_contain("host|cpu_model", change->environment.items[i].field))
            return true;
    return false;
}

const struct change *trends_change_at(const struct trends *trends, size_t timeline, size_t point)
{
    const struct changes *changes = &trends->series[timeline].changes;

    for (size_t i = 0; i < changes->count; i++)
        if (changes->items[i].at == trends->timelines.items[timeline].points[point].row)
            return &changes->items[i];
    return NULL;
}

const char *change_kind(const struct change *change)
{
    return change->is_drift ? "drift" : "step";
}

const char *change_direction(const struct change *change)
{
    if (change->timeline->treatment.better == BETTER_NONE)
        return NULL;
    return change->is_worse ? "worse" : "better";
}
