#include "gate/cpu_models.h"

#include <math.h>

#include "gate/levels.h"

/* The base's step must explain this much of the slowdown, in logarithms, to be taken for it. */
#define EXPLAINED_SHARE 0.7

/* The step on the model that has the newest run, across the last run on the series' own. */
static double step_on_other_model(struct arena *arena, const struct series *series)
{
    const struct series_rows *others = &series->other_cpus;
    const struct row *last_own = series->past.items[series->past.count - 1];
    const char *model = others->items[others->count - 1]->host->label;
    const struct row **rows = ARENA_ARRAY(arena, const struct row *, others->count);
    size_t split = 0;

    for (size_t i = 0; i < others->count; i++) {
        if (text_equal(others->items[i]->host->label, model))
            rows[i] = others->items[i];
        if (others->items[i] < last_own)
            split = i + 1;
    }
    /* The newest run alone, as the step may lie anywhere among the commits in between. */
    return split == others->count
               ? NAN
               : level_worsening(series->treatment.better, level_at_end(rows, split),
                                 rows[others->count - 1]->value);
}

static void widen_to_include_one(struct finding *finding)
{
    finding->ci_low = fmin(finding->ci_low, 1);
    finding->ci_high = fmax(finding->ci_high, 1);
}

void cpu_models_excuse(struct arena *arena, const struct series *series, struct result *result)
{
    if (!result_is_flagged(result) || series->widened || !series->other_cpus.count)
        return;

    struct finding *finding = &result->finding;
    double step = step_on_other_model(arena, series);
    double worsening = result_worsening(result);

    if (!(step > series->treatment.smallest_ratio && isfinite(step) &&
          log(step) >= EXPLAINED_SHARE * log(worsening)))
        return;
    finding->status = STATUS_UNCHANGED;
    finding->reason = arena_printf(arena,
                                   "the base is already ×%.2f worse on another CPU model, in "
                                   "commits that were not measured on this one",
                                   step);
    widen_to_include_one(finding);
}

struct tally {
    struct result *worst;
    struct result *calmest; /* of those that are not flagged */
    size_t slow_runs;
    size_t clean_runs;
    size_t models;
};

static void tally_note_worst(struct tally *tally, struct result *result)
{
    enum status status = result->finding.status;

    tally->models++;
    if (!tally->worst || tally->worst->finding.status == STATUS_NEW ||
        (status != STATUS_NEW && status < tally->worst->finding.status))
        tally->worst = result;
}

/* A run that shows most of the slowdown, on a model too noisy to flag it, does not deny it. */
static void tally_vote(struct tally *tally, struct result *result)
{
    bool shows_it = result_is_flagged(tally->worst) &&
                    result_worsening(result) > sqrt(result_worsening(tally->worst));

    if (result_is_flagged(result)) {
        tally->slow_runs += result->finding.head_runs;
    } else if (result->finding.status != STATUS_NEW && !shows_it) {
        tally->clean_runs += result->finding.head_runs;
        tally->calmest = result;
    }
}

/* More runs narrow the interval, and one that fails a series must exclude 1. */
static void confirm(struct finding *finding, size_t runs)
{
    double shrink = sqrt((double)finding->head_runs / (double)runs);
    double change = log(finding->ratio);
    double reach = fmax(log(finding->ci_high) - change, change - log(finding->ci_low)) * shrink;

    finding->status = STATUS_REGRESSED;
    if (!isfinite(change) || !isfinite(reach))
        return;
    reach = fmin(reach, 0.99 * fabs(change));
    finding->ci_low = exp(change - reach);
    finding->ci_high = exp(change + reach);
    finding->ratio_sd *= shrink;
}

static struct result decide(struct arena *arena, const struct tally *tally)
{
    struct result result = *tally->worst;
    size_t slow = tally->slow_runs;
    size_t clean = tally->clean_runs;
    bool failed_at_once = result.finding.status == STATUS_REGRESSED;

    if (slow + clean <= result.finding.head_runs)
        return result;
    if (slow > clean && !failed_at_once)
        confirm(&result.finding, slow);
    else if (tally->calmest && (slow < clean || (slow == 1 && !failed_at_once)))
        result = *tally->calmest;
    else if (slow == clean)
        result.finding.status = STATUS_SUSPECT;
    result.finding.head_runs = slow + clean;
    result.finding.reason =
        arena_printf(arena, "worse in %zu of %zu runs on %zu CPU models; on this one, %s", slow,
                     slow + clean, tally->models, result.finding.reason);
    return result;
}

void cpu_models_pool(struct arena *arena, struct verdict *verdict)
{
    struct tally *tallies = ARENA_ARRAY(arena, struct tally, verdict->count);
    size_t *tally_of = ARENA_ARRAY(arena, size_t, verdict->count);
    struct result *results = verdict->results;
    size_t count = verdict->count;
    struct map indexes = { 0 };
    struct buf key = { 0 };

    for (size_t i = 0; i < count; i++) {
        row_key(&key, results[i].row, KEY_METRIC | KEY_VERSION | KEY_MACHINE);
        tally_of[i] = map_intern(arena, &indexes, key.data);
        tally_note_worst(&tallies[tally_of[i]], &results[i]);
    }
    buf_release(&key);
    if (indexes.count == count)
        return;
    for (size_t i = 0; i < count; i++)
        tally_vote(&tallies[tally_of[i]], &results[i]);
    verdict->results = NULL;
    verdict->count = 0;
    for (size_t i = 0; i < indexes.count; i++)
        *ARENA_PUSH(arena, verdict->results, verdict->count) = decide(arena, &tallies[i]);
}
