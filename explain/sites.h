/*
 * One profile or two in terms of sites. A site is a line of the project's code, or a function of a
 * library. It is the same site however it was inlined, and on both sides wherever an edit moved it.
 */
#ifndef EXPLAIN_SITES_H
#define EXPLAIN_SITES_H

#include "explain/attribution.h"
#include "explain/changed_lines.h"

enum { BASE, HEAD, SIDES };

#define NO_SITE UINT32_MAX
/* Stands for whatever called the stacks that were cut. It has no frame. */
enum { CUT_SITE = 0 };

struct site {
    const struct frame *frame; /* the head's, unless only the base has the site */
    uint32_t function;         /* equal for the lines of one function */
    bool is_own;
    bool is_changed;
    bool is_driver; /* in the function that own code starts in: `main`, a benchmark, a script */
};

/* A stack as the sites that can be blamed for it: its own lines, else the one it is charged to. */
struct chain {
    const uint32_t *sites; /* outermost first, each once, and last the one that is charged */
    size_t depth;
    double value; /* scaled, as is the variance */
    double variance;
    const struct stack *stack;
    size_t charged; /* the distance of the last site's frame from the stack's leaf */
};

struct chains {
    struct chain *items;
    size_t count;
};

#define EACH_CHAIN(name, list)                                                                     \
    for (const struct chain *(name) = (list)->items; (name) < (list)->items + (list)->count;       \
         (name)++)

struct profile_side {
    const struct profile *profile; /* NULL for a base that was not given */
    double scale;                  /* from the profile's values to the ranking's */
    uint32_t *frame_sites;         /* for each frame */
    struct chains chains;          /* one for each stack that is not idle */
};

struct sites {
    struct site *items;
    size_t count;
    size_t function_count;
};

/* Each side comes with its profile and scale, and is given the rest. */
struct sites sites_find(struct arena *arena, struct profile_side *sides,
                        const struct ownership *ownership, const struct changed_lines *changed);

/* Where the site is in the chain; its depth if it is not. */
size_t chain_find(const struct chain *chain, uint32_t site);
bool chain_has(const struct chain *chain, uint32_t site);
uint32_t chain_end(const struct chain *chain);

#endif
