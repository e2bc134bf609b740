#include "ingester/repeats.h"

#include <math.h>

#include "base/key.h"
#include "base/metric.h"
#include "base/row_key.h"

/* For each span, one more than the index of its next repeat, or 0. */
struct chains {
    size_t *next;
    bool *is_repeat;
    bool has_any;
};

static const struct row *first_row(const struct ingestion *ingestion, size_t span)
{
    return &ingestion->out->rows.items[ingestion->spans.items[span].first];
}

static size_t end_of_report(const struct spans *spans, size_t first)
{
    size_t end = first + 1;

    while (end < spans->count &&
           spans->items[end].report.number == spans->items[first].report.number)
        end++;
    return end;
}

/* Equal for reports that are repeats of each other. */
static const char *program_key(const struct ingestion *ingestion, size_t first, size_t end,
                               struct buf *key)
{
    const struct row *row = first_row(ingestion, first);
    const char *program = ingestion->spans.items[first].report.program;

    KEY_OF(key, row->file ? row->file->sha256 : NULL, row->source, row->run->run_id, row->run->sha,
           row->runtime_version, row->host->cpu_model, program);
    for (size_t i = first; !program && i < end; i++) {
        key_add_text(key, first_row(ingestion, i)->name);
        key_add_text(key, first_row(ingestion, i)->runtime);
    }
    return key->data;
}

/* Namesakes within a report are other benchmarks, so only as many of them can be their repeats. */
static const char **benchmark_keys(struct arena *arena, const struct ingestion *ingestion,
                                   size_t first, size_t end, size_t program)
{
    const char **keys = ARENA_ARRAY(arena, const char *, end - first);
    size_t *name_of = ARENA_ARRAY(arena, size_t, end - first);
    size_t *counts = ARENA_ARRAY(arena, size_t, end - first);
    size_t *places = ARENA_ARRAY(arena, size_t, end - first);
    struct map names = { 0 };
    struct buf key = { 0 };

    for (size_t i = 0; i < end - first; i++) {
        row_key(&key, first_row(ingestion, first + i), KEY_BENCHMARK);
        counts[name_of[i] = map_intern(arena, &names, key.data)]++;
    }
    for (size_t i = 0; i < end - first; i++) {
        row_key(&key, first_row(ingestion, first + i), KEY_BENCHMARK);
        key_add_number(&key, (int64_t)program);
        key_add_number(&key, (int64_t)counts[name_of[i]]);
        keys[i] = arena_strdup(arena, key_add_number(&key, (int64_t)places[name_of[i]]++));
    }
    buf_release(&key);
    return keys;
}

static struct chains find_repeats(struct arena *arena, const struct ingestion *ingestion)
{
    const struct spans *spans = &ingestion->spans;
    struct chains chains = { ARENA_ARRAY(arena, size_t, spans->count),
                             ARENA_ARRAY(arena, bool, spans->count), false };
    struct map programs = { 0 };
    struct map latest = { 0 };
    struct buf key = { 0 };

    for (size_t first = 0, end; first < spans->count; first = end) {
        end = end_of_report(spans, first);
        if (!spans->items[first].is_benchmark || end - first == spans->count)
            continue;

        size_t program = map_intern(arena, &programs, program_key(ingestion, first, end, &key));
        const char **keys = benchmark_keys(arena, ingestion, first, end, program);

        for (size_t i = first, earlier; i < end; i++) {
            chains.is_repeat[i] = map_get(&latest, keys[i - first], &earlier);
            if (chains.is_repeat[i])
                chains.next[earlier] = i + 1;
            chains.has_any |= chains.is_repeat[i];
            map_put(arena, &latest, keys[i - first], i);
        }
    }
    buf_release(&key);
    return chains;
}

/* One metric over the repeats. A row with no samples is one itself. */
struct pool {
    struct row row;
    double *values;
    size_t count;
    double *samples;
    size_t sample_count;
    size_t *launch_sizes;
    size_t launch_count;
    int64_t n;
    bool has_samples;
};

static void add_to_pool(struct arena *arena, struct pool *pool, const struct row *row)
{
    struct samples own =
        row->samples.count ? row->samples : (struct samples){ .values = &row->value, .count = 1 };

    if (pool->count == 0 || row_resolution(row) > row_resolution(&pool->row))
        pool->row = *row;
    *ARENA_PUSH(arena, pool->values, pool->count) = row->value;
    for (size_t i = 0; i < own.count; i++)
        *ARENA_PUSH(arena, pool->samples, pool->sample_count) = own.values[i];
    for (size_t i = 0; i == 0 || i < own.launch_count; i++)
        *ARENA_PUSH(arena, pool->launch_sizes, pool->launch_count) =
            own.launch_count ? own.launch_sizes[i] : own.count;
    pool->n += row->samples.count && row->n ? row->n : (int64_t)own.count;
    pool->has_samples |= row->samples.count || metric_central_rank(row->metric) >= 0;
}

static struct row pooled_row(struct arena *arena, const struct pool *pool)
{
    struct summary values =
        summary_of((struct samples){ .values = pool->values, .count = pool->count });
    struct summary all = summary_of((struct samples){ pool->samples, pool->sample_count,
                                                      pool->launch_sizes, pool->launch_count });
    struct row row = pool->row;

    row.value = text_starts_with(row.metric, "median") ? all.median
                : text_equal(row.metric, "min_ns")     ? values.min
                : text_equal(row.metric, "max_ns")     ? values.max
                : metric_central_rank(row.metric) > 0  ? values.mean
                                                       : values.median;
    if (pool->has_samples) {
        row.n = pool->n;
        row.stddev = all.stddev;
        row.samples = samples_keep(arena, all.samples, 1);
    }
    return row;
}

/* The deviation is that of the pooled times, which single measurements did not have. */
static void set_deviation(struct arena *scratch, struct rows *rows)
{
    struct row deviation = { .value = NAN };
    size_t place = rows->count;

    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];

        if (text_equal(row->metric, "stddev_ns"))
            place = i;
        else if (text_equal(row->metric, METRIC_MEDIAN_NS) ||
                 text_equal(row->metric, METRIC_MEAN_NS))
            deviation = *row;
    }
    if (!deviation.metric || !isfinite(deviation.stddev))
        return;
    deviation.metric = "stddev_ns";
    deviation.value = deviation.stddev;
    deviation.stddev = NAN;
    deviation.n = 0;
    deviation.samples = (struct samples){ 0 };
    if (place == rows->count)
        rows_add(scratch, rows, &deviation);
    else
        rows->items[place] = deviation;
}

/* A failure in any repeat is the benchmark's. */
static struct rows pooled_rows(struct arena *scratch, struct ingestion *ingestion,
                               const size_t *next, size_t first)
{
    struct pool *pools = NULL;
    size_t count = 0;
    struct map metrics = { 0 };
    struct rows rows = { 0 };

    for (size_t link = first + 1; link; link = next[link - 1]) {
        const struct row *row = first_row(ingestion, link - 1);

        if (row_is_failure(row)) {
            rows_add(scratch, &rows, row);
            return rows;
        }
        for (const struct row *end = row + ingestion->spans.items[link - 1].count; row < end;
             row++) {
            size_t index = KEY_INTERN(scratch, &metrics, row->metric, row->unit);
            struct pool *pool = index < count ? &pools[index] : ARENA_PUSH(scratch, pools, count);

            add_to_pool(scratch, pool, row);
        }
    }
    for (size_t i = 0; i < count; i++) {
        struct row row = pooled_row(ingestion->arena, &pools[i]);

        rows_add(scratch, &rows, &row);
    }
    set_deviation(scratch, &rows);
    return rows;
}

bool repeats_pool(struct ingestion *ingestion, struct error *err)
{
    struct arena scratch = { 0 };
    struct chains chains = find_repeats(&scratch, ingestion);
    struct rows *all = &ingestion->out->rows;
    struct rows kept = { 0 };
    struct spans spans = { 0 };

    for (size_t i = 0; chains.has_any && i < ingestion->spans.count; i++) {
        struct span span = ingestion->spans.items[i];
        struct rows rows = { all->items + span.first, span.count };

        if (chains.is_repeat[i])
            continue;
        if (chains.next[i])
            rows = pooled_rows(&scratch, ingestion, chains.next, i);
        span.first = ingestion->spans.items[0].first + kept.count;
        span.count = rows.count;
        span.former.was_split |= chains.next[i] != 0;
        *ARENA_PUSH(&ingestion->scratch, spans.items, spans.count) = span;
        for (size_t k = 0; k < rows.count; k++)
            rows_add(&scratch, &kept, &rows.items[k]);
    }

    bool ok = true;

    if (kept.count) {
        all->count = spans.items[0].first;
        ingestion->spans = spans;
    }
    for (size_t i = 0; ok && i < kept.count; i++)
        ok = ingestion_add_row(ingestion, &kept.items[i], err);
    arena_release(&scratch);
    return ok;
}
