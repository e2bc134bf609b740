/* Rows as `ingest --dry-run` shows them. */
#ifndef CLI_PREVIEW_H
#define CLI_PREVIEW_H

#include "cli/context.h"

/* `format` is "text", "jsonl" or "csv". The rows must be stamped. */
bool preview_rows(struct context *context, const struct rows *rows, const char *format,
                  struct error *err);

/* "12 rows of 3 benchmarks (1 failed)". */
const char *preview_counts(struct arena *arena, const struct rows *rows);

/* "run 42, attempt 1, of owner/name at 0123456789ab on linux-x64", or how many runs there are. */
const char *preview_runs(struct arena *arena, const struct rows *rows);

#endif
