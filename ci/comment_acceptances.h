/* What maintainers have accepted in a pull request's comments. */
#ifndef CI_COMMENT_ACCEPTANCES_H
#define CI_COMMENT_ACCEPTANCES_H

#include "base/acceptance.h"
#include "ci/environment.h"

/*
 * Appends, oldest first, the lines of those who the forge says may write to the repository.
 * `refusals` gets a sentence for each line that was meant to accept and does not.
 */
bool comment_acceptances_read(struct arena *arena, const struct environment *environment, int pr,
                              struct acceptances *out, struct strings *refusals, struct error *err);

/* Where a line goes and how the check then runs again. */
const char *comment_acceptances_advice(struct arena *arena, const struct environment *environment);

#endif
