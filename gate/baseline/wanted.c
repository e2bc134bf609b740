#include "gate/baseline/wanted.h"

#include "base/formerly.h"
#include "base/metric.h"
#include "gate/continuity.h"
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

/* A place beyond the last shows which runs had more benchmarks of a name. */
static void want_next_place(struct arena *arena, struct wanted *wanted, struct row row)
{
    size_t length;
    size_t place = name_place(row.name, &length);

    if (place == 1)
        return;
    row.name = name_numbered(arena, arena_strndup(arena, row.name, length), place + 1);
    want(arena, wanted, row, NULL, 0);
}

static void want_every_name(struct arena *arena, struct wanted *wanted, struct row row,
                            const struct policy *policy)
{
    want(arena, wanted, row, policy, policy->alias_count);
    want_next_place(arena, wanted, row);
    if (!row_take_former_name(arena, &row))
        return;
    want(arena, wanted, row, NULL, 0);
    want_next_place(arena, wanted, row);
}

static struct map benchmarks_with_a_centre(struct arena *arena, const struct rows *head,
                                           struct buf *key)
{
    struct map benchmarks = { 0 };

    for (size_t i = 0; i < head->count; i++)
        if (metric_central_rank(head->items[i].metric) >= 0)
            map_intern(arena, &benchmarks, row_key(key, &head->items[i], KEY_BENCHMARK));
    return benchmarks;
}

struct rows series_wanted(struct arena *arena, const struct rows *head, const struct policy *policy)
{
    struct wanted wanted = { 0 };
    struct map centred = benchmarks_with_a_centre(arena, head, &wanted.key);

    for (size_t i = 0; i < head->count; i++) {
        struct row row = head->items[i];
        bool failed = row_is_failure(&row);
        bool may_be_gated = failed || row_is_always_gated(&row) ||
                            metric_central_rank(row.metric) >= 0 ||
                            (!map_get(&centred, row_key(&wanted.key, &row, KEY_BENCHMARK), NULL) &&
                             row_stands_in_for_centre(&row));

        /* The baseline may know its direction. */
        if (row.better == BETTER_NONE)
            row.better = BETTER_LOWER;
        /* The rules for a renamed series are those of its name on the base. */
        if (!(may_be_gated && policy->proposed) &&
            policy_treatment(arena, policy, &row, may_be_gated).action == ACTION_IGNORE)
            continue;
        want_every_name(arena, &wanted, row, policy);
        /* Whether a failure is new shows in whichever measurement the base has instead. */
        for (size_t rank = 0; failed && (row.metric = metric_central_at(rank)); rank++)
            want_every_name(arena, &wanted, row, policy);
    }
    buf_release(&wanted.key);
    return wanted.rows;
}
