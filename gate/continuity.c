#include "gate/continuity.h"

#include "base/formerly.h"
#include "base/row_key.h"
#include "gate/repeated_names.h"
#include "gate/runs.h"

/* What became of the benchmarks that shared a former name, by the first run that says. */
struct succession {
    const struct provenance *run;
    size_t first_row; /* of the past that says so */
    struct formerly formerly;
};

struct successions {
    struct arena *arena;
    struct succession *items;
    size_t count;
    struct map indexes;    /* by the former benchmark, unnumbered */
    struct map successors; /* by succession and place: an index of `rows` */
    struct rows rows;
    struct map seen; /* the benchmarks whose meta has been read */
    struct buf key;
};

bool row_take_former_name(struct arena *arena, struct row *row)
{
    struct formerly formerly;

    if (!row_formerly(arena, row, &formerly))
        return false;
    row->name = formerly_name(arena, &formerly);
    row->scenario = text_slug(arena, row->name);
    row->runtime = formerly.runtime;
    return true;
}

static const char *place_key(struct buf *key, size_t succession, size_t place)
{
    buf_set_length(key, 0);
    key_add_number(key, (int64_t)succession);
    return key_add_number(key, (int64_t)place);
}

static void learn(struct successions *all, const struct row *row, size_t position)
{
    struct formerly formerly;

    if (!row_has_formerly(row) || map_get(&all->seen, row_key(&all->key, row, KEY_BENCHMARK), NULL))
        return;
    map_intern(all->arena, &all->seen, all->key.data);
    if (!row_formerly(all->arena, row, &formerly))
        return;

    formerly.was_split &= formerly.count == 1;

    struct row former = { .source = row->source,
                          .name = formerly.name,
                          .runtime = formerly.runtime };
    size_t index =
        map_intern(all->arena, &all->indexes, row_key(&all->key, &former, KEY_BENCHMARK));

    if (index == all->count)
        *ARENA_PUSH(all->arena, all->items, all->count) =
            (struct succession){ row->run, position, formerly };
    if (runs_are_same(all->items[index].run, row->run) &&
        map_intern(all->arena, &all->successors, place_key(&all->key, index, formerly.place)) ==
            all->rows.count)
        rows_add(all->arena, &all->rows, row);
}

/* A past row that has a former name. */
struct candidate {
    size_t succession;
    size_t place; /* 0 for any other row */
    size_t group; /* of those of one succession in one job's run */
};

struct group {
    size_t size;
    bool has_successor; /* so the former name is another benchmark's there */
};

static const struct row *successor_at(struct successions *all, size_t succession, size_t place)
{
    size_t index;

    return map_get(&all->successors, place_key(&all->key, succession, place), &index)
               ? &all->rows.items[index]
               : NULL;
}

static size_t group_of(struct successions *all, struct map *groups, size_t succession,
                       const struct row *row)
{
    place_key(&all->key, succession, 0);
    return map_intern(all->arena, groups, key_add_job_run(&all->key, row));
}

/* The succession of each successor whose name no former benchmark had. */
static struct map index_new_names(struct successions *all)
{
    struct map names = { 0 };

    for (size_t i = 0; i < all->rows.count; i++) {
        struct row former = all->rows.items[i];
        size_t succession;
        size_t place;

        row_take_former_name(all->arena, &former);
        if (map_get(&all->indexes, stem_key(&all->key, &all->rows.items[i], &place), NULL) ||
            !map_get(&all->indexes, stem_key(&all->key, &former, &place), &succession))
            continue;
        row_key(&all->key, &all->rows.items[i], KEY_BENCHMARK);
        map_put(all->arena, &names, arena_strdup(all->arena, all->key.data), succession);
    }
    return names;
}

static void find_candidates(struct successions *all, const struct rows *past,
                            struct candidate *candidates, struct group *groups)
{
    struct map new_names = index_new_names(all);
    struct map group_indexes = { 0 };

    for (size_t i = 0; i < past->count; i++) {
        const struct row *row = &past->items[i];
        size_t index;
        size_t place;

        if (map_get(&new_names, row_key(&all->key, row, KEY_BENCHMARK), &index)) {
            groups[group_of(all, &group_indexes, index, row)].has_successor = true;
        } else if (map_get(&all->indexes, stem_key(&all->key, row, &place), &index) &&
                   i < all->items[index].first_row && !row_has_formerly(row)) {
            struct group *group = &groups[group_of(all, &group_indexes, index, row)];

            candidates[i] = (struct candidate){ index, place, (size_t)(group - groups) };
            group->size = place > group->size ? place : group->size;
        }
    }
}

/* Of a benchmark that was split, the last part stands for the whole. Gives whether any changed. */
static bool rename_rows(struct arena *arena, struct successions *all, const struct rows *past,
                        struct rows *out)
{
    struct candidate *candidates = ARENA_ARRAY(all->arena, struct candidate, past->count);
    struct group *groups = ARENA_ARRAY(all->arena, struct group, past->count);
    bool is_changed = false;

    find_candidates(all, past, candidates, groups);
    for (size_t i = 0; i < past->count; i++) {
        struct candidate of = candidates[i];
        struct formerly formerly = all->items[of.succession].formerly;
        const struct group *group = &groups[of.group];
        bool applies = of.place && !group->has_successor &&
                       (formerly.was_split || group->size == formerly.count);
        const struct row *successor =
            applies ? successor_at(all, of.succession, formerly.was_split ? 1 : of.place) : NULL;

        is_changed |= successor != NULL;
        if (successor && formerly.was_split && of.place < group->size)
            continue;

        struct row *row = rows_add(arena, out, &past->items[i]);

        if (successor) {
            row->name = successor->name;
            row->scenario = successor->scenario;
            row->runtime = successor->runtime;
            formerly.place = formerly.was_split ? 1 : of.place;
            row_set_formerly(arena, row, &formerly);
        }
    }
    return is_changed;
}

const struct rows *rows_carried_on(struct arena *arena, const struct rows *past,
                                   const struct rows *head)
{
    struct arena scratch = { 0 };
    struct successions all = { .arena = &scratch };
    struct rows renamed = { 0 };

    for (size_t i = 0; i < past->count; i++)
        learn(&all, &past->items[i], i);
    for (size_t i = 0; head && i < head->count; i++)
        learn(&all, &head->items[i], past->count);
    if (all.count && rename_rows(arena, &all, past, &renamed))
        past = arena_copy(arena, &renamed, 1, sizeof renamed);
    buf_release(&all.key);
    arena_release(&scratch);
    return past;
}
