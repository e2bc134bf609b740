#include "gate/suites.h"

#include <math.h>

#include "base/metric.h"

/* What to assume between runs when the baseline is mostly borrowed from other CPU models. */
#define NOISE_ACROSS_CPUS 0.15

static bool is_judged(const struct series *series)
{
    return series->treatment.action != ACTION_IGNORE && series->treatment.better != BETTER_NONE;
}

static const struct series_rows *side_of(const struct series *series, bool is_head)
{
    return is_head ? &series->head : &series->past;
}

/* Lays one side out as a table with a column for each run that any member has. */
static const struct provenance **lay_out(struct arena *arena, struct suite *suite,
                                         struct series *const *members, const struct runs *runs,
                                         bool is_head, size_t *column_count)
{
    const struct provenance **used = ARENA_ARRAY(arena, const struct provenance *, runs->count);
    size_t *column_of = ARENA_ARRAY(arena, size_t, runs->count);

    for (size_t i = 0; i < suite->count; i++) {
        const struct series_rows *rows = side_of(members[i], is_head);

        for (size_t j = 0; j < rows->count; j++)
            used[runs_index(runs, rows->items[j])] = rows->items[j]->run;
    }
    *column_count = 0;
    for (size_t run = 0; run < runs->count; run++) {
        column_of[run] = *column_count;
        if (used[run])
            used[(*column_count)++] = used[run];
    }
    for (size_t i = 0; i < suite->count; i++) {
        const struct series_rows *rows = side_of(members[i], is_head);
        const struct row **cells = ARENA_ARRAY(arena, const struct row *, *column_count);

        for (size_t j = 0; j < rows->count; j++)
            cells[column_of[runs_index(runs, rows->items[j])]] = rows->items[j];
        *(is_head ? &suite->series[i].head : &suite->series[i].past) = cells;
    }
    return used;
}

static void fill_suite(struct arena *arena, struct suite *suite, struct series *const *members,
                       const struct runs *past, const struct runs *head)
{
    size_t widened = 0;

    suite->series = ARENA_ARRAY(arena, struct suite_series, suite->count);
    for (size_t i = 0; i < suite->count; i++) {
        const struct series *series = members[i];
        enum unit_kind kind = unit_lookup(series->row->unit).kind;

        suite->series[i] = (struct suite_series){
            .better = series->treatment.better,
            .follows_runner = kind == UNIT_TIME || kind == UNIT_RATE,
            .smallest_ratio = series->treatment.smallest_ratio,
            .smallest_absolute = series->treatment.smallest_absolute,
        };
        widened += series->widened;
    }
    if (widened * 2 > suite->count)
        suite->assumed_noise = fmax(suite->assumed_noise, NOISE_ACROSS_CPUS);
    suite->past_runs = lay_out(arena, suite, members, past, false, &suite->past_count);
    lay_out(arena, suite, members, head, true, &suite->head_count);
}

/* Each workflow and each matrix job has a machine to itself. */
static size_t machine_of(struct arena *arena, struct map *machines, const struct series *series)
{
    const struct row *row = series->row;
    struct buf key = { 0 };

    buf_printf(&key, "%s\xFF%s\xFF%s", text_or(row->host->label, ""),
               text_or(row->run->variant, ""), text_or(row->run->workflow, ""));

    size_t index = map_intern(arena, machines, key.data);

    buf_release(&key);
    return index;
}

struct suites suites_arrange(struct arena *arena, const struct series_set *set,
                             const struct runs *past, const struct runs *head,
                             const struct policy *policy)
{
    struct suites suites = { .items = ARENA_ARRAY(arena, struct suite, set->count),
                             .members = ARENA_ARRAY(arena, struct series **, set->count) };
    struct map machines = { 0 };
    size_t family_size = 0;

    for (size_t i = 0; i < set->count; i++) {
        if (!is_judged(&set->items[i]))
            continue;

        size_t machine = machine_of(arena, &machines, &set->items[i]);

        *ARENA_PUSH(arena, suites.members[machine], suites.items[machine].count) = &set->items[i];
        family_size++;
    }
    suites.count = machines.count;
    for (size_t i = 0; i < suites.count; i++) {
        suites.items[i].assumed_noise = policy->assumed_noise;
        suites.items[i].family_size = family_size;
        fill_suite(arena, &suites.items[i], suites.members[i], past, head);
    }
    return suites;
}
