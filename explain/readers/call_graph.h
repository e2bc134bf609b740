/* Stacks from a profile that knows only who called whom, and what those calls cost in all. */
#ifndef EXPLAIN_READERS_CALL_GRAPH_H
#define EXPLAIN_READERS_CALL_GRAPH_H

#include "explain/readers/reader.h"

#define NO_CALLEE SIZE_MAX

/* What a line cost itself, or what its calls of one function did. */
struct graph_cost {
    uint32_t frame;
    size_t callee; /* an index of a function, or NO_CALLEE */
    double value;
};

struct graph_function {
    struct frame frame; /* with no line */
    struct graph_cost *costs;
    size_t count;
};

/*
 * Adds stacks in which each line's own cost, and that of each call outside a recursion, add up as
 * given. Each caller of a function is taken to share in all its lines alike.
 */
void call_graph_expand(struct builder *builder, struct graph_function *functions, size_t count);

#endif
