/* A verdict with its history, its runtimes and its provenance, to be written as HTML. */
#ifndef REPORT_VERDICT_PAGE_H
#define REPORT_VERDICT_PAGE_H

#include "gate/runtime_pairs.h"
#include "report/verdict.h"
#include "trends/baseline_trends.h"

/* `commit_url` is what precedes a SHA in a link; NULL to go by the runs' addresses. */
struct node *verdict_page(struct arena *arena, const struct verdict *verdict,
                          const struct baseline_trends *trends,
                          const struct runtime_comparisons *runtimes, const char *commit_url);

#endif
