/* Intended slowdowns. */
#ifndef STORE_ACCEPTANCES_H
#define STORE_ACCEPTANCES_H

#include "base/acceptance.h"
#include "store/store.h"

/* Sets the id. Recording the same acceptance again changes nothing. */
bool store_accept(struct store *store, const char *repo, struct acceptance *acceptance,
                  struct error *err);

/* The acceptance stays on record but no longer applies. An unknown id is an ERROR_INPUT. */
bool store_revoke(struct store *store, const char *repo, int64_t id, struct error *err);

/* Those that apply, oldest first. */
bool store_read_acceptances(struct store *store, struct arena *arena, const char *repo,
                            struct acceptances *out, struct error *err);

#endif
