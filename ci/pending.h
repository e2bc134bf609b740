/*
 * Remembering, in the clone's git folder, that this job posted a pending status. A later command of
 * the job then knows that the status holds the change, without a token or a request.
 */
#ifndef CI_PENDING_H
#define CI_PENDING_H

#include "ci/environment.h"

/* Does nothing where the folder is absent or cannot be written. */
void pending_record(struct arena *arena, const struct environment *environment, const char *context,
                    bool is_pending);

bool pending_is_recorded(struct arena *arena, const struct environment *environment,
                         const char *context);

#endif
