#include "ingester/identity.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_NAMES_REPORTED = 5 };

static bool *find_superseded(struct harvest *harvest)
{
    bool *is_superseded = ARENA_ARRAY(&harvest->scratch, bool, harvest->document_count);
    const struct export_claim *claims = harvest->claims;
    struct map best = { 0 };
    size_t winner;

    for (size_t i = 0; i < harvest->claim_count; i++)
        if (!map_get(&best, claims[i].key, &winner) || claims[i].rank > claims[winner].rank)
            map_put(&harvest->scratch, &best, claims[i].key, i);
    for (size_t i = 0; i < harvest->claim_count; i++)
        if (map_get(&best, claims[i].key, &winner) && claims[winner].document != claims[i].document)
            is_superseded[claims[i].document] = true;
    return is_superseded;
}

void identity_choose_exports(struct harvest *harvest)
{
    struct rows *rows = &harvest->out->rows;
    struct spans all = harvest->spans;

    if (!harvest->claim_count || !all.count)
        return;

    const bool *is_superseded = find_superseded(harvest);

    rows->count = all.items[0].first;
    harvest->spans.count = 0;
    for (size_t i = 0; i < all.count; i++) {
        struct span span = all.items[i];

        if (is_superseded[span.document])
            continue;
        memmove(rows->items + rows->count, rows->items + span.first,
                span.count * sizeof *rows->items);
        span.first = rows->count;
        rows->count += span.count;
        all.items[harvest->spans.count++] = span;
    }
}

/* Numbers lists of texts in order of first sight. */
struct numbering {
    struct arena arena;
    struct map map;
    struct buf key;
};

static size_t number_of(struct numbering *numbering, const char *const *parts, size_t count)
{
    buf_set_length(&numbering->key, 0);
    for (size_t i = 0; i < count; i++) {
        size_t length = parts[i] ? strlen(parts[i]) : 0;
        char *end = buf_reserve(&numbering->key, length + 1);

        memcpy(end, parts[i] ? parts[i] : "", length);
        end[length] = '\xFF'; /* which no UTF-8 text has */
        buf_set_length(&numbering->key, numbering->key.length + length + 1);
    }
    return map_intern(&numbering->arena, &numbering->map, numbering->key.data);
}

static void numbering_release(struct numbering *numbering)
{
    buf_release(&numbering->key);
    arena_release(&numbering->arena);
}

/* A run that has no id will get one from its commit. */
static size_t number_of_run(struct numbering *runs, const struct provenance *run)
{
    const char *attempt = arena_printf(&runs->arena, "%d", run->run_attempt ? run->run_attempt : 1);
    const char *parts[] = { run->repo, run->run_id, attempt, run->run_id ? NULL : run->sha };

    return number_of(runs, parts, COUNT_OF(parts));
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
    struct numbering runs = { 0 };

    for (size_t i = 0; i < spans->count; i++) {
        const struct provenance *run = rows[spans->items[i].first].run;
        bool is_same = i && run == rows[spans->items[i - 1].first].run;

        order.run_of[i] = is_same ? order.run_of[i - 1] : number_of_run(&runs, run);
        starts[order.run_of[i] + 1]++;
    }
    for (size_t run = 1; run < runs.map.count; run++)
        starts[run] += starts[run - 1];
    for (size_t i = 0; i < spans->count; i++)
        order.indexes[starts[order.run_of[i]]++] = i;
    numbering_release(&runs);
    return order;
}

static void add_number(struct arena *arena, struct row *rows, size_t count, size_t number)
{
    const char *name = arena_printf(arena, "%s #%zu", rows->name, number);
    const char *slug =
        rows->scenario ? arena_printf(arena, "%s-%zu", rows->scenario, number) : NULL;

    for (size_t i = 0; i < count; i++) {
        rows[i].name = name;
        rows[i].scenario = slug;
    }
}

/* Tells whether it renamed anything, since a new name may itself be taken. */
static bool number_repeats(struct harvest *harvest, const struct spans *spans,
                           struct strings *repeated)
{
    struct sighting {
        size_t run;
        size_t times;
    };
    struct numbering keys = { 0 };
    struct sighting *sightings = ARENA_ARRAY(&keys.arena, struct sighting, spans->count);
    struct run_order order = order_by_run(&keys.arena, harvest->out->rows.items, spans);
    size_t known_repeats = repeated->count;

    for (size_t i = 0; i < spans->count; i++) {
        const struct span *span = &spans->items[order.indexes[i]];
        struct row *row = &harvest->out->rows.items[span->first];
        const char *parts[] = { row->source, row->name, row->runtime, row->metric };
        struct sighting *seen = &sightings[number_of(&keys, parts, span->is_benchmark ? 3 : 4)];
        size_t run = order.run_of[order.indexes[i]];

        *seen = (struct sighting){ run, seen->run == run ? seen->times + 1 : 1 };
        if (seen->times == 2)
            strings_add(&harvest->scratch, repeated, row->name);
        if (seen->times > 1)
            add_number(harvest->arena, row, span->count, seen->times);
    }
    numbering_release(&keys);
    return repeated->count > known_repeats;
}

static void warn_of_repeats(struct harvest *harvest, const struct strings *names)
{
    struct strings *warnings = &harvest->out->warnings;

    for (size_t i = 0; i < names->count && i < MOST_NAMES_REPORTED; i++)
        strings_note(harvest->arena, warnings,
                     "\"%s\" comes more than once in a run; the later ones are numbered from #2",
                     names->items[i]);
    if (names->count > MOST_NAMES_REPORTED)
        strings_note(harvest->arena, warnings, "%zu more repeated names are numbered likewise",
                     names->count - MOST_NAMES_REPORTED);
}

/* A name that is its own slug keeps it. So that none is favoured, all its rivals get a hash. */
static void give_slugs(struct arena *arena, struct rows *rows)
{
    struct claim {
        const char *name;
        bool is_contested;
    };
    struct numbering slugs = { 0 };
    struct claim *claims = ARENA_ARRAY(&slugs.arena, struct claim, rows->count);
    size_t *claim_of = ARENA_ARRAY(&slugs.arena, size_t, rows->count);

    for (size_t i = 0; i < rows->count; i++) {
        struct row *row = &rows->items[i];

        if (!row->scenario)
            row->scenario =
                i && row->name == row[-1].name ? row[-1].scenario : text_slug(arena, row->name);

        const char *parts[] = { row->run->repo, row->source, row->scenario };

        claim_of[i] = number_of(&slugs, parts, COUNT_OF(parts));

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
    numbering_release(&slugs);
}

void identity_settle(struct harvest *harvest)
{
    struct rows *rows = &harvest->out->rows;
    struct spans benchmarks = { 0 };
    struct spans each_row = { ARENA_ARRAY(&harvest->scratch, struct span, rows->count),
                              rows->count };
    struct strings repeated = { 0 };

    for (size_t i = 0; i < harvest->spans.count; i++)
        if (harvest->spans.items[i].is_benchmark)
            *ARENA_PUSH(&harvest->scratch, benchmarks.items, benchmarks.count) =
                harvest->spans.items[i];
    for (size_t i = 0; i < rows->count; i++)
        each_row.items[i] = (struct span){ .first = i, .count = 1 };
    while (number_repeats(harvest, &benchmarks, &repeated) ||
           number_repeats(harvest, &each_row, &repeated))
        continue;
    warn_of_repeats(harvest, &repeated);
    give_slugs(harvest->arena, rows);
}
