/* A row as a JSON object with every field, which the rows format reads back unchanged. */
#ifndef BASE_ROW_JSON_H
#define BASE_ROW_JSON_H

#include "base/buf.h"
#include "base/row.h"

/* One line of JSON Lines. */
void row_json_add(struct buf *out, const struct row *row);

/* A line that describes a commit, and may stand among the rows. */
void commit_json_add(struct buf *out, const struct commit *commit);

#endif
