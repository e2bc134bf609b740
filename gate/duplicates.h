/* The same measurements are one run, however often they are uploaded. */
#ifndef GATE_DUPLICATES_H
#define GATE_DUPLICATES_H

#include "base/row.h"

/*
 * Removes each report that an earlier run of the same commit has too: the same file, or the same
 * values with the same samples. One of sizes and counts alone is kept. `rows` is in commit order.
 * Rows with no SHA are of one commit if `is_one_commit`, and else each of their runs is its own.
 * Says in `notes` what it removed.
 */
void rows_drop_duplicates(struct arena *arena, struct rows *rows, bool is_one_commit,
                          struct strings *notes);

#endif
