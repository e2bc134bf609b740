#include "stats/shared_noise.h"

#include <math.h>
#include <string.h>

#include "stats/descriptive.h"

enum {
    NEIGHBOURS_EACH_WAY = 12,
    FITTING_ROUNDS = 4,
    REWEIGHTINGS = 3,
    FEWEST_TO_FIT = 8 /* values of a sequence */
};

/* Below this t statistic, two sequences may well be alike by chance, among so many tried. */
#define SMALLEST_T 2.5
/* In median deviations; the usual choice, which loses 5% of efficiency on normal noise. */
#define CAUCHY_WIDTH 3.5
/* A step of the whole panel that is this large counts, however noisy its sequences are. */
#define SURE_STEP 0.03

/* A panel's values less their levels, a row of times for each sequence; NaN where it has none. */
struct deviations {
    const struct panel *panel;
    double *cells;
    double *sorted; /* a row for each time: the sequences' deviations in ascending order */
    size_t *present;
};

static double *row_of(const struct deviations *deviations, size_t sequence)
{
    return deviations->cells + sequence * deviations->panel->time_count;
}

static void sort_times(struct deviations *deviations)
{
    const struct panel *panel = deviations->panel;

    for (size_t time = 0; time < panel->time_count; time++) {
        double *sorted = deviations->sorted + time * panel->count;
        size_t count = 0;

        for (size_t s = 0; s < panel->count; s++)
            if (!isnan(row_of(deviations, s)[time]))
                sorted[count++] = row_of(deviations, s)[time];
        stats_sort(sorted, count);
        deviations->present[time] = count;
    }
}

/* The median of the other sequences' deviations at a time, or 0 when there are none. */
static double median_of_others(const struct deviations *deviations, size_t sequence, size_t time)
{
    const double *sorted = deviations->sorted + time * deviations->panel->count;
    double own = row_of(deviations, sequence)[time];
    size_t others = deviations->present[time] - 1;

    if (others == 0)
        return 0;

    size_t lower = (others - 1) / 2;
    size_t upper = others / 2;

    return (sorted[lower + (sorted[lower] >= own)] + sorted[upper + (sorted[upper] >= own)]) / 2;
}

/*
 * Sets a sequence's deviations from the levels that it has once `shifts`, by time, are taken off.
 */
static void deviate(struct deviations *deviations, size_t index, const double *shifts,
                    const struct common_trend *common)
{
    const struct sequence *sequence = &deviations->panel->sequences[index];
    struct arena scratch = { 0 };
    double *shifted = ARENA_ARRAY(&scratch, double, sequence->count);

    for (size_t i = 0; i < sequence->count; i++)
        shifted[i] = sequence->values[i] - shifts[sequence->times[i]];

    struct segments segments = stats_segment(&scratch, shifted, sequence->count,
                                             stats_common_cuts(&scratch, common, sequence));

    for (size_t k = 0; k < segments.count; k++)
        for (size_t i = segments.items[k].start; i < segments.items[k].end; i++)
            row_of(deviations, index)[sequence->times[i]] =
                sequence->values[i] - segments.items[k].level;
    arena_release(&scratch);
}

static void deviate_from_median(struct arena *arena, struct deviations *deviations, size_t index)
{
    const struct sequence *sequence = &deviations->panel->sequences[index];
    double *copy = arena_copy(arena, sequence->values, sequence->count, sizeof(double));
    double median = stats_select_median(copy, sequence->count);

    for (size_t i = 0; i < sequence->count; i++)
        row_of(deviations, index)[sequence->times[i]] = sequence->values[i] - median;
}

/* About one deviation of a sequence from the common trend, which the gap between two quartiles
 * shows. */
static double scatter_about(struct arena *arena, const struct deviations *deviations,
                            const struct sequence *common)
{
    const double quartiles_apart = 1.35;
    double *gaps = ARENA_ARRAY(arena, double, common->count);

    for (size_t i = 0; i < common->count; i++) {
        const double *sorted = deviations->sorted + common->times[i] * deviations->panel->count;
        size_t last = deviations->present[common->times[i]] - 1;

        gaps[i] = sorted[last - last / 4] - sorted[last / 4];
    }
    return stats_select_median(gaps, common->count) / quartiles_apart;
}

/* The median deviation at each time, cut into levels. `jitter` gets what the levels leave. */
static struct common_trend trace_common(struct arena *arena, const struct deviations *deviations,
                                        double *jitter)
{
    const struct panel *panel = deviations->panel;
    struct common_trend common = {
        .sequence.values = ARENA_ARRAY(arena, double, panel->time_count),
        .sequence.times = ARENA_ARRAY(arena, size_t, panel->time_count),
    };
    struct sequence *sequence = &common.sequence;

    for (size_t time = 0; time < panel->time_count; time++) {
        if (deviations->present[time] < PANEL_QUORUM)
            continue;
        sequence->times[sequence->count] = time;
        sequence->values[sequence->count++] =
            stats_median(deviations->sorted + time * panel->count, deviations->present[time]);
    }
    if (sequence->count > 0)
        common.segments = stats_segment(arena, sequence->values, sequence->count, NULL);
    common.least_step = fmin(scatter_about(arena, deviations, sequence), SURE_STEP);
    for (size_t k = 0; k < common.segments.count; k++) {
        const struct segment *segment = &common.segments.items[k];

        for (size_t i = segment->start; i < segment->end; i++)
            jitter[sequence->times[i]] = sequence->values[i] - segment->level;
    }
    return common;
}

/* One sequence's deviations, being explained by those of others. */
struct fit {
    size_t count;
    double *left; /* what is not yet explained */
    double *weights;
    double *predictors; /* a row of `count` for each; the first is the machine's speed */
    size_t predictor_count;
};

static struct fit start_fit(struct arena *arena, const struct deviations *deviations, size_t index)
{
    const struct panel *panel = deviations->panel;
    const struct sequence *sequence = &panel->sequences[index];
    size_t first = index > NEIGHBOURS_EACH_WAY ? index - NEIGHBOURS_EACH_WAY : 0;
    struct fit fit = {
        .count = sequence->count,
        .left = ARENA_ARRAY(arena, double, sequence->count),
        .weights = ARENA_ARRAY(arena, double, sequence->count),
        .predictors = ARENA_ARRAY(arena, double, (2 * NEIGHBOURS_EACH_WAY + 1) * sequence->count),
        .predictor_count = 1,
    };

    for (size_t i = 0; i < fit.count; i++) {
        fit.left[i] = row_of(deviations, index)[sequence->times[i]];
        fit.predictors[i] = median_of_others(deviations, index, sequence->times[i]);
    }
    for (size_t other = first; other < panel->count && other <= index + NEIGHBOURS_EACH_WAY;
         other++) {
        if (other == index)
            continue;

        double *predictor = fit.predictors + fit.predictor_count++ * fit.count;

        for (size_t i = 0; i < fit.count; i++) {
            double deviation = row_of(deviations, other)[sequence->times[i]];

            predictor[i] = isnan(deviation) ? fit.predictors[i] : deviation;
        }
    }
    return fit;
}

/* Cauchy's weights, which leave an outlier next to no say. */
static void reweigh(struct fit *fit)
{
    for (size_t i = 0; i < fit->count; i++)
        fit->weights[i] = fabs(fit->left[i]);

    double width = CAUCHY_WIDTH * stats_select_median(fit->weights, fit->count) + 1e-9;

    for (size_t i = 0; i < fit->count; i++)
        fit->weights[i] = 1 / (1 + fit->left[i] * fit->left[i] / (width * width));
}

/* The weighted slope of `y` on `x`, and its t statistic, which trusts no few large values. */
static double slope_of(const struct fit *fit, const double *y, const double *x, double *t)
{
    double xx = 0;
    double xy = 0;
    double spread = 0;

    for (size_t i = 0; i < fit->count; i++) {
        double product = fit->weights[i] * x[i] * y[i];

        xx += fit->weights[i] * x[i] * x[i];
        xy += product;
        spread += product * product;
    }
    *t = spread > 0 ? fabs(xy) / sqrt(spread) : 0;
    return xx > 0 ? xy / xx : 0;
}

static void subtract(double *from, const double *values, double times, size_t count)
{
    for (size_t i = 0; i < count; i++)
        from[i] -= times * values[i];
}

/* Takes out what a predictor explains, and leaves the others only what they add to it. */
static void use_predictor(struct fit *fit, size_t chosen)
{
    double *predictor = fit->predictors + chosen * fit->count;
    double t = 0;

    for (int i = 0; i < REWEIGHTINGS; i++) {
        subtract(fit->left, predictor, slope_of(fit, fit->left, predictor, &t), fit->count);
        reweigh(fit);
    }
    for (size_t k = 0; k < fit->predictor_count; k++) {
        double *other = fit->predictors + k * fit->count;

        if (k != chosen)
            subtract(other, predictor, slope_of(fit, other, predictor, &t), fit->count);
    }
    memset(predictor, 0, fit->count * sizeof *predictor);
}

/* Forward selection: the machine's speed first, then the neighbours that add most. */
static void explain(struct fit *fit)
{
    reweigh(fit);
    use_predictor(fit, 0);
    for (int round = 0; round < FITTING_ROUNDS; round++) {
        size_t best = 0;
        double best_t = SMALLEST_T;

        for (size_t k = 1; k < fit->predictor_count; k++) {
            double t = 0;

            slope_of(fit, fit->left, fit->predictors + k * fit->count, &t);
            if (t > best_t) {
                best = k;
                best_t = t;
            }
        }
        if (best == 0)
            return;
        use_predictor(fit, best);
    }
}

/* What the other sequences say of this one's noise, by time. */
static void predict_noise(const struct deviations *deviations, size_t index, double *noise)
{
    const struct sequence *sequence = &deviations->panel->sequences[index];
    struct arena scratch = { 0 };
    struct fit fit = start_fit(&scratch, deviations, index);

    if (sequence->count >= FEWEST_TO_FIT)
        explain(&fit);
    for (size_t i = 0; i < sequence->count; i++)
        noise[sequence->times[i]] = row_of(deviations, index)[sequence->times[i]] - fit.left[i];
    arena_release(&scratch);
}

struct common_trend stats_remove_shared_noise(struct arena *arena, const struct panel *panel)
{
    struct arena scratch = { 0 };
    size_t cell_count = panel->count * panel->time_count;
    struct deviations deviations = {
        .panel = panel,
        .cells = ARENA_ARRAY(&scratch, double, cell_count),
        .sorted = ARENA_ARRAY(&scratch, double, cell_count),
        .present = ARENA_ARRAY(&scratch, size_t, panel->time_count),
    };
    double *noise = ARENA_ARRAY(&scratch, double, panel->time_count);

    for (size_t i = 0; i < cell_count; i++)
        deviations.cells[i] = NAN;
    for (size_t s = 0; s < panel->count; s++)
        deviate_from_median(&scratch, &deviations, s);
    sort_times(&deviations);

    struct common_trend common = trace_common(arena, &deviations, noise);

    for (size_t s = 0; s < panel->count; s++)
        deviate(&deviations, s, noise, &common);
    sort_times(&deviations);
    for (size_t s = 0; s < panel->count; s++) {
        const struct sequence *sequence = &panel->sequences[s];

        predict_noise(&deviations, s, noise);
        for (size_t i = 0; i < sequence->count; i++)
            sequence->values[i] -= noise[sequence->times[i]];
    }
    arena_release(&scratch);
    return common;
}

const bool *stats_common_cuts(struct arena *arena, const struct common_trend *common,
                              const struct sequence *sequence)
{
    bool *cuts = ARENA_ARRAY(arena, bool, sequence->count);

    for (size_t k = 1, i = 0, last = 0; k < common->segments.count; k++) {
        const struct segment *after = &common->segments.items[k];
        size_t time = common->sequence.times[after->start];

        if (fabs(after->level - after[-1].level) < common->least_step)
            continue;
        while (i < sequence->count && sequence->times[i] < time)
            i++;
        if (i >= last + SHORTEST_SEGMENT && i + SHORTEST_SEGMENT <= sequence->count) {
            cuts[i] = true;
            last = i;
        }
    }
    return cuts;
}
