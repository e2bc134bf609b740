/* What a search has done so far, in a file from which an interrupted one goes on. */
#ifndef MEASURE_BISECT_JOURNAL_H
#define MEASURE_BISECT_JOURNAL_H

#include "measure/bisect/search.h"

struct journal {
    const char *path;
    const char *suite;
    const struct row *series; /* that is slower at the bad end; NULL until the ends are compared */
    struct worsening total;
    struct search_log log;
};

/* Empty where there is no file, or one that cannot be read: the search then starts over. */
struct journal journal_read(struct arena *arena, const char *path);

bool journal_write(const struct journal *journal, struct error *err);

#endif
