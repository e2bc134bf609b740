/* A branch's history with what is known of its commits, and where a range lies in it. */
#ifndef TRENDS_BRANCH_H
#define TRENDS_BRANCH_H

#include "trends/changes.h"
#include "trends/range.h"

struct branch {
    struct rows rows; /* in commit order, oldest first */
    struct measured measured;
    struct commit_log log;
    bool has_older; /* runs that were not read */
};

/* Every command finds changes in at least these newest runs, so that all give one size for a step.
 */
enum { ANALYSED_RUNS = 500 };

/* How much of a branch to read: its newest runs, and as many more as the range needs. */
struct extent {
    size_t runs;
    struct range range;
};

/*
 * Reads the branch that branch_history_read would, or the ancestry of the range's end where that
 * lies elsewhere. `filter` is passed on to the store.
 */
bool branch_read(const struct sources *sources, const struct policy *policy, const void *filter,
                 const struct extent *extent, struct branch *out, struct error *err);

/* The same of rows that are at hand, in commit order. Git may know their commits. */
bool branch_of_rows(const struct sources *sources, const struct rows *rows,
                    const struct extent *extent, struct branch *out, struct error *err);

/* A branch with the trends of its gated series. */
struct analysed_branch {
    struct branch branch;
    struct timelines timelines;
    struct trends trends;
};

/* Fills in the rest from `branch`. */
void branch_analyse(struct arena *arena, const struct policy *policy, struct analysed_branch *out);

/* Where an end of a range lies among the measured commits. */
struct place {
    size_t count;     /* of those up to it, itself included */
    const char *sha;  /* whole; NULL for a time */
    bool is_measured; /* so it is the last of them */
};

/* False for a commit that is not on the branch. An open end lies after everything. */
bool branch_place(const struct branch *branch, const struct range_end *end, struct place *out);

/* The ERROR_INPUT for such a commit. */
bool branch_refuse_end(const struct range_end *end, struct error *err);

/* Measured commits, from `first` up to but not including `end`. */
struct commit_window {
    size_t first;
    size_t end;
    bool is_cut; /* it leaves out older runs of the range, or without one of the branch */
};

/* Those of the range, or of its newest `run_limit` runs. An end elsewhere is an ERROR_INPUT. */
bool branch_window(const struct branch *branch, const struct range *range, size_t run_limit,
                   struct commit_window *out, struct error *err);

#endif
