#include "ingester/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/platform.h"
#include "base/row_fields.h"
#include "base/utf8.h"
#include "ingester/harvest.h"

struct arena *reader_arena(struct reader *reader)
{
    return reader->reading->harvest->arena;
}

const struct report_file *reader_file(struct reader *reader)
{
    return reader->reading->file;
}

static bool check_name(const char *what, const char *name, struct error *err)
{
    if (name && strnlen(name, ROW_NAME_LIMIT + 1) > ROW_NAME_LIMIT)
        return error_set(err, ERROR_INPUT, "the %s \"%.*s...\" is over the limit of 4 KiB", what,
                         (int)utf8_prefix(name, 40), name);
    return true;
}

static void free_row_block(void *place)
{
    free(*(struct row **)place);
}

/* Growing within the arena would keep every smaller copy of the rows, and double their memory. */
static void push_row(struct harvest *harvest, const struct row *row)
{
    enum { MANY_ROWS = 1024 };
    struct rows *rows = &harvest->out->rows;

    if (rows->count < MANY_ROWS || (rows->count & (rows->count - 1)) != 0) {
        rows_add(harvest->arena, rows, row);
        return;
    }
    if (!harvest->row_block) {
        harvest->row_block = ARENA_NEW(harvest->arena, struct row *);
        arena_defer(harvest->arena, free_row_block, harvest->row_block);
    }

    bool is_in_block = rows->items == *harvest->row_block;

    *harvest->row_block = memory_resize(*harvest->row_block, rows->count * 2, sizeof *row);
    if (!is_in_block)
        memcpy(*harvest->row_block, rows->items, rows->count * sizeof *row);
    rows->items = *harvest->row_block;
    rows->items[rows->count++] = *row;
}

static bool add_row(struct harvest *harvest, const struct row *row, struct error *err)
{
    if (harvest->out->rows.count >= UPLOAD_ROW_LIMIT) {
        error_record(err, ERROR_INPUT, "the input is over the limit of 1,000,000 rows");
        return error_hint(err, "ingest it in several parts");
    }
    if (text_is_empty(row->name))
        return error_set(err, ERROR_INPUT, "a benchmark has no name");
    if (!check_name("name", row->name, err) || !check_name("runtime", row->runtime, err) ||
        !check_name("metric", row->metric, err) || !check_name("scenario", row->scenario, err))
        return false;
    push_row(harvest, row);
    return true;
}

static void add_span(struct reading *reading, size_t first, bool is_benchmark)
{
    struct harvest *harvest = reading->harvest;
    size_t count = harvest->out->rows.count - first;

    if (count)
        *ARENA_PUSH(&harvest->scratch, harvest->spans.items, harvest->spans.count) =
            (struct span){ first, count, reading->document, is_benchmark };
}

static void open_object(struct json_writer *json, struct buf *out)
{
    buf_set_length(out, 0);
    *json = (struct json_writer){ .out = out };
    json_open_object(json, NULL);
}

static void end_benchmark(struct reading *reading)
{
    struct open_benchmark *benchmark = &reading->benchmark;
    struct rows *rows = &reading->harvest->out->rows;

    if (!benchmark->name)
        return;
    if (benchmark->parameter_writer.needs_comma) {
        json_close_object(&benchmark->parameter_writer);
        json_put_encoded(&benchmark->meta_writer, "params", benchmark->parameters.data);
    }
    if (benchmark->meta_writer.needs_comma) {
        json_close_object(&benchmark->meta_writer);

        const char *meta = arena_strdup(reading->harvest->arena, benchmark->meta.data);

        for (size_t i = benchmark->first_row; i < rows->count; i++)
            rows->items[i].meta = meta;
    }
    add_span(reading, benchmark->first_row, true);
    benchmark->name = NULL;
}

static const char *keep_text(struct arena *arena, const char *text, const char *previous)
{
    if (text_is_empty(text))
        return NULL;
    return text_equal(text, previous) ? previous : arena_strdup(arena, text);
}

void reader_begin(struct reader *reader, const char *name)
{
    struct reading *reading = reader->reading;
    struct open_benchmark *benchmark = &reading->benchmark;
    struct arena *arena = reader_arena(reader);
    struct row last = benchmark->pattern;

    end_benchmark(reading);
    benchmark->name = arena_strdup(arena, name ? name : "");
    benchmark->pattern = (struct row){
        .run = provenance_keep(arena, &reader->run, last.run),
        .host = host_keep(arena, &reader->host, last.host),
        .file = reading->file,
        .source = text_or(keep_text(arena, reader->source, last.source), reading->format->source),
        .name = benchmark->name,
        .runtime = text_or(keep_text(arena, reader->runtime, last.runtime), "default"),
        .runtime_version = keep_text(arena, reader->runtime_version, last.runtime_version),
        .benchmark_version = keep_text(arena, reader->benchmark_version, last.benchmark_version),
        .stddev = NAN,
    };
    benchmark->first_row = reading->harvest->out->rows.count;
    benchmark->has_failed = false;
    open_object(&benchmark->meta_writer, &benchmark->meta);
    open_object(&benchmark->parameter_writer, &benchmark->parameters);
}

void reader_parameter(struct reader *reader, const char *name, const char *value)
{
    json_put_string(&reader->reading->benchmark.parameter_writer, name, value);
}

/* The summary's samples, if there is one, must be in the result's arena already. */
static void add_metric(struct reader *reader, const char *metric, double value, const char *unit,
                       enum better better, const struct summary *kept)
{
    struct reading *reading = reader->reading;
    struct row row = reading->benchmark.pattern;

    if (!isfinite(value) || reading->benchmark.has_failed || reading->fault.kind != ERROR_NONE)
        return;
    row.metric = arena_strdup(reader_arena(reader), metric);
    row.unit = keep_text(reader_arena(reader), unit, NULL);
    row.value = value;
    row.better = better;
    if (kept) {
        row.n = kept->n > 0 ? kept->n : 0;
        row.stddev = isfinite(kept->stddev) && kept->stddev >= 0 ? kept->stddev : NAN;
        row.samples = kept->samples;
    }
    add_row(reading->harvest, &row, &reading->fault);
}

void reader_metric(struct reader *reader, const char *metric, double value, const char *unit,
                   enum better better)
{
    add_metric(reader, metric, value, unit, better, NULL);
}

enum better reader_given_direction(struct reader *reader)
{
    return reader->reading->harvest->options->better;
}

void reader_metric_meta(struct reader *reader, const char *meta)
{
    reader->reading->benchmark.pattern.meta = arena_strdup(reader_arena(reader), meta);
}

static struct summary keep_summary(struct reader *reader, const struct summary *summary)
{
    struct summary kept = *summary;
    struct reading *reading = reader->reading;

    for (size_t i = 0; i < kept.samples.count && reading->fault.kind == ERROR_NONE; i++)
        if (!isfinite(kept.samples.values[i]))
            error_record(&reading->fault, ERROR_INPUT,
                         "benchmark \"%s\": sample %zu is not a finite number",
                         reading->benchmark.name, i + 1);
    if (reading->fault.kind == ERROR_NONE)
        kept.samples = samples_keep(reader_arena(reader), summary->samples, 1);
    return kept;
}

void reader_sampled(struct reader *reader, const char *metric, double value, const char *unit,
                    enum better better, const struct summary *summary)
{
    struct summary kept = keep_summary(reader, summary);

    add_metric(reader, metric, value, unit, better, &kept);
}

void reader_timing(struct reader *reader, const struct summary *ns)
{
    struct summary kept = keep_summary(reader, ns);

    add_metric(reader, METRIC_MEDIAN_NS, ns->median, "ns", BETTER_LOWER, &kept);
    add_metric(reader, METRIC_MEAN_NS, ns->mean, "ns", BETTER_LOWER, &kept);
    reader_metric(reader, "stddev_ns", ns->stddev, "ns", BETTER_LOWER);
    reader_metric(reader, "min_ns", ns->min, "ns", BETTER_LOWER);
    reader_metric(reader, "max_ns", ns->max, "ns", BETTER_LOWER);
}

void reader_failure(struct reader *reader, const char *message)
{
    struct open_benchmark *benchmark = &reader->reading->benchmark;

    if (benchmark->has_failed)
        return;
    reader->reading->harvest->out->rows.count = benchmark->first_row;
    reader_metric(reader, METRIC_ERROR, 1, "flag", BETTER_NONE);
    json_put_string(reader->meta, "error", text_or(message, "the harness gave no message"));
    benchmark->has_failed = true;
}

bool reader_row(struct reader *reader, const struct row *row, struct error *err)
{
    struct harvest *harvest = reader->reading->harvest;

    end_benchmark(reader->reading);
    if (!add_row(harvest, row, err))
        return false;

    struct span *last =
        harvest->spans.count ? &harvest->spans.items[harvest->spans.count - 1] : NULL;

    if (last && !last->is_benchmark && last->document == reader->reading->document)
        last->count++;
    else
        add_span(reader->reading, harvest->out->rows.count - 1, false);
    return true;
}

void reader_warn(struct reader *reader, const char *format, ...)
{
    enum { MOST_WARNINGS = 50 };
    struct strings *warnings = &reader->reading->harvest->out->warnings;
    va_list args;

    va_start(args, format);
    const char *text = arena_vprintf(reader->scratch, format, args);

    va_end(args);
    if (warnings->count < MOST_WARNINGS)
        strings_note(reader_arena(reader), warnings, "%s: %s",
                     reader->input ? reader->input->name : reader->reading->name, text);
    else
        strings_note(reader_arena(reader), warnings, "further warnings are left out");
}

bool reader_decline(struct reader *reader)
{
    reader->reading->has_declined = true;
    return false;
}

void reader_commit(struct reader *reader, const struct commit *commit)
{
    struct arena *arena = reader_arena(reader);
    struct commits *commits = &reader->reading->harvest->out->commits;
    struct commit *kept = ARENA_PUSH(arena, commits->items, commits->count);

    *kept = (struct commit){ .sha = arena_strdup(arena, commit->sha),
                             .tree = arena_strdup(arena, commit->tree),
                             .subject = arena_strdup(arena, commit->subject),
                             .committed_at = commit->committed_at,
                             .merged_pr = commit->merged_pr };
    for (size_t i = 0; i < commit->parents.count; i++)
        strings_add(arena, &kept->parents, arena_strdup(arena, commit->parents.items[i]));
}

void reader_export(struct reader *reader, const char *key, int rank)
{
    struct reading *reading = reader->reading;
    struct harvest *harvest = reading->harvest;

    end_benchmark(reading);
    if (harvest->spans.count &&
        harvest->spans.items[harvest->spans.count - 1].document >= reading->document)
        reading->document = harvest->document_count++;
    if (!key)
        return;
    key = arena_printf(&harvest->scratch, "%s %s", text_or(reading->format->source, ""), key);
    *ARENA_PUSH(&harvest->scratch, harvest->claims, harvest->claim_count) =
        (struct export_claim){ key, rank, reading->document };
}

void *reader_state(struct reader *reader, size_t size)
{
    struct reading *reading = reader->reading;

    if (!reading->state)
        reading->state = arena_alloc(&reading->arena, 1, size);
    return reading->state;
}

struct arena *reader_state_arena(struct reader *reader)
{
    return &reader->reading->arena;
}

const char *reader_sibling(struct reader *reader, const char *name)
{
    if (!reader->input || !reader->input->path)
        return NULL;
    return path_join(reader->scratch, path_folder(reader->scratch, reader->input->path), name);
}

bool reader_follow(struct reader *reader, const char *path, struct error *err)
{
    enum { DEEPEST_CHAIN = 16 };
    struct harvest *harvest = reader->reading->harvest;

    end_benchmark(reader->reading);
    if (harvest->depth == DEEPEST_CHAIN)
        return error_set(err, ERROR_INPUT, "files point to files more than %d deep", DEEPEST_CHAIN);
    harvest->depth++;

    bool ok = harvest_file(harvest, path, err) == READ_DONE;

    harvest->depth--;
    return ok;
}

void reader_system(struct reader *reader, const char *os, const char *arch)
{
    struct host *host = &reader->host;

    host->os_platform = text_or(platform_named_in(reader->scratch, os), host->os_platform);
    host->os_type = text_or(system_named_in(reader->scratch, os), host->os_type);
    host->os_arch = text_or(architecture_named_in(reader->scratch, arch), host->os_arch);
}

struct reader *reading_start(struct reading *reading, struct arena *scratch, const struct input *in)
{
    reading->document = reading->harvest->document_count++;
    reading->reader = (struct reader){
        .scratch = scratch, .input = in, .meta = &reading->benchmark.meta_writer, .reading = reading
    };
    return &reading->reader;
}

bool reading_stop(struct reading *reading, bool ok, struct error *err)
{
    if (ok && reading->fault.kind != ERROR_NONE) {
        *err = reading->fault;
        reading->fault = (struct error){ 0 };
        return false;
    }
    if (ok)
        end_benchmark(reading);
    return ok;
}

void reading_release(struct reading *reading)
{
    buf_release(&reading->benchmark.meta);
    buf_release(&reading->benchmark.parameters);
    error_clear(&reading->fault);
    arena_release(&reading->arena);
}
