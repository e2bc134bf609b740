/* The database's replies as the program's types. Texts point into the reply. */
#ifndef STORE_UNPACK_H
#define STORE_UNPACK_H

#include "base/json.h"
#include "base/row.h"

/* The strings of an array member; none if it is absent. */
struct strings unpack_strings(struct arena *arena, const cJSON *object, const char *key);

/*
 * The rows of a reply of rows_reply, whose file under schema/ gives the layout: each once, and
 * sharing their provenance, hosts, files and samples. A reply that does not fit is an
 * ERROR_SERVICE.
 */
bool unpack_rows(struct arena *arena, const cJSON *reply, const char *repo, struct rows *out,
                 struct error *err);

#endif
