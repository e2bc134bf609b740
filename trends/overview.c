#include "trends/overview.h"

#include <math.h>

#include "base/timestamp.h"
#include "stats/descriptive.h"

enum { FIRST_COMMITS = 5, RECENT_HOSTS = 30, RETIRED_COMMITS = 20, RETIRED_DAYS = 30 };

/* In runs. A stretch borrows from its neighbours, since few values give no 95th percentile. */
enum { LONGEST_STRETCH = 40, BAND_WINDOW = 80 };

#define FIRST_INDEX 100

/* A series on its way through the commits. */
struct member {
    struct log_series logs;
    size_t next;
    double offset; /* its latest logarithm, less the index at that commit */
};

static bool is_at(const struct member *member, size_t commit)
{
    return member->next < member->logs.sequence.count &&
           member->logs.sequence.times[member->next] == commit;
}

/* Moves the logarithm of the index on to a commit. Gives one of its rows, or NULL if it has none.
 */
static const struct row *advance(struct member *members, size_t count, size_t commit, double *level)
{
    const struct row *row = NULL;
    size_t known = 0;
    double sum = 0;

    for (struct member *member = members; member < members + count; member++) {
        if (is_at(member, commit) && member->next > 0) {
            sum += member->logs.sequence.values[member->next] - member->offset;
            known++;
        }
    }
    *level = known ? sum / (double)known : *level;
    for (struct member *member = members; member < members + count; member++) {
        if (is_at(member, commit)) {
            row = member->logs.rows[member->next];
            member->offset = member->logs.sequence.values[member->next++] - *level;
        }
    }
    return row;
}

static struct timeline index_of(struct arena *arena, const struct timelines *all,
                                const struct suite_trend *suite)
{
    struct arena scratch = { 0 };
    struct timeline index = all->items[suite->first];
    struct member *members = ARENA_ARRAY(&scratch, struct member, suite->count);
    double *levels = ARENA_ARRAY(&scratch, double, all->commit_count);
    struct row *rows = ARENA_ARRAY(arena, struct row, all->commit_count);
    size_t count = 0;
    double level = 0;

    for (size_t i = suite->first; i < suite->first + suite->count; i++) {
        const struct timeline *timeline = &all->items[i];

        members[count].logs = log_series_of(&scratch, timeline, all->host_count);
        count += members[count].logs.offset == 0 && timeline->treatment.better != BETTER_NONE;
        if (timeline->treatment.better == BETTER_LOWER || index.treatment.better == BETTER_NONE)
            index.treatment = timeline->treatment;
    }
    index.points = ARENA_ARRAY(arena, struct point, all->commit_count);
    index.count = 0;
    for (size_t commit = 0; commit < all->commit_count; commit++) {
        const struct row *row = advance(members, count, commit, &level);

        if (!row)
            continue;
        rows[index.count] = (struct row){ .run = row->run,
                                          .host = row->host,
                                          .source = row->source,
                                          .name = "index",
                                          .runtime = row->runtime,
                                          .metric = "index",
                                          .stddev = NAN };
        levels[index.count] = index.treatment.better == BETTER_HIGHER ? -level : level;
        index.row = &rows[index.count];
        index.points[index.count++] = (struct point){ index.row, commit, 0 };
    }

    size_t first_count = index.count < FIRST_COMMITS ? index.count : FIRST_COMMITS;
    double start = stats_median(stats_sorted_copy(&scratch, levels, first_count), first_count);

    for (size_t i = 0; i < index.count; i++)
        rows[i].value = FIRST_INDEX * exp(fmin(fmax(levels[i] - start, -100), 100));
    arena_release(&scratch);
    return index;
}

static bool has_change_within(const struct trends *trends, const struct suite_trend *suite,
                              const struct change *span)
{
    for (size_t i = 0; i < trends->changes.count; i++) {
        const struct change *change = &trends->changes.items[i];

        if (change->first_commit <= span->last_commit &&
            change->last_commit >= span->first_commit && change->is_worse == span->is_worse &&
            text_equal(change->timeline->suite, trends->timelines.items[suite->first].suite))
            return true;
    }
    return false;
}

/* Alone, an index cannot tell a spell on a slower runner from a change, as its members can. */
static void keep_confirmed(struct changes *changes, const struct trends *trends,
                           const struct suite_trend *suite)
{
    size_t count = 0;

    for (size_t i = 0; i < changes->count; i++)
        if (has_change_within(trends, suite, &changes->items[i]))
            changes->items[count++] = changes->items[i];
    changes->count = count;
}

struct suite_indexes suite_indexes_of(struct arena *arena, const struct trends *trends)
{
    struct suite_indexes indexes = { .suites = ARENA_ARRAY(arena, const struct suite_trend *,
                                                           trends->suite_count) };
    struct timelines timelines = { .commit_count = trends->timelines.commit_count,
                                   .host_count = 1 };

    for (size_t i = 0; i < trends->suite_count; i++) {
        const struct suite_trend *suite = &trends->suites[i];

        if (trends->timelines.items[suite->first].treatment.action == ACTION_IGNORE)
            continue;

        struct timeline index = index_of(arena, &trends->timelines, suite);

        if (index.count == 0)
            continue;
        indexes.suites[timelines.count] = suite;
        *ARENA_PUSH(arena, timelines.items, timelines.count) = index;
    }
    indexes.trends = trends_find(arena, &timelines, timelines_gated(arena, &timelines));
    for (size_t i = 0; i < indexes.trends.timelines.count; i++)
        keep_confirmed(&indexes.trends.series[i].changes, trends, indexes.suites[i]);
    trends_fit_bands(arena, &indexes.trends);
    return indexes;
}

/* For each point, its band and how many times off that level it is. False where there is no ratio.
 */
static bool measure_residuals(const struct timeline *timeline, const struct trend *trend,
                              size_t *bands, double *residuals)
{
    for (size_t i = 0, band = 0; i < timeline->count; i++) {
        while (band + 1 < trend->band_count &&
               trend->bands[band + 1].commit <= timeline->points[i].commit)
            band++;

        double ratio = timeline->points[i].row->value / trend->bands[band].level;

        bands[i] = band;
        residuals[i] = fmax(ratio, 1 / ratio);
        if (!(ratio > 0 && trend->bands[band].level > 0 &&
              isfinite(residuals[i] * trend->bands[band].level)))
            return false;
    }
    return true;
}

static void fit_bands(struct arena *arena, const struct timeline *timeline, struct trend *trend)
{
    struct arena scratch = { 0 };
    const struct point *points = timeline->points;
    size_t count = timeline->count;
    size_t *bands = ARENA_ARRAY(&scratch, size_t, count);
    double *residuals = ARENA_ARRAY(&scratch, double, count);
    const struct band *whole = trend->bands;

    if (measure_residuals(timeline, trend, bands, residuals)) {
        trend->bands = NULL;
        trend->band_count = 0;
        for (size_t start = 0, end = 0; start < count; start = end) {
            while (end < count && bands[end] == bands[start] &&
                   (end - start < LONGEST_STRETCH || points[end].commit == points[end - 1].commit))
                end++;

            size_t middle = (start + end) / 2;
            size_t first = middle > BAND_WINDOW / 2 ? middle - BAND_WINDOW / 2 : 0;

            first = first + BAND_WINDOW > count ? count - BAND_WINDOW : first;

            double level = whole[bands[start]].level;
            double reach = stats_select_quantile(
                arena_copy(&scratch, residuals + first, BAND_WINDOW, sizeof *residuals),
                BAND_WINDOW, 0.95);

            *ARENA_PUSH(arena, trend->bands, trend->band_count) =
                (struct band){ points[start].commit, level / reach, level, level * reach };
        }
    }
    arena_release(&scratch);
}

void trends_fit_bands(struct arena *arena, struct trends *trends)
{
    for (size_t i = 0; i < trends->timelines.count; i++)
        if (trends->series[i].band_count && trends->timelines.items[i].count > BAND_WINDOW)
            fit_bands(arena, &trends->timelines.items[i], &trends->series[i]);
}

double trend_noise(const struct trend *trend)
{
    if (trend->band_count == 0)
        return NAN;

    const struct band *band = &trend->bands[trend->band_count - 1];

    return band->high == band->low ? 0 : (band->high - band->low) / 2 / fabs(band->level);
}

bool timeline_changes_host(const struct timeline *timeline, size_t point)
{
    const char *label = timeline->points[point].row->host->label;

    for (size_t back = 1; back <= point && back <= RECENT_HOSTS; back++)
        if (text_equal(timeline->points[point - back].row->host->label, label))
            return false;
    return point > 0;
}

bool timeline_is_retired(const struct timeline *timeline, const struct measured *measured)
{
    size_t last = timeline->points[timeline->count - 1].commit;

    return measured->count - last > RETIRED_COMMITS &&
           measured->items[measured->count - 1].time - measured->items[last].time >
               RETIRED_DAYS * MICROSECONDS_PER_DAY;
}
