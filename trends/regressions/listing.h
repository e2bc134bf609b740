/* Which regressions to show, and in what order. */
#ifndef TRENDS_REGRESSIONS_LISTING_H
#define TRENDS_REGRESSIONS_LISTING_H

#include "base/regression.h"

/* Copies those of a branch, or of all for NULL: the open before the closed, and worst first. */
struct regressions regressions_listed(struct arena *arena, const struct regressions *all,
                                      const char *branch, bool with_closed);

/* Those that blame a pull request: all of one, or the first of each. */
struct regressions regressions_brought_by(struct arena *arena, const struct regressions *listed,
                                          int64_t pr);
struct regressions regressions_first_of_each_request(struct arena *arena,
                                                     const struct regressions *listed);

/* Those that have had no comment yet or, without `by_comment`, no message to the webhook. */
struct regressions regressions_unannounced(struct arena *arena, const struct regressions *listed,
                                           bool by_comment);

#endif
