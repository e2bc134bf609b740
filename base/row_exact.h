/* Reading back what row_json_add wrote: no unit is converted, and nothing is guessed or renamed. */
#ifndef BASE_ROW_EXACT_H
#define BASE_ROW_EXACT_H

#include "base/json.h"
#include "base/row.h"

/*
 * Appends the row that a JSON object describes, copying all that it keeps. Members that are not
 * fields are ignored. A field of the wrong type, or a row without its key, is an ERROR_INPUT.
 */
bool rows_add_exact(struct arena *arena, struct rows *rows, const cJSON *object, struct error *err);

/*
 * The same in two steps, for rows that come without the fields they share: first an object with
 * those of the run, the host, the versions and the report, then each row's own.
 */
bool row_read_context(struct arena *arena, const cJSON *object, struct row *out, struct error *err);
bool row_read_in_context(struct arena *arena, const struct row *context, const cJSON *object,
                         struct row *out, struct error *err);

#endif
