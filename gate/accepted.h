/* Honouring acceptances: where each took effect, and what it then excuses. */
#ifndef GATE_ACCEPTED_H
#define GATE_ACCEPTED_H

#include "base/acceptance.h"
#include "gate/judge/decision.h"
#include "gate/verdict.h"

/* An acceptance with this ratio allows no slowdown: it accepts that a series is not compared. */
#define RATIO_OF_ABSENCE 1.0

struct placed_acceptance {
    const struct acceptance *acceptance;
    size_t distance; /* of the commit that brought the slowdown in */
};

struct placed_acceptances {
    struct placed_acceptance *items; /* in the order that they were recorded */
    size_t count;
    struct map distances; /* by SHA: 0 for the commit under test, and more for each one before */
};

struct selector acceptance_selector(const struct acceptance *acceptance);

/* Whether the commit is one that the acceptance was made for, or has the tree of one. */
bool acceptance_has_commit(const struct acceptance *acceptance, const struct commit *commit);

/*
 * Keeps the acceptances that belong to the run under test or to one of `commits`, which is that
 * run's commit and its ancestors, nearest first.
 */
struct placed_acceptances acceptances_place(struct arena *arena, const struct acceptances *all,
                                            const struct provenance *head, const char *base_sha,
                                            const struct commits *commits);

/*
 * Before judging: where the baseline has measured an accepted slowdown, raises the runs before it
 * to the new level, so that the step is neither noise nor a level to be held to. Gives whether it
 * raised any.
 */
bool acceptances_rebase(struct arena *arena, const struct placed_acceptances *placed,
                        const struct suite *suite, size_t index, const struct row *series);

/* What accepts that a row of the baseline has no successor, or NULL. */
const struct acceptance *acceptances_of_absence(const struct placed_acceptances *placed,
                                                const struct row *row);

/* Warns of each of the change's own acceptances that covers no row of either side. */
void acceptances_check_use(struct arena *arena, const struct placed_acceptances *placed,
                           const struct rows *base, const struct rows *head,
                           struct strings *warnings);

/* `newest` is the newest run in the series' baseline. */
struct allowance acceptances_allow(const struct placed_acceptances *placed,
                                   const struct row *series, const struct provenance *newest);

#endif
