#include "explain/benchmarks.h"

#include <math.h>
#include <string.h>

#include "base/metric.h"
#include "base/row_key.h"

const char *benchmark_key(struct arena *arena, const struct row *row)
{
    struct buf key = { 0 };

    row_key(&key, row, KEY_BENCHMARK);
    return buf_finish(&key, arena);
}

const char *benchmark_label(struct arena *arena, const struct row *row)
{
    if (text_is_empty(row->runtime) || text_equal(row->runtime, "default"))
        return row->name;
    return arena_printf(arena, "%s [%s]", row->name, row->runtime);
}

static bool is_same_run(const struct row *a, const struct row *b)
{
    return text_equal(a->run->run_id, b->run->run_id) && a->run->run_attempt == b->run->run_attempt;
}

/* A user's own metric is central when it is a time or a rate and nothing better is there. */
static int central_rank(const struct row *row)
{
    enum { FREE_FORM_RANK = 100 };
    int rank = metric_central_rank(row->metric);

    if (rank >= 0 || !source_is_free_form(row->source) || row->better == BETTER_NONE)
        return rank;

    enum unit_kind kind = unit_lookup(row->unit).kind;

    return kind == UNIT_TIME || kind == UNIT_RATE ? FREE_FORM_RANK : -1;
}

static void add_row(struct arena *arena, struct benchmark *benchmark, const struct row *row)
{
    int rank = central_rank(row);

    if (benchmark->count && !is_same_run(benchmark->rows[0], row))
        *benchmark = (struct benchmark){ .key = benchmark->key, .rows = benchmark->rows };
    *ARENA_PUSH(arena, benchmark->rows, benchmark->count) = row;
    if (rank >= 0 && (!benchmark->central || rank < central_rank(benchmark->central)))
        benchmark->central = row;
}

struct benchmarks benchmarks_gather(struct arena *arena, const struct rows *rows)
{
    struct benchmarks benchmarks = { 0 };
    struct buf key = { 0 };

    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];
        size_t index = map_intern(arena, &benchmarks.indexes, row_key(&key, row, KEY_HOST));

        if (index == benchmarks.count)
            *ARENA_PUSH(arena, benchmarks.items, benchmarks.count) =
                (struct benchmark){ .key = benchmark_key(arena, row) };
        map_put(arena, &benchmarks.latest, benchmarks.items[index].key, index);
        add_row(arena, &benchmarks.items[index], row);
    }
    buf_release(&key);
    return benchmarks;
}

const struct benchmark *benchmarks_find(struct arena *scratch, const struct benchmarks *benchmarks,
                                        const struct row *row)
{
    struct buf key = { 0 };
    size_t index = 0;
    bool found = map_get(&benchmarks->indexes, row_key(&key, row, KEY_HOST), &index) ||
                 map_get(&benchmarks->latest, benchmark_key(scratch, row), &index);

    buf_release(&key);
    return found ? &benchmarks->items[index] : NULL;
}

const struct row *benchmark_row(const struct benchmark *benchmark, const char *metric)
{
    for (size_t i = 0; benchmark && i < benchmark->count; i++)
        if (text_equal(benchmark->rows[i]->metric, metric))
            return benchmark->rows[i];
    return NULL;
}

double benchmark_value(const struct benchmark *benchmark, const char *metric)
{
    const struct row *row = benchmark_row(benchmark, metric);

    return row ? row->value : NAN;
}

const struct row *benchmark_main_row(const struct benchmark *benchmark)
{
    return benchmark->central ? benchmark->central : benchmark->rows[0];
}

const cJSON *benchmark_meta(struct arena *arena, const struct benchmark *benchmark)
{
    const char *text = benchmark_main_row(benchmark)->meta;
    struct error err = { 0 };
    const cJSON *meta = NULL;

    if (text && !json_parse(arena, text, strlen(text), &meta, &err))
        meta = NULL;
    error_clear(&err);
    return meta;
}

double benchmark_time(const struct benchmark *benchmark)
{
    if (!benchmark || !benchmark->central)
        return NAN;

    struct unit unit = unit_lookup(benchmark->central->unit);
    double value = benchmark->central->value * unit.scale;

    if (unit.kind == UNIT_TIME)
        return value;
    return text_equal(unit.base, "ops/s") && value > 0 ? 1e9 / value : NAN;
}
