#include <math.h>

#include "base/number.h"
#include "base/table.h"
#include "base/timestamp.h"
#include "report/gate/report.h"
#include "report/gate/survey.h"

enum { NAME_COLUMNS = 70 };

struct distinctions distinctions_of_traces(const struct traces *traces)
{
    struct distinctions found = { 0 };

    for (size_t i = 1; i < traces->count; i++) {
        const struct row *first = traces->items[0].row;
        const struct row *row = traces->items[i].row;

        found.source |= !text_equal(row->source, first->source);
        found.runtime |= !text_equal(row->runtime, first->runtime);
        found.metric |= !text_equal(row->metric, first->metric);
        found.host |= !text_equal(row->host->label, first->host->label);
    }
    return found;
}

const char *phrase_commit(struct arena *arena, const struct provenance *run)
{
    return run->sha ? phrase_sha(arena, run->sha) : text_or(run->run_id, "-");
}

const char *phrase_day(struct arena *arena, const struct provenance *run)
{
    return run->run_at ? arena_strndup(arena, timestamp_text(arena, run->run_at), 10) : "-";
}

static const char *kind_of(const struct change *change)
{
    return change->is_drift ? "drift" : "step";
}

/* NULL for a metric that has no direction. */
static const char *direction_of(const struct change *change)
{
    if (change->trace->treatment.better == BETTER_NONE)
        return NULL;
    return change->is_worse ? "worse" : "better";
}

const char *phrase_change(struct arena *arena, const struct change *change)
{
    struct strings remarks = { 0 };
    const char *unit = change->trace->row->unit;
    const char *size =
        isfinite(change->ratio)
            ? phrase_ratio(arena, change->ratio)
            : arena_printf(arena, "from %s to %s", number_with_unit(arena, change->before, unit),
                           number_with_unit(arena, change->after, unit));

    if (direction_of(change))
        strings_add(arena, &remarks, direction_of(change));
    if (change->is_drift)
        strings_note(arena, &remarks, "until %s", phrase_commit(arena, change->to->run));
    if (change->with_suite)
        strings_add(arena, &remarks, "with the whole suite");
    if (remarks.count == 0)
        return arena_printf(arena, "%s %s", kind_of(change), size);
    return arena_printf(arena, "%s %s (%s)", kind_of(change), size,
                        strings_join(arena, &remarks, ", "));
}

struct strings phrase_coincidences(struct arena *arena, const struct change *change)
{
    struct strings clauses = { 0 };

    for (size_t i = 0; i < change->coincidences.count; i++) {
        const struct coincidence *coincidence = &change->coincidences.items[i];

        strings_note(arena, &clauses, "coincides with a change of %s: %s → %s", coincidence->title,
                     coincidence->before, coincidence->after);
    }
    return clauses;
}

const char *phrase_subject(struct arena *arena, const struct change *change,
                           const struct distinctions *distinctions)
{
    struct row named = *change->trace->row;

    if (change->member_count)
        named.name = arena_printf(arena, "whole suite: %zu of %zu series", change->member_count,
                                  change->suite_size);
    return phrase_series(arena, &named, distinctions, NAME_COLUMNS);
}

static void add_change_row(struct table *table, const struct change *change,
                           const struct distinctions *distinctions)
{
    struct arena *arena = table->arena;
    const char *unit = change->trace->row->unit;
    struct finding range = { .ci_low = change->ci_low, .ci_high = change->ci_high };
    struct strings coincidences = phrase_coincidences(arena, change);

    table_add(table, phrase_commit(arena, change->at->run));
    table_add(table, phrase_day(arena, change->at->run));
    table_add(table, kind_of(change));
    table_add_coloured(table, direction_of(change), change->is_worse ? COLOUR_RED : COLOUR_GREEN);
    table_add(table, phrase_ratio(arena, change->ratio));
    table_add(table, phrase_interval(arena, &range));
    table_add(table, number_with_unit(arena, change->before, unit));
    table_add(table, number_with_unit(arena, change->after, unit));
    table_add(table, arena_printf(arena, "%s..%s", phrase_commit(arena, change->from->run),
                                  phrase_commit(arena, change->to->run)));
    table_add(table, phrase_subject(arena, change, distinctions));
    for (size_t i = 0; i < coincidences.count; i++)
        table_add_remark(table, coincidences.items[i]);
}

void report_changes_text(const struct survey *survey, bool coloured, struct buf *out)
{
    static const char *const headings[] = { "commit",   "date",   "kind",  "",      "ratio",
                                            "interval", "before", "after", "range", "series" };
    struct arena arena = { 0 };
    struct table table = { &arena, COUNT_OF(headings), "llllrrrrll", .coloured = coloured };
    struct distinctions distinctions = distinctions_of_traces(&survey->traces);
    size_t count = survey->changes.count;

    buf_printf(out, "%s change%s in %zu series over %zu commit%s\n",
               count ? arena_printf(&arena, "%zu", count) : "no", text_plural(count),
               survey->traces.count, survey->traces.moment_count,
               text_plural(survey->traces.moment_count));
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_add_coloured(&table, headings[i], COLOUR_DIM);
    for (size_t i = 0; i < count; i++)
        add_change_row(&table, &survey->changes.items[i], &distinctions);
    if (count) {
        buf_add_char(out, '\n');
        table_render(&table, out);
    }
    arena_release(&arena);
}

void put_trace_fields(struct json_writer *json, const struct trace *trace)
{
    const struct row *row = trace->row;
    const char *const fields[][2] = {
        { "source", row->source },
        { "scenario", row->scenario },
        { "name", row->name },
        { "runtime", row->runtime },
        { "metric", row->metric },
        { "unit", row->unit },
        { "better", better_name(trace->treatment.better) },
        { "benchmark_version", row->benchmark_version },
        { "host", row->host->label },
    };

    for (size_t i = 0; i < COUNT_OF(fields); i++)
        json_put_string(json, fields[i][0], fields[i][1]);
}

void put_change_fields(struct json_writer *json, const struct change *change)
{
    struct arena arena = { 0 };

    json_put_string(json, "scope", change->member_count || change->with_suite ? "suite" : "series");
    json_put_string(json, "kind", kind_of(change));
    json_put_string(json, "direction", direction_of(change));
    json_put_number(json, "before", change->before);
    json_put_number(json, "after", change->after);
    json_put_number(json, "ratio", change->ratio);
    json_put_number(json, "ci_low", change->ci_low);
    json_put_number(json, "ci_high", change->ci_high);
    json_put_string(json, "sha", change->at->run->sha);
    json_put_string(json, "run_id", change->at->run->run_id);
    json_put_string(json, "run_at", timestamp_text(&arena, change->at->run->run_at));
    json_put_string(json, "from_sha", change->from->run->sha);
    json_put_string(json, "to_sha", change->to->run->sha);
    json_put_integer(json, "commits", (int64_t)change->commit_count);
    json_open_array(json, "coincides_with");
    for (size_t i = 0; i < change->coincidences.count; i++) {
        json_open_object(json, NULL);
        json_put_string(json, "field", change->coincidences.items[i].field);
        json_put_string(json, "before", change->coincidences.items[i].before);
        json_put_string(json, "after", change->coincidences.items[i].after);
        json_close_object(json);
    }
    json_close_array(json);
    arena_release(&arena);
}

static void put_change(struct json_writer *json, const struct change *change)
{
    struct trace subject = *change->trace;
    struct row suite = { .source = subject.row->source,
                         .runtime = subject.row->runtime,
                         .host = subject.row->host };

    if (change->member_count)
        subject = (struct trace){ .row = &suite };
    json_open_object(json, NULL);
    put_trace_fields(json, &subject);
    put_change_fields(json, change);
    json_open_array(json, "members");
    for (size_t i = 0; i < change->member_count; i++)
        json_put_string(json, NULL, change->members[i]->row->name);
    json_close_array(json);
    json_close_object(json);
}

void report_changes_json(const struct survey *survey, struct buf *out)
{
    struct json_writer json = { .out = out, .indented = true };

    json_open_object(&json, NULL);
    json_put_integer(&json, "schema_version", REPORT_SCHEMA_VERSION);
    json_put_integer(&json, "series_count", (int64_t)survey->traces.count);
    json_put_integer(&json, "commit_count", (int64_t)survey->traces.moment_count);
    json_open_array(&json, "changes");
    for (size_t i = 0; i < survey->changes.count; i++)
        put_change(&json, &survey->changes.items[i]);
    json_close_array(&json);
    json_close_object(&json);
    buf_add_char(out, '\n');
}
