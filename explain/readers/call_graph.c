#include "explain/readers/call_graph.h"

/* A call below this share of the run is not followed, which bounds the number of stacks. */
#define SMALLEST_FOLLOWED 1e-4
/* Lines below this share are summed under their function's name, for the same reason. */
#define SMALLEST_LINE 1e-7

enum progress { UNSEEN, OPEN, CLOSED };

struct expansion {
    struct builder *builder;
    struct graph_function *functions;
    struct state {
        enum progress progress;
        double incoming; /* the cost of the calls of it */
        double total;    /* its own cost and its part of its callees' */
    } * states;
    double total;
    uint32_t stack[STACK_DEPTH_LIMIT]; /* root first */
};

/* A call back into an open function is counted already. Adds the function to `order` last. */
static void cut_cycles(struct expansion *expansion, size_t index, size_t depth, size_t **order)
{
    struct graph_function *function = &expansion->functions[index];

    expansion->states[index].progress = OPEN;
    for (size_t i = 0; i < function->count; i++) {
        struct graph_cost *call = &function->costs[i];

        if (call->callee == NO_CALLEE || call->value == 0)
            continue;

        enum progress progress = expansion->states[call->callee].progress;

        if (progress == OPEN || (progress == UNSEEN && depth == STACK_DEPTH_LIMIT))
            call->value = 0;
        else if (progress == UNSEEN)
            cut_cycles(expansion, call->callee, depth + 1, order);
        expansion->states[call->callee].incoming += call->value;
    }
    expansion->states[index].progress = CLOSED;
    *(*order)++ = index;
}

/* Callees come before their callers. The search starts from the functions that nothing calls. */
static size_t *order_functions(struct expansion *expansion, size_t count)
{
    size_t *order = ARENA_ARRAY(&expansion->builder->scratch, size_t, count);
    bool *is_called = ARENA_ARRAY(&expansion->builder->scratch, bool, count);
    size_t *next = order;

    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < expansion->functions[i].count; j++)
            if (expansion->functions[i].costs[j].callee != NO_CALLEE)
                is_called[expansion->functions[i].costs[j].callee] = true;
    for (int called = 0; called <= 1; called++)
        for (size_t i = 0; i < count; i++)
            if (is_called[i] == called && expansion->states[i].progress == UNSEEN)
                cut_cycles(expansion, i, 1, &next);
    return order;
}

/* Makes each call's value its part of what the callee costs once cycles are cut. */
static void sum_function(struct expansion *expansion, size_t index)
{
    struct graph_function *function = &expansion->functions[index];

    for (size_t i = 0; i < function->count; i++) {
        struct graph_cost *cost = &function->costs[i];

        if (cost->callee == NO_CALLEE)
            expansion->total += cost->value;
        else if (cost->value > 0)
            cost->value *=
                expansion->states[cost->callee].total / expansion->states[cost->callee].incoming;
        expansion->states[index].total += cost->value;
    }
}

static void add_unplaced(struct expansion *expansion, size_t index, size_t depth, double value)
{
    if (value == 0)
        return;
    expansion->stack[depth] = builder_frame(expansion->builder, &expansion->functions[index].frame);
    builder_add_from_root(expansion->builder, expansion->stack, depth + 1, value);
}

static void expand(struct expansion *expansion, size_t index, size_t depth, double value)
{
    const struct graph_function *function = &expansion->functions[index];
    double part = value / expansion->states[index].total;
    double unplaced = 0;

    for (size_t i = 0; i < function->count; i++) {
        const struct graph_cost *cost = &function->costs[i];
        double share = cost->value * part;

        expansion->stack[depth] = cost->frame;
        if (share <= SMALLEST_LINE * expansion->total)
            unplaced += share;
        else if (cost->callee == NO_CALLEE || depth + 1 == STACK_DEPTH_LIMIT)
            builder_add_from_root(expansion->builder, expansion->stack, depth + 1, share);
        else if (share < SMALLEST_FOLLOWED * expansion->total)
            add_unplaced(expansion, cost->callee, depth + 1, share);
        else
            expand(expansion, cost->callee, depth + 1, share);
    }
    add_unplaced(expansion, index, depth, unplaced);
}

void call_graph_expand(struct builder *builder, struct graph_function *functions, size_t count)
{
    struct expansion expansion = { .builder = builder,
                                   .functions = functions,
                                   .states = ARENA_ARRAY(&builder->scratch, struct state, count) };
    const size_t *order = order_functions(&expansion, count);

    for (size_t i = 0; i < count; i++)
        sum_function(&expansion, order[i]);
    for (size_t i = 0; i < count; i++)
        if (expansion.states[i].incoming == 0 && expansion.states[i].total > 0)
            expand(&expansion, i, 0, expansion.states[i].total);
}
