/* What people and the gate decided: acceptances and verdicts. */
#ifndef STORE_DECISIONS_H
#define STORE_DECISIONS_H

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

/*
 * Keeps a verdict: the gate's JSON report, which lists the runs behind it, and the policy's text
 * (may be NULL). The same verdict again changes nothing. A reader or a standby cannot keep one,
 * which is no error: `kept` says.
 */
bool store_keep_verdict(struct store *store, const char *repo, const char *context,
                        const char *report, const char *policy, bool *kept, struct error *err);

#endif
