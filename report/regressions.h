/* A branch's regressions, for people: the listing and the announcements. */
#ifndef REPORT_REGRESSIONS_H
#define REPORT_REGRESSIONS_H

#include "base/regression.h"
#include "report/document/document.h"

/* `branch` may be NULL. Ages are counted up to `now`. */
struct node *regressions_document(struct arena *arena, const struct regressions *listed,
                                  const char *branch, int64_t now);
void add_regressions_table(struct node *parent, const struct regressions *listed, int64_t now);

/* For the pull request that brought them all; there is at least one. */
struct node *regressions_comment(struct arena *arena, const struct regressions *brought,
                                 int64_t now);
/* The lines of a chat message about new ones of one branch, in plain text. */
struct strings regressions_message(struct arena *arena, const struct regressions *found,
                                   const char *repo);

#endif
