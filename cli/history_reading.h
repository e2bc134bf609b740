/* Reading a stored history together with what it has under former names. */
#ifndef CLI_HISTORY_READING_H
#define CLI_HISTORY_READING_H

#include "store/read_rows.h"

/*
 * As store_read_history. Where a benchmark has had another name, the rows have their meta, and are
 * of every scenario and of its former runtime too: rows_carried_on joins them.
 */
bool history_read_with_former_names(struct store *store, struct arena *arena,
                                    const struct history_query *query, struct rows *out,
                                    struct error *err);

#endif
