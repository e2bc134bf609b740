/* The wording that reports for people share. Every text is plain, to be escaped by its report. */
#ifndef REPORT_GATE_PHRASES_H
#define REPORT_GATE_PHRASES_H

#include "gate/verdict.h"

/* Which fields tell a verdict's results apart; the others need not be repeated on each line. */
struct distinctions {
    bool source;
    bool runtime;
    bool metric;
    bool host;
};

struct distinctions distinctions_of(const struct verdict *verdict);

/* The name, cut to `columns`, then whatever else tells it apart: "parse (node, median_ns)". */
const char *phrase_series(struct arena *arena, const struct row *row,
                          const struct distinctions *distinctions, size_t columns);

/* "×1.52", and "1.41 to 1.64"; "-" where there is none. */
const char *phrase_ratio(struct arena *arena, double ratio);
const char *phrase_interval(struct arena *arena, const struct finding *finding);

/* The status, marked where it does not count toward the verdict. */
const char *phrase_status(struct arena *arena, const struct result *result);

/* The reason, with the rule that applied unless that is the default. */
const char *phrase_reason(struct arena *arena, const struct result *result);

/* "base/head": the runs, and the samples in each side's newest run. */
const char *phrase_runs(struct arena *arena, const struct result *result);
const char *phrase_samples(struct arena *arena, const struct result *result);

/* "1a2b3c4d5e (main), 25 runs on linux x64 ...". */
const char *phrase_side(struct arena *arena, const struct side *side);

/* The verdict's notes, after lines on absent jobs and unmeasured commits. */
struct strings phrase_notes(struct arena *arena, const struct verdict *verdict);

const char *phrase_sha(struct arena *arena, const char *sha);

#endif
