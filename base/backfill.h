/* What became of each commit of a backfill. */
#ifndef BASE_BACKFILL_H
#define BASE_BACKFILL_H

#include "base/row.h"

struct backfilled_commit {
    struct commit commit;
    size_t rows; /* stored now */
    struct strings
        reasons; /* why suites could not be measured; with no rows either, it was skipped */
};

struct backfill {
    struct backfilled_commit *commits; /* oldest first */
    size_t count;
};

#endif
