/* Narrowing a slowdown down to its commits, by comparisons that are noisy and may fail. */
#ifndef MEASURE_BISECT_SEARCH_H
#define MEASURE_BISECT_SEARCH_H

#include "base/bisection.h"
#include "base/error.h"

struct question {
    const char *base;
    const char *head;
    /* Whether there is a slowdown at all; else whether this half has most of `expected`. */
    bool confirms;
    double expected;
};

/* Whether the rounds so far are enough. */
bool question_is_answered(const struct question *question, const struct worsening *slowdown);

struct step {
    struct question question;
    struct worsening slowdown;
};

/* All that a search has learned. Given it again, a search goes the same way and asks none of it. */
struct search_log {
    struct step *steps;
    size_t step_count;
    struct broken_commit *broken;
    size_t broken_count;
};

/* Each is a commit and then a line of its descendants, every one a child of the one before. */
struct commit_lines {
    struct strings *items;
    size_t count;
};

struct search_judge {
    void *data;
    /* Runs rounds until the question is answered or a limit is reached, or else fills `broken`. */
    bool (*compare)(void *data, const struct question *question, struct worsening *out,
                    struct broken_commit *broken, struct error *err);
    /* What `commit` merges into its parent `onto`: each branch from where it left that. */
    bool (*branches)(void *data, const char *onto, const char *commit, struct commit_lines *out,
                     struct error *err);
    /* Called whenever the log has grown. */
    bool (*save)(void *data, struct error *err);
};

/*
 * `line` leads from the good commit to the bad one, and `result->total` is how they differ. Fills
 * in the outcome, the stretches and the broken commits, and may refine the total.
 */
bool search_run(struct arena *arena, const struct strings *line, const struct search_judge *judge,
                struct search_log *log, struct bisection *result, struct error *err);

#endif
