#include "gate/paired/rounds.h"

#include "gate/series.h"
#include "stats/descriptive.h"

struct rounds_entry {
    struct row row;
    double *values;
    size_t count;
};

bool rounds_add(struct arena *arena, struct rounds *rounds, const struct rows *round)
{
    size_t known = rounds->count;
    struct buf key = { 0 };

    for (size_t i = 0; i < round->count; i++) {
        const struct row *row = &round->items[i];
        size_t index =
            map_intern(arena, &rounds->indexes, row_key(&key, row, KEY_METRIC | KEY_VERSION));

        if (index == rounds->count)
            ARENA_PUSH(arena, rounds->entries, rounds->count)->row = *row;

        struct rounds_entry *entry = &rounds->entries[index];

        *ARENA_PUSH(arena, entry->values, entry->count) = row->value;
    }
    buf_release(&key);
    return rounds->count > known;
}

struct rows rounds_rows(struct arena *arena, const struct rounds *rounds)
{
    struct rows rows = { 0 };

    for (size_t i = 0; i < rounds->count; i++) {
        const struct rounds_entry *entry = &rounds->entries[i];
        struct row *row = rows_add(arena, &rows, &entry->row);
        double *copy = arena_copy(arena, entry->values, entry->count, sizeof *copy);

        row->run = rounds->run;
        row->host = rounds->host;
        row->value = stats_select_median(copy, entry->count);
        row->n = (int64_t)entry->count;
        row->stddev = stats_stddev(entry->values, entry->count);
        row->samples = (struct samples){ .values = entry->values, .count = entry->count };
    }
    return rows;
}
