/* Who is behind a decision that is recorded. */
#ifndef CI_USER_H
#define CI_USER_H

#include "base/arena.h"

/* The person who started the CI run, else git's user, else the login name. Never NULL. */
const char *current_user(struct arena *arena);

#endif
