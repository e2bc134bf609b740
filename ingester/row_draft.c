#include "ingester/row_draft.h"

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
static double convert_unit(struct draft *draft)
{
    struct row_maker *maker = draft->maker;
    struct row *row = &draft->row;

    if (!row->unit && !draft->states_unit)
        row->unit = unit_of_metric(row->metric);
    if (!row->unit)
        return 1;
    if (row->unit != maker->unit_spelling)
        maker->unit = unit_lookup(row->unit);
    maker->unit_spelling = row->unit;
    if (!draft->states_better)
        row->better = maker->unit.better;
    /* js2il's queries expect this one in the unit that its name states. */
    if (text_equal(row->metric, "compile_duration_ms"))
        return 1;
    row->unit = maker->unit.base;
    row->value *= maker->unit.scale;
    row->stddev *= maker->unit.scale;
    return maker->unit.scale;
}

static bool add_samples(struct draft *draft, double scale, struct error *err)
{
    struct samples samples = { draft->samples.values, draft->samples.count, NULL,
                               draft->launch_sizes.count };
    size_t *sizes = ARENA_ARRAY(&draft->scratch, size_t, samples.launch_count);
    struct row *row = &draft->row;
    size_t total = 0;

    for (size_t i = 0; i < samples.launch_count; i++) {
        double size = draft->launch_sizes.values[i];
        bool is_count = size >= 0 && size <= (double)samples.count && size == floor(size);

        sizes[i] = is_count ? (size_t)size : samples.count + 1;
        total += sizes[i];
    }
    if (samples.launch_count && total != samples.count)
        return error_set(err, ERROR_INPUT,
                         "field \"launch_sizes\" does not add up to the %zu samples",
                         samples.count);
    for (size_t i = 0; i < samples.count; i++)
        if (!isfinite(samples.values[i] * scale))
            return error_set(err, ERROR_INPUT, "sample %zu is too large", i + 1);
    samples.launch_sizes = sizes;
    if (row->n == 0 && isnan(row->stddev))
        row->stddev = stats_stddev(samples.values, samples.count) * scale;
    if (row->n == 0)
        row->n = (int64_t)samples.count;
    row->samples = samples_keep(reader_arena(draft->reader), samples, scale);
    return true;
}

/* A row that names the report it first came from keeps that one. */
static const struct report_file *file_of(struct draft *draft)
{
    struct arena *arena = reader_arena(draft->reader);
    const struct report_file *last = draft->maker->last.file;
    struct report_file file = { json_string(draft->meta, "report_file"),
                                json_string(draft->meta, "report_sha256") };

    if (!file.name && !file.sha256)
        return reader_file(draft->reader);
    if (last && text_equal(last->name, file.name) && text_equal(last->sha256, file.sha256))
        return last;
    file = (struct report_file){ arena_strdup(arena, file.name), arena_strdup(arena, file.sha256) };
    return arena_copy(arena, &file, 1, sizeof file);
}

static bool is_of_file(const char *key)
{
    return text_equal(key, "report_file") || text_equal(key, "report_sha256");
}

static const char *meta_of(struct draft *draft, const struct cell *cells, size_t count)
{
    struct buf text = { 0 };
    struct json_writer json = { .out = &text };
    const char *meta = draft->maker->last.meta;

    json_open_object(&json, NULL);
    JSON_EACH (member, draft->meta)
        if (!is_of_file(member->string))
            json_put_item(&json, member->string, member);
    for (const struct cell *cell = cells; cell < cells + count; cell++) {
        if (cell->field || cell_is_absent(cell) || is_of_file(cell->key) ||
            json_member(draft->meta, cell->key))
            continue;
        if (cell->text)
            json_put_string(&json, cell->key, cell->text);
        else
            json_put_item(&json, cell->key, cell->item);
    }
    json_close_object(&json);
    if (!text_equal(text.data, meta))
        meta = text_equal(text.data, "{}") ? NULL
                                           : arena_strdup(reader_arena(draft->reader), text.data);
    buf_release(&text);
    return meta;
}

static bool fill_in(struct draft *draft, struct error *err)
{
    struct row *row = &draft->row;

    row->name = text_or(row->name, row->scenario);
    if (!row->name || !row->metric || isnan(row->value))
        return error_set(err, ERROR_INPUT, "field \"%s\" is missing",
                         !row->name     ? "scenario"
                         : !row->metric ? "metric"
                                        : "value");
    if (row->stddev < 0)
        return error_set(err, ERROR_INPUT, "field \"stddev\" is negative");
    if (row->scenario)
        row->scenario = text_slug(reader_arena(draft->reader), row->scenario);
    row->source = text_or(row->source, "custom");
    row->runtime = text_or(row->runtime, "default");

    double scale = convert_unit(draft);

    if (!draft->states_better && row->better == BETTER_NONE && source_is_free_form(row->source) &&
        !row_is_failure(row))
        row->better = reader_given_direction(draft->reader);
    if ((draft->samples.count || draft->launch_sizes.count) && !add_samples(draft, scale, err))
        return false;
    return (isfinite(row->value) && !isinf(row->stddev)) ||
           error_set(err, ERROR_INPUT, "the value or its deviation is too large");
}

static void share_run_and_host(struct draft *draft)
{
    struct row_maker *maker = draft->maker;
    struct arena *arena = reader_arena(draft->reader);

    /* Equal texts are one pointer here, so equal bytes are enough; padding only costs a copy. */
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison) */
    if (!maker->last.run || memcmp(&draft->run, maker->last.run, sizeof draft->run) != 0)
        maker->last.run = arena_copy(arena, &draft->run, 1, sizeof draft->run);
    if (!maker->last.host || memcmp(&draft->host, maker->last.host, sizeof draft->host) != 0)
        maker->last.host = arena_copy(arena, &draft->host, 1, sizeof draft->host);
    draft->row.run = maker->last.run;
    draft->row.host = maker->last.host;
}

bool draft_complete(struct draft *draft, const struct cell *cells, size_t count, struct error *err)
{
    if (!fill_in(draft, err))
        return false;
    share_run_and_host(draft);
    draft->row.file = file_of(draft);
    if (draft->meta || draft->has_extra_cells)
        draft->row.meta = meta_of(draft, cells, count);
    draft->maker->last = draft->row;
    return true;
}
