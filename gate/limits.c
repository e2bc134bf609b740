#include "gate/limits.h"

#include <math.h>

#include "gate/levels.h"

static bool is_same_bound(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* A pull request need not mend what its base breaks, unless the budget is its own addition. */
static bool has_budget_of_base(struct arena *arena, const struct policy *policy,
                               const struct series *series)
{
    struct policy of_base = *policy;

    of_base.proposed = NULL;

    struct treatment treatment =
        policy_treatment(arena, &of_base, series->on_base ? series->on_base : series->row, true);

    return policy->is_of_base && is_same_bound(treatment.max, series->treatment.max) &&
           is_same_bound(treatment.min, series->treatment.min);
}

/* "2 KB" may be within a budget of 1800 bytes. */
static void forgive_rounding(struct limits *limits, double resolution)
{
    if (limits->value > limits->max && limits->value - resolution / 2 <= limits->max)
        limits->max = NAN;
    if (limits->value < limits->min && limits->value + resolution / 2 >= limits->min)
        limits->min = NAN;
}

const struct limits *limits_of(struct arena *arena, const struct gate_input *input,
                               const struct series *series)
{
    const struct row *parent =
        series->past.count ? series->past.items[series->past.count - 1] : NULL;
    struct limits limits = { .max = series->treatment.max,
                             .min = series->treatment.min,
                             .inherited = NAN,
                             .unit = series->row->unit };
    bool has_budget = !isnan(limits.max) || !isnan(limits.min);

    if (parent)
        limits.accepted = acceptances_allow(&input->acceptances, series->row, parent->run);
    if (!has_budget && limits.accepted.ratio == 0)
        return NULL;
    if (has_budget && parent && has_budget_of_base(arena, input->policy, series))
        limits.inherited = parent->value;
    limits.value = level_of_all(series->head.items, series->head.count);
    forgive_rounding(&limits, row_resolution(series->row));
    return arena_copy(arena, &limits, 1, sizeof limits);
}
