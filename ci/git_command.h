/* Running git, for the files that ask it questions. */
#ifndef CI_GIT_COMMAND_H
#define CI_GIT_COMMAND_H

#include "base/process.h"

#define ARGUMENTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* False when git is missing or fails. It takes no lock, so it never disturbs another git. */
bool git_run(struct arena *arena, const char *const *arguments, struct process_result *result);

/* Its trimmed output; NULL when it fails or prints nothing. */
const char *git_answer(struct arena *arena, const char *const *arguments);

#endif
