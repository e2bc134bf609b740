/* Keeping a job's secrets from the code that it measures. */
#ifndef MEASURE_SECRETS_H
#define MEASURE_SECRETS_H

#include "ci/environment.h"
#include "measure/shell.h"

/*
 * This process's environment without benchgate's database and tokens, the runner's channels, and
 * whatever else looks like a secret and is not named in `passed`. `withheld` gets the names of that
 * last kind.
 */
struct shell secrets_withhold(struct arena *arena, const struct strings *passed,
                              struct strings *withheld);

/*
 * Code can read its parents' environment and the runner's files, so a fork's must not run where
 * there are secrets at all. `db` is --db, or NULL. The refusal is an ERROR_CONFIG.
 */
bool secrets_check_job(const struct environment *environment, const char *db, struct error *err);

#endif
