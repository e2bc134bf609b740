/* What is known of a branch's commits, measured or not. A zeroed struct knows none. */
#ifndef TRENDS_COMMIT_LOG_H
#define TRENDS_COMMIT_LOG_H

#include "base/map.h"
#include "base/row.h"

struct commit_log {
    struct commits commits; /* the ancestry, children before parents; then the others */
    size_t ancestry_count;
    struct map indexes;
};

struct commit_log commit_log_of(struct arena *arena, const struct commits *ancestry);
/* Adds commits whose place is not known, for their subjects. */
void commit_log_add(struct arena *arena, struct commit_log *log, const struct commits *others);

/* NULL if it is unknown, or `sha` is NULL. */
const struct commit *commit_log_find(const struct commit_log *log, const char *sha);
const char *commit_log_subject(const struct commit_log *log, const char *sha);

/* Its index in the ancestry, which is 0 at the tip. False if it has none. */
bool commit_log_depth(const struct commit_log *log, const char *sha, size_t *out);

/* What "git log FROM..TO" lists. Empty unless the ancestry has both. */
struct commits commit_log_between(struct arena *arena, const struct commit_log *log,
                                  const char *from, const char *to);
/* How many that is, but at least `measured`. */
size_t commit_log_count(const struct commit_log *log, const char *from, const char *to,
                        size_t measured);

#endif
