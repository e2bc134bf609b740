/* The result of `backfill`. */
#ifndef REPORT_BACKFILL_H
#define REPORT_BACKFILL_H

#include "base/backfill.h"
#include "report/document/document.h"

enum backfill_status { BACKFILL_STORED, BACKFILL_SKIPPED, BACKFILL_BROKEN };

/* "stored", "skipped" or "broken". One that is stored may lack a suite that is broken. */
const char *backfill_status_name(const struct backfilled_commit *commit);
size_t backfill_count(const struct backfill *backfill, enum backfill_status status);

struct node *backfill_document(struct arena *arena, const struct backfill *backfill);
void backfill_json(const struct backfill *backfill, struct buf *out);

#endif
