/* Two points of a branch compared, for people and as CSV. */
#ifndef REPORT_DIFF_H
#define REPORT_DIFF_H

#include "report/document/document.h"
#include "trends/diff.h"

/* `everything` adds the unchanged series, and the changes that did not last until the end. */
struct node *diff_document(struct arena *arena, const struct diff *diff, bool everything);
const char *diff_sentence(struct arena *arena, const struct diff *diff);

/* A line for each result. */
void diff_csv(const struct diff *diff, struct buf *out);

#endif
