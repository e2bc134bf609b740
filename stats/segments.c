#include "stats/segments.h"

#include <math.h>
#include <string.h>

#include <gsl/gsl_cdf.h>

#include "stats/descriptive.h"

/* An exact metric has no noise to measure distances in; a fifth of a percent stands in for it. */
#define NOISE_FLOOR 0.002
/* Costs are those of Student's t with this many degrees of freedom. */
#define TAIL_FREEDOM 3.0
/* A value this many deviations off is as plainly foreign to a level as one further off. */
#define FAR_DEVIATIONS 10.0
/*
 * The first cut must refute that the sequence has no order at all. Further cuts need only be
 * likelier than not: the short stretches between frequent changes could never show more.
 */
#define FIRST_CUT_LEVEL 0.03
#define FURTHER_CUT_LEVEL 0.5
/*
 * Which quantile of the distances between neighbours stands for the noise. Cuts are sought on
 * narrow scales, where a sharp mode that moves shows; the permutation test does not depend on the
 * scale, so it still guards against false cuts. Callers get a wide one, in which a second mode is
 * noise.
 */
#define NOISE_WITHIN_A_MODE 0.25
#define NOISE_USUALLY 0.5
#define NOISE_ACROSS_MODES 0.75
/* A place that costs this much more than the best is 20 times less likely. */
#define PLAUSIBLE_COST 3.0

enum { LEVEL_LIMIT = 256 };

struct sequence {
    const double *values;
    size_t count;
    const bool *expected;
    double *scratch; /* room for `count` values */
};

static double cost(double value, double level, double noise)
{
    double distance = fmin(fabs(value - level) / noise, FAR_DEVIATIONS);

    return (TAIL_FREEDOM + 1) / 2 * log1p(distance * distance / TAIL_FREEDOM);
}

static bool is_expected(const struct sequence *sequence, size_t place)
{
    return sequence->expected && sequence->expected[place];
}

/* About Schwarz's criterion, for a place and a level. */
static double price_of_cut(const struct sequence *sequence)
{
    return log((double)sequence->count) + 1;
}

static double median_of(const struct sequence *sequence, size_t start, size_t end)
{
    memcpy(sequence->scratch, sequence->values + start, (end - start) * sizeof(double));
    return stats_select_median(sequence->scratch, end - start);
}

/* From a quantile of the distances between neighbours, of which a step spoils only one. */
static double noise_of(const struct sequence *sequence, double share)
{
    double if_normal = sqrt(2) * gsl_cdf_ugaussian_Pinv((1 + share) / 2);
    size_t count = sequence->count - 1;

    for (size_t i = 0; i < count; i++)
        sequence->scratch[i] = fabs(sequence->values[i + 1] - sequence->values[i]);
    return fmax(stats_select_quantile(sequence->scratch, count, share) / if_normal, NOISE_FLOOR);
}

/* Some of the values themselves, no closer together than the noise lets levels be told apart. */
static size_t candidate_levels(struct arena *arena, const struct sequence *sequence, double noise,
                               double levels[LEVEL_LIMIT])
{
    const double *sorted = stats_sorted_copy(arena, sequence->values, sequence->count);
    double spacing = noise / 2;

    for (;;) {
        size_t count = 0;

        for (size_t i = 0; i < sequence->count && count < LEVEL_LIMIT; i++)
            if (count == 0 || sorted[i] >= levels[count - 1] + spacing)
                levels[count++] = sorted[i];
        if (count < LEVEL_LIMIT)
            return count;
        spacing *= 2;
    }
}

/*
 * The cheapest cuts, by dynamic programming over the candidate levels. For each prefix, gives
 * where the last segment of its best partition starts.
 */
static const size_t *last_starts(struct arena *arena, const struct sequence *sequence, double noise)
{
    double levels[LEVEL_LIMIT];
    double totals[LEVEL_LIMIT] = { 0 };
    size_t starts[LEVEL_LIMIT] = { 0 };
    size_t level_count = candidate_levels(arena, sequence, noise, levels);
    size_t *best_starts = ARENA_ARRAY(arena, size_t, sequence->count + 1);
    double penalty = price_of_cut(sequence);
    double best = 0;

    for (size_t i = 0; i < sequence->count; i++) {
        double with_cut = best + (is_expected(sequence, i) ? 0 : penalty);

        best = INFINITY;
        for (size_t k = 0; k < level_count; k++) {
            if (with_cut <= totals[k]) {
                totals[k] = with_cut;
                starts[k] = i;
            }
            totals[k] += cost(sequence->values[i], levels[k], noise);
            if (totals[k] < best) {
                best = totals[k];
                best_starts[i + 1] = starts[k];
            }
        }
    }
    return best_starts;
}

static struct segments propose(struct arena *arena, const struct sequence *sequence, double noise)
{
    const size_t *starts = last_starts(arena, sequence, noise);
    struct segments segments = { .noise = noise };

    for (size_t end = sequence->count; end > 0; end = starts[end])
        segments.count++;
    segments.items = ARENA_ARRAY(arena, struct segment, segments.count);
    for (size_t i = segments.count, end = sequence->count; i-- > 0; end = starts[end])
        segments.items[i] =
            (struct segment){ starts[end], end, median_of(sequence, starts[end], end) };
    return segments;
}

/* Fisher's exact test of which side of the midway level the values lie on. */
static double chance_of_sides(const double *values, const struct segment *low,
                              const struct segment *high)
{
    double midway = (low->level + high->level) / 2;
    unsigned low_count = (unsigned)(low->end - low->start);
    unsigned high_count = (unsigned)(high->end - high->start);
    unsigned low_above = 0;
    unsigned high_above = 0;

    for (size_t i = low->start; i < low->end; i++)
        low_above += values[i] > midway;
    for (size_t i = high->start; i < high->end; i++)
        high_above += values[i] > midway;

    unsigned above = low_above + high_above;

    if (high_above == 0)
        return 1;
    return gsl_cdf_hypergeometric_Q(high_above - 1, above, low_count + high_count - above,
                                    high_count);
}

/* Mann and Whitney's test, in the normal approximation, which errs on the safe side in the tail. */
static double chance_of_ranks(const struct sequence *sequence, const struct segment *low,
                              const struct segment *high)
{
    size_t m = low->end - low->start;
    size_t n = high->end - high->start;
    double *lows = memcpy(sequence->scratch, sequence->values + low->start, m * sizeof(double));
    double *highs = memcpy(lows + m, sequence->values + high->start, n * sizeof(double));
    double pairs = (double)m * (double)n;
    double wins = 0;

    stats_sort(lows, m);
    stats_sort(highs, n);
    for (size_t i = 0, under = 0, up_to = 0; i < n; i++) {
        while (under < m && lows[under] < highs[i])
            under++;
        while (up_to < m && lows[up_to] <= highs[i])
            up_to++;
        wins += (double)(under + up_to) / 2;
    }
    return gsl_cdf_ugaussian_Q((wins - pairs / 2) / sqrt(pairs * (double)(m + n + 1) / 12));
}

/*
 * How often shuffling a segment and the one before it would part them as well, at any place.
 * Ranks see a small step between long stretches; sides see a large one next to a short stretch.
 */
static double chance_of_cut(const struct sequence *sequence, const struct segment *after)
{
    const struct segment *before = after - 1;
    const struct segment *low = before->level < after->level ? before : after;
    const struct segment *high = low == before ? after : before;

    if (is_expected(sequence, after->start))
        return 0;
    if (after->start - before->start < SHORTEST_SEGMENT ||
        after->end - after->start < SHORTEST_SEGMENT)
        return INFINITY;
    return (double)(after->end - before->start) *
           fmin(chance_of_sides(sequence->values, low, high), chance_of_ranks(sequence, low, high));
}

static size_t joined_length(const struct segment *after)
{
    return after->end - after[-1].start;
}

/*
 * Among equals the shortest pair goes first. Otherwise a long level would swallow a steep slope,
 * whose every value starts a segment, one value after another.
 */
static bool is_weaker(const struct segment *items, const double *chances, size_t cut, size_t other)
{
    return chances[cut] != chances[other]
               ? chances[cut] > chances[other]
               : joined_length(&items[cut]) < joined_length(&items[other]);
}

/* Removes the least convincing cut until all that remain are convincing. */
static void prune(struct arena *arena, const struct sequence *sequence, struct segments *segments,
                  double level)
{
    struct segment *items = segments->items;
    double *chances = ARENA_ARRAY(arena, double, segments->count);

    for (size_t i = 1; i < segments->count; i++)
        chances[i] = chance_of_cut(sequence, &items[i]);
    while (segments->count > 1) {
        size_t weakest = 1;

        for (size_t i = 2; i < segments->count; i++)
            if (is_weaker(items, chances, i, weakest))
                weakest = i;
        if (chances[weakest] <= level)
            return;

        struct segment *joined = &items[weakest - 1];
        size_t following = --segments->count - weakest;

        joined->end = items[weakest].end;
        joined->level = median_of(sequence, joined->start, joined->end);
        memmove(&items[weakest], &items[weakest + 1], following * sizeof *items);
        memmove(&chances[weakest], &chances[weakest + 1], following * sizeof *chances);
        for (size_t i = weakest - 1; i <= weakest && i < segments->count; i++)
            if (i > 0)
                chances[i] = chance_of_cut(sequence, &items[i]);
    }
}

/* What it costs to give a value to the segment before `after` rather than to `after`. */
static double cost_of_delay(double value, const struct segment *after, double noise)
{
    return cost(value, after[-1].level, noise) - cost(value, after->level, noise);
}

/*
 * Joining segments changes their levels, and with them the best place for the cuts that remain.
 * An expected cut moves only where the values plainly stepped at another place.
 */
static void settle_cut(const struct sequence *sequence, struct segment *after, double noise)
{
    struct segment *before = after - 1;
    double preference = is_expected(sequence, after->start) ? price_of_cut(sequence) : 0;
    double total = 0;
    double best = INFINITY;

    for (size_t place = before->start + 1; place < after->end; place++) {
        total += cost_of_delay(sequence->values[place - 1], after, noise);

        double price = total + (place == after->start ? 0 : preference);

        if (price < best) {
            best = price;
            before->end = place;
        }
    }
    after->start = before->end;
    before->level = median_of(sequence, before->start, before->end);
    after->level = median_of(sequence, after->start, after->end);
}

/* The proposed cuts that hold at a level of significance, each in its best place. */
static struct segments confirm(struct arena *arena, const struct sequence *sequence,
                               struct segments segments, double level)
{
    segments.items = arena_copy(arena, segments.items, segments.count, sizeof *segments.items);
    prune(arena, sequence, &segments, level);
    for (size_t i = 1; i < segments.count; i++)
        settle_cut(sequence, &segments.items[i], segments.noise);
    prune(arena, sequence, &segments, level);
    return segments;
}

/*
 * Cuts a segment again by its own noise, and by that within a mode: one stretch may be quieter
 * than the rest, and two sharp modes may move by less than lies between them.
 */
static void add_refined(struct arena *arena, const struct sequence *whole, struct segment segment,
                        struct segments *out)
{
    struct arena scratch = { 0 };
    struct sequence part = { whole->values + segment.start, segment.end - segment.start, NULL,
                             whole->scratch };
    struct segments proposed = propose(&scratch, &part, noise_of(&part, NOISE_WITHIN_A_MODE));
    struct segments found = confirm(&scratch, &part, proposed, FIRST_CUT_LEVEL);

    for (size_t i = 0; i < found.count; i++)
        *ARENA_PUSH(arena, out->items, out->count) =
            (struct segment){ segment.start + found.items[i].start,
                              segment.start + found.items[i].end, found.items[i].level };
    arena_release(&scratch);
}

struct segments stats_segment(struct arena *arena, const double *values, size_t count,
                              const bool *expected)
{
    struct arena scratch = { 0 };
    struct sequence sequence = { values, count, expected, ARENA_ARRAY(&scratch, double, count) };
    struct segments refined = { .noise = noise_of(&sequence, NOISE_ACROSS_MODES) };
    struct segments proposed = propose(&scratch, &sequence, noise_of(&sequence, NOISE_USUALLY));
    struct segments coarse = confirm(&scratch, &sequence, proposed, FIRST_CUT_LEVEL);

    if (coarse.count > 1)
        coarse = confirm(&scratch, &sequence, proposed, FURTHER_CUT_LEVEL);
    for (size_t i = 0; i < coarse.count; i++)
        add_refined(arena, &sequence, coarse.items[i], &refined);
    arena_release(&scratch);
    return refined;
}

void stats_segment_start_range(const double *values, const struct segments *segments, size_t index,
                               size_t *earliest, size_t *latest)
{
    const struct segment *after = &segments->items[index];
    double extra = 0;

    *earliest = *latest = after->start;
    for (size_t place = after->start - 1; place > after[-1].start; place--) {
        extra -= cost_of_delay(values[place], after, segments->noise);
        if (extra < PLAUSIBLE_COST)
            *earliest = place;
    }
    extra = 0;
    for (size_t place = after->start + 1; place < after->end; place++) {
        extra += cost_of_delay(values[place - 1], after, segments->noise);
        if (extra < PLAUSIBLE_COST)
            *latest = place;
    }
}
