/* From the series of one machine, their past and the runs under test, to a finding for each. */
#ifndef GATE_JUDGE_H
#define GATE_JUDGE_H

#include "base/row.h"

/* Worst first, which is the order of reports. */
enum status {
    STATUS_FAILED,
    STATUS_REGRESSED,
    STATUS_SUSPECT,
    STATUS_MISSING,
    STATUS_ACCEPTED,
    STATUS_IMPROVED,
    STATUS_NEW,
    STATUS_UNCHANGED,
    STATUS_COUNT
};

struct suite_series {
    enum better better;    /* never BETTER_NONE */
    bool follows_runner;   /* a time or throughput, which moves with the machine's speed */
    double smallest_ratio; /* 1.05: a smaller change does not count */
    double smallest_absolute;
    /* One entry per run of the suite; NULL where the run lacks the series. All in one unit. */
    const struct row **past;
    const struct row **head;
    const struct limits *limits; /* its budget and acceptances; may be NULL */
};

/* Series that are measured together on one machine, or on one kind of hosted runner. */
struct suite {
    struct suite_series *series;
    size_t count;
    /* In commit order, oldest first. Neighbours with one SHA are runs of one commit. */
    const struct provenance **past_runs;
    size_t past_count;
    size_t head_count;    /* runs of the commit under test, in any order */
    double assumed_noise; /* between runs, where the data cannot show it: 0.05 */
    size_t family_size;   /* series in the whole verdict, for the adjustment; at least count */
};

/* A number that cannot be given is NaN. */
struct finding {
    enum status status;
    double base;
    double head;
    double ratio; /* head over base, whichever direction is better */
    double ratio_sd;
    double ci_low;
    double ci_high;
    double p_value;
    size_t base_runs;
    size_t head_runs;
    double noise; /* a run's usual relative deviation */
    /* The slowdown that would be flagged half the time; 0.12 is 1.12 times worse. */
    double smallest_detectable;
    bool is_limited_by_noise; /* that figure, rather than by the policy */
    bool noise_assumed;       /* mostly assumed rather than learned */
    bool is_inherited; /* the base has a slowdown, or breaks a budget, and the head does too */
    const char *method;
    const char *reason;
};

/* A finding with a status and a reason, and no numbers. */
struct finding finding_without_numbers(enum status status, const char *reason);

/*
 * One finding for each series, in order; every series has a value in some head run.
 * The same suite always gives the same findings, whatever the order of its series.
 */
struct finding *judge_suite(struct arena *arena, const struct suite *suite);

#endif
