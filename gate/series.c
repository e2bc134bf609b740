#include "gate/series.h"

#include <assert.h>
#include <string.h>

#include "base/metric.h"
#include "gate/repeated_names.h"
#include "gate/runs.h"

/* A mean with an imported history serves better than a median that has yet to learn its noise. */
enum { ENOUGH_RUNS_TO_PREFER = 20 };

static void add_row(struct arena *arena, struct series_rows *rows, const struct row *row)
{
    *ARENA_PUSH(arena, rows->items, rows->count) = row;
}

static bool same_text(const char *a, const char *b)
{
    return text_equal(text_or(a, NULL), text_or(b, NULL));
}

static bool same_version(const struct row *a, const struct row *b)
{
    return same_text(a->unit, b->unit) && same_text(a->benchmark_version, b->benchmark_version);
}

/* A hosted runner's label covers several CPU models, and a job does not choose which it gets. */
static bool same_machine(const struct host *a, const struct host *b)
{
    return text_equal(a->label, b->label) ||
           (a->runner_label && text_equal(a->runner_label, b->runner_label) &&
            (!a->os_platform || !b->os_platform ||
             (text_equal(a->os_platform, b->os_platform) && text_equal(a->os_arch, b->os_arch))));
}

struct series *series_next_namesake(const struct series_set *set, const struct series *series)
{
    return series->next_namesake ? &set->items[series->next_namesake - 1] : NULL;
}

static struct series *first_namesake(const struct series_set *set, const char *key)
{
    size_t index;

    return map_get(&set->by_name, key, &index) ? &set->items[index] : NULL;
}

static struct series *add_series(struct arena *arena, struct series_set *set, const char *key)
{
    size_t earlier;
    bool has_namesake = map_get(&set->by_name, key, &earlier);
    struct series *series = ARENA_PUSH(arena, set->items, set->count);

    series->next_namesake = has_namesake ? earlier + 1 : 0;
    map_put(arena, &set->by_name, arena_strdup(arena, key), set->count - 1);
    return series;
}

struct series_set series_collect(struct arena *arena, const struct rows *rows)
{
    return series_collect_except(arena, rows, &(struct map){ 0 });
}

struct series_set series_collect_except(struct arena *arena, const struct rows *rows,
                                        const struct map *skipped)
{
    struct series_set set = { 0 };
    struct buf key = { 0 };

    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];

        if (text_equal(row->metric, METRIC_ERROR) ||
            (skipped->count && map_get(skipped, row_key(&key, row, KEY_MACHINE), NULL)))
            continue;

        struct series *series = first_namesake(&set, row_key(&key, row, KEY_METRIC));

        while (series &&
               !(same_version(series->row, row) && same_machine(series->row->host, row->host)))
            series = series_next_namesake(&set, series);
        if (!series)
            series = add_series(arena, &set, key.data);
        series->row = row;
        add_row(arena, &series->head, row);
    }
    buf_release(&key);
    return set;
}

struct series *series_named(const struct series_set *set, const char *key)
{
    struct series *series = first_namesake(set, key);
    size_t index;

    if (series || !map_get(&set->former_names.indexes, key, &index))
        return series;
    return &set->items[set->former_names.items[index].current];
}

static bool runs_may_join(const struct row *a, const struct row *b)
{
    return text_equal(a->run->event, b->run->event) ||
           (!run_is_occasional(a->run) && !run_is_occasional(b->run)) ||
           same_text(a->runtime_version, b->runtime_version);
}

static void offer_row(struct arena *arena, struct series *series, const struct row *row,
                      const char *unmatched)
{
    if (!unmatched && same_version(series->row, row) && runs_may_join(series->row, row) &&
        same_machine(series->row->host, row->host)) {
        add_row(arena, &series->past, row);
    } else {
        series->near_miss = row;
        series->unmatched = unmatched;
    }
}

static void keep_newest(struct series_rows *past)
{
    if (past->count > BASELINE_RUNS) {
        past->items += past->count - BASELINE_RUNS;
        past->count = BASELINE_RUNS;
    }
}

void series_find_past(struct arena *arena, struct series_set *set, const struct rows *base,
                      const struct rows *head, const struct policy *policy)
{
    const char *const *unmatched = places_that_differ(arena, base, head);
    struct buf key = { 0 };

    set->former_names = former_names_find(arena, &set->by_name, base, policy);
    for (size_t i = set->former_names.count; i-- > 0;) {
        const struct former_name *name = &set->former_names.items[i];

        for (size_t next = name->current + 1; next; next = set->items[next - 1].next_namesake)
            set->items[next - 1].on_base = name->on_base;
    }
    for (size_t i = 0; i < base->count; i++) {
        const struct row *row = &base->items[i];
        struct series *series = series_named(set, row_key(&key, row, KEY_METRIC));

        for (; series; series = series_next_namesake(set, series))
            offer_row(arena, series, row, unmatched ? unmatched[i] : NULL);
    }
    assert(set->items || !set->count);
    for (size_t i = 0; i < set->count; i++)
        keep_newest(&set->items[i].past);
    buf_release(&key);
}

/* A rate, or what criterion measured in place of time. Its console has a mean and no samples. */
bool row_stands_in_for_centre(const struct row *row)
{
    return metric_is_rate(row->metric, row->unit) || text_equal(row->metric, "median") ||
           (text_equal(row->metric, "mean") && row->n == 0);
}

bool row_is_always_gated(const struct row *row)
{
    return source_is_free_form(row->source) || row_is_instruction_count(row) ||
           row_stands_for_time(row) || text_equal(row->metric, METRIC_ALLOCATED_BYTES) ||
           text_equal(row->metric, METRIC_ALLOCATIONS);
}

/*
 * The baseline's, so that no change can turn its own slowdown into a gain. One format cannot state
 * a direction, and there an older row that differs from the unit's guess was set by someone.
 */
static enum better direction_of(const struct series *series)
{
    const struct row *row = series->row;
    enum better guess = unit_lookup(row->unit).better;
    enum better newest = BETTER_NONE;

    for (size_t i = series->past.count; i-- > 0;) {
        enum better better = series->past.items[i]->better;

        if (better != BETTER_NONE && (better != guess || !text_equal(row->source, ACTION_SOURCE)))
            return better;
        newest = newest == BETTER_NONE ? better : newest;
    }
    return newest == BETTER_NONE ? row->better : newest;
}

/* The row under test, with the names that the base's rules select by. */
static struct row named_as(struct row row, const struct row *on_base)
{
    if (on_base) {
        row.source = on_base->source;
        row.name = on_base->name;
        row.scenario = on_base->scenario;
        row.runtime = on_base->runtime;
        row.metric = on_base->metric;
    }
    return row;
}

static size_t useful_runs(const struct series *series)
{
    return series->past.count < ENOUGH_RUNS_TO_PREFER ? series->past.count : ENOUGH_RUNS_TO_PREFER;
}

static bool is_better_centre(const struct series *series, const struct series *rival)
{
    if (useful_runs(series) != useful_runs(rival))
        return useful_runs(series) > useful_runs(rival);
    return metric_central_rank(series->row->metric) < metric_central_rank(rival->row->metric);
}

void series_choose_gated(struct arena *arena, struct series_set *set, const struct policy *policy)
{
    struct arena scratch = { 0 };
    struct map benchmarks = { 0 };
    struct buf key = { 0 };
    size_t *benchmark_of = ARENA_ARRAY(&scratch, size_t, set->count);
    const struct series **centres = ARENA_ARRAY(&scratch, const struct series *, set->count);

    for (size_t i = 0; i < set->count; i++) {
        const struct series *series = &set->items[i];

        benchmark_of[i] =
            map_intern(&scratch, &benchmarks, row_key(&key, series->row, KEY_MACHINE));

        const struct series **centre = &centres[benchmark_of[i]];

        if (metric_central_rank(series->row->metric) >= 0 &&
            (!*centre || is_better_centre(series, *centre)))
            *centre = series;
    }
    for (size_t i = 0; i < set->count; i++) {
        struct row row = *set->items[i].row;
        const struct series *centre = centres[benchmark_of[i]];
        bool by_default =
            row_is_always_gated(&row) ||
            (centre ? text_equal(centre->row->metric, row.metric) : row_stands_in_for_centre(&row));

        row.better = direction_of(&set->items[i]);

        struct row on_base = named_as(row, set->items[i].on_base);

        set->items[i].treatment =
            policy_treatment_renamed(arena, policy, &on_base, &row, by_default);
    }
    buf_release(&key);
    arena_release(&scratch);
}

struct strings series_with_nothing_to_gate(struct arena *arena, const struct series_set *set,
                                           const struct policy *policy)
{
    struct strings names = { 0 };
    struct map settled = { 0 };
    struct buf key = { 0 };

    for (size_t i = 0; i < set->count; i++)
        if (set->items[i].treatment.action != ACTION_IGNORE)
            map_intern(arena, &settled, row_key(&key, set->items[i].row, KEY_BENCHMARK));
    /* First those that a rule would leave out even with a direction, and then the rest. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < set->count; i++) {
            struct row row = *set->items[i].row;

            row.better = BETTER_LOWER;
            if (map_get(&settled, row_key(&key, &row, KEY_BENCHMARK), NULL) ||
                (pass == 0 && policy_treatment(arena, policy, &row, true).action != ACTION_IGNORE))
                continue;
            map_intern(arena, &settled, key.data);
            if (pass == 1)
                strings_add(arena, &names, row.name);
        }
    }
    buf_release(&key);
    return names;
}
