#include "gate/baseline/wanted.h"

#include "base/metric.h"
#include "gate/series.h"

struct wanted {
    struct rows rows;
    struct map seen;
    struct buf key;
};

/* Adds the row and each name that it had before the first `alias_count` aliases renamed it. */
static void want(struct arena *arena, struct wanted *wanted, struct row row,
                 const struct policy *policy, size_t alias_count)
{
    row_key(&wanted->key, &row, KEY_METRIC | KEY_VERSION | KEY_HOST);
    if (map_intern(arena, &wanted->seen, wanted->key.data) < wanted->rows.count)
        return;
    rows_add(arena, &wanted->rows, &row);
    while (alias_count--) {
        struct row earlier = row;

        if (alias_backward(arena, &policy->aliases[alias_count], &earlier))
            want(arena, wanted, earlier, policy, alias_count);
    }
}

struct rows series_wanted(struct arena *arena, const struct rows *head, const struct policy *policy)
{
    struct wanted wanted = { 0 };

    for (size_t i = 0; i < head->count; i++) {
        struct row row = head->items[i];
        bool failed = row_is_failure(&row);
        bool may_be_gated =
            failed || row_is_always_gated(&row) || metric_central_rank(row.metric) >= 0;

        /* The baseline may know its direction. */
        if (row.better == BETTER_NONE)
            row.better = BETTER_LOWER;
        /* The rules for a renamed series are those of its name on the base. */
        if (!(may_be_gated && policy->proposed) &&
            policy_treatment(arena, policy, &row, may_be_gated).action == ACTION_IGNORE)
            continue;
        want(arena, &wanted, row, policy, policy->alias_count);
        /* Whether a failure is new shows in whichever measurement the base has instead. */
        for (size_t rank = 0; failed && (row.metric = metric_central_at(rank)); rank++)
            want(arena, &wanted, row, policy, policy->alias_count);
    }
    buf_release(&wanted.key);
    return wanted.rows;
}
