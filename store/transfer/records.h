/*
 * The lines of an export. A row is an object of the row's fields. Any other line is
 * {"record": KIND, "repo": ..., "data": {...}}, so that no filter on a row's field finds it.
 * The first and last lines are of the two kinds below, which shows a file that was cut short.
 */
#ifndef STORE_TRANSFER_RECORDS_H
#define STORE_TRANSFER_RECORDS_H

#include "base/text.h"

#define RECORD_FIRST "export"
#define RECORD_LAST "end"

enum { EXPORT_VERSION = 1 };

/* Each kind comes after those that it refers to. */
enum record_kind {
    RECORD_SERIES,
    RECORD_COMMIT,
    RECORD_RUN,
    RECORD_ROW,
    RECORD_ACCEPTANCE,
    RECORD_VERDICT,
    RECORD_PROFILE,
    RECORD_ROUND,
    RECORD_REPLACEMENT,
    RECORD_REGRESSION,
    RECORD_REPORT,
    RECORD_KIND_COUNT
};

/* Their names, in the database and in a file. */
extern const char *const record_kinds[RECORD_KIND_COUNT];

/* "2 runs, 40 rows and 1 acceptance", from a count for each kind. */
const char *records_in_words(struct arena *arena, const size_t *counts);

#endif
