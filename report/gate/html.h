/* A verdict and its history as one page that needs no network. */
#ifndef REPORT_GATE_HTML_H
#define REPORT_GATE_HTML_H

#include "base/buf.h"
#include "gate/runtimes.h"
#include "gate/verdict.h"

struct html_report {
    const struct verdict *verdict;
    const struct rows *history; /* in commit order, oldest first */
    const struct policy *policy;
    const struct runtime_comparison *runtimes;
    size_t runtime_count;
    const char *commit_url; /* what precedes a SHA in a link; NULL to go by the runs' URLs */
};

void report_html(const struct html_report *report, struct buf *out);

#endif
