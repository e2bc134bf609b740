/* Which rows and series of a history a user asked for. */
#ifndef TRENDS_SELECTION_H
#define TRENDS_SELECTION_H

#include "trends/timeline.h"

/* Patterns, but for the branch; NULL for any. */
struct history_filter {
    struct selector selector;
    const char *host;
    const char *branch;
};

/* The runs that may be a baseline and pass the filter, in commit order. */
struct rows history_filtered(struct arena *arena, const struct rows *rows,
                             const struct history_filter *filter);

/*
 * The scenario patterns to ask a store for, in turn until one gives rows, so as to read no more
 * than timelines_named can choose from. The last is NULL, for all, from which to suggest names.
 */
struct strings scenarios_to_read(struct arena *arena, const char *pattern,
                                 const struct policy *policy);

/*
 * A flag for each timeline, or NULL if the pattern names none. Goes by the whole name before a
 * part of it and, unless `any_metric`, takes gated metrics before others.
 */
const bool *timelines_named(struct arena *arena, const struct timelines *timelines,
                            const char *pattern, bool any_metric);

/* The error for a pattern that names none, with names that would do. */
bool timelines_refuse_pattern(struct arena *arena, const struct timelines *timelines,
                              const char *pattern, struct error *err);

#endif
