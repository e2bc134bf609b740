#include "gate/paired/rounds.h"

#include <math.h>

#include "gate/series.h"
#include "stats/descriptive.h"

struct rounds_entry {
    struct row row;
    double *values; /* by round; NaN where the round lacked the series */
    size_t count;
    size_t given;
    double *repeats; /* of the round being added, whose output may hold several runs */
    size_t repeat_count;
};

static const char *key_of(struct buf *key, const struct row *row)
{
    return row_key(key, row, KEY_METRIC | KEY_VERSION);
}

bool rounds_add(struct arena *arena, struct rounds *rounds, const struct rows *round)
{
    size_t known = rounds->count;
    struct arena scratch = { 0 };
    struct buf key = { 0 };

    for (size_t i = 0; i < round->count; i++) {
        const struct row *row = &round->items[i];
        size_t index = map_intern(arena, &rounds->indexes, key_of(&key, row));

        if (index == rounds->count)
            ARENA_PUSH(arena, rounds->entries, rounds->count)->row = *row;

        struct rounds_entry *entry = &rounds->entries[index];

        if (entry->count <= rounds->played) {
            entry->given++;
            entry->repeats = NULL;
            entry->repeat_count = 0;
        }
        while (entry->count <= rounds->played)
            *ARENA_PUSH(arena, entry->values, entry->count) = NAN;
        *ARENA_PUSH(&scratch, entry->repeats, entry->repeat_count) = row->value;
        entry->values[rounds->played] = stats_select_median(entry->repeats, entry->repeat_count);
        rounds->has_failures |= row_is_failure(row);
    }
    rounds->played++;
    arena_release(&scratch);
    buf_release(&key);
    return rounds->count > known;
}

static bool is_usual(const struct rounds *rounds, const struct rounds_entry *entry)
{
    return entry->given * 2 > rounds->played ||
           (entry->given * 2 == rounds->played && !row_is_failure(&entry->row));
}

static bool has_round(const struct rounds_entry *entry, size_t round)
{
    return round < entry->count && !isnan(entry->values[round]);
}

/* The entry itself where the rival has nothing to pair it with. */
static const struct rounds_entry *partner_of(const struct rounds_entry *entry,
                                             const struct rounds *rival, struct buf *key)
{
    size_t index;

    if (!map_get(&rival->indexes, key_of(key, &entry->row), &index) ||
        !is_usual(rival, &rival->entries[index]) ||
        entry->given + rival->entries[index].given <= rival->played)
        return entry;
    return &rival->entries[index];
}

struct rows rounds_rows(struct arena *arena, const struct rounds *rounds,
                        const struct rounds *rival)
{
    struct rows rows = { 0 };
    struct buf key = { 0 };

    for (size_t i = 0; i < rounds->count; i++) {
        const struct rounds_entry *entry = &rounds->entries[i];

        if (!is_usual(rounds, entry))
            continue;

        const struct rounds_entry *partner = partner_of(entry, rival, &key);
        struct row *row = rows_add(arena, &rows, &entry->row);
        double *values = ARENA_ARRAY(arena, double, entry->given);
        size_t count = 0;

        for (size_t round = 0; round < entry->count; round++)
            if (has_round(entry, round) && has_round(partner, round))
                values[count++] = entry->values[round];
        row->run = rounds->run;
        row->host = rounds->host;
        row->value = stats_select_median(arena_copy(arena, values, count, sizeof *values), count);
        row->n = (int64_t)count;
        row->stddev = stats_stddev(values, count);
        row->samples = (struct samples){ .values = values, .count = count };
    }
    buf_release(&key);
    return rows;
}

const char *rounds_unevenness(struct arena *arena, const struct rounds *rounds)
{
    const struct rounds_entry *example = NULL;

    for (size_t i = 0; i < rounds->count; i++) {
        const struct rounds_entry *entry = &rounds->entries[i];

        if (entry->given < rounds->played &&
            (!example || (row_is_failure(&entry->row) && !row_is_failure(&example->row))))
            example = entry;
    }
    if (!example)
        return NULL;
    return arena_printf(arena, "gave %s of \"%s\" in %zu of %zu rounds",
                        row_is_failure(&example->row) ? "a failure" : example->row.metric,
                        example->row.name, example->given, rounds->played);
}
