#include "gate/backtest.h"

#include <math.h>
#include <stdlib.h>

#include "gate/engine.h"
#include "gate/runs.h"
#include "stats/descriptive.h"

enum {
    /* The first commits had next to no baseline, which says nothing of the gate as it is now. */
    WARM_UP_COMMITS = 10,
    LATEST_COMMITS = 10,
    HINDSIGHT_COMMITS = 5,
    LEAST_HINDSIGHT = 2
};

/* What a series showed at each commit where it was compared. */
struct log {
    double *values;
    double *noises;
    double *detectables;
};

struct replaying {
    struct arena *arena;
    struct backtest *out;
    struct map by_key;
    struct log *logs; /* one for each of out->series */
    size_t log_count;
    struct buf key;
};

/* Where each commit's rows begin, and last where they all end. */
static size_t *find_commits(struct arena *arena, const struct rows *history, size_t *count)
{
    size_t *starts = NULL;

    *count = 0;
    for (size_t i = 0; i < history->count; i++) {
        const struct provenance *run = history->items[i].run;
        const struct provenance *before = i > 0 ? history->items[i - 1].run : NULL;

        if (!before || !(run->sha ? text_equal(run->sha, before->sha) : runs_are_same(run, before)))
            *ARENA_PUSH(arena, starts, *count) = i;
    }
    *ARENA_PUSH(arena, starts, *count) = history->count;
    (*count)--;
    return starts;
}

static void append(struct arena *arena, double **numbers, size_t count, double number)
{
    *ARENA_PUSH(arena, *numbers, count) = number;
}

static const char *key_of(struct replaying *state, const struct row *row)
{
    return row_key(&state->key, row, KEY_METRIC | KEY_VERSION | KEY_MACHINE);
}

/* Gives the number of commits at which the series has now been compared. */
static size_t log_result(struct replaying *state, const struct result *result)
{
    struct arena *arena = state->arena;
    const struct finding *finding = &result->finding;
    size_t index = map_intern(arena, &state->by_key, key_of(state, result->row));

    if (index == state->out->series_count) {
        (void)ARENA_PUSH(arena, state->out->series, state->out->series_count);
        (void)ARENA_PUSH(arena, state->logs, state->log_count);
    }
    struct replayed_series *series = &state->out->series[index];
    struct log *log = &state->logs[index];

    append(arena, &log->values, series->commits, finding->head);
    append(arena, &log->noises, series->commits, finding->noise);
    append(arena, &log->detectables, series->commits, 1 + finding->smallest_detectable);
    series->row = result->row;
    series->commits++;
    series->regressed += finding->status == STATUS_REGRESSED;
    series->suspect += finding->status == STATUS_SUSPECT;
    series->noise_assumed = finding->noise_assumed;
    return series->commits;
}

static bool decides(const struct result *result, enum outcome outcome)
{
    enum status status = result->finding.status;

    if (result->warn_only)
        return false;
    if (outcome == OUTCOME_FAIL)
        return status == STATUS_FAILED || status == STATUS_REGRESSED || result->is_required;
    return outcome == OUTCOME_INCONCLUSIVE && status == STATUS_SUSPECT;
}

/* The verdict's memory is about to go, so this copies what it keeps. */
static void note_verdict(struct replaying *state, const struct verdict *verdict,
                         const struct provenance *run)
{
    struct arena *arena = state->arena;
    struct backtest *out = state->out;
    struct stop stop = { .run = run, .outcome = verdict->outcome };

    for (size_t i = 0; i < verdict->count; i++) {
        const struct result *result = &verdict->results[i];
        bool is_compared = !isnan(result->finding.base) && !isnan(result->finding.head);
        size_t entries = is_compared ? log_result(state, result) : 0;

        if (!decides(result, verdict->outcome))
            continue;
        struct flag *flag = ARENA_PUSH(arena, stop.flags, stop.flag_count);

        *flag =
            (struct flag){ .row = result->row, .finding = result->finding, .compared = entries };
        flag->finding.reason = arena_strdup(arena, result->finding.reason);
    }
    for (size_t i = 0; i < verdict->absent_jobs.count; i++)
        strings_add(arena, &stop.absent_jobs, arena_strdup(arena, verdict->absent_jobs.items[i]));
    out->commits += verdict->outcome != OUTCOME_NO_BASELINE;
    out->failed += verdict->outcome == OUTCOME_FAIL;
    out->inconclusive += verdict->outcome == OUTCOME_INCONCLUSIVE;
    if (verdict->outcome == OUTCOME_FAIL || verdict->outcome == OUTCOME_INCONCLUSIVE)
        *ARENA_PUSH(arena, out->stops, out->stop_count) = stop;
}

/* A change lasted if the next commits stayed nearer to it than to what it was compared with. */
static enum hindsight look_ahead(struct replaying *state, const struct flag *flag)
{
    const struct finding *finding = &flag->finding;
    size_t series;

    if (flag->compared == 0 || !state->logs ||
        !map_get(&state->by_key, key_of(state, flag->row), &series))
        return HINDSIGHT_UNKNOWN;
    size_t remaining = state->out->series[series].commits - flag->compared;
    size_t count = remaining < HINDSIGHT_COMMITS ? remaining : HINDSIGHT_COMMITS;
    double later[HINDSIGHT_COMMITS];

    if (count < LEAST_HINDSIGHT)
        return HINDSIGHT_UNKNOWN;
    for (size_t i = 0; i < count; i++)
        later[i] = state->logs[series].values[flag->compared + i];
    double level = stats_select_median(later, count);

    return fabs(level - finding->head) < fabs(level - finding->base) ? HINDSIGHT_LASTED
                                                                     : HINDSIGHT_PASSED;
}

static void add_hindsight(struct replaying *state)
{
    for (size_t i = 0; i < state->out->stop_count; i++) {
        struct stop *stop = &state->out->stops[i];
        size_t passed = 0;

        for (size_t j = 0; j < stop->flag_count; j++) {
            struct flag *flag = &stop->flags[j];

            flag->hindsight = look_ahead(state, flag);
            passed += flag->hindsight == HINDSIGHT_PASSED;
        }
        state->out->failed_in_vain +=
            stop->outcome == OUTCOME_FAIL && passed > 0 && passed == stop->flag_count;
    }
}

static double latest_median(const double *numbers, size_t count)
{
    double latest[LATEST_COMMITS];
    size_t known = 0;

    while (count > 0 && known < LATEST_COMMITS)
        if (!isnan(numbers[--count]))
            latest[known++] = numbers[count];
    return stats_select_median(latest, known);
}

static int noisiest_first(const void *left, const void *right)
{
    const struct replayed_series *a = left;
    const struct replayed_series *b = right;
    double first = fmax(a->noise, -1);
    double second = fmax(b->noise, -1);

    if (first != second)
        return first > second ? -1 : 1;
    const char *texts[][2] = { { a->row->name, b->row->name },
                               { a->row->source, b->row->source },
                               { a->row->runtime, b->row->runtime },
                               { a->row->metric, b->row->metric },
                               { a->row->host->label, b->row->host->label } };

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (!text_equal(texts[i][0], texts[i][1]))
            return text_compare(texts[i][0], texts[i][1]);
    return 0;
}

static void summarise_series(const struct replaying *state)
{
    struct backtest *out = state->out;

    for (size_t i = 0; i < state->log_count; i++) {
        out->series[i].noise = latest_median(state->logs[i].noises, out->series[i].commits);
        out->series[i].detectable =
            latest_median(state->logs[i].detectables, out->series[i].commits);
    }
    if (out->series_count > 0)
        qsort(out->series, out->series_count, sizeof(*out->series), noisiest_first);
}

static size_t first_to_judge(size_t commit_count, size_t limit)
{
    size_t warm_up = commit_count / 2 < WARM_UP_COMMITS ? commit_count / 2 : WARM_UP_COMMITS;

    return commit_count - warm_up > limit ? commit_count - limit : warm_up;
}

bool backtest_has_enough(const struct rows *history, size_t limit)
{
    struct arena scratch = { 0 };
    size_t count;
    const size_t *starts = find_commits(&scratch, history, &count);
    struct rows older = { history->items,
                          count >= limit + WARM_UP_COMMITS ? starts[count - limit] : 0 };
    bool is_enough = runs_of(&scratch, &older).count >= BASELINE_RUNS;

    arena_release(&scratch);
    return is_enough;
}

struct backtest backtest_run(struct arena *arena, const struct replay *replay)
{
    struct backtest out = { 0 };
    struct replaying state = { .arena = arena, .out = &out };
    struct row *rows = replay->history->items;
    size_t count;
    const size_t *starts = find_commits(arena, replay->history, &count);
    size_t first = first_to_judge(count, replay->limit);

    for (size_t commit = first; commit < count; commit++) {
        struct arena scratch = { 0 };
        size_t oldest = starts[commit > BASELINE_RUNS ? commit - BASELINE_RUNS : 0];
        struct rows base = { rows + oldest, starts[commit] - oldest };
        struct rows head = { rows + starts[commit], starts[commit + 1] - starts[commit] };
        struct gate_input input = {
            .base = &base, .head = &head, .policy = replay->policy, .is_one_job = true
        };
        struct verdict verdict = gate_judge(&scratch, &input);

        note_verdict(&state, &verdict, head.items[0].run);
        for (size_t i = 0; commit == count - 1 && i < verdict.warnings.count; i++)
            strings_add(arena, &out.warnings, arena_strdup(arena, verdict.warnings.items[i]));
        arena_release(&scratch);
        replay->progress(commit + 1 - first, count - first);
    }
    add_hindsight(&state);
    summarise_series(&state);
    buf_release(&state.key);
    return out;
}
