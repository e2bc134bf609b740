#include "gate/judge.h"

#include <math.h>

#include "stats/student.h"

/* The assumed noise weighs as much as this many runs of history. */
static const double assumed_runs = 3;

static size_t gather(const struct row **rows, size_t count, double *values)
{
    size_t found = 0;

    for (size_t i = 0; i < count; i++)
        if (rows[i])
            values[found++] = rows[i]->value;
    return found;
}

static void compare(struct arena *arena, const struct suite *suite,
                    const struct suite_series *series, double spread, struct finding *out)
{
    double runs = (double)out->base_runs;
    double assumed = series->follows_runner ? suite->assumed_noise : 0.001;
    double change = log(out->ratio);
    double worse = series->better == BETTER_LOWER ? change : -change;

    out->noise = sqrt((assumed_runs * assumed * assumed + (runs - 1) * spread * spread) /
                      (assumed_runs + runs - 1));
    double error = out->noise * sqrt(1 / (double)out->head_runs + 1 / runs);
    double margin =
        error * stats_t_critical(stats_level_per_test(0.01, suite->family_size), INFINITY);
    bool counts = fabs(change) > fmax(margin, log(series->smallest_ratio)) &&
                  fabs(out->head - out->base) >= series->smallest_absolute;

    out->ratio_sd = out->ratio * error;
    out->ci_low = exp(change - margin);
    out->ci_high = exp(change + margin);
    out->p_value = 2 * stats_t_tail(fabs(change) / error, INFINITY);
    out->detectable = fmax(exp(margin), series->smallest_ratio);
    out->noise_assumed = runs <= assumed_runs;
    if (counts && worse < 0)
        out->status = STATUS_IMPROVED;
    else if (counts)
        out->status =
            worse > 1.5 * margin || out->head_runs > 1 ? STATUS_REGRESSED : STATUS_SUSPECT;
    out->reason = arena_printf(arena, "changed by %+.1f%% where noise explains %.1f%%",
                               100 * (out->ratio - 1), 100 * expm1(margin));
}

struct finding *judge_suite(struct arena *arena, const struct suite *suite)
{
    struct finding *findings = ARENA_ARRAY(arena, struct finding, suite->count);
    double *values = ARENA_ARRAY(arena, double, suite->past_count + suite->head_count);

    for (size_t i = 0; i < suite->count; i++) {
        const struct suite_series *series = &suite->series[i];
        struct finding *out = &findings[i];

        *out = (struct finding){
            STATUS_UNCHANGED, NAN,        NAN, NAN, NAN, NAN, NAN, NAN, 0, 0, NAN, NAN, false,
            "history",        "no change"
        };
        out->head_runs = gather(series->head, suite->head_count, values);
        out->head = stats_select_median(values, out->head_runs);
        out->base_runs = gather(series->past, suite->past_count, values);
        out->base = stats_select_median(values, out->base_runs);
        if (out->base_runs == 0) {
            out->status = STATUS_NEW;
            out->reason = "no baseline run has it";
        } else if (out->base > 0 && out->head > 0) {
            out->ratio = out->head / out->base;
            compare(arena, suite, series,
                    out->base_runs > 1 ? stats_stddev(values, out->base_runs) / out->base : 0, out);
        } else if (fabs(out->head - out->base) > series->smallest_absolute) {
            out->status = (out->head > out->base) == (series->better == BETTER_LOWER)
                              ? STATUS_REGRESSED
                              : STATUS_IMPROVED;
            out->reason = "judged by its absolute difference";
        }
    }
    return findings;
}
