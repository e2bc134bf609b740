/* A ranking's findings in words. */
#ifndef EXPLAIN_WORDING_H
#define EXPLAIN_WORDING_H

#include "explain/ranking.h"

/* A value of the ranking for people, as in "1.65 s" or "412 µs/op". */
const char *ranking_amount(struct arena *arena, const struct ranking *ranking, double value);
/* A value as a part of the profile, or of all the growth. */
double ranking_share(const struct ranking *ranking, double value);

/* "cpu profile", or "profile" for one that does not say what it counts. */
const char *ranking_subject(struct arena *arena, const struct ranking *ranking);

/* The first target's sentence, or why no line can be named; NULL when nothing was found. */
const char *ranking_finding(struct arena *arena, const struct ranking *ranking);

/* A function's name without parameters or template arguments, and not too long for a sentence. */
const char *site_name(struct arena *arena, const struct site *site);
/* "file:line", followed by CHANGED_MARK if the change touched it; NULL when nothing is known. */
const char *site_place(struct arena *arena, const struct site *site);

#define CHANGED_MARK " (changed)"
/* Where a target's category must be named, and it has none. */
#define PLAIN_CATEGORY "computation"

/* What was found about a target, and where its cost lies, in one sentence. */
const char *target_sentence(struct arena *arena, const struct ranking *ranking,
                            const struct target *target);

/* The path as "a 90% → b 60% → c 55%", shortened around the target. */
const char *target_path_text(struct arena *arena, const struct ranking *ranking,
                             const struct target *target);

#endif
