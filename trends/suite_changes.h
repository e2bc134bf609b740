/* The changes of series that are measured together: which are the suite's, and which their own. */
#ifndef TRENDS_SUITE_CHANGES_H
#define TRENDS_SUITE_CHANGES_H

#include "trends/changes.h"

/*
 * The timelines are those of one suite. Fills a trend for each and one for the whole, and gives
 * each change once, unsorted.
 */
struct changes suite_changes_find(struct arena *arena, const struct timelines *timelines,
                                  struct trend *trends, struct trend *whole);

#endif
