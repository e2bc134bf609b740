#include "base/regression.h"

static const char *const kinds[] = { "crash", "step", "drift", "vanished" };
static const char *const states[] = { "open", "fixed", "accepted", "environment" };

const char *regression_kind_name(enum regression_kind kind)
{
    return kinds[kind];
}

const char *regression_state_name(enum regression_state state)
{
    return states[state];
}

bool regression_kind_parse(const char *text, enum regression_kind *out)
{
    for (*out = 0; *out < COUNT_OF(kinds); ++*out)
        if (text_equal(text, kinds[*out]))
            return true;
    return false;
}

bool regression_state_parse(const char *text, enum regression_state *out)
{
    for (*out = 0; *out < COUNT_OF(states); ++*out)
        if (text_equal(text, states[*out]))
            return true;
    return false;
}

bool regression_is_slowdown(const struct regression *regression)
{
    return regression->kind == REGRESSION_STEP || regression->kind == REGRESSION_DRIFT;
}

struct regression *regressions_find(const struct regressions *all, int64_t id)
{
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].id == id)
            return &all->items[i];
    return NULL;
}
