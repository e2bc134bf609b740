/* What else changed when a series stepped. */
#ifndef TRENDS_ENVIRONMENT_H
#define TRENDS_ENVIRONMENT_H

#include "base/run_environment.h"
#include "trends/log_series.h"

struct environment_changes {
    struct environment_change *items;
    size_t count;
};

/* Lasting changes of host, image or runtime version that begin among the series' given values. */
struct environment_changes environment_changes_within(struct arena *arena,
                                                      const struct log_series *logs,
                                                      size_t earliest, size_t latest);

/* A clause for each: "coincides with a change of host: a → b". */
struct strings environment_texts(struct arena *arena, const struct environment_changes *changes);

#endif
