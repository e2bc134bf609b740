/* A repository's regressions: reading and keeping them, their states, and their announcements. */
#ifndef STORE_REGRESSIONS_H
#define STORE_REGRESSIONS_H

#include "base/regression.h"
#include "store/store.h"

/* Of every branch and state, by id. */
bool store_read_regressions(struct store *store, struct arena *arena, const char *repo,
                            struct regressions *out, struct error *err);

/*
 * Writes those that are changed, and gives new ones the next ids in order. If any was written since
 * `all` was read, writes nothing and clears `is_kept`: read them again and start over.
 */
bool store_keep_regressions(struct store *store, const char *repo, const struct regressions *all,
                            bool *is_kept, struct error *err);

/* Records a person's decision: the `state`, `state_by` and `reason` for the `id`. */
bool store_set_regression_state(struct store *store, const char *repo,
                                const struct regression *decided, struct error *err);

enum channel { CHANNEL_COMMENT, CHANNEL_WEBHOOK };

/* Keeps in `due` only those that are neither announced there nor claimed by another job. */
bool store_claim_announcements(struct store *store, const char *repo, enum channel channel,
                               struct regressions *due, struct error *err);
/* Ends the claim. What was not delivered can be claimed again at once. */
bool store_settle_announcements(struct store *store, const char *repo, enum channel channel,
                                const struct regressions *claimed, bool delivered,
                                struct error *err);

#endif
