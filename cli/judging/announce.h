/* Telling the runner and the pull request about a verdict. */
#ifndef CLI_JUDGING_ANNOUNCE_H
#define CLI_JUDGING_ANNOUNCE_H

#include "cli/context.h"
#include "gate/verdict.h"

struct announcement {
    const char *context; /* names the status and the comment */
    bool to_forge;
    bool as_check_run;
    bool is_optional; /* the job's own result is the verdict, so failing to post is no error */
};

/* The runner is told even when the forge is not, or cannot be reached. */
bool announce_verdict(struct context *context, const struct announcement *how,
                      const struct verdict *verdict, struct error *err);

/* Replaces a pending status by a failure, because nothing more will be measured. */
bool announce_giving_up(struct context *context, const struct announcement *how, struct error *err);

#endif
