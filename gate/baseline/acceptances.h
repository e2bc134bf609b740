/* Finding the acceptances that bear on a commit, and the commit or pull request for a new one. */
#ifndef GATE_BASELINE_ACCEPTANCES_H
#define GATE_BASELINE_ACCEPTANCES_H

#include "gate/accepted.h"
#include "gate/baseline/base_commit.h"

/*
 * The acceptances, stored or in comments, of the run under test and of its ancestors. `baseline`
 * is in commit order, and may be empty where the base itself is about to be measured.
 */
bool acceptances_find(const struct sources *sources, const struct provenance *head,
                      const struct base_commit *base, const struct rows *baseline,
                      struct placed_acceptances *out, struct error *err);

/* Sets `pr` or `sha`. A commit that was measured for a pull request stands for that request. */
bool acceptance_choose_subject(const struct sources *sources, struct acceptance *wanted,
                               struct error *err);

#endif
