/*
 * The lines of an export. A row is an object of the row's fields. Any other line is
 * {"record": KIND, "repo": ..., "data": {...}}, so that no filter on a row's field finds it.
 * The first and last lines are of the two kinds below, which shows a file that was cut short.
 */
#ifndef CLI_TRANSFER_RECORDS_H
#define CLI_TRANSFER_RECORDS_H

#include "store/archive.h"

#define RECORD_FIRST "export"
#define RECORD_LAST "end"

enum { EXPORT_VERSION = 1 };

/* "2 runs, 40 rows and 1 acceptance", from a count for each kind. */
const char *records_in_words(struct arena *arena, const size_t *counts);

#endif
