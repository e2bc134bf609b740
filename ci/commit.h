/* What commits say, whether git or a forge described them. */
#ifndef CI_COMMIT_H
#define CI_COMMIT_H

#include "base/json.h"
#include "base/row.h"

/* Sets `subject` and `merged_pr` from a whole commit message, which may be NULL. */
void commit_read_message(struct arena *arena, const char *message, struct commit *commit);

/* Puts children before their parents, which dates alone do not, and keeps the order otherwise. */
void commits_order(struct arena *arena, struct commits *commits);

/* The positive number that `text` starts with, such as a pull request's; 0 if NULL or none. */
int leading_number(const char *text);
/* The same for a member that is a JSON number. */
int member_number(const cJSON *object, const char *key);

#endif
