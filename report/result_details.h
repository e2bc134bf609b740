/* What a page shows when a result is opened: its charts, changes, evidence and origin. */
#ifndef REPORT_RESULT_DETAILS_H
#define REPORT_RESULT_DETAILS_H

#include "gate/verdict.h"
#include "report/document/document.h"
#include "trends/baseline_trends.h"

/* `timeline` is the result's in `trends`, or NO_TIMELINE. */
void add_result_details(struct node *row, const struct result *result, enum tone tone,
                        const struct trends *trends, size_t timeline);

#endif
