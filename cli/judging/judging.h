/* From the command line to a verdict, for every command that shows or explains one. */
#ifndef CLI_JUDGING_JUDGING_H
#define CLI_JUDGING_JUDGING_H

#include "cli/context.h"
#include "gate/verdict.h"

struct judgement {
    struct verdict verdict;
    struct rows base; /* in commit order, oldest first */
    struct rows head;
    struct provenance run;       /* the run under test */
    const struct config *config; /* that the policy came from */
};

/*
 * Judges the commit under test against its stored baseline. Its rows are those of `paths` when
 * there are any, else the stored ones. `base_ref` is --base, or NULL.
 */
bool judge_commit(struct context *context, const char *base_ref, const struct strings *paths,
                  struct judgement *out, struct error *err);

/* The same, but a stored commit that is far from `base_ref` is judged with the runs between. */
bool judge_in_hindsight(struct context *context, const char *base_ref, const struct strings *paths,
                        struct judgement *out, struct error *err);

/* Judges one file or folder against another, with no database. */
bool judge_paths(struct context *context, const char *base, const char *head, bool entries_are_runs,
                 struct judgement *out, struct error *err);

/* One side of a comparison: its rows with their hosts, oldest run first. */
bool read_side(struct context *context, const char *path, bool entries_are_runs, struct rows *out,
               struct error *err);

/* The stored rows of the commit under test. None is an ERROR_INPUT. */
bool read_commit_under_test(struct context *context, struct rows *out, struct error *err);

/* Writes the verdict as "text", "json" or "markdown". */
void print_verdict(struct context *context, const struct verdict *verdict, const char *format,
                   bool everything);

/* Sets the exit status that the outcome calls for. Announce the verdict first. */
void exit_with_outcome(struct context *context, enum outcome outcome, bool strict);

#endif
