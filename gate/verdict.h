/* What the gate concluded, as every report and command reads it. */
#ifndef GATE_VERDICT_H
#define GATE_VERDICT_H

#include "gate/judge.h"
#include "gate/series.h"

enum outcome { OUTCOME_PASS, OUTCOME_FAIL, OUTCOME_INCONCLUSIVE, OUTCOME_NO_BASELINE };

struct result {
    const struct row *row; /* names the series: its newest row under test, else in the baseline */
    enum better better;    /* after policy */
    struct finding finding;
    const char *rule;  /* the policy's rules that applied, or "default" */
    bool warn_only;    /* its status does not count toward the outcome */
    bool is_required;  /* it is missing, and the policy says that this fails */
    bool is_inherited; /* the base shows it already; the summary names it */
    struct series_rows past;
    struct series_rows head;
    struct strings leads; /* where to look, as plain sentences; never proof of cause */
};

/* A metric that is shown beside the results but not judged. */
struct ungated {
    const struct row *base; /* NULL when the baseline lacks it */
    const struct row *head;
};

/* The provenance of one side. */
struct side {
    const char *label;              /* the path that `compare` read, else NULL */
    const char *sha;                /* for the base: the base commit, measured or not */
    const struct provenance **runs; /* oldest first */
    size_t run_count;
    size_t round_count; /* of `ab`, whose one run gathers them */
    struct strings hosts;
};

struct verdict {
    enum outcome outcome;
    struct result *results; /* worst first */
    size_t count;
    size_t compared; /* results that had both sides */
    size_t by_status[STATUS_COUNT];
    struct ungated *ungated;
    size_t ungated_count;
    struct side base;
    struct side head;
    bool is_unrelated; /* the sides are files of different suites */
    bool base_failed;  /* `check` could not build or run it, for some suite */
    struct strings absent_jobs;
    struct strings nothing_to_gate; /* benchmarks with no metric that could be judged */
    struct strings unmeasured;      /* commits after the newest measured one, up to the base */
    struct strings notes;           /* what a reader should know beside the verdict */
    struct strings warnings;        /* about the policy */
    const char *policy_path;
    const char *next_step; /* what would settle or clear it; NULL for a pass */
    const char *aliases;   /* [alias] sections to paste for what looks renamed, or NULL */
};

/* How many times worse the head is than the base: above 1 is worse in either direction. */
double result_worsening(const struct result *result);

/* Whether the result is regressed or suspect. */
bool result_is_flagged(const struct result *result);

/* Whether the base gates the series, it was not compared, and nothing excuses that. */
bool result_is_uncompared(const struct result *result);

/* Whether the result makes the verdict `fail`. */
bool result_fails(const struct result *result);

/* Orders and counts the results, and sets the outcome from them. */
void verdict_finish(struct verdict *verdict);

/* The results of a status that count toward the outcome. */
size_t verdict_counting(const struct verdict *verdict, enum status status);

/* The worst of those in a finished verdict, or NULL. */
const struct result *verdict_worst(const struct verdict *verdict, enum status status);

/* Whether what holds the verdict may lie in commits of the base that were not measured. */
bool verdict_may_blame_base(const struct verdict *verdict);

const char *outcome_name(enum outcome outcome);
const char *status_name(enum status status);

/* The verdict in one plain sentence, with how many series were compared out of how many. */
const char *verdict_sentence(struct arena *arena, const struct verdict *verdict);

#endif
