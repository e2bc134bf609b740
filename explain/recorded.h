/* Profiles that benchgate has recorded itself, one for each process that a command started. */
#ifndef EXPLAIN_RECORDED_H
#define EXPLAIN_RECORDED_H

#include "base/row.h"
#include "explain/ranking.h"

struct recorded {
    struct profile profile;
    double own_cost; /* of the stacks that pass through the project's code */
    bool has_lines;  /* for most of that */
};

/* The one with most of the project's code, which leaves out shells and build tools. */
bool recorded_choose(struct arena *arena, const struct strings *files, const char *sample_type,
                     const struct ownership *ownership, struct recorded *out, struct error *err);

/* A regression that paired rounds have shown. */
struct recorded_pair {
    const struct row *row;
    double values[SIDES];
    struct recorded sides[SIDES];
    bool is_alone; /* the profiles are of this benchmark, and not of its whole suite */
};

/* Adds the line that grew. Profiles that are not about the row's metric are an error. */
bool recorded_add_leads(struct arena *arena, const struct recorded_pair *pair,
                        const struct source_hints *source, struct strings *leads,
                        struct error *err);

#endif
