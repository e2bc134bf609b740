#include "report/gate/runtimes.h"

#include "base/escape.h"
#include "base/json_writer.h"
#include "base/number.h"
#include "base/table.h"
#include "report/gate/phrases.h"
#include "report/gate/report.h"

enum { NAME_COLUMNS = 70, COLUMNS = 6 };

/* The better runtime, or NULL where the interval leaves that open. */
static const char *winner_of(const struct runtime_comparison *comparison,
                             const struct matchup *matchup)
{
    bool head_is_higher = matchup->finding.ci_low > 1;

    if (matchup->better == BETTER_NONE || !(head_is_higher || matchup->finding.ci_high < 1))
        return NULL;
    return head_is_higher == (matchup->better == BETTER_HIGHER) ? comparison->head
                                                                : comparison->base;
}

static const char *summary_of(struct arena *arena, const struct runtime_comparison *comparison)
{
    const struct matchup *mean = &comparison->mean;
    const char *winner = winner_of(comparison, mean);

    if (comparison->averaged == 0)
        return arena_printf(arena, "%s over %s: no time or throughput to average", comparison->head,
                            comparison->base);
    return arena_printf(arena, "%s over %s: geometric mean %s (%s) of %zu series; %s is %s",
                        comparison->head, comparison->base,
                        phrase_ratio(arena, mean->finding.ratio),
                        phrase_interval(arena, &mean->finding), comparison->averaged,
                        text_or(winner, "neither"), winner ? "better" : "clearly better");
}

/* The headings, then a line for each matchup, with COLUMNS cells to the line. */
static struct strings cells_of(struct arena *arena, const struct runtime_comparison *comparison)
{
    const char *headings[COLUMNS] = { "benchmark", comparison->base, comparison->head,
                                      "ratio",     "interval",       "better" };
    struct distinctions distinctions = { 0 };
    struct strings cells = { 0 };

    for (size_t i = 0; i < COLUMNS; i++)
        strings_add(arena, &cells, headings[i]);
    for (size_t i = 0; i < comparison->count; i++) {
        const struct row *row = comparison->matchups[i].row;

        distinctions.source |= !text_equal(row->source, comparison->matchups->row->source);
        distinctions.metric |= !text_equal(row->metric, comparison->matchups->row->metric);
    }
    for (size_t i = 0; i < comparison->count; i++) {
        const struct matchup *matchup = &comparison->matchups[i];
        const char *line[COLUMNS] = {
            phrase_series(arena, matchup->row, &distinctions, NAME_COLUMNS),
            number_with_unit(arena, matchup->finding.base, matchup->row->unit),
            number_with_unit(arena, matchup->finding.head, matchup->row->unit),
            phrase_ratio(arena, matchup->finding.ratio),
            phrase_interval(arena, &matchup->finding),
            text_or(winner_of(comparison, matchup), "-"),
        };

        for (size_t k = 0; k < COLUMNS; k++)
            strings_add(arena, &cells, line[k]);
    }
    return cells;
}

static struct strings footnotes_of(struct arena *arena, const struct runtime_comparison *comparison)
{
    struct strings lines = { 0 };

    for (size_t i = 0; i < comparison->leftover_count; i++)
        strings_add(arena, &lines,
                    arena_printf(arena, "not compared: %s (%s)", comparison->leftovers[i].row->name,
                                 comparison->leftovers[i].reason));
    for (size_t i = 0; i < comparison->notes.count; i++)
        strings_add(arena, &lines, arena_printf(arena, "note: %s", comparison->notes.items[i]));
    return lines;
}

void report_runtimes_text(const struct runtime_comparison *comparison, bool coloured,
                          struct buf *out)
{
    struct arena arena = { 0 };
    struct table table = { &arena, COLUMNS, "lrrrrl", .coloured = coloured };
    struct strings cells = cells_of(&arena, comparison);
    struct strings footnotes = footnotes_of(&arena, comparison);

    colour_add(out, coloured, COLOUR_BOLD, summary_of(&arena, comparison));
    buf_add(out, "\n\n");
    for (size_t i = 0; i < cells.count; i++)
        table_add_coloured(&table, cells.items[i], i < COLUMNS ? COLOUR_DIM : COLOUR_NONE);
    table_render(&table, out);
    for (size_t i = 0; i < footnotes.count; i++)
        buf_printf(out, "%s%s\n", i ? "" : "\n", terminal_text(&arena, footnotes.items[i]));
    arena_release(&arena);
}

void report_runtimes_markdown(const struct runtime_comparison *comparison, struct buf *out)
{
    struct arena arena = { 0 };
    struct strings cells = cells_of(&arena, comparison);
    struct strings footnotes = footnotes_of(&arena, comparison);

    buf_add(out, "### ");
    escape_markdown(out, summary_of(&arena, comparison));
    buf_add(out, "\n\n");
    for (size_t i = 0; i < cells.count; i++) {
        buf_add(out, "| ");
        escape_markdown(out, cells.items[i]);
        buf_add(out, (i + 1) % COLUMNS ? " " : " |\n");
        if (i + 1 == COLUMNS)
            buf_add(out, "|---|--:|--:|--:|--:|---|\n");
    }
    for (size_t i = 0; i < footnotes.count; i++) {
        buf_add(out, i ? "- " : "\n- ");
        escape_markdown(out, footnotes.items[i]);
        buf_add_char(out, '\n');
    }
    arena_release(&arena);
}

static void put_ratio(struct json_writer *json, const struct runtime_comparison *comparison,
                      const struct matchup *matchup)
{
    json_put_number(json, "ratio", matchup->finding.ratio);
    json_put_number(json, "ratio_sd", matchup->finding.ratio_sd);
    json_put_number(json, "ci_low", matchup->finding.ci_low);
    json_put_number(json, "ci_high", matchup->finding.ci_high);
    json_put_string(json, "better", better_name(matchup->better));
    json_put_string(json, "better_runtime", winner_of(comparison, matchup));
}

static void open_benchmark(struct json_writer *json, const struct row *row)
{
    json_open_object(json, NULL);
    json_put_string(json, "source", row->source);
    json_put_string(json, "scenario", row->scenario);
    json_put_string(json, "name", row->name);
}

static void put_matchup(struct json_writer *json, const struct runtime_comparison *comparison,
                        const struct matchup *matchup)
{
    open_benchmark(json, matchup->row);
    json_put_string(json, "metric", matchup->row->metric);
    json_put_string(json, "unit", matchup->row->unit);
    json_put_number(json, "base", matchup->finding.base);
    json_put_number(json, "head", matchup->finding.head);
    put_ratio(json, comparison, matchup);
    json_put_integer(json, "base_runs", (int64_t)matchup->finding.base_runs);
    json_put_integer(json, "head_runs", (int64_t)matchup->finding.head_runs);
    json_close_object(json);
}

void report_runtimes_json(const struct runtime_comparison *comparison, struct buf *out)
{
    struct arena arena = { 0 };
    struct json_writer json = { .out = out, .indented = true };

    json_open_object(&json, NULL);
    json_put_integer(&json, "schema_version", REPORT_SCHEMA_VERSION);
    json_put_string(&json, "base_runtime", comparison->base);
    json_put_string(&json, "head_runtime", comparison->head);
    json_put_string(&json, "summary", summary_of(&arena, comparison));
    json_open_object(&json, "geometric_mean");
    put_ratio(&json, comparison, &comparison->mean);
    json_put_integer(&json, "count", (int64_t)comparison->averaged);
    json_close_object(&json);
    json_open_array(&json, "results");
    for (size_t i = 0; i < comparison->count; i++)
        put_matchup(&json, comparison, &comparison->matchups[i]);
    json_close_array(&json);
    json_open_array(&json, "not_compared");
    for (size_t i = 0; i < comparison->leftover_count; i++) {
        const struct leftover *leftover = &comparison->leftovers[i];

        open_benchmark(&json, leftover->row);
        json_put_string(&json, "runtime", leftover->row->runtime);
        json_put_bool(&json, "failed", row_is_failure(leftover->row));
        json_put_string(&json, "reason", leftover->reason);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_put_strings(&json, "notes", &comparison->notes);
    json_close_object(&json);
    buf_add_char(out, '\n');
    arena_release(&arena);
}
