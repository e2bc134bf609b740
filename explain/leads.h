/* Where to look, as the few sentences that go beside a result that got worse. */
#ifndef EXPLAIN_LEADS_H
#define EXPLAIN_LEADS_H

#include "explain/explanation.h"

/* An explanation's findings by benchmark and by what they are about. */
struct leads {
    struct arena *arena;
    struct map indexes; /* by resource_key */
    struct lead_group *groups;
    size_t count;
};

struct leads leads_of(struct arena *arena, const struct explanation *explanation);

/*
 * Adds the sentences about the metric of `row`: the call that grew in a profile of that metric, and
 * the insights that bear on it. The insights go only to the first such row that asks.
 */
void leads_take(struct leads *leads, const struct row *row, struct strings *out);

/* Adds the call that grew between two profiles and the path to it, or why none is named. */
void leads_add_ranking(struct arena *arena, const struct ranking *ranking, struct strings *out);

#endif
