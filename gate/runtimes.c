#include "gate/runtimes.h"

#include <math.h>

#include "base/metric.h"
#include "gate/remarks.h"
#include "gate/runs.h"
#include "gate/verdict.h"
#include "stats/descriptive.h"

enum { BASE, HEAD, SIDES };

/* The assumed noise weighs as much as this many runs' worth of observed noise. */
#define ASSUMPTION_WEIGHT 2.0
/* Deviations to either end of a 95% interval. */
#define REACH 1.96

/* One metric of one benchmark, under either runtime. */
struct pairing {
    struct series_rows sides[SIDES];
    size_t benchmark;
};

struct benchmark {
    const struct row *measured[SIDES];
    const struct row *failed[SIDES];
    const struct pairing *centre; /* the best central metric that both have */
    bool compared;
};

struct field {
    struct pairing *pairings;
    size_t pairing_count;
    struct benchmark *benchmarks;
    size_t benchmark_count;
};

struct strings runtimes_of(struct arena *arena, const struct rows *rows)
{
    struct strings names = { 0 };
    struct map seen = { 0 };

    for (size_t i = 0; i < rows->count; i++)
        if (map_intern(arena, &seen, rows->items[i].runtime) == names.count)
            strings_add(arena, &names, rows->items[i].runtime);
    return names;
}

static struct field gather(struct arena *arena, const struct rows *rows,
                           const char *const runtimes[SIDES])
{
    struct field field = { 0 };
    struct map benchmarks = { 0 };
    struct map pairings = { 0 };
    struct buf key = { 0 };

    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];
        struct row nameless = *row;
        int side = text_equal(row->runtime, runtimes[HEAD]) ? HEAD : BASE;

        if (!text_equal(row->runtime, runtimes[side]))
            continue;
        nameless.runtime = NULL;

        size_t benchmark = map_intern(arena, &benchmarks, row_key(&key, &nameless, KEY_BENCHMARK));

        if (benchmark >= field.benchmark_count)
            *ARENA_PUSH(arena, field.benchmarks, field.benchmark_count) = (struct benchmark){ 0 };
        if (row_is_failure(row)) {
            field.benchmarks[benchmark].failed[side] = row;
            continue;
        }
        field.benchmarks[benchmark].measured[side] = row;

        size_t index =
            map_intern(arena, &pairings, row_key(&key, &nameless, KEY_METRIC | KEY_VERSION));

        if (index >= field.pairing_count)
            ARENA_PUSH(arena, field.pairings, field.pairing_count)->benchmark = benchmark;

        struct series_rows *own = &field.pairings[index].sides[side];

        *ARENA_PUSH(arena, own->items, own->count) = row;
    }
    buf_release(&key);
    return field;
}

static bool is_complete(const struct pairing *pairing)
{
    return pairing->sides[BASE].count && pairing->sides[HEAD].count;
}

static int rank_of(const struct pairing *pairing)
{
    return metric_central_rank(pairing->sides[HEAD].items[0]->metric);
}

static void choose_centres(struct field *field)
{
    for (size_t i = 0; i < field->pairing_count; i++) {
        const struct pairing *pairing = &field->pairings[i];
        const struct pairing **centre = &field->benchmarks[pairing->benchmark].centre;

        if (is_complete(pairing) && rank_of(pairing) >= 0 &&
            (!*centre || rank_of(pairing) < rank_of(*centre)))
            *centre = pairing;
    }
}

static double median_value(struct arena *arena, const struct series_rows *rows)
{
    double *values = ARENA_ARRAY(arena, double, rows->count);

    for (size_t i = 0; i < rows->count; i++)
        values[i] = rows->items[i]->value;
    return stats_select_median(values, rows->count);
}

/* The relative variance of one run's value: its samples', its clock's, and what is assumed. */
static double variance_of(const struct series_rows *rows, double assumed_noise)
{
    /* A median varies this much more than a mean of the same normal samples. */
    const double median_variance = 1.57;
    const struct row *row = rows->items[rows->count - 1];
    double spread = row->stddev / row->value;
    double assumed = unit_lookup(row->unit).kind == UNIT_SIZE ? 0 : assumed_noise;
    double tick = row->value > 0 ? fmin(row_clock_resolution(row) / row->value, 2) : 0;
    /* Rounding is even over one tick. */
    double variance = assumed * assumed + tick * tick / 12;

    if (!isfinite(spread) || row->n < 2)
        return variance;
    return variance + median_variance * spread * spread / (double)row->n;
}

/* Logarithms of head over base in each run that has both, which cancels the runner's speed. */
static struct moments paired_ratios(struct arena *arena, const struct runs *runs,
                                    const struct pairing *pairing)
{
    const struct series_rows *base = &pairing->sides[BASE];
    const struct series_rows *head = &pairing->sides[HEAD];
    double *base_values = ARENA_ARRAY(arena, double, runs->count);
    double *logs = ARENA_ARRAY(arena, double, head->count);
    size_t count = 0;

    for (size_t i = 0; i < base->count; i++)
        base_values[runs_index(runs, base->items[i])] = base->items[i]->value;
    for (size_t i = 0; i < head->count; i++) {
        logs[count] = log(head->items[i]->value / base_values[runs_index(runs, head->items[i])]);
        count += isfinite(logs[count]) != 0;
    }
    return stats_moments(logs, count);
}

static void set_ratio(struct finding *finding, double ratio, double log_deviation)
{
    finding->ratio = ratio;
    finding->ratio_sd = ratio * log_deviation;
    finding->ci_low = ratio * exp(-REACH * log_deviation);
    finding->ci_high = ratio * exp(REACH * log_deviation);
}

static struct finding weigh(const struct runs *runs, const struct pairing *pairing,
                            double assumed_noise)
{
    struct arena scratch = { 0 };
    struct finding finding = finding_without_numbers(STATUS_UNCHANGED, NULL);
    struct moments paired = paired_ratios(&scratch, runs, pairing);
    double variance = variance_of(&pairing->sides[BASE], assumed_noise) +
                      variance_of(&pairing->sides[HEAD], assumed_noise);

    finding.base = median_value(&scratch, &pairing->sides[BASE]);
    finding.head = median_value(&scratch, &pairing->sides[HEAD]);
    finding.base_runs = pairing->sides[BASE].count;
    finding.head_runs = pairing->sides[HEAD].count;
    finding.noise_assumed = paired.count < 2;
    if (paired.count >= 2) {
        double freedom = (double)paired.count - 1;

        variance = (ASSUMPTION_WEIGHT * variance + freedom * paired.stddev * paired.stddev) /
                   (ASSUMPTION_WEIGHT + freedom);
        set_ratio(&finding, exp(paired.mean), sqrt(variance / (double)paired.count));
    } else if (finding.base > 0 && finding.head >= 0) {
        set_ratio(&finding, finding.head / finding.base, sqrt(variance));
    }
    arena_release(&scratch);
    return finding;
}

static bool is_averaged(const struct matchup *matchup)
{
    return unit_lookup(matchup->row->unit).kind != UNIT_SIZE && matchup->better != BETTER_NONE &&
           matchup->finding.ratio > 0 && isfinite(matchup->finding.ratio);
}

static void average(struct runtime_comparison *comparison)
{
    struct matchup *mean = &comparison->mean;
    double logs = 0;
    double variance = 0;

    mean->better = BETTER_HIGHER;
    mean->finding = finding_without_numbers(STATUS_UNCHANGED, NULL);
    for (size_t i = 0; i < comparison->count; i++)
        if (is_averaged(&comparison->matchups[i]) && comparison->matchups[i].better == BETTER_LOWER)
            mean->better = BETTER_LOWER;
    for (size_t i = 0; i < comparison->count; i++) {
        const struct matchup *matchup = &comparison->matchups[i];

        if (!is_averaged(matchup))
            continue;
        comparison->averaged++;
        logs += (matchup->better == mean->better ? 1 : -1) * log(matchup->finding.ratio);
        variance += pow(matchup->finding.ratio_sd / matchup->finding.ratio, 2);
    }
    if (comparison->averaged)
        set_ratio(&mean->finding, exp(logs / (double)comparison->averaged),
                  sqrt(variance) / (double)comparison->averaged);
}

static void add_leftovers(struct arena *arena, const struct benchmark *benchmark,
                          const struct policy *policy, struct runtime_comparison *comparison)
{
    const struct row *const *measured = benchmark->measured;
    struct leftover found[SIDES];
    size_t count = 0;

    for (int side = 0; side < SIDES; side++) {
        const struct row *failure = benchmark->failed[side];

        if (failure)
            found[count++] =
                (struct leftover){ failure,
                                   arena_printf(arena, "failed on %s: %s", failure->runtime,
                                                row_failure_message(arena, failure)) };
    }
    if (count == 0 && !(measured[BASE] && measured[HEAD])) {
        const struct row *row = measured[BASE] ? measured[BASE] : measured[HEAD];

        found[count++] = (struct leftover){ row, arena_printf(arena, "only on %s", row->runtime) };
    } else if (count == 0 && !benchmark->compared) {
        found[count++] = (struct leftover){ measured[HEAD], "no gated metric in common" };
    }
    for (size_t i = 0; i < count; i++)
        if (policy_treatment(arena, policy, found[i].row, true).action != ACTION_IGNORE)
            *ARENA_PUSH(arena, comparison->leftovers, comparison->leftover_count) = found[i];
}

static void add_notes(struct arena *arena, const struct pairing *pairing,
                      const struct matchup *matchup, const struct policy *policy,
                      struct strings *notes)
{
    const char *base_host = pairing->sides[BASE].items[0]->host->label;
    const char *head_host = pairing->sides[HEAD].items[0]->host->label;

    if (base_host && head_host && !text_equal(base_host, head_host))
        strings_note(arena, notes, "measured on different hosts: %s and %s", base_host, head_host);
    for (int side = 0; side < SIDES; side++)
        remark_on_caveat(arena, pairing->sides[side].items[pairing->sides[side].count - 1], notes);
    if (matchup->finding.noise_assumed)
        strings_note(arena, notes,
                     "the intervals assume %.3g%% of noise between runs, which one run cannot show",
                     100 * policy->assumed_noise);
}

struct runtime_comparison runtimes_compare(struct arena *arena, const struct rows *rows,
                                           const char *base, const char *head,
                                           const struct policy *policy)
{
    struct arena scratch = { 0 };
    struct runtime_comparison comparison = { .base = base, .head = head };
    struct field field = gather(&scratch, rows, (const char *const[]){ base, head });
    struct runs runs = runs_of(&scratch, rows);

    choose_centres(&field);
    for (size_t i = 0; i < field.pairing_count; i++) {
        const struct pairing *pairing = &field.pairings[i];
        struct benchmark *benchmark = &field.benchmarks[pairing->benchmark];

        if (!is_complete(pairing))
            continue;

        const struct row *row = pairing->sides[HEAD].items[0];
        struct treatment treatment = policy_treatment(
            &scratch, policy, row, pairing == benchmark->centre || row_is_always_gated(row));

        if (treatment.action == ACTION_IGNORE)
            continue;

        struct matchup *matchup = ARENA_PUSH(arena, comparison.matchups, comparison.count);

        *matchup =
            (struct matchup){ row, treatment.better, weigh(&runs, pairing, policy->assumed_noise) };
        benchmark->compared = true;
        add_notes(arena, pairing, matchup, policy, &comparison.notes);
    }
    for (size_t i = 0; i < field.benchmark_count; i++)
        add_leftovers(arena, &field.benchmarks[i], policy, &comparison);
    average(&comparison);
    arena_release(&scratch);
    return comparison;
}
