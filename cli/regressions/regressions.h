/* Updating, announcing and narrowing the stored regressions. */
#ifndef CLI_REGRESSIONS_REGRESSIONS_H
#define CLI_REGRESSIONS_REGRESSIONS_H

#include "base/bisection.h"
#include "base/regression.h"
#include "cli/context.h"

/* --branch, else the base branch; NULL where nothing names it. */
bool regressions_branch(struct context *context, const char **out, struct error *err);

bool read_regressions(struct context *context, struct regressions *out, struct error *err);

/* Reads them, lets `edit` change them, and stores that; again if another job wrote meanwhile. */
bool edit_regressions(struct context *context, void (*edit)(struct regressions *all, void *data),
                      void *data, struct error *err);

/* Looks at the branch's newest `run_limit` runs, and says what changed. */
bool update_regressions(struct context *context, size_t run_limit, struct error *err);

/* Announces those of `open` that are not yet. One delivery that fails does not hold up the rest. */
bool announce_regressions(struct context *context, const struct regressions *open,
                          struct error *err);

/* The regression that an operand names, with the series to search by; and storing the answer. */
bool regression_to_bisect(struct context *context, const char *id, struct regression *out,
                          struct selector *selector, struct error *err);
bool keep_bisection(struct context *context, int64_t id, const struct bisection *bisection,
                    struct error *err);

#endif
