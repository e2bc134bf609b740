/* From the rows of two sides to a verdict: the one engine behind `gate` and `compare`. */
#ifndef GATE_ENGINE_H
#define GATE_ENGINE_H

#include "gate/accepted.h"
#include "gate/verdict.h"

struct trial {
    const struct rows *base; /* in commit order, oldest first; may hold more than is comparable */
    const struct rows *head; /* the runs of the commit under test, oldest first */
    struct rows earlier;     /* all of the measured commit before the base's latest; may be empty */
    const struct policy *policy;
    struct placed_acceptances acceptances;
    bool is_stored;  /* the baseline is from the database, so `accept` and `ingest` can help */
    bool is_one_job; /* the head is one job's output, so the other jobs are not absent */
    /* Takes the place of judge_suite, for runs that were paired on one machine; may be NULL. */
    struct finding *(*judge)(struct arena *arena, const struct suite *suite, void *data);
    void *judge_data;
};

/* The verdict points into the trial's rows. */
struct verdict gate_judge(struct arena *arena, const struct trial *trial);

/* A row for each series whose past the engine may need in order to judge `head`. */
struct rows gate_wanted(struct arena *arena, const struct rows *head, const struct policy *policy);

/* The provenance of a side that consists of these rows. */
struct side side_of_rows(struct arena *arena, const struct rows *rows);

#endif
