/* Shapes in a benchmark's samples that make its one number misleading. */
#include <math.h>

#include "explain/insights/inspection.h"
#include "stats/descriptive.h"

/* Twice the gate's default threshold: a smaller effect is seldom what a reader is looking for. */
#define NOTABLE 0.10
/* A difference of fewer clock ticks than this may be rounding. */
#define NOTABLE_TICKS 3.0
/* Groups are apart when their medians differ by this many of their own mean deviations. */
#define DRIFT_SEPARATION 4.0
#define LAUNCH_SEPARATION 6.0
#define MODE_SEPARATION 10.0
#define SMALLEST_MODE 0.15

enum { ENOUGH_SAMPLES = 5, FEWEST_IN_GROUP = 3, FEWEST_FOR_DRIFT = 8, FEWEST_FOR_MODES = 10 };

struct group {
    const double *sorted;
    size_t count;
    double median;
    double deviation; /* the mean distance from the median, of the nearest nine tenths */
};

static struct group group_of(struct arena *scratch, const double *values, size_t count)
{
    struct group group = { stats_sorted_copy(scratch, values, count), count, 0, 0 };
    double *distances = ARENA_ARRAY(scratch, double, count);

    group.median = stats_median(group.sorted, count);
    for (size_t i = 0; i < count; i++)
        distances[i] = fabs(values[i] - group.median);
    stats_sort(distances, count);
    group.deviation = stats_mean(distances, count - count / 10);
    return group;
}

static bool differ_notably(const struct inspection *inspection, double a, double b)
{
    double gap = fabs(a - b);

    return gap > NOTABLE * fmin(fabs(a), fabs(b)) &&
           !(gap < NOTABLE_TICKS * json_number(inspection->meta, "tick_ns"));
}

static bool inspect_launches(struct inspection *inspection, const struct row *row)
{
    const double *values = row->samples.values;
    double lowest = INFINITY;
    double highest = -INFINITY;
    double deviation = 0;
    size_t count = 0;

    for (size_t i = 0; i < row->samples.launch_count; values += row->samples.launch_sizes[i++]) {
        if (row->samples.launch_sizes[i] < FEWEST_IN_GROUP)
            continue;

        struct group launch = group_of(&inspection->scratch, values, row->samples.launch_sizes[i]);

        lowest = fmin(lowest, launch.median);
        highest = fmax(highest, launch.median);
        deviation += launch.deviation;
        count++;
    }
    if (count < 2 || !differ_notably(inspection, lowest, highest) ||
        highest - lowest < LAUNCH_SEPARATION * deviation / (double)count)
        return false;
    inspection_report(
        inspection, INSIGHT_LAUNCHES_DISAGREE, highest / lowest,
        FACTS({ "launches", (double)count }, { "lowest", lowest }, { "highest", highest }),
        "the medians of its %zu launches range from %s to %s", count,
        inspection_amount(inspection, lowest, row->unit),
        inspection_amount(inspection, highest, row->unit));
    return true;
}

struct drift {
    double early;
    double late;
};

/* Whether nearly all of one group lies above nearly all of the other; all, if they are small. */
static bool lies_above(const struct group *upper, const struct group *lower)
{
    return upper->sorted[upper->count / 6] > lower->sorted[lower->count - 1 - lower->count / 10];
}

/* Compares the first quarter, then the first tenth, with the second half. */
static bool find_drift(struct inspection *inspection, const double *values, size_t count,
                       struct drift *out)
{
    const size_t starts[] = { count / 4, count / 10 };

    if (count < FEWEST_FOR_DRIFT)
        return false;

    struct group late = group_of(&inspection->scratch, values + count - count / 2, count / 2);

    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        struct group early = group_of(&inspection->scratch, values,
                                      starts[i] < FEWEST_IN_GROUP ? FEWEST_IN_GROUP : starts[i]);

        *out = (struct drift){ early.median, late.median };
        if (differ_notably(inspection, early.median, late.median) &&
            fabs(early.median - late.median) > DRIFT_SEPARATION * late.deviation &&
            (lies_above(&early, &late) || lies_above(&late, &early)))
            return true;
    }
    return false;
}

static bool is_ascending(const struct samples *samples)
{
    for (size_t i = 1; i < samples->count; i++)
        if (samples->values[i] < samples->values[i - 1])
            return false;
    return true;
}

/* Most launches must drift, and all of those the same way. */
static bool inspect_drift(struct inspection *inspection, const struct row *row)
{
    const struct samples *samples = &row->samples;
    size_t launches = samples->launch_count ? samples->launch_count : 1;
    const double *values = samples->values;
    struct drift sum = { 0 };
    size_t falling = 0;
    size_t drifting = 0;

    /* Some harnesses sort their samples, which loses the order that they ran in. */
    if (is_ascending(samples))
        return false;
    for (size_t i = 0; i < launches; i++) {
        size_t count = samples->launch_count ? samples->launch_sizes[i] : samples->count;
        struct drift drift;

        if (find_drift(inspection, values, count, &drift)) {
            sum = (struct drift){ sum.early + drift.early, sum.late + drift.late };
            falling += drift.late < drift.early;
            drifting++;
        }
        values += count;
    }
    if (drifting * 2 <= launches || (falling && falling < drifting))
        return false;

    double early = sum.early / (double)drifting;
    double late = sum.late / (double)drifting;
    bool speeds_up = (falling > 0) == (row->better != BETTER_HIGHER);

    inspection_report(inspection, speeds_up ? INSIGHT_WARM_UP_DRIFT : INSIGHT_SLOWING_DRIFT,
                      fabs(log(early / late)), FACTS({ "early", early }, { "late", late }),
                      "the first samples are about %s and the later ones about %s",
                      inspection_amount(inspection, early, row->unit),
                      inspection_amount(inspection, late, row->unit));
    return true;
}

/* Where to cut the sorted values so that they lie closest to the medians of the two parts. */
static size_t best_cut(struct arena *scratch, const struct group *all)
{
    double *sums = ARENA_ARRAY(scratch, double, all->count + 1);
    size_t count = all->count;
    double least = INFINITY;
    size_t best = 1;

    for (size_t i = 0; i < count; i++)
        sums[i + 1] = sums[i] + all->sorted[i];
    for (size_t cut = 1; cut < count; cut++) {
        size_t low = cut / 2;
        size_t high = (count - cut) / 2;
        double distance = (sums[cut] - sums[cut - low] - sums[low]) +
                          (sums[count] - sums[count - high] - (sums[cut + high] - sums[cut]));

        if (distance < least) {
            least = distance;
            best = cut;
        }
    }
    return best;
}

static bool inspect_modes(struct inspection *inspection, const struct row *row,
                          const struct group *all)
{
    /* An outlier or two at the top would otherwise be taken for the second mode. */
    struct group body = { all->sorted, all->count - all->count / 20, 0, 0 };
    size_t cut = best_cut(&inspection->scratch, &body);
    size_t smaller = cut < all->count - cut ? cut : all->count - cut;

    if (all->count < FEWEST_FOR_MODES || smaller < FEWEST_IN_GROUP ||
        (double)smaller < SMALLEST_MODE * (double)all->count)
        return false;

    struct group low = group_of(&inspection->scratch, all->sorted, cut);
    struct group high = group_of(&inspection->scratch, all->sorted + cut, all->count - cut);
    /* Few samples fall into two clumps by chance, so they have to be further apart. */
    double separation = MODE_SEPARATION * fmax(1, 2 * FEWEST_FOR_MODES / (double)all->count);
    double high_share = (double)high.count / (double)all->count;

    if (!differ_notably(inspection, low.median, high.median) ||
        high.median - low.median < separation * (low.deviation + high.deviation) / 2)
        return false;
    inspection_report(
        inspection, INSIGHT_BIMODAL, high.median / low.median,
        FACTS({ "low", low.median }, { "high", high.median }, { "high_share", high_share }),
        "%.0f%% of the samples are near %s and %.0f%% near %s", 100 * (1 - high_share),
        inspection_amount(inspection, low.median, row->unit), 100 * high_share,
        inspection_amount(inspection, high.median, row->unit));
    return true;
}

static void inspect_outliers(struct inspection *inspection, const struct row *row,
                             const struct group *all)
{
    double fence = all->median + fmax(all->median, 2 * MODE_SEPARATION * all->deviation);
    size_t most = all->count <= 10 ? 1 : all->count <= 200 ? 2 : all->count / 100;
    size_t outliers = 0;

    while (outliers < most && all->sorted[all->count - 1 - outliers] > fence)
        outliers++;

    double mean = stats_mean(all->sorted, all->count);
    double without = stats_mean(all->sorted, all->count - outliers);
    double largest = all->sorted[all->count - 1];

    if (outliers && mean - without > NOTABLE * without)
        inspection_report(inspection, INSIGHT_OUTLIER, mean / without,
                          FACTS({ "outliers", (double)outliers }, { "largest", largest },
                                { "mean", mean }, { "mean_without", without }),
                          "%zu of %zu samples, up to %s, raise%s the mean from %s to %s", outliers,
                          all->count, inspection_amount(inspection, largest, row->unit),
                          outliers == 1 ? "s" : "",
                          inspection_amount(inspection, without, row->unit),
                          inspection_amount(inspection, mean, row->unit));
}

void inspect_samples(struct inspection *inspection)
{
    const struct row *row = inspection->head->central;

    if (!row)
        return;

    size_t count = row->n > 0 ? (size_t)row->n : row->samples.count;

    if (count && count < ENOUGH_SAMPLES)
        inspection_report(inspection, INSIGHT_FEW_SAMPLES, -(double)count,
                          FACTS({ "samples", (double)count }), "it rests on %zu sample%s", count,
                          text_plural(count));
    if (row->samples.count < ENOUGH_SAMPLES)
        return;

    struct group all = group_of(&inspection->scratch, row->samples.values, row->samples.count);
    bool launches_disagree = inspect_launches(inspection, row);

    /* Each of the earlier shapes also looks like the later ones, and says more. */
    if (!inspect_drift(inspection, row) && !launches_disagree &&
        !inspect_modes(inspection, row, &all))
        inspect_outliers(inspection, row, &all);
}
