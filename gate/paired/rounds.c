#include "gate/paired/rounds.h"

#include <math.h>

#include "base/row_key.h"
#include "stats/descriptive.h"

/* One output may hold several runs of a series. */
struct repeats {
    double *values;
    size_t count;
    double variance_sum;
};

static const char *key_of(struct buf *key, const struct row *row)
{
    return row_key(key, row, KEY_METRIC | KEY_VERSION);
}

static double log_variance_of(const struct row *row)
{
    double variance = pow(row->stddev / row->value, 2) / (double)row->n;

    return isfinite(variance) ? variance : 0;
}

static void add_value(struct arena *arena, struct rounds_series *series, size_t round,
                      const struct repeats *repeats)
{
    while (series->count < round)
        *ARENA_PUSH(arena, series->rounds, series->count) = (struct round_value){ NAN, 0 };
    *ARENA_PUSH(arena, series->rounds, series->count) = (struct round_value){
        stats_select_median(repeats->values, repeats->count),
        repeats->variance_sum / pow((double)repeats->count, 2),
    };
    series->given++;
}

bool rounds_add(struct arena *arena, struct rounds *rounds, const struct rows *round,
                const struct map *benchmarks)
{
    size_t known = rounds->count;
    struct arena scratch = { 0 };
    struct repeats *repeats = ARENA_ARRAY(&scratch, struct repeats, known + round->count);
    struct buf key = { 0 };

    for (size_t i = 0; i < round->count; i++) {
        const struct row *row = &round->items[i];
        size_t index = map_intern(arena, &rounds->indexes, key_of(&key, row));

        if (index == rounds->count)
            *ARENA_PUSH(arena, rounds->series, rounds->count) =
                (struct rounds_series){ .row = *row, .expected = rounds->played };
        *ARENA_PUSH(&scratch, repeats[index].values, repeats[index].count) = row->value;
        rounds->series[index].resolution =
            fmax(rounds->series[index].resolution, row_resolution(row));
        repeats[index].variance_sum += log_variance_of(row);
        rounds->has_failures |= row_is_failure(row);
    }
    for (size_t i = 0; i < rounds->count; i++) {
        struct rounds_series *series = &rounds->series[i];
        size_t unused;

        if (repeats[i].count)
            add_value(arena, series, rounds->played, &repeats[i]);
        series->expected +=
            !benchmarks || map_get(benchmarks, row_key(&key, &series->row, KEY_BENCHMARK), &unused);
    }
    rounds->played++;
    arena_release(&scratch);
    buf_release(&key);
    return rounds->count > known;
}

const struct rounds_series *rounds_find(const struct rounds *rounds, const struct row *row)
{
    struct buf key = { 0 };
    size_t index;
    bool found = map_get(&rounds->indexes, key_of(&key, row), &index);

    buf_release(&key);
    return found ? &rounds->series[index] : NULL;
}

bool rounds_series_has(const struct rounds_series *series, size_t round)
{
    return round < series->count && !isnan(series->rounds[round].value);
}

static bool is_usual(const struct rounds_series *series)
{
    return series->given * 2 > series->expected ||
           (series->given * 2 == series->expected && !row_is_failure(&series->row));
}

/* Its values in the rounds that gave `partner` too. */
static struct samples values_beside(struct arena *arena, const struct rounds_series *series,
                                    const struct rounds_series *partner)
{
    double *values = ARENA_ARRAY(arena, double, series->given);
    size_t count = 0;

    for (size_t round = 0; round < series->count; round++)
        if (rounds_series_has(series, round) && rounds_series_has(partner, round))
            values[count++] = series->rounds[round].value;
    return (struct samples){ .values = values, .count = count };
}

struct rows rounds_rows(struct arena *arena, const struct rounds *rounds,
                        const struct rounds *other)
{
    struct rows rows = { 0 };

    for (size_t i = 0; i < rounds->count; i++) {
        const struct rounds_series *series = &rounds->series[i];

        if (!is_usual(series))
            continue;

        const struct rounds_series *partner = rounds_find(other, &series->row);
        struct row *row = rows_add(arena, &rows, &series->row);
        struct samples samples = { 0 };

        if (partner && is_usual(partner))
            samples = values_beside(arena, series, partner);
        if (samples.count == 0)
            samples = values_beside(arena, series, series);
        row->run = rounds->run;
        row->host = rounds->host;
        row->value =
            stats_median(stats_sorted_copy(arena, samples.values, samples.count), samples.count);
        row->n = (int64_t)samples.count;
        row->stddev = stats_stddev(samples.values, samples.count);
        row->samples = samples;
    }
    return rows;
}

const char *rounds_unevenness(struct arena *arena, const struct rounds *rounds)
{
    const struct rounds_series *example = NULL;

    for (size_t i = 0; i < rounds->count; i++) {
        const struct rounds_series *series = &rounds->series[i];

        if (series->given < series->expected &&
            (!example || (row_is_failure(&series->row) && !row_is_failure(&example->row))))
            example = series;
    }
    if (!example)
        return NULL;
    return arena_printf(arena, "gave %s of \"%s\" in %zu of %zu rounds",
                        row_is_failure(&example->row) ? "a failure" : example->row.metric,
                        example->row.name, example->given, example->expected);
}
