/* From a ruling to the numbers and the sentence that reports show. */
#ifndef GATE_JUDGE_FINDING_H
#define GATE_JUDGE_FINDING_H

#include "gate/judge/ruling.h"

/* `head` is the median of the runs under test. */
struct finding finding_of_new(const struct track *track, double head);
struct finding finding_of(struct arena *arena, const struct subject *subject, double head,
                          const struct ruling *slower, const struct ruling *faster);

#endif
