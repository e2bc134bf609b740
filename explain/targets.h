/* The steps of a ranking, for the files that carry it out. */
#ifndef EXPLAIN_TARGETS_H
#define EXPLAIN_TARGETS_H

#include "explain/ranking.h"

#define NO_FRAME UINT32_MAX

/* A cost or a growth below this share of the profile is not worth anyone's time. */
#define SMALLEST_SHARE 0.01

/* Fill the ranking's targets, for one profile and for two. */
void find_hotspots(struct arena *arena, struct ranking *ranking);
void find_growth(struct arena *arena, struct ranking *ranking);

/*
 * The largest change that chance explains in any of so many candidates, given the sampling
 * variance of the change and the earlier cost.
 */
double noise_bound(double variance, double base, size_t candidates);

/* Which stacks a target stands for. */
struct selection {
    uint32_t head_frame;
    uint32_t base_frame; /* the same line in the base profile, or NO_FRAME */
    bool passing;        /* all that pass through the frame, and not only those charged to it */
};

/* Sets the target's frame, owner, self cost, theme and path. */
void target_describe(struct arena *arena, const struct ranking *ranking,
                     const struct selection *selection, struct target *target);

/* A line of one function on one side, with what was charged to it. */
struct charged_line {
    uint32_t frame;
    int line;
    double value;
    const char *callee; /* what it mostly calls; NULL when it does its own work */
};

struct charged_lines {
    struct charged_line *items;
    size_t count;
};

/*
 * Pairs the lines of one function across an edit that may have moved them. Both lists are put in
 * order of line. Gives, for each head line, its base line or NULL for a new one.
 */
const struct charged_line **match_lines(struct arena *arena, struct charged_lines *base,
                                        struct charged_lines *head);

#endif
