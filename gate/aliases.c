#include "gate/aliases.h"

#include "base/row_key.h"
#include "gate/runs.h"

/* A name of the baseline, and where the aliases take it. */
struct name {
    const char *key;
    const struct row *newest;
    struct row on_base; /* after the base's aliases alone */
    size_t current;
    bool is_found;
    bool is_aliased;
    bool is_proposed;
    bool is_shared; /* its last commit measured the same series under another name too */
};

struct names {
    struct arena *arena;
    struct name *items;
    size_t count;
    struct map indexes;
    struct buf key;
};

static void follow_aliases(struct names *names, const struct map *in_use,
                           const struct policy *policy, struct name *name)
{
    struct row row = *name->newest;

    name->on_base = row;
    name->is_found = map_get(in_use, name->key, &name->current);
    for (size_t i = 0; !name->is_found && i < policy->alias_count; i++) {
        if (!alias_forward(names->arena, &policy->aliases[i], &row))
            continue;
        name->is_aliased = true;
        name->is_proposed = policy->aliases[i].is_proposed;
        if (!name->is_proposed)
            name->on_base = row;
        name->is_found = map_get(in_use, row_key(&names->key, &row, KEY_METRIC), &name->current);
    }
}

/* Numbers the names from the newest row back, and gives each row's number. */
static size_t *read_names(struct names *names, const struct map *in_use, const struct rows *base,
                          const struct policy *policy)
{
    size_t *name_of = ARENA_ARRAY(names->arena, size_t, base->count);

    for (size_t i = base->count; i-- > 0;) {
        const char *key = row_key(&names->key, &base->items[i], KEY_METRIC);

        name_of[i] = map_intern(names->arena, &names->indexes, key);
        if (name_of[i] < names->count)
            continue;

        struct name *name = ARENA_PUSH(names->arena, names->items, names->count);

        name->key = arena_strdup(names->arena, key);
        name->newest = &base->items[i];
        follow_aliases(names, in_use, policy, name);
    }
    return name_of;
}

static void mark_if_last(struct name *name, const struct row *row)
{
    name->is_shared |= runs_share_commit(name->newest->run, row->run);
}

static void find_shared(struct names *names, const size_t *name_of, const struct rows *base,
                        size_t series_count)
{
    const struct row **last_rows = ARENA_ARRAY(names->arena, const struct row *, series_count);

    for (size_t i = 0; i < base->count; i++) {
        struct name *name = &names->items[name_of[i]];
        const struct row *row = &base->items[i];
        const struct row *last = name->is_found ? last_rows[name->current] : NULL;
        struct name *other = last ? &names->items[name_of[last - base->items]] : name;

        if (other != name && runs_share_commit(last->run, row->run)) {
            mark_if_last(name, row);
            mark_if_last(other, row);
        }
        if (name->is_found)
            last_rows[name->current] = row;
    }
}

static bool is_same_on_base(struct names *names, const struct name *a, const struct name *b)
{
    const char *first = arena_strdup(names->arena, row_key(&names->key, &a->on_base, KEY_METRIC));

    return text_equal(first, row_key(&names->key, &b->on_base, KEY_METRIC));
}

static size_t series_count_of(const struct names *names)
{
    size_t count = 0;

    for (size_t i = 0; i < names->count; i++)
        if (names->items[i].is_found && names->items[i].current >= count)
            count = names->items[i].current + 1;
    return count;
}

struct former_names former_names_find(struct arena *arena, const struct map *in_use,
                                      const struct rows *base, const struct policy *policy)
{
    struct former_names found = { 0 };
    struct names names = { .arena = arena };

    if (policy->alias_count == 0)
        return found;

    const size_t *name_of = read_names(&names, in_use, base, policy);
    size_t series_count = series_count_of(&names);
    const struct name **latest = ARENA_ARRAY(arena, const struct name *, series_count);

    find_shared(&names, name_of, base, series_count);
    for (size_t i = 0; i < names.count; i++) {
        const struct name *name = &names.items[i];

        if (!name->is_found)
            continue;
        if (!latest[name->current])
            latest[name->current] = name;
        if (!name->is_aliased || name->is_shared ||
            (name->is_proposed && !is_same_on_base(&names, name, latest[name->current])))
            continue;
        map_put(arena, &found.indexes, name->key, found.count);
        *ARENA_PUSH(arena, found.items, found.count) =
            (struct former_name){ name->newest, name->current,
                                  name->is_proposed ? &name->on_base : NULL };
    }
    buf_release(&names.key);
    return found;
}
