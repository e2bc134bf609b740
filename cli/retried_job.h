/* Giving a retried job its attempt, on a service that does not count them. */
#ifndef CLI_RETRIED_JOB_H
#define CLI_RETRIED_JOB_H

#include "cli/context.h"

/* Asks the open store, and sets the attempt in the provenance of this job's rows, in place. */
bool number_retried_job(struct context *context, const struct rows *rows, struct error *err);

#endif
