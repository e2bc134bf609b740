/* A verdict for people. */
#ifndef REPORT_VERDICT_H
#define REPORT_VERDICT_H

#include "gate/verdict.h"
#include "report/labels.h"

/* Lines that would accept what holds a verdict, and how to use them. */
struct offer {
    const char *lines; /* NULL when there are none */
    const char *advice;
};

/* `everything` adds the metrics that are not gated, and leaves no unchanged series out. */
struct node *verdict_document(struct arena *arena, const struct verdict *verdict, bool everything,
                              struct offer offer);

/* The same within another document. Gives the table, which has a row for each result. */
struct node *add_verdict(struct node *parent, const struct verdict *verdict, bool everything,
                         bool is_page);

struct label_fields verdict_label_fields(const struct verdict *verdict);

/* The reason, with the rule that applied unless that is the default. */
const char *reason_text(struct arena *arena, const struct result *result);

#endif
