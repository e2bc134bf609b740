/* A branch at a glance: the index of each suite, the noise of a series, and its changes of host. */
#ifndef TRENDS_OVERVIEW_H
#define TRENDS_OVERVIEW_H

#include "trends/changes.h"

struct suite_indexes {
    /* A timeline for each, whose rows have the source, runtime and direction of its members. */
    struct trends trends;
    const struct suite_trend **suites; /* likewise one for each */
};

/*
 * The geometric mean of each gated suite, where its first commits are 100. It moves by the changes
 * of its members alone, so one that comes or goes does not move it. Throughputs among times enter
 * inverted, and a series that reaches zero is left out. A change is listed if a member has one.
 */
struct suite_indexes suite_indexes_of(struct arena *arena, const struct trends *trends);

/*
 * Gives each stretch of a series the band of its own runs. The band of a whole history is far too
 * wide for the years in which a runner was quiet, and too narrow for the others.
 */
void trends_fit_bands(struct arena *arena, struct trends *trends);

/* Half the width of the newest band, as a share of its level; NaN without one. */
double trend_noise(const struct trend *trend);

/* Whether a point is on a host that the series has not had lately, so not one of several in turns.
 */
bool timeline_changes_host(const struct timeline *timeline, size_t point);

/* Whether the branch has gone on for many commits and days without measuring it. */
bool timeline_is_retired(const struct timeline *timeline, const struct measured *measured);

#endif
