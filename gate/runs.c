#include "gate/runs.h"

#include <stdlib.h>
#include <string.h>

#include "base/key.h"

bool runs_are_same(const struct provenance *a, const struct provenance *b)
{
    return a->run_attempt == b->run_attempt && text_equal(a->run_id, b->run_id);
}

bool runs_share_commit(const struct provenance *a, const struct provenance *b)
{
    return a->sha ? text_equal(a->sha, b->sha) : runs_are_same(a, b);
}

bool run_is_occasional(const struct provenance *run)
{
    return text_equal(run->event, "release") || text_equal(run->event, "workflow_dispatch");
}

struct runs runs_of(struct arena *arena, const struct rows *rows)
{
    struct runs runs = { .rows = rows, .of_row = ARENA_ARRAY(arena, size_t, rows->count) };
    struct arena scratch = { 0 };
    struct map indexes = { 0 };
    struct buf key = { 0 };

    for (size_t i = 0; i < rows->count; i++) {
        const struct provenance *run = rows->items[i].run;

        if (i && runs_are_same(run, rows->items[i - 1].run)) {
            runs.of_row[i] = runs.of_row[i - 1];
            continue;
        }
        KEY_OF(&key, text_or(run->run_id, ""));
        key_add_number(&key, run->run_attempt);
        runs.of_row[i] = map_intern(&scratch, &indexes, key.data);
        if (runs.of_row[i] == runs.count)
            *ARENA_PUSH(arena, runs.items, runs.count) = run;
    }
    buf_release(&key);
    arena_release(&scratch);
    return runs;
}

size_t runs_index(const struct runs *runs, const struct row *row)
{
    return runs->of_row[row - runs->rows->items];
}

/* The sort keys of a run, most significant first. The runs of one commit share the first four. */
enum {
    BY_NEARNESS,
    BY_COMMIT_TIME,
    BY_COMMIT_SERIAL,
    BY_COMMIT_SEEN,
    BY_TIME,
    BY_ATTEMPT,
    BY_SERIAL,
    BY_SEEN,
    KEY_COUNT
};

struct place {
    int64_t keys[KEY_COUNT];
};

static int compare_places(const void *a, const void *b)
{
    const int64_t *first = ((const struct place *)a)->keys;
    const int64_t *second = ((const struct place *)b)->keys;

    for (int i = 0; i < KEY_COUNT; i++)
        if (first[i] != second[i])
            return first[i] < second[i] ? -1 : 1;
    return 0;
}

static void keep_earlier(int64_t *time, int64_t other)
{
    if (other < *time)
        *time = other;
}

static struct place *places_of(struct arena *arena, const struct runs *runs,
                               const struct strings *ancestors)
{
    struct place *places = ARENA_ARRAY(arena, struct place, runs->count);
    struct map distances = { 0 };
    struct map first_runs = { 0 };

    for (size_t i = 0; i < ancestors->count; i++)
        map_put(arena, &distances, ancestors->items[i], i);
    for (size_t i = 0; i < runs->count; i++) {
        const char *sha = runs->items[i]->sha;
        size_t distance = ancestors->count;
        size_t first = i;

        if (sha && !map_get(&first_runs, sha, &first))
            map_put(arena, &first_runs, sha, i);
        if (sha)
            map_get(&distances, sha, &distance);
        places[i] = (struct place){ { [BY_NEARNESS] = -(int64_t)distance,
                                      [BY_COMMIT_TIME] = INT64_MAX,
                                      [BY_COMMIT_SERIAL] = INT64_MAX,
                                      [BY_COMMIT_SEEN] = (int64_t)first,
                                      [BY_TIME] = INT64_MAX,
                                      [BY_ATTEMPT] = runs->items[i]->run_attempt,
                                      [BY_SERIAL] = runs->items[i]->serial,
                                      [BY_SEEN] = (int64_t)i } };
        keep_earlier(&places[first].keys[BY_COMMIT_SERIAL], runs->items[i]->serial);
    }
    for (size_t i = 0; i < runs->rows->count; i++) {
        int64_t *keys = places[runs->of_row[i]].keys;

        keep_earlier(&keys[BY_TIME], runs->rows->items[i].run->run_at);
        keep_earlier(&places[keys[BY_COMMIT_SEEN]].keys[BY_COMMIT_TIME], keys[BY_TIME]);
    }
    for (size_t i = 0; i < runs->count; i++) {
        const int64_t *commit = places[places[i].keys[BY_COMMIT_SEEN]].keys;

        places[i].keys[BY_COMMIT_TIME] = commit[BY_COMMIT_TIME];
        places[i].keys[BY_COMMIT_SERIAL] = commit[BY_COMMIT_SERIAL];
    }
    qsort(places, runs->count, sizeof *places, compare_places);
    return places;
}

/* Follows each cycle of the permutation, so that a long history is not held twice. */
static void move_rows(struct rows *rows, size_t *targets)
{
    for (size_t i = 0; i < rows->count; i++) {
        while (targets[i] != i) {
            size_t target = targets[i];
            struct row displaced = rows->items[target];

            rows->items[target] = rows->items[i];
            rows->items[i] = displaced;
            targets[i] = targets[target];
            targets[target] = target;
        }
    }
}

void rows_sort_by_commit(struct arena *arena, struct rows *rows, const struct strings *ancestors)
{
    struct runs runs = runs_of(arena, rows);
    const struct place *places = places_of(arena, &runs, ancestors);
    size_t *sizes = ARENA_ARRAY(arena, size_t, runs.count);
    size_t *next_free = ARENA_ARRAY(arena, size_t, runs.count);
    size_t *targets = runs.of_row;

    for (size_t i = 0; i < rows->count; i++)
        sizes[runs.of_row[i]]++;
    for (size_t i = 0, start = 0; i < runs.count; i++) {
        next_free[places[i].keys[BY_SEEN]] = start;
        start += sizes[places[i].keys[BY_SEEN]];
    }
    for (size_t i = 0; i < rows->count; i++)
        targets[i] = next_free[runs.of_row[i]]++;
    move_rows(rows, targets);
}

struct rows rows_filter(struct arena *arena, const struct rows *rows,
                        bool (*keeps)(const struct row *row, const void *data), const void *data)
{
    size_t count = 0;

    for (size_t i = 0; i < rows->count; i++)
        count += keeps(&rows->items[i], data);

    struct rows kept = { .items = arena_reserve(arena, count, sizeof(struct row)) };

    for (size_t i = 0; i < rows->count && kept.count < count; i++)
        if (keeps(&rows->items[i], data))
            kept.items[kept.count++] = rows->items[i];
    return kept;
}

bool row_is_selected(const struct row *row, const void *selection)
{
    const struct run_selection *flags = selection;
    const char *after_runtime = text_after(row->runtime, text_or(flags->runtime, row->runtime));

    return (!flags->source || text_equal(row->source, flags->source)) && after_runtime &&
           (*after_runtime == '\0' || *after_runtime == '@') &&
           (!flags->variant || text_equal(row->run->variant, flags->variant)) &&
           (!flags->host || text_equal(row->host->label, flags->host));
}
