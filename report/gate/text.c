#include "report/gate/report.h"

#include "base/escape.h"
#include "base/number.h"
#include "base/table.h"
#include "report/gate/phrases.h"

/* An unchanged series that looks this much worse is shown with its reason. */
#define SURPRISING_RATIO 1.1

enum { NAME_COLUMNS = 70, MOST_QUIET_ROWS = 30 };

static enum colour colour_of(const struct result *result)
{
    static const enum colour colours[STATUS_COUNT] = {
        [STATUS_FAILED] = COLOUR_RED,     [STATUS_REGRESSED] = COLOUR_RED,
        [STATUS_SUSPECT] = COLOUR_YELLOW, [STATUS_MISSING] = COLOUR_YELLOW,
        [STATUS_IMPROVED] = COLOUR_GREEN,
    };
    enum colour colour = colours[result->finding.status];

    return colour == COLOUR_RED && result->warn_only ? COLOUR_YELLOW : colour;
}

static void add_headings(struct table *table, const char *const *headings)
{
    for (size_t i = 0; i < table->columns; i++)
        table_add_coloured(table, headings[i], COLOUR_DIM);
}

static void add_result(struct table *table, const struct result *result,
                       const struct distinctions *distinctions, bool with_reason)
{
    struct arena *arena = table->arena;
    const struct finding *finding = &result->finding;

    table_add_coloured(table, phrase_status(arena, result), colour_of(result));
    table_add(table, phrase_series(arena, result->row, distinctions, NAME_COLUMNS));
    table_add(table, number_with_unit(arena, finding->base, result->row->unit));
    table_add(table, number_with_unit(arena, finding->head, result->row->unit));
    table_add_coloured(table, phrase_ratio(arena, finding->ratio), colour_of(result));
    table_add(table, phrase_interval(arena, finding));
    table_add(table, phrase_runs(arena, result));
    table_add(table, phrase_samples(arena, result));
    if (with_reason)
        table_add_remark(table, phrase_reason(arena, result));
    for (size_t i = 0; i < result->leads.count; i++)
        table_add_remark(table, result->leads.items[i]);
}

static void add_results(struct arena *arena, const struct verdict *verdict, bool coloured,
                        bool everything, struct buf *out)
{
    static const char *const headings[] = { "status", "benchmark", "base", "head",
                                            "ratio",  "interval",  "runs", "samples" };
    struct table table = {
        .arena = arena, .columns = COUNT_OF(headings), .alignment = "llrrrlrr", .coloured = coloured
    };
    struct distinctions distinctions = distinctions_of(verdict);
    size_t shown[STATUS_COUNT] = { 0 };
    const char *last_reason = NULL;

    add_headings(&table, headings);
    for (size_t i = 0; i < verdict->count; i++) {
        const struct result *result = &verdict->results[i];
        enum status status = result->finding.status;
        bool is_quiet = status >= STATUS_NEW || status == STATUS_MISSING;
        bool is_news =
            (status != STATUS_UNCHANGED || result_worsening(result) > SURPRISING_RATIO) &&
            !(is_quiet && text_equal(result->finding.reason, last_reason));

        if (is_quiet && !everything && shown[status] == MOST_QUIET_ROWS)
            continue;
        add_result(&table, result, &distinctions, everything || is_news);
        last_reason = result->finding.reason;
        shown[status]++;
    }
    buf_add_char(out, '\n');
    table_render(&table, out);
    for (enum status status = 0; status < STATUS_COUNT; status++)
        if (shown[status] < verdict->by_status[status])
            buf_printf(out, "and %zu more %s; --all shows them\n",
                       verdict->by_status[status] - shown[status], status_name(status));
}

static void add_asides(struct arena *arena, const struct verdict *verdict, bool coloured,
                       struct buf *out)
{
    static const char *const headings[] = { "not gated", "metric", "base", "head", "ratio" };
    struct table table = {
        .arena = arena, .columns = COUNT_OF(headings), .alignment = "llrrr", .coloured = coloured
    };
    struct distinctions distinctions = distinctions_of(verdict);

    distinctions.metric = false;
    add_headings(&table, headings);
    for (size_t i = 0; i < verdict->aside_count; i++) {
        const struct row *base = verdict->asides[i].base;
        const struct row *head = verdict->asides[i].head;

        table_add(&table, phrase_series(arena, head, &distinctions, NAME_COLUMNS));
        table_add(&table, head->metric);
        table_add(&table, base ? number_with_unit(arena, base->value, head->unit) : "-");
        table_add(&table, number_with_unit(arena, head->value, head->unit));
        table_add(&table,
                  base && base->value > 0 ? phrase_ratio(arena, head->value / base->value) : "-");
    }
    buf_add_char(out, '\n');
    table_render(&table, out);
}

static void add_line(struct buf *out, const char *label, const char *text)
{
    buf_printf(out, "%s: ", label);
    escape_terminal(out, text);
    buf_add_char(out, '\n');
}

void report_text(const struct verdict *verdict, bool coloured, bool everything, struct buf *out)
{
    static const enum colour colours[] = { COLOUR_GREEN, COLOUR_RED, COLOUR_YELLOW, COLOUR_YELLOW };
    struct arena arena = { 0 };
    struct strings notes = phrase_notes(&arena, verdict);

    colour_add(out, coloured, colours[verdict->outcome], outcome_name(verdict->outcome));
    add_line(out, "", verdict_sentence(&arena, verdict));
    if (verdict->count)
        add_results(&arena, verdict, coloured, everything, out);
    if (verdict->aside_count && (everything || !verdict->count))
        add_asides(&arena, verdict, coloured, out);
    else if (verdict->aside_count)
        buf_printf(out, "and %zu metric%s not gated; --all shows %s\n", verdict->aside_count,
                   text_plural(verdict->aside_count), verdict->aside_count == 1 ? "it" : "them");
    buf_add_char(out, '\n');
    add_line(out, "base", phrase_side(&arena, &verdict->base));
    add_line(out, "head", phrase_side(&arena, &verdict->head));
    for (size_t i = 0; i < notes.count; i++)
        add_line(out, "note", notes.items[i]);
    if (verdict->next_step)
        add_line(out, "next", verdict->next_step);
    arena_release(&arena);
}
