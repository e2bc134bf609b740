/* From the results and profiles of one side or two to their explanation. */
#ifndef EXPLAIN_EVIDENCE_H
#define EXPLAIN_EVIDENCE_H

#include "explain/attachments.h"
#include "explain/explanation.h"

struct evidence {
    struct observations results;
    struct attachments base;
    struct attachments head;
    struct source_hints source;
    /* With BASIS_EQUAL_WORK, a benchmark's measured cost is used where both sides have one. */
    struct workload workload;
    bool slowdowns_only; /* the profiles of other benchmarks are of no interest */
};

/*
 * Ranks each of the head's profiles, against its counterpart where the base has one, and finds the
 * insights. Counterparts that cannot be compared leave the head's ranked alone, with a note.
 */
struct explanation explain_evidence(struct arena *arena, const struct evidence *evidence);

#endif
