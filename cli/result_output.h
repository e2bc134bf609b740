/* A query's result for people, spreadsheets and programs. */
#ifndef CLI_RESULT_OUTPUT_H
#define CLI_RESULT_OUTPUT_H

#include "base/buf.h"
#include "store/selection.h"

/*
 * A table, in which real numbers are rounded and written in the row's "unit" and SHAs are cut
 * short. One row, or a result with very many columns, is listed field by field instead, with
 * nothing rounded.
 */
void result_write_text(struct arena *arena, const struct selection *result, struct buf *out);

void result_write_csv(const struct selection *result, struct buf *out);

/* An array of objects, one a line. */
void result_write_json(const struct selection *result, struct buf *out);

#endif
