/* Pairing the lines of one function across an edit that may have moved them. */
#ifndef EXPLAIN_LINE_MATCHING_H
#define EXPLAIN_LINE_MATCHING_H

#include <stdint.h>

#include "base/arena.h"

struct sampled_line {
    int line;
    double value;    /* of the stacks through it */
    uint32_t callee; /* the function that it mostly calls, if any */
    uint32_t id;     /* the caller's */
};

struct sampled_lines {
    struct sampled_line *items;
    size_t count;
};

/* Puts both lists in order of line. Gives, for each head line, its base line or NULL if it is new.
 */
const struct sampled_line **match_lines(struct arena *arena, struct sampled_lines *base,
                                        struct sampled_lines *head);

#endif
