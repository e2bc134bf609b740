#include "ingester/identity.h"

#include <inttypes.h>

#include "base/formerly.h"
#include "base/key.h"

enum { MOST_NAMES_REPORTED = 5 };

/* A run that has no id will get one from its commit. */
static const char *run_key(struct buf *key, const struct provenance *run)
{
    KEY_OF(key, text_or(run->repo, ""), text_or(run->run_id, ""),
           run->run_id ? "" : text_or(run->sha, ""));
    return key_add_number(key, run->run_attempt ? run->run_attempt : 1);
}

/* The spans' indexes, with those of each run together and in their order. */
struct run_order {
    size_t *run_of;
    size_t *indexes;
};

static struct run_order order_by_run(struct arena *arena, const struct row *rows,
                                     const struct spans *spans)
{
    struct run_order order = { ARENA_ARRAY(arena, size_t, spans->count),
                               ARENA_ARRAY(arena, size_t, spans->count) };
    size_t *starts = ARENA_ARRAY(arena, size_t, spans->count + 1);
    struct map runs = { 0 };
    struct buf key = { 0 };

    for (size_t i = 0; i < spans->count; i++) {
        const struct provenance *run = rows[spans->items[i].first].run;
        bool is_same = i && run == rows[spans->items[i - 1].first].run;

        order.run_of[i] =
            is_same ? order.run_of[i - 1] : map_intern(arena, &runs, run_key(&key, run));
        starts[order.run_of[i] + 1]++;
    }
    for (size_t run = 1; run < runs.count; run++)
        starts[run] += starts[run - 1];
    for (size_t i = 0; i < spans->count; i++)
        order.indexes[starts[order.run_of[i]]++] = i;
    buf_release(&key);
    return order;
}

static void add_number(struct arena *arena, struct row *rows, size_t count, size_t number)
{
    const char *name = name_numbered(arena, rows->name, number);
    const char *slug =
        rows->scenario ? arena_printf(arena, "%s-%zu", rows->scenario, number) : NULL;

    for (size_t i = 0; i < count; i++) {
        rows[i].name = name;
        rows[i].scenario = slug;
    }
}

/* Tells whether it renamed anything, since a new name may itself be taken. */
static bool number_repeats(struct ingestion *ingestion, const struct spans *spans,
                           struct strings *repeated)
{
    struct occurrence {
        size_t run;
        size_t times;
    };
    struct arena scratch = { 0 };
    struct map keys = { 0 };
    struct buf key = { 0 };
    struct occurrence *occurrences = ARENA_ARRAY(&scratch, struct occurrence, spans->count);
    struct run_order order = order_by_run(&scratch, ingestion->out->rows.items, spans);
    size_t known_repeats = repeated->count;

    for (size_t i = 0; i < spans->count; i++) {
        const struct span *span = &spans->items[order.indexes[i]];
        struct row *row = &ingestion->out->rows.items[span->first];
        const char *metric = span->is_benchmark ? NULL : row->metric;

        KEY_OF(&key, row->source, row->name, row->runtime, metric);

        struct occurrence *seen = &occurrences[map_intern(&scratch, &keys, key.data)];
        size_t run = order.run_of[order.indexes[i]];

        *seen = (struct occurrence){ run, seen->run == run ? seen->times + 1 : 1 };
        if (seen->times == 2)
            strings_add(&ingestion->scratch, repeated, row->name);
        if (seen->times > 1)
            add_number(ingestion->arena, row, span->count, seen->times);
    }
    buf_release(&key);
    arena_release(&scratch);
    return repeated->count > known_repeats;
}

static void warn_of_repeats(struct ingestion *ingestion, const struct strings *names)
{
    struct strings *warnings = &ingestion->out->warnings;

    for (size_t i = 0; i < names->count && i < MOST_NAMES_REPORTED; i++)
        strings_note(ingestion->arena, warnings,
                     "\"%s\" comes more than once in a run; the later ones are numbered from #2",
                     names->items[i]);
    if (names->count > MOST_NAMES_REPORTED)
        strings_note(ingestion->arena, warnings, "%zu more repeated names are numbered likewise",
                     names->count - MOST_NAMES_REPORTED);
}

/* A name that is its own slug keeps it. So that none is favoured, all others that share the slug
 * get a hash. */
static void give_slugs(struct arena *arena, struct rows *rows)
{
    struct claim {
        const char *name;
        bool is_contested;
    };
    struct arena scratch = { 0 };
    struct map slugs = { 0 };
    struct buf key = { 0 };
    struct claim *claims = ARENA_ARRAY(&scratch, struct claim, rows->count);
    size_t *claim_of = ARENA_ARRAY(&scratch, size_t, rows->count);

    for (size_t i = 0; i < rows->count; i++) {
        struct row *row = &rows->items[i];

        if (!row->scenario)
            row->scenario =
                i && row->name == row[-1].name ? row[-1].scenario : text_slug(arena, row->name);
        if (i && row->run == row[-1].run && row->source == row[-1].source &&
            text_equal(row->scenario, row[-1].scenario))
            claim_of[i] = claim_of[i - 1];
        else
            claim_of[i] = map_intern(&scratch, &slugs,
                                     KEY_OF(&key, row->run->repo, row->source, row->scenario));

        struct claim *claim = &claims[claim_of[i]];

        if (!claim->name)
            *claim = (struct claim){ row->name, text_equal(row->scenario, "unknown") };
        claim->is_contested |= !text_equal(claim->name, row->name);
    }
    for (size_t i = 0; i < rows->count; i++) {
        struct row *row = &rows->items[i];
        uint64_t hash = claims[claim_of[i]].is_contested ? hash_text(row->name) : 0;

        if (hash && !text_equal(row->name, row->scenario))
            row->scenario =
                arena_printf(arena, "%s-%08" PRIx32, row->scenario, (uint32_t)(hash ^ hash >> 32));
    }
    buf_release(&key);
    arena_release(&scratch);
}

/* Each span's former name, numbered as its release numbered it; NULL where no span has one. */
static struct formerly *number_former_names(struct ingestion *ingestion)
{
    struct arena *arena = &ingestion->scratch;
    const struct spans *spans = &ingestion->spans;
    bool has_any = false;

    for (const struct span *span = spans->items; span < spans->items + spans->count; span++)
        has_any |= span->former.name || span->former.runtime || span->former.was_split;
    if (!has_any)
        return NULL;

    struct formerly *all = ARENA_ARRAY(arena, struct formerly, spans->count);
    size_t *group_of = ARENA_ARRAY(arena, size_t, spans->count);
    size_t *sizes = ARENA_ARRAY(arena, size_t, spans->count);
    struct map groups = { 0 };
    struct buf key = { 0 };

    for (size_t i = 0; i < spans->count; i++) {
        const struct span *span = &spans->items[i];
        const struct row *row = &ingestion->out->rows.items[span->first];

        all[i] = (struct formerly){ .name = text_or(span->former.name, row->name),
                                    .runtime = text_or(span->former.runtime, row->runtime),
                                    .was_split = span->former.was_split };
        group_of[i] = KEY_INTERN(arena, &groups, run_key(&key, row->run), row->source, all[i].name,
                                 all[i].runtime, span->is_benchmark ? NULL : row->metric);
        all[i].place = ++sizes[group_of[i]];
    }
    for (size_t i = 0; i < spans->count; i++)
        all[i].count = sizes[group_of[i]];
    buf_release(&key);
    return all;
}

static void note_former_names(struct ingestion *ingestion, const struct formerly *all)
{
    for (size_t i = 0; all && i < ingestion->spans.count; i++) {
        const struct span *span = &ingestion->spans.items[i];
        struct row *rows = &ingestion->out->rows.items[span->first];
        bool is_same = text_equal(formerly_name(&ingestion->scratch, &all[i]), rows->name) &&
                       text_equal(all[i].runtime, rows->runtime) && !all[i].was_split;

        if (is_same || !(span->is_benchmark || span->former.name))
            continue;
        for (size_t k = 0; k < span->count; k++)
            row_set_formerly(ingestion->arena, &rows[k], &all[i]);
    }
}

void identity_settle(struct ingestion *ingestion)
{
    struct rows *rows = &ingestion->out->rows;
    struct spans benchmarks = { 0 };
    struct spans each_row = { ARENA_ARRAY(&ingestion->scratch, struct span, rows->count),
                              rows->count };
    struct strings repeated = { 0 };
    const struct formerly *former_names = number_former_names(ingestion);

    for (size_t i = 0; i < ingestion->spans.count; i++)
        if (ingestion->spans.items[i].is_benchmark)
            *ARENA_PUSH(&ingestion->scratch, benchmarks.items, benchmarks.count) =
                ingestion->spans.items[i];
    for (size_t i = 0; i < rows->count; i++)
        each_row.items[i] = (struct span){ .first = i, .count = 1 };
    while (number_repeats(ingestion, &benchmarks, &repeated) ||
           number_repeats(ingestion, &each_row, &repeated))
        continue;
    warn_of_repeats(ingestion, &repeated);
    note_former_names(ingestion, former_names);
    give_slugs(ingestion->arena, rows);
}
