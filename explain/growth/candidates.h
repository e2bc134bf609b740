/* The sites of two profiles as candidates for the growth, for the files that search among them. */
#ifndef EXPLAIN_GROWTH_CANDIDATES_H
#define EXPLAIN_GROWTH_CANDIDATES_H

#include "explain/noise.h"
#include "explain/ranking.h"

struct candidate {
    struct cost cost;
    double charged;  /* in the head */
    double contrast; /* 0 unless it grew beyond noise */
    /* These two are of the head's stacks that pass through the best site too. */
    double shared;
    double depth_sum;
};

struct growth_search {
    struct arena *arena;
    struct ranking *ranking;
    struct noise noise;
    double smallest;   /* growth worth reporting */
    struct cost whole; /* of all stacks */
    struct cost total; /* of those that are left */
    struct chains left[SIDES];
    struct candidate *candidates;
};

/* Of the sites above and beneath the sharpest that explain the growth as well, the one to name. */
uint32_t choose_on_path(struct growth_search *search, uint32_t sharpest);

/* Whether its neighbours lost half of what the site gained, which is then no new cost. */
bool has_only_moved(const struct growth_search *search, uint32_t site);

#endif
