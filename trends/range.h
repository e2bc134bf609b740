/* A stretch of a branch as users name it: by tags, commits, dates or ages. */
#ifndef TRENDS_RANGE_H
#define TRENDS_RANGE_H

#include "gate/baseline/sources.h"

/* A zeroed struct is an open end. */
struct range_end {
    const char *text; /* as it was written */
    const char *sha;  /* whole if git knows it, else perhaps only its first digits */
    int64_t time;     /* without `sha`: the end lies just before this instant */
};

/* As in git, it leaves out `from` and includes `to`. */
struct range {
    struct range_end from;
    struct range_end to;
};

/*
 * A date with no time stands for its start in `from`, and for its end in `to`. An empty or NULL
 * text is an open end. What names nothing is an ERROR_INPUT.
 */
bool range_parse(struct arena *arena, const struct git_source *git, const char *from,
                 const char *to, struct range *out, struct error *err);

/* Splits "FROM..TO", where one side may be empty. False for any other text. */
bool range_split(struct arena *arena, const char *text, const char **from, const char **to);

#endif
