#include "ingester/row_maker.h"

#include <math.h>
#include <string.h>

#include "stats/descriptive.h"

static const char *unit_of_metric(const char *metric)
{
    static const char *const endings[][2] = { { "_ns", "ns" },
                                              { "_us", "us" },
                                              { "_ms", "ms" },
                                              { "_bytes", "bytes" },
                                              { METRIC_RATE, "ops/s" } };

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(metric, endings[i][0]))
            return endings[i][1];
    return text_equal(metric, METRIC_ERROR) ? "flag" : NULL;
}

/* Gives the factor that took the value to its base unit. */
static double convert_unit(struct row_maker *maker, struct record *record)
{
    struct row *row = &record->draft.row;

    if (!row->unit && !record->states_unit)
        row->unit = unit_of_metric(row->metric);
    if (!row->unit && !record->states_better && metric_is_rate(row->metric, NULL))
        row->better = BETTER_HIGHER;
    if (!row->unit)
        return 1;
    if (row->unit != maker->unit_spelling)
        maker->unit = unit_lookup(row->unit);
    maker->unit_spelling = row->unit;
    if (!record->states_better)
        row->better = maker->unit.better;
    /* js2il's queries expect this one in the unit that its name states. */
    if (text_equal(row->metric, "compile_duration_ms"))
        return 1;
    row->unit = maker->unit.base;
    row->value *= maker->unit.scale;
    row->stddev *= maker->unit.scale;
    return maker->unit.scale;
}

static bool add_samples(struct record *record, double scale, struct error *err)
{
    struct row *row = &record->draft.row;

    if (!row_draft_group_samples(&record->scratch, &record->draft, err))
        return false;

    struct samples samples = row->samples;

    for (size_t i = 0; i < samples.count; i++)
        if (!isfinite(samples.values[i] * scale))
            return error_set(err, ERROR_INPUT, "sample %zu is too large", i + 1);
    if (row->n == 0 && isnan(row->stddev))
        row->stddev = stats_stddev(samples.values, samples.count) * scale;
    if (row->n == 0)
        row->n = (int64_t)samples.count;
    row->samples = samples_keep(reader_arena(record->reader), samples, scale);
    return true;
}

static const char *meta_of(struct row_maker *maker, struct record *record, const struct cell *cells,
                           size_t count)
{
    struct buf text = { 0 };
    struct json_writer json = { .out = &text };

    row_meta_open(&json, record->draft.meta);
    for (const struct cell *cell = cells; cell < cells + count; cell++) {
        if (cell->field || cell_is_absent(cell) || report_file_has_key(cell->key) ||
            json_member(record->draft.meta, cell->key))
            continue;
        if (cell->text)
            json_put_string(&json, cell->key, cell->text);
        else
            json_put_item(&json, cell->key, cell->item);
    }
    return row_meta_close(reader_arena(record->reader), &json, maker->last.meta);
}

static void make_slug(struct row_maker *maker, struct record *record)
{
    struct row *row = &record->draft.row;
    const char *spelling = row->scenario;

    if (!spelling)
        return;
    if (spelling != maker->scenario_spelling)
        maker->slug = text_slug(reader_arena(record->reader), spelling);
    maker->scenario_spelling = spelling;
    row->scenario = maker->slug;
}

static bool fill_in(struct row_maker *maker, struct record *record, struct error *err)
{
    struct row *row = &record->draft.row;

    row->name = text_or(row->name, row->scenario);
    if (!row->name || !row->metric || isnan(row->value))
        return error_set(err, ERROR_INPUT, "field \"%s\" is missing",
                         !row->name     ? "scenario"
                         : !row->metric ? "metric"
                                        : "value");
    if (row->stddev < 0)
        return error_set(err, ERROR_INPUT, "field \"stddev\" is negative");
    make_slug(maker, record);
    row->source = text_or(row->source, "custom");
    row->runtime = text_or(row->runtime, "default");

    double scale = convert_unit(maker, record);

    if (!record->states_better && row->better == BETTER_NONE && source_is_free_form(row->source) &&
        !row_is_failure(row))
        row->better = reader_given_direction(record->reader);
    if ((record->draft.samples.count || record->draft.launch_sizes.count) &&
        !add_samples(record, scale, err))
        return false;
    return (isfinite(row->value) && !isinf(row->stddev)) ||
           error_set(err, ERROR_INPUT, "the value or its deviation is too large");
}

static void share_run_and_host(struct row_maker *maker, struct record *record)
{
    struct arena *arena = reader_arena(record->reader);
    struct row_draft *draft = &record->draft;

    /* Equal texts are one pointer here, so equal bytes are enough; padding only costs a copy. */
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison) */
    if (!maker->last.run || memcmp(&draft->run, maker->last.run, sizeof draft->run) != 0)
        maker->last.run = arena_copy(arena, &draft->run, 1, sizeof draft->run);
    if (!maker->last.host || memcmp(&draft->host, maker->last.host, sizeof draft->host) != 0)
        maker->last.host = arena_copy(arena, &draft->host, 1, sizeof draft->host);
    draft->row.run = maker->last.run;
    draft->row.host = maker->last.host;
}

static bool complete(struct row_maker *maker, struct record *record, const struct cell *cells,
                     size_t count, struct error *err)
{
    struct row *row = &record->draft.row;

    if (!fill_in(maker, record, err))
        return false;
    share_run_and_host(maker, record);
    /* A row that names the report it first came from keeps that one. */
    row->file =
        report_file_of_meta(reader_arena(record->reader), record->draft.meta, maker->last.file);
    if (!row->file)
        row->file = reader_file(record->reader);
    if (record->draft.meta || record->has_extra_cells)
        row->meta = meta_of(maker, record, cells, count);
    maker->last = *row;
    return true;
}

bool row_make(struct reader *reader, struct row_maker *maker, const struct cell *cells,
              size_t count, struct error *err)
{
    struct record record = { .reader = reader, .cells = &maker->cells };
    bool ok =
        record_read(&record, cells, count, err) && complete(maker, &record, cells, count, err);

    arena_release(&record.scratch);
    return ok && reader_row(reader, &record.draft.row, err);
}
