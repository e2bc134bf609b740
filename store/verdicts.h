/* The record of what the gate decided. */
#ifndef STORE_VERDICTS_H
#define STORE_VERDICTS_H

#include "base/buf.h"
#include "store/store.h"

/* False for a reader, and on a standby. */
bool store_can_write(const struct store *store, const char *repo);

/*
 * Keeps a verdict: the gate's JSON report, which lists the runs behind it, and the policy's text
 * (may be NULL). The same verdict again changes nothing. A reader or a standby cannot keep one,
 * which is no error: `kept` says. The report is emptied, to save memory.
 */
bool store_keep_verdict(struct store *store, const char *repo, const char *context,
                        struct buf *report, const char *policy, bool *kept, struct error *err);

#endif
