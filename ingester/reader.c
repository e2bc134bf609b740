#include "ingester/reader.h"

#include <math.h>

#include "base/platform.h"
#include "base/row_fields.h"
#include "ingester/ingestion.h"
#include "ingester/log_prefix.h"

struct arena *reader_arena(struct reader *reader)
{
    return reader->parser->ingestion->arena;
}

const struct report_file *reader_file(struct reader *reader)
{
    return reader->parser->file;
}

static void add_span(struct parser *parser, size_t first, bool is_benchmark)
{
    struct ingestion *ingestion = parser->ingestion;
    size_t count = ingestion->out->rows.count - first;

    if (count)
        *ARENA_PUSH(&ingestion->scratch, ingestion->spans.items, ingestion->spans.count) =
            (struct span){ first,        count,          parser->document,
                           is_benchmark, parser->report, parser->benchmark.former };
    parser->benchmark.former = (struct former){ 0 };
}

/* A name in a text may start with a time, which earlier releases took for a log's and cut off. */
static struct former former_if_timed(struct parser *parser, const char *name)
{
    const char *rest = after_timestamp(name);

    if (rest == name || !parser->format->parse_text)
        return (struct former){ 0 };
    return (struct former){ .name = text_trim(&parser->ingestion->scratch, rest) };
}

static void note_roundings(struct parser *parser)
{
    struct open_benchmark *benchmark = &parser->benchmark;
    struct buf step = { 0 };

    for (size_t i = 0; !benchmark->has_failed && i < benchmark->rounding_count; i++) {
        if (!(benchmark->roundings[i] > 0 && isfinite(benchmark->roundings[i])))
            continue;

        struct row *row = &parser->ingestion->out->rows.items[benchmark->first_row + i];

        buf_set_length(&step, 0);
        buf_printf(&step, "%.12g", benchmark->roundings[i]);
        row->meta = meta_with(parser->ingestion->arena, row->meta, META_ROUNDED_TO, step.data);
    }
    buf_release(&step);
}

static void open_object(struct json_writer *json, struct buf *out)
{
    buf_set_length(out, 0);
    *json = (struct json_writer){ .out = out };
    json_open_object(json, NULL);
}

void parser_end_benchmark(struct parser *parser)
{
    struct open_benchmark *benchmark = &parser->benchmark;
    struct rows *rows = &parser->ingestion->out->rows;

    if (!benchmark->name)
        return;
    if (benchmark->parameter_writer.needs_comma) {
        json_close_object(&benchmark->parameter_writer);
        json_put_encoded(&benchmark->meta_writer, "params", benchmark->parameters.data);
    }
    if (benchmark->meta_writer.needs_comma) {
        json_close_object(&benchmark->meta_writer);

        const char *meta = arena_strdup(parser->ingestion->arena, benchmark->meta.data);

        for (size_t i = benchmark->first_row; i < rows->count; i++)
            rows->items[i].meta = meta;
    }
    note_roundings(parser);
    add_span(parser, benchmark->first_row, true);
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
    struct parser *parser = reader->parser;
    struct open_benchmark *benchmark = &parser->benchmark;
    struct arena *arena = reader_arena(reader);
    struct row last = benchmark->pattern;

    parser_end_benchmark(parser);
    benchmark->name = arena_strdup(arena, name ? name : "");
    benchmark->pattern = (struct row){
        .run = provenance_keep(arena, &reader->run, last.run),
        .host = host_keep(arena, &reader->host, last.host),
        .file = parser->file,
        .source = text_or(keep_text(arena, reader->source, last.source), parser->format->source),
        .name = benchmark->name,
        .runtime = text_or(keep_text(arena, reader->runtime, last.runtime), "default"),
        .runtime_version = keep_text(arena, reader->runtime_version, last.runtime_version),
        .benchmark_version = keep_text(arena, reader->benchmark_version, last.benchmark_version),
        .stddev = NAN,
    };
    benchmark->first_row = parser->ingestion->out->rows.count;
    benchmark->has_failed = false;
    benchmark->former = former_if_timed(parser, benchmark->name);
    benchmark->roundings = NULL;
    benchmark->rounding_count = 0;
    reader->rounded_to = 0;
    open_object(&benchmark->meta_writer, &benchmark->meta);
    open_object(&benchmark->parameter_writer, &benchmark->parameters);
}

void reader_formerly(struct reader *reader, const char *name, const char *runtime, bool was_split)
{
    struct arena *arena = &reader->parser->ingestion->scratch;
    struct former *former = &reader->parser->benchmark.former;

    if (name)
        former->name = arena_strdup(arena, after_timestamp(name));
    former->runtime = arena_strdup(arena, runtime);
    former->was_split = was_split;
}

void reader_report(struct reader *reader, const char *program)
{
    struct ingestion *ingestion = reader->parser->ingestion;

    parser_end_benchmark(reader->parser);
    reader->parser->report =
        (struct report){ .number = ingestion->report_count++,
                         .program = arena_strdup(&ingestion->scratch, program) };
}

void reader_titled_report(struct reader *reader, const char *title)
{
    reader_report(reader, NULL);
    reader->parser->report.title = arena_strdup(&reader->parser->ingestion->scratch, title);
}

void reader_parameter(struct reader *reader, const char *name, const char *value)
{
    json_put_string(&reader->parser->benchmark.parameter_writer, name, value);
}

/* The summary's samples, if there is one, must be in the result's arena already. */
static void add_metric(struct reader *reader, const char *metric, double value, const char *unit,
                       enum better better, const struct summary *kept)
{
    struct parser *parser = reader->parser;
    struct row row = parser->benchmark.pattern;

    if (!isfinite(value) || parser->benchmark.has_failed || parser->fault.kind != ERROR_NONE)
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
    if (!ingestion_add_row(parser->ingestion, &row, &parser->fault) || reader->rounded_to == 0)
        return;

    struct open_benchmark *benchmark = &parser->benchmark;

    while (benchmark->first_row + benchmark->rounding_count < parser->ingestion->out->rows.count)
        *ARENA_PUSH(&parser->arena, benchmark->roundings, benchmark->rounding_count) = 0;
    benchmark->roundings[benchmark->rounding_count - 1] = reader->rounded_to;
}

void reader_metric(struct reader *reader, const char *metric, double value, const char *unit,
                   enum better better)
{
    add_metric(reader, metric, value, unit, better, NULL);
}

enum better reader_given_direction(struct reader *reader)
{
    return reader->parser->ingestion->options->better;
}

void reader_metric_meta(struct reader *reader, const char *meta)
{
    reader->parser->benchmark.pattern.meta = arena_strdup(reader_arena(reader), meta);
}

static struct summary keep_summary(struct reader *reader, const struct summary *summary)
{
    struct summary kept = *summary;
    struct parser *parser = reader->parser;

    for (size_t i = 0; i < kept.samples.count && parser->fault.kind == ERROR_NONE; i++)
        if (!isfinite(kept.samples.values[i]))
            error_record(&parser->fault, ERROR_INPUT,
                         "benchmark \"%s\": sample %zu is not a finite number",
                         parser->benchmark.name, i + 1);
    if (parser->fault.kind == ERROR_NONE)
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
    struct open_benchmark *benchmark = &reader->parser->benchmark;

    if (benchmark->has_failed)
        return;
    reader->parser->ingestion->out->rows.count = benchmark->first_row;
    reader_metric(reader, METRIC_ERROR, 1, "flag", BETTER_NONE);
    json_put_string(reader->meta, "error", text_or(message, "the harness gave no message"));
    benchmark->has_failed = true;
}

bool reader_row(struct reader *reader, const struct row *row, struct error *err)
{
    struct ingestion *ingestion = reader->parser->ingestion;

    parser_end_benchmark(reader->parser);
    if (!ingestion_add_row(ingestion, row, err))
        return false;

    struct span *last =
        ingestion->spans.count ? &ingestion->spans.items[ingestion->spans.count - 1] : NULL;

    reader->parser->benchmark.former = former_if_timed(reader->parser, row->name);
    if (last && !last->is_benchmark && last->document == reader->parser->document &&
        !last->former.name && !reader->parser->benchmark.former.name)
        last->count++;
    else
        add_span(reader->parser, ingestion->out->rows.count - 1, false);
    return true;
}

void reader_warn(struct reader *reader, const char *format, ...)
{
    enum { MOST_WARNINGS = 50 };
    struct strings *warnings = &reader->parser->ingestion->out->warnings;
    va_list args;

    va_start(args, format);
    const char *text = arena_vprintf(reader->scratch, format, args);

    va_end(args);
    if (warnings->count < MOST_WARNINGS)
        strings_note(reader_arena(reader), warnings, "%s: %s",
                     reader->input ? reader->input->name : reader->parser->name, text);
    else
        strings_note(reader_arena(reader), warnings, "further warnings are left out");
}

bool reader_decline(struct reader *reader)
{
    reader->parser->has_declined = true;
    return false;
}

void reader_commit(struct reader *reader, const struct commit *commit)
{
    struct arena *arena = reader_arena(reader);
    struct commits *commits = &reader->parser->ingestion->out->commits;
    struct commit *kept = ARENA_PUSH(arena, commits->items, commits->count);

    *kept = (struct commit){ .sha = arena_strdup(arena, commit->sha),
                             .tree = arena_strdup(arena, commit->tree),
                             .subject = arena_strdup(arena, commit->subject),
                             .committed_at = commit->committed_at,
                             .merged_pr = commit->merged_pr };
    for (size_t i = 0; i < commit->parents.count; i++)
        strings_add(arena, &kept->parents, arena_strdup(arena, commit->parents.items[i]));
}

void *reader_state(struct reader *reader, size_t size)
{
    struct parser *parser = reader->parser;

    if (!parser->state)
        parser->state = arena_alloc(&parser->arena, 1, size);
    return parser->state;
}

struct arena *reader_state_arena(struct reader *reader)
{
    return &reader->parser->arena;
}

void reader_system(struct reader *reader, const char *os, const char *arch)
{
    struct host *host = &reader->host;

    host->os_platform = text_or(platform_named_in(reader->scratch, os), host->os_platform);
    host->os_type = text_or(system_named_in(reader->scratch, os), host->os_type);
    host->os_arch = text_or(architecture_named_in(reader->scratch, arch), host->os_arch);
}

struct reader *parser_start(struct parser *parser, struct arena *scratch, const struct input *in)
{
    parser->document = parser->ingestion->document_count++;
    parser->report = (struct report){ .number = parser->ingestion->report_count++ };
    parser->reader = (struct reader){
        .scratch = scratch, .input = in, .meta = &parser->benchmark.meta_writer, .parser = parser
    };
    return &parser->reader;
}

bool parser_stop(struct parser *parser, bool ok, struct error *err)
{
    if (ok && parser->fault.kind != ERROR_NONE) {
        *err = parser->fault;
        parser->fault = (struct error){ 0 };
        return false;
    }
    if (ok)
        parser_end_benchmark(parser);
    return ok;
}

void parser_release(struct parser *parser)
{
    buf_release(&parser->benchmark.meta);
    buf_release(&parser->benchmark.parameters);
    error_clear(&parser->fault);
    arena_release(&parser->arena);
}
