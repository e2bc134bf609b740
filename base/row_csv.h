/* Rows as CSV with every field, which the rows format reads back unchanged. */
#ifndef BASE_ROW_CSV_H
#define BASE_ROW_CSV_H

#include "base/buf.h"
#include "base/row.h"

void row_csv_add_header(struct buf *out);

/* Samples, launch sizes and meta are JSON in their cells. An unknown value is an empty cell. */
void row_csv_add(struct buf *out, const struct row *row);

#endif
