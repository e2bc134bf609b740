/* Giving a retried job its attempt, on a service that does not count them. */
#ifndef CLI_RETRIED_JOB_H
#define CLI_RETRIED_JOB_H

#include "cli/context.h"

/* Whether the service leaves it to the database to tell a retry from a first try. */
bool is_attempt_unknown(const struct context *context);

/* Asks the open store, and sets the attempt in the provenance of this job's rows, in place. */
bool number_retried_job(struct context *context, const struct rows *rows, struct error *err);

#endif
