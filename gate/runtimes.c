#include "gate/runtimes.h"

#include <math.h>

#include "base/metric.h"
#include "gate/judge/scale.h"
#include "gate/levels.h"
#include "gate/remarks.h"
#include "gate/runs.h"
#include "gate/verdict.h"
#include "stats/change.h"

enum { BASE, HEAD, SIDES };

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

/* Head over base, with the error of their samples and clocks. */
static struct difference difference_of(const struct row *base, const struct row *head)
{
    const struct row *rows[SIDES] = { base, head };
    double change = log(head->value / base->value);
    struct difference difference = { .size = { change, change } };

    for (int side = 0; side < SIDES; side++) {
        struct sampled_run sampled = scale_sampled_run(&(struct scale){ .sign = 1 }, rows[side]);
        double ticks = fmin(row_resolution(rows[side]) / rows[side]->value, 2);

        difference.run_variance += pow(stats_bootstrap_run(&sampled), 2);
        /* Rounding is even over one tick. */
        difference.base_variance += ticks * ticks / 12;
    }
    return difference;
}

/* One for each run that has both sides, which cancels the runner's speed. */
static size_t pair_runs(struct arena *arena, const struct runs *runs, const struct pairing *pairing,
                        struct difference *out)
{
    const struct series_rows *base = &pairing->sides[BASE];
    const struct series_rows *head = &pairing->sides[HEAD];
    const struct row **by_run = ARENA_ARRAY(arena, const struct row *, runs->count);
    size_t count = 0;

    for (size_t i = 0; i < base->count; i++)
        by_run[runs_index(runs, base->items[i])] = base->items[i];
    for (size_t i = 0; i < head->count; i++) {
        const struct row *other = by_run[runs_index(runs, head->items[i])];

        if (other && other->value > 0 && head->items[i]->value > 0)
            out[count++] = difference_of(other, head->items[i]);
    }
    return count;
}

static void set_ratio(struct finding *finding, double ratio, const struct estimate *estimate)
{
    finding->ratio = ratio;
    finding->ratio_sd = ratio * estimate->error;
    finding->ci_low = fmin(exp(estimate->interval.low), ratio);
    finding->ci_high = fmax(exp(estimate->interval.high), ratio);
}

/* Sides that no run has together are one pair, of their medians. */
static struct difference difference_of_medians(const struct pairing *pairing,
                                               const struct finding *finding)
{
    struct row base = *pairing->sides[BASE].items[pairing->sides[BASE].count - 1];
    struct row head = *pairing->sides[HEAD].items[pairing->sides[HEAD].count - 1];

    base.value = finding->base;
    head.value = finding->head;
    return difference_of(&base, &head);
}

static struct finding weigh(const struct runs *runs, const struct pairing *pairing,
                            double assumed_noise)
{
    struct arena scratch = { 0 };
    const struct series_rows *head = &pairing->sides[HEAD];
    struct finding finding = finding_without_numbers(STATUS_UNCHANGED, NULL);
    struct difference *pairs = ARENA_ARRAY(&scratch, struct difference, head->count);
    size_t count = pair_runs(&scratch, runs, pairing, pairs);
    bool is_size = unit_lookup(head->items[0]->unit).kind == UNIT_SIZE;

    finding.base = level_of_all(pairing->sides[BASE].items, pairing->sides[BASE].count);
    finding.head = level_of_all(head->items, head->count);
    finding.base_runs = pairing->sides[BASE].count;
    finding.head_runs = head->count;
    finding.noise_assumed = count < 2;
    if (count < 2 && finding.base > 0 && finding.head > 0) {
        pairs[0] = difference_of_medians(pairing, &finding);
        count = 1;
    }
    if (count > 0) {
        struct estimate estimate =
            stats_estimate_pairs(pairs, count, is_size ? 0 : sqrt(2) * assumed_noise);

        set_ratio(&finding, count > 1 ? exp(estimate.measured.low) : finding.head / finding.base,
                  &estimate);
    } else if (finding.base > 0 && finding.head == 0) {
        finding.ratio = finding.ratio_sd = finding.ci_low = finding.ci_high = 0;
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
    if (comparison->averaged == 0)
        return;

    double count = (double)comparison->averaged;
    struct difference difference = { .size = { logs / count, logs / count },
                                     .run_variance = variance / (count * count) };
    struct estimate estimate = stats_estimate_pairs(&difference, 1, 0);

    set_ratio(&mean->finding, exp(logs / count), &estimate);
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
