/* Where to look, beside each result that got worse. */
#ifndef CLI_JUDGING_LEADS_H
#define CLI_JUDGING_LEADS_H

#include "cli/judging/judging.h"

/*
 * Fills the leads of the regressed and suspect results: the line that grew, where both sides have
 * a profile, and what the results themselves show. It takes at most one round trip. Results under
 * test that were not stored are those of the command's operands. A failure is only a warning.
 */
void leads_fill(struct context *context, struct judgement *judgement);

#endif
