/* Reading from the store what a commit is judged against. */
#ifndef CLI_JUDGING_BASELINE_H
#define CLI_JUDGING_BASELINE_H

#include "cli/judging/base_commit.h"
#include "gate/engine.h"

/* The baseline's rows in commit order. Says in the base's notes where it had to go by time. */
bool baseline_read(struct context *context, const struct rows *head, const struct policy *policy,
                   struct base_commit *base, struct rows *out, struct error *err);

/* Every row of the measured commit before the baseline's latest, which may still be uploading. */
bool baseline_read_earlier(struct context *context, const struct rows *head,
                           const struct base_commit *base, const struct rows *baseline,
                           struct rows *out, struct error *err);

/* The acceptances that bear on the run under test or on its baseline. */
bool baseline_read_acceptances(struct context *context, const struct provenance *head,
                               const struct base_commit *base, const struct rows *baseline,
                               struct placed_acceptances *out, struct error *err);

#endif
