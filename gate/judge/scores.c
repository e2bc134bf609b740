#include "gate/judge/scores.h"

#include <math.h>

#include "base/metric.h"
#include "stats/descriptive.h"
#include "stats/groups.h"

/* An exact series may show a change that is undone at once, a revert, in one run of this many. */
enum { RUNS_PER_REVERT = 25 };

/* The unit is the newest past value or else the largest, so that a score is still a share. */
static double linear_unit(const struct scores *scores)
{
    double newest = 0;
    double largest = 0;
    bool is_positive = true;

    for (size_t run = 0; run < scores->count; run++) {
        if (!scores->rows[run])
            continue;
        is_positive &= scores->values[run] > 0;
        largest = fmax(largest, fabs(scores->values[run]));
        if (run < scores->layout->run_count)
            newest = fabs(scores->values[run]);
    }
    if (is_positive)
        return 0;
    return newest > 0 ? newest : largest > 0 ? largest : 1;
}

/* Of the runs under test, the one whose CPU model is first by name, so that order plays no part. */
static size_t reported_run(const struct scores *scores)
{
    const struct row *const *rows = scores->rows;
    size_t first = scores->count;

    for (size_t run = scores->layout->run_count; run < scores->count; run++)
        if (rows[run] && (first == scores->count ||
                          text_compare(rows[run]->host->label, rows[first]->host->label) < 0))
            first = run;
    return first;
}

static size_t number_models(struct arena *arena, struct scores *scores)
{
    const char **labels = ARENA_ARRAY(arena, const char *, scores->count);
    size_t count = 0;

    for (size_t run = 0; run < scores->count; run++) {
        if (!scores->rows[run])
            continue;

        const char *label = scores->rows[run]->host->label;
        size_t model = 0;

        while (model < count && labels[model] != label && !text_equal(labels[model], label))
            model++;
        if (model == count)
            labels[count++] = label;
        scores->models[run] = model;
    }
    return count;
}

static void pool_models(struct arena *arena, struct scores *scores, size_t reported)
{
    size_t model_count = number_models(arena, scores);
    size_t past = scores->layout->run_count;

    if (model_count < 2)
        return;

    double *past_scores = ARENA_ARRAY(arena, double, past);

    for (size_t run = 0; run < past; run++)
        past_scores[run] = scale_score(&scores->scale, scores->values[run]);

    const double *offsets =
        stats_group_offsets(arena, past_scores, scores->models, past, model_count);

    for (size_t run = 0; run < scores->count; run++)
        scores->values[run] =
            scale_move(&scores->scale, scores->values[run],
                       offsets[scores->models[reported]] - offsets[scores->models[run]]);
}

/*
 * The coarsest of each side. The base's is that of its newest runs, which alone have their meta,
 * and a clock's is taken to be the same on both.
 */
static void set_resolutions(struct scores *scores, size_t reported)
{
    enum { NEWEST_RUNS = 3 };
    struct scale *scale = &scores->scale;
    size_t past = scores->layout->run_count;

    scale->base_resolution = row_clock_resolution(scores->rows[reported]);
    for (size_t run = past, seen = 0; run-- > 0 && seen < NEWEST_RUNS;
         seen += scores->rows[run] != NULL)
        if (scores->rows[run])
            scale->base_resolution =
                fmax(scale->base_resolution, row_resolution(scores->rows[run]));
    for (size_t run = past; run < scores->count; run++)
        if (scores->rows[run])
            scale->head_resolution =
                fmax(scale->head_resolution, row_resolution(scores->rows[run]));
}

struct scores scores_read(struct arena *arena, const struct layout *layout,
                          const struct suite_series *series)
{
    size_t count = layout->run_count + layout->suite->head_count;
    double *repeats = ARENA_ARRAY(arena, double, layout->suite->past_count);
    struct scores scores = { .layout = layout,
                             .series = series,
                             .rows = ARENA_ARRAY(arena, const struct row *, count),
                             .values = ARENA_ARRAY(arena, double, count),
                             .models = ARENA_ARRAY(arena, size_t, count),
                             .count = count };

    for (size_t run = 0; run < layout->run_count; run++) {
        size_t found = layout_values(layout, series, run, repeats, &scores.rows[run]);

        scores.values[run] = found == 1 ? repeats[0] : stats_select_median(repeats, found);
    }
    for (size_t run = layout->run_count; run < count; run++) {
        scores.rows[run] = series->head[run - layout->run_count];
        scores.values[run] = scores.rows[run] ? scores.rows[run]->value : NAN;
    }

    size_t reported = reported_run(&scores);

    scores.scale = (struct scale){ .sign = series->better == BETTER_LOWER ? 1 : -1,
                                   .unit = linear_unit(&scores) };
    set_resolutions(&scores, reported);
    if (series->follows_runner)
        pool_models(arena, &scores, reported);
    return scores;
}

/* Harnesses count allocations, where they only sample other uses of memory. Valgrind counts too. */
static bool is_counted(const struct row *row)
{
    return (text_starts_with(row->metric, "alloc") ||
            (row_is_instruction_count(row) && text_equal(row->source, GUNGRAUN_SOURCE))) &&
           !(row->stddev > 0);
}

/* Whether the past stands still between its steps. A time that does so is just lucky. */
static bool is_exact(const struct scores *scores)
{
    const struct layout *layout = scores->layout;
    double last = NAN;
    double before_last = NAN;
    size_t repeats = 0;
    size_t changes = 0;
    size_t reverts = 0;

    if (scores->series->follows_runner)
        return false;
    for (size_t commit = 0, run = 0; commit < layout->commit_count; commit++) {
        for (bool is_first = true; run < layout->commit_starts[commit + 1]; run++) {
            double value = scores->values[run];

            if (!scores->rows[run])
                continue;
            if (!is_first && value != last)
                return false;
            repeats += value == last;
            changes += value != last && !isnan(last);
            reverts += value != last && value == before_last;
            before_last = last;
            last = value;
            is_first = false;
        }
    }
    if (reverts > (repeats + changes + 1) / RUNS_PER_REVERT)
        return false;
    repeats += is_counted(scores->rows[reported_run(scores)]);
    return repeats > 0 && changes <= repeats;
}

struct series_history scores_for_history(struct arena *arena, const struct scores *scores)
{
    const struct suite_series *series = scores->series;
    struct series_history history = {
        .scores = ARENA_ARRAY(arena, double, scores->count),
        .is_timed = series->follows_runner && scores->scale.unit == 0,
        .is_exact = is_exact(scores),
        /* Counts can be far steadier than times, and a policy that asks for less knows it. */
        .least_noise =
            series->follows_runner
                ? LEAST_NOISE
                : fmin(LEAST_NOISE, (series->smallest_ratio - 1) / EXTREME_DEVIATIONS + 1e-9),
    };

    for (size_t run = 0; run < scores->count; run++)
        history.scores[run] = scale_score(&scores->scale, scores->values[run]);
    return history;
}

static double median_of_runs(struct arena *scratch, const struct scores *scores, size_t first,
                             size_t end, size_t *count)
{
    double *values = ARENA_ARRAY(scratch, double, end - first);

    *count = 0;
    for (size_t run = first; run < end; run++)
        if (scores->rows[run])
            values[(*count)++] = scores->values[run];
    return stats_select_median(values, *count);
}

/* A run that was repeated has its repeats as samples. */
static struct sampled_run sampled_past_run(struct arena *scratch, const struct scores *scores,
                                           size_t run)
{
    const struct layout *layout = scores->layout;
    size_t uploads = layout->run_starts[run + 1] - layout->run_starts[run];

    if (uploads == 1)
        return scale_sampled_run(&scores->scale, scores->rows[run]);

    double *repeats = ARENA_ARRAY(scratch, double, uploads);
    const struct row *row;
    size_t count = layout_values(layout, scores->series, run, repeats, &row);

    if (count == 1)
        return scale_sampled_run(&scores->scale, row);
    return (struct sampled_run){ .unit = scores->scale.unit, .samples = repeats, .count = count };
}

static size_t jobs_from(struct arena *scratch, const struct scores *scores, size_t first)
{
    const struct layout *layout = scores->layout;
    bool *has_job = ARENA_ARRAY(scratch, bool, layout->job_indexes.count);
    size_t count = 0;

    for (size_t run = first; run < layout->run_count; run++) {
        count += scores->rows[run] && !has_job[layout->jobs[run]];
        has_job[layout->jobs[run]] |= scores->rows[run] != NULL;
    }
    return count;
}

static struct run_comparison compare_run(const struct scores *scores, size_t run, double level)
{
    const struct layout *layout = scores->layout;
    const struct row *row = scores->rows[run];
    struct sampled_run sampled = scale_sampled_run(&scores->scale, row);
    struct run_comparison comparison = {
        .level = scale_score(&scores->scale, level),
        .run_error = stats_bootstrap_run(&sampled),
        .rounding = scale_rounding(&scores->scale, level, scores->values[run]),
        .assumed = layout->suite->assumed_noise,
        .is_other_runner = (row->host->runner_label || layout->has_backfill) &&
                           !layout_is_one_job_with(layout, row->run),
    };

    for (size_t past = 0; past < layout->run_count; past++)
        comparison.like_runs += scores->rows[past] && scores->models[past] == scores->models[run];
    return comparison;
}

struct medians scores_medians(const struct scores *scores, const struct series_history *learned)
{
    struct arena scratch = { 0 };
    size_t past = scores->layout->run_count;
    struct medians medians = { .unit = scores->rows[reported_run(scores)]->unit,
                               .scale = scores->scale };

    medians.head = median_of_runs(&scratch, scores, past, scores->count, &medians.head_runs);
    for (size_t run = 0; run < scores->count; run++) {
        medians.base_runs += run < past && scores->rows[run];
        medians.has_samples |= scores->rows[run] && scores->rows[run]->samples.count > 1;
    }
    if (medians.base_runs > 0) {
        size_t parent_runs;

        medians.parent = median_of_runs(
            &scratch, scores, scores->layout->commit_starts[learned->parent], past, &parent_runs);
        medians.level =
            median_of_runs(&scratch, scores, learned->level_start, past, &medians.level_runs);
    }
    arena_release(&scratch);
    return medians;
}

void scores_compare(const struct scores *scores, const struct suite_history *history, size_t index,
                    double level, struct head_run *heads)
{
    struct arena scratch = { 0 };
    const struct series_history *learned = &history->series[index];
    size_t past = scores->layout->run_count;
    size_t level_jobs = jobs_from(&scratch, scores, learned->level_start);
    struct sampled_run *runs = ARENA_ARRAY(&scratch, struct sampled_run, past);

    for (size_t run = 0; run < past; run++)
        if (scores->rows[run])
            runs[run] = sampled_past_run(&scratch, scores, run);
    for (size_t run = past; run < scores->count; run++) {
        struct head_run *head = &heads[run - past];
        struct run_comparison *comparison = &head->comparisons[index];

        if (!scores->rows[run])
            continue;
        *comparison = compare_run(scores, run, level);
        comparison->level_jobs = level_jobs;
        if (!learned->is_exact)
            comparison->forecast = stats_forecast(history, learned, head->likenesses, run, runs);
    }
    arena_release(&scratch);
}
