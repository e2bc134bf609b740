/* Replaying a history through the gate, each commit judged against those before it. */
#ifndef GATE_BACKTEST_H
#define GATE_BACKTEST_H

#include "gate/verdict.h"

/* How one series fared. A number that cannot be given is NaN. */
struct replayed_series {
    const struct row *row; /* the newest, which names it */
    size_t commits;        /* at which it was compared */
    size_t regressed;
    size_t suspect;
    /* As in a finding: the medians over the latest of those commits. */
    double noise;
    double detectable;
    bool noise_assumed;
};

/* What later commits made of a flagged change. */
enum hindsight { HINDSIGHT_UNKNOWN, HINDSIGHT_LASTED, HINDSIGHT_PASSED };

/* A series that kept a commit from passing. */
struct flag {
    const struct row *row;
    struct finding finding;
    size_t compared; /* its series' comparisons up to this one; 0 if it had no value to compare */
    enum hindsight hindsight;
};

/* A commit that would not have passed, with its flags worst first. */
struct stop {
    const struct provenance *run;
    enum outcome outcome;
    struct flag *flags;
    size_t flag_count;
    struct strings absent_jobs;
};

struct backtest {
    size_t commits; /* that were compared with a baseline */
    size_t failed;
    size_t inconclusive;
    size_t failed_in_vain; /* every change that failed the commit passed by itself */
    struct stop *stops;    /* oldest first */
    size_t stop_count;
    struct replayed_series *series; /* noisiest first */
    size_t series_count;
    struct strings warnings; /* about the policy */
};

struct replay {
    const struct rows *history; /* in commit order, oldest first */
    const struct policy *policy;
    size_t limit; /* the newest commits to judge; the others serve as their baseline */
    void (*progress)(size_t done, size_t total);
};

/* Whether a history holds `limit` commits and a full baseline for the oldest of them. */
bool backtest_has_enough(const struct rows *history, size_t limit);

/* The result points into the history's rows. */
struct backtest backtest_run(struct arena *arena, const struct replay *replay);

#endif
