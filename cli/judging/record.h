/* Keeping a verdict in the open database. */
#ifndef CLI_JUDGING_RECORD_H
#define CLI_JUDGING_RECORD_H

#include "cli/judging/judging.h"

/*
 * The verdict stands whether or not there is a record of it, so a failure is only a warning.
 * Call it after posting: it may have to wait for an import that holds the lock.
 */
void record_verdict(struct context *context, const char *name, const struct judgement *judgement);

#endif
