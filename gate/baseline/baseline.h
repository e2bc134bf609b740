/* Everything that a commit, or a set of files, is judged against. */
#ifndef GATE_BASELINE_BASELINE_H
#define GATE_BASELINE_BASELINE_H

#include "gate/baseline/base_policy.h"
#include "gate/baseline/head_runs.h"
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
 * The policy for a command that has no use for the base itself: the base branch's if this is a pull
 * request, else the checkout's. It asks no database.
 */
bool policy_in_force(const struct sources *sources, const struct policy_file *own,
                     struct policy *out, struct strings *notes, struct error *err);

/*
 * Reads the stored baseline of `head` and the acceptances. The result points into `head` and
 * `base`. `is_stored` says whether `head` is from the store.
 */
bool baseline_gather(const struct sources *sources, const struct rows *head, bool is_stored,
                     struct base *base, struct gate_input *out, struct error *err);

/* Adds what was learnt while choosing the runs under test. */
void baseline_add_head(struct arena *arena, const struct head_runs *head, struct gate_input *input);

/*
 * For two sets of files, each in commit order. The base sheds its pull requests' runs, unless it
 * has no others, and either side its duplicates. The result points to both.
 */
struct gate_input baseline_of_files(struct arena *arena, struct rows *base, struct rows *head,
                                    const struct policy *policy, struct strings notes);

#endif
