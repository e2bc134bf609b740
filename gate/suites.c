#include "gate/suites.h"

#include "base/metric.h"

static const struct series_rows *side_of(const struct series *series, bool is_head)
{
    return is_head ? &series->head : &series->past;
}

/* A run, or that part of it which one CPU model measured. */
struct column {
    const char *host;
    const struct provenance *run;
    size_t index;
    struct column *next; /* of the same run */
};

static struct column *column_of(struct arena *arena, struct column **by_run,
                                const struct runs *runs, const struct row *row)
{
    struct column **link = &by_run[runs_index(runs, row)];

    while (*link && (*link)->host != row->host->label &&
           !text_equal((*link)->host, row->host->label))
        link = &(*link)->next;
    if (!*link) {
        *link = ARENA_NEW(arena, struct column);
        **link = (struct column){ .host = row->host->label, .run = row->run };
    }
    return *link;
}

/* Lays one side out as a table with a column for each run that any member has. */
static const struct provenance **lay_out(struct arena *arena, struct suite *suite,
                                         struct series *const *members, const struct runs *runs,
                                         bool is_head, size_t *column_count)
{
    struct column **by_run = ARENA_ARRAY(arena, struct column *, runs->count);
    const struct provenance **used = NULL;

    for (size_t i = 0; i < suite->count; i++) {
        const struct series_rows *rows = side_of(members[i], is_head);

        for (size_t j = 0; j < rows->count; j++)
            column_of(arena, by_run, runs, rows->items[j]);
    }
    *column_count = 0;
    for (size_t run = 0; run < runs->count; run++) {
        for (struct column *column = by_run[run]; column; column = column->next) {
            column->index = *column_count;
            *ARENA_PUSH(arena, used, *column_count) = column->run;
        }
    }
    for (size_t i = 0; i < suite->count; i++) {
        const struct series_rows *rows = side_of(members[i], is_head);
        const struct row **cells = ARENA_ARRAY(arena, const struct row *, *column_count);

        for (size_t j = 0; j < rows->count; j++)
            cells[column_of(arena, by_run, runs, rows->items[j])->index] = rows->items[j];
        *(is_head ? &suite->series[i].head : &suite->series[i].past) = cells;
    }
    return used;
}

static void fill_suite(struct arena *arena, struct suite *suite, struct series *const *members,
                       const struct runs *past, const struct runs *head)
{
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
    }
    suite->past_runs = lay_out(arena, suite, members, past, false, &suite->past_count);
    lay_out(arena, suite, members, head, true, &suite->head_count);
}

/* Each workflow and each matrix job has a machine to itself. */
static size_t machine_of(struct arena *arena, struct map *machines, const struct series *series)
{
    const struct row *row = series->row;

    return KEY_INTERN(arena, machines, text_or(row->host->runner_label, row->host->label),
                      text_or(row->run->variant, ""), text_or(row->run->workflow, ""));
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
        if (!treatment_is_judged(&set->items[i].treatment))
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
