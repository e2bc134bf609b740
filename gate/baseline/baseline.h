/* Everything that a commit, or a set of files, is judged against. */
#ifndef GATE_BASELINE_BASELINE_H
#define GATE_BASELINE_BASELINE_H

#include "gate/baseline/base_policy.h"
#include "gate/input.h"

/* A commit's base, and the rules that it is judged by. Neither needs a database. */
struct base {
    struct base_commit commit;
    struct policy policy;
};

/* `named` is --base, or NULL. */
bool base_find(const struct sources *sources, const struct provenance *head, const char *named,
               const struct policy_file *own, struct base *out, struct error *err);

/*
 * Reads the stored baseline of `head` and the acceptances. The result points into `head` and
 * `base`. `is_stored` says whether `head` is what head_runs_read gave.
 */
bool baseline_gather(const struct sources *sources, const struct rows *head, bool is_stored,
                     struct base *base, struct gate_input *out, struct error *err);

/* For files: a history sheds its pull requests' runs, unless it has no others. */
void baseline_keep_eligible(struct arena *arena, struct rows *base);

#endif
