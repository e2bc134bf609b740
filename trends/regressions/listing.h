/* Which regressions to show, and in what order. */
#ifndef TRENDS_REGRESSIONS_LISTING_H
#define TRENDS_REGRESSIONS_LISTING_H

#include "base/regression.h"

/* Copies those of a branch, or of all for NULL: the open before the closed, and worst first. */
struct regressions regressions_listed(struct arena *arena, const struct regressions *all,
                                      const char *branch, bool with_closed);

#endif
