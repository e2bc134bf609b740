/* Two points of a branch compared: by how much each series moved between them, and where. */
#ifndef TRENDS_DIFF_H
#define TRENDS_DIFF_H

#include "gate/input.h"
#include "gate/verdict.h"
#include "trends/pool.h"

struct diff_end {
    const char *text;             /* as the user named it; NULL for the branch's tip */
    const char *sha;              /* of the commit that it names, measured or not; may be NULL */
    const struct provenance *run; /* of the measured commit that stands for it */
    const char *subject;          /* likewise */
};

/* The geometric mean of how many times worse some series are: above 1 is worse for all. */
struct suite_mean {
    const struct row *row; /* of one of them */
    double mean;           /* NaN for none */
    size_t count;
};

struct diff {
    struct diff_end from;
    struct diff_end to;
    size_t first;              /* the number of the first measured commit after the older end */
    size_t measured_count;     /* commits between them */
    size_t commit_count;       /* with the unmeasured ones, where those are known */
    struct verdict verdict;    /* the gate's, on the pooled runs */
    struct suite_mean overall; /* of the times and throughputs, or else of all */
    struct suite_mean *suites; /* for each source, runtime and kind of unit */
    size_t suite_count;
    struct changes changes; /* between the ends, oldest first */
    struct strings notes;
};

/*
 * Compares the ends of a range; an open end is the branch's tip. `history` has `to`. Where `from`
 * lies on a branch that forked from it, `other` is its history and `fork` their last common commit;
 * else both are NULL. Crops the history's trends to what lies between.
 */
bool diff_of(struct arena *arena, const struct policy *policy, const struct range *range,
             struct analysed_branch *history, const struct analysed_branch *other, const char *fork,
             struct diff *out, struct error *err);

/*
 * For a stored commit that is judged against a distant base, with `history` ending at the commit:
 * adds to the head the runs before it that are on its level, and a note. Gives all other rows
 * before the commit, or none if too few runs lie between to matter.
 */
struct rows diff_pool_head(struct arena *arena, const struct policy *policy, const char *sha,
                           const struct branch *history, struct gate_input *input);

#endif
