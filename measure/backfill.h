/* Which past commits to measure, and how their runs are named and recognised. */
#ifndef MEASURE_BACKFILL_H
#define MEASURE_BACKFILL_H

#include "base/row.h"
#include "measure/repository.h"

/*
 * The newest `limit` commits of a revision or range by first parents, or all its tagged ones,
 * oldest first. A NULL range stands for every tag.
 */
bool backfill_list(struct arena *arena, const char *top, const char *range, bool tagged_only,
                   size_t limit, struct strings *out, struct error *err);

/*
 * The run of a job's `number`th commit, dated by that commit. It is named as a repeat within the
 * job, by which the gate knows that all these runs had one machine.
 */
struct provenance backfill_run(struct arena *arena, const struct provenance *job, size_t number,
                               const struct commit *commit, const char *branch);

/* Notes the suite, which may be NULL, in the row's meta. */
void backfill_mark(struct arena *arena, struct row *row, const char *suite);

/*
 * Those of a commit's stored rows that make it needless to measure the suite where `here` was
 * stamped. Rows that no backfill stored do not say which suite they are of, and count for all.
 */
struct rows backfill_rows_held(struct arena *arena, const struct rows *stored, const char *suite,
                               const struct row *here);

#endif
