/* Carrying a history on where a later release reads a benchmark under another name. */
#ifndef GATE_CONTINUITY_H
#define GATE_CONTINUITY_H

#include "base/row.h"

/*
 * `past`, which is in commit order, with its rows under the names that succeeded theirs, as
 * meta.formerly says in its later rows or in `head`, which may be NULL. Numbered names are taken by
 * their place only in runs that have equally many. Gives `past` itself where nothing changes.
 */
const struct rows *rows_carried_on(struct arena *arena, const struct rows *past,
                                   const struct rows *head);

/* Sets the name and runtime to those of meta.formerly; false for a row that has none. */
bool row_take_former_name(struct arena *arena, struct row *row);

#endif
