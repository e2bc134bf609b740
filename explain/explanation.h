/* Everything that was found in results and profiles. */
#ifndef EXPLAIN_EXPLANATION_H
#define EXPLAIN_EXPLANATION_H

#include "base/buf.h"
#include "explain/insights.h"
#include "explain/wording.h"

/* One profile, or one pair. */
struct analysis {
    const struct row *row; /* names the benchmark that it belongs to; NULL when none is known */
    bool is_of_slowdown;
    struct ranking ranking;
};

struct explanation {
    const char *base; /* what was read, for people; NULL for one side */
    const char *head;
    struct insights insights;
    struct analysis *analyses;
    size_t analysis_count;
};

/* The one finding that matters first. */
struct headline {
    const char *sentence;
    const char *advice;            /* may be NULL */
    const struct ranking *ranking; /* set when it names the first target of a profile */
};

/* Puts the analyses of slowdowns first, then those with targets, and CPU before other kinds. */
void explanation_order(struct explanation *explanation);
struct headline explanation_headline(struct arena *arena, const struct explanation *explanation);

/* "cpu profile of full_scan [TreeDB]", and a line on its total and what was assumed. */
const char *analysis_title(struct arena *arena, const struct analysis *analysis);
const char *analysis_summary(struct arena *arena, const struct analysis *analysis);

/* "Bimodal samples: 60% of the samples are near..." with a full stop. */
const char *insight_sentence(struct arena *arena, const struct insight *insight);

/* What to try about an insight; NULL when the explanation has done that already. */
const char *insight_advice(const struct explanation *explanation, enum insight_kind kind);

/* Where the run of insights that `first` begins ends: those of one kind, which share advice. */
size_t insights_group_end(const struct insights *insights, size_t first);

#endif
