/* The arguments of an operation on one repository, and its reply. */
#ifndef STORE_REQUEST_H
#define STORE_REQUEST_H

#include "base/json_writer.h"
#include "store/store.h"

/* Opens the object and names the repository. Add the other members to what it returns. */
struct json_writer *request_start(struct arena *arena, const char *repo);

/* Closes the object and calls the function with it, as store_call does. */
bool request_send(struct store *store, struct arena *arena, const char *function,
                  struct json_writer *request, const char *confirmation, const cJSON **reply,
                  struct error *err);

/* Adds the member unless the count is 0, which means unknown. */
void request_put_count(struct json_writer *request, const char *key, int64_t count);

/* The strings of an array member; none if it is absent. They point into the reply. */
struct strings reply_strings(struct arena *arena, const cJSON *object, const char *key);

#endif
