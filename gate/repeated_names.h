/* Benchmarks that only their place in a run tells apart: "parse", "parse #2"... */
#ifndef GATE_REPEATED_NAMES_H
#define GATE_REPEATED_NAMES_H

#include "base/buf.h"
#include "base/row.h"

/* Overwrites `key` with the KEY_BENCHMARK of the row without its number, which goes to `place`. */
const char *stem_key(struct buf *key, const struct row *row, size_t *place);

/* Appends what the rows of one job in one run have in common. */
const char *key_add_job_run(struct buf *key, const struct row *row);

/*
 * Places mean the same only while there are equally many. For each row of `base`, which is in
 * commit order: why it is not comparable with `head` on that account, or NULL. NULL if no name
 * repeats.
 */
const char *const *places_that_differ(struct arena *arena, const struct rows *base,
                                      const struct rows *head);

#endif
