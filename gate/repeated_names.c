#include "gate/repeated_names.h"

#include "base/formerly.h"
#include "base/row_key.h"

const char *stem_key(struct buf *key, const struct row *row, size_t *place)
{
    struct arena scratch = { 0 };
    struct row stem = *row;
    size_t length;

    *place = name_place(row->name, &length);
    if (*place > 1)
        stem.name = arena_strndup(&scratch, row->name, length);
    row_key(key, &stem, KEY_BENCHMARK);
    arena_release(&scratch);
    return key->data;
}

const char *key_add_job_run(struct buf *key, const struct row *row)
{
    key_add_text(key, row->run->run_id);
    key_add_number(key, row->run->run_attempt);
    key_add_text(key, row->run->sha);
    return key_add_text(key, row->host->label);
}

/* The benchmarks of one name on one kind of machine. */
struct family {
    bool has_first; /* else the numbers are part of their names, as in "test #2" */
    size_t head_size;
    const char *reason; /* from the newest run of another size, and for all before it */
};

struct families {
    struct arena arena;
    struct map indexes;
    struct family *items;
    size_t count;
    struct buf key;
};

static const char *family_key(struct buf *key, const struct row *row, size_t *place)
{
    stem_key(key, row, place);
    return key_add_text(key, text_or(row->host->runner_label, row->host->label));
}

static void find_families(struct families *all, const struct rows *rows)
{
    for (size_t i = 0, unused; i < rows->count; i++)
        if (name_place(rows->items[i].name, &unused) > 1 &&
            map_intern(&all->arena, &all->indexes,
                       family_key(&all->key, &rows->items[i], &unused)) == all->count)
            *ARENA_PUSH(&all->arena, all->items, all->count) = (struct family){ 0 };
}

/* Leaves the family's key in `all`. */
static struct family *family_of(struct families *all, const struct row *row, size_t *place)
{
    size_t index;

    if (!map_get(&all->indexes, family_key(&all->key, row, place), &index))
        return NULL;
    all->items[index].has_first |= *place == 1;
    return &all->items[index];
}

static const char *const *compare_sizes(struct arena *arena, struct families *all,
                                        const struct rows *base, const struct rows *head)
{
    struct family **families = ARENA_ARRAY(&all->arena, struct family *, base->count);
    size_t *run_of = ARENA_ARRAY(&all->arena, size_t, base->count);
    size_t *sizes = ARENA_ARRAY(&all->arena, size_t, base->count);
    const char **reasons = ARENA_ARRAY(arena, const char *, base->count);
    struct map runs = { 0 };
    size_t place;

    for (size_t i = 0; i < head->count; i++) {
        struct family *family = family_of(all, &head->items[i], &place);

        if (family && place > family->head_size)
            family->head_size = place;
    }
    for (size_t i = 0; i < base->count; i++) {
        families[i] = family_of(all, &base->items[i], &place);
        if (!families[i])
            continue;
        run_of[i] = map_intern(&all->arena, &runs, key_add_job_run(&all->key, &base->items[i]));
        sizes[run_of[i]] = place > sizes[run_of[i]] ? place : sizes[run_of[i]];
    }
    for (size_t i = base->count; i-- > 0;) {
        struct family *family = families[i];

        if (!family || !family->has_first || !family->head_size)
            continue;
        if (!family->reason && sizes[run_of[i]] != family->head_size)
            family->reason = arena_printf(arena,
                                          "the base has %zu of this name and this commit %zu, so "
                                          "they cannot be matched; give each a name of its own",
                                          sizes[run_of[i]], family->head_size);
        reasons[i] = family->reason;
    }
    return reasons;
}

const char *const *places_that_differ(struct arena *arena, const struct rows *base,
                                      const struct rows *head)
{
    struct families all = { 0 };

    find_families(&all, base);
    find_families(&all, head);

    const char *const *reasons = all.count ? compare_sizes(arena, &all, base, head) : NULL;

    buf_release(&all.key);
    arena_release(&all.arena);
    return reasons;
}
