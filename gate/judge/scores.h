/* One series' rows as the arrays that the statistics read, with its CPU models pooled. */
#ifndef GATE_JUDGE_SCORES_H
#define GATE_JUDGE_SCORES_H

#include "gate/judge/layout.h"
#include "gate/judge/scale.h"
#include "stats/change.h"

/* Each array has an entry for each past run and then for each run under test. */
struct scores {
    const struct layout *layout;
    const struct suite_series *series;
    struct scale scale;
    const struct row **rows; /* NULL where absent */
    double *values;          /* NaN where absent; as on the CPU model of a run under test */
    size_t *models;
    size_t count;
};

struct scores scores_read(struct arena *arena, const struct layout *layout,
                          const struct suite_series *series);

/* The input of stats_history. */
struct series_history scores_for_history(struct arena *arena, const struct scores *scores);

/* A series' values at a glance. Without a past, all but the head's are unset. */
struct medians {
    const char *unit;
    struct scale scale;
    double head;
    double level;
    double parent;
    size_t head_runs;
    size_t base_runs;
    size_t level_runs;
    bool has_samples;
};

struct medians scores_medians(const struct scores *scores, const struct series_history *learned);

/* One run under test, over the whole suite. */
struct head_run {
    const struct likeness *likenesses;
    struct run_comparison *comparisons; /* for each series */
    const struct series_change *changes;
};

/* Sets the comparison of the series at `index`, which has a past, in each run that has it. */
void scores_compare(const struct scores *scores, const struct suite_history *history, size_t index,
                    double level, struct head_run *heads);

#endif
