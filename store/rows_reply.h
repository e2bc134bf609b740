/* The reply in which the database sends rows. */
#ifndef STORE_ROWS_REPLY_H
#define STORE_ROWS_REPLY_H

#include "base/json.h"
#include "base/row.h"

/*
 * Its rows, laid out as schema/functions/packing.sql says: each once, and
 * sharing their provenance, hosts, files and samples. They keep nothing of the reply. A reply that
 * does not fit is an ERROR_SERVICE.
 */
bool rows_reply_decode(struct arena *arena, const cJSON *reply, const char *repo, struct rows *out,
                       struct error *err);

#endif
