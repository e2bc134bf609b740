#include "gate/runtime_pairs.h"

enum { MOST_PAIRS = 8 };

static bool find_runtime(struct arena *arena, const struct strings *known, const char *given,
                         const char **out, struct error *err)
{
    const char *name = text_trim(arena, given);

    *out = strings_contain(known, name) ? name : NULL;
    for (size_t i = 0; !*out && i < known->count; i++)
        if (text_equal_fold(known->items[i], name))
            *out = known->items[i];
    if (*out)
        return true;
    error_record(err, ERROR_INPUT, "there are no results for runtime \"%s\"", name);
    return error_hint(err, "the runtimes are: %s", strings_join(arena, known, ", "));
}

bool runtimes_compare_pair(struct arena *arena, const struct rows *rows, const char *pair,
                           const struct policy *policy, struct runtime_comparison *out,
                           struct error *err)
{
    struct strings given = text_split(arena, pair, ',');
    struct strings known = runtimes_of(arena, rows);
    const char *base;
    const char *head;

    if (given.count != 2) {
        error_record(err, ERROR_USAGE, "option --runtimes takes two runtimes, as A,B");
        return error_hint(err, "the runtimes are: %s", strings_join(arena, &known, ", "));
    }
    if (!find_runtime(arena, &known, given.items[0], &base, err) ||
        !find_runtime(arena, &known, given.items[1], &head, err))
        return false;
    if (text_equal(base, head))
        return error_set(err, ERROR_USAGE, "option --runtimes names \"%s\" twice", base);
    *out = runtimes_compare(arena, rows, base, head, policy);
    if (out->count > 0)
        return true;
    error_record(err, ERROR_INPUT, "runtimes \"%s\" and \"%s\" have no measurement in common", base,
                 head);
    if (out->leftover_count > 0)
        error_advise(err, "for one, \"%s\": %s", out->leftovers->row->name, out->leftovers->reason);
    return false;
}

struct runtime_comparisons runtimes_compare_all(struct arena *arena, const struct rows *rows,
                                                const struct policy *policy)
{
    struct strings names = runtimes_of(arena, rows);
    struct runtime_comparisons found = { 0 };

    strings_sort(&names);
    for (size_t i = 1; i < names.count && found.count < MOST_PAIRS; i++) {
        struct runtime_comparison pair =
            runtimes_compare(arena, rows, names.items[0], names.items[i], policy);

        if (pair.count > 0)
            *ARENA_PUSH(arena, found.items, found.count) = pair;
    }
    return found;
}
