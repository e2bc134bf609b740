/* Offering a pull request the lines that would accept what holds it. */
#ifndef CLI_JUDGING_OFFER_H
#define CLI_JUDGING_OFFER_H

#include "cli/context.h"
#include "report/verdict.h"

/* The verdict's document, with those lines where comments are read. */
struct node *document_with_offer(struct arena *arena, const struct context *context,
                                 const struct verdict *verdict, bool everything);

/* A copy whose notes start with the acceptances in comments that did not count. */
const struct verdict *with_refusals(const struct context *context, const struct verdict *verdict);

#endif
