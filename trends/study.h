/* The changes of series that are measured together: which are the suite's, and which their own. */
#ifndef TRENDS_STUDY_H
#define TRENDS_STUDY_H

#include "trends/changes.h"

/*
 * The traces are those of one panel. Fills a shape for each, and gives each change once, unsorted.
 */
struct changes study_panel(struct arena *arena, const struct traces *traces, struct shape *shapes);

#endif
