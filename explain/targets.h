/* The steps of a ranking, for the files that carry it out. */
#ifndef EXPLAIN_TARGETS_H
#define EXPLAIN_TARGETS_H

#include "explain/ranking.h"

/* A cost or a growth below this share of the profile is not worth anyone's time. */
#define SMALLEST_SHARE 0.01

/* Fill the ranking's targets, `whole` and `cut`, for one profile and for two. */
void find_hotspots(struct arena *arena, struct ranking *ranking);
void find_growth(struct arena *arena, struct ranking *ranking, bool is_known_slower);

/* Which stacks a target stands for. */
struct selection {
    uint32_t site;
    bool includes_callees;       /* all that pass through it, and not only those charged to it */
    double slowdown;             /* by which the base's cost would have grown with no change */
    const struct chains *chains; /* to choose among, for each side */
};

/* Sets all of a target but its `base` and `head`. */
void target_describe(struct arena *arena, const struct ranking *ranking,
                     const struct selection *selection, struct target *target);

#endif
