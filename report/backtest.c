#include "report/backtest.h"

#include <math.h>

#include "report/labels.h"

static const char *percentage(struct arena *arena, double share)
{
    return isfinite(share) ? arena_printf(arena, "%.1f%%", 100 * share) : "-";
}

static void add_summary(struct node *parent, const struct backtest *backtest)
{
    struct arena *arena = parent->document->arena;
    double commits = (double)backtest->commits;

    add_sentence(parent,
                 "Replayed %zu commit%s and %zu series, without acceptances. Older commits were "
                 "only a baseline.",
                 backtest->commits, text_plural(backtest->commits), backtest->series_count);
    add_sentence(
        parent, "The gate would have failed %zu (%s)%s and asked for a re-run of %zu (%s).",
        backtest->failed, percentage(arena, (double)backtest->failed / commits),
        backtest->failed ? arena_printf(arena, ", %zu of them for a change that did not last,",
                                        backtest->failed_in_vain)
                         : "",
        backtest->inconclusive, percentage(arena, (double)backtest->inconclusive / commits));
}

static void add_stop(struct node *row, const struct stop *stop, const struct label_fields *fields)
{
    static const char *const afterwards[] = { [HINDSIGHT_UNKNOWN] = "-",
                                              [HINDSIGHT_LASTED] = "lasted",
                                              [HINDSIGHT_PASSED] = "did not last" };
    struct arena *arena = row->document->arena;
    const struct flag *worst = stop->flag_count > 0 ? stop->flags : NULL;
    enum status status = worst ? worst->finding.status : STATUS_MISSING;

    link_commit(add_cell(row, NULL), stop->run);
    add_cell(row, day_text(arena, stop->run));
    add_cell(row, outcome_name(stop->outcome))->tone =
        stop->outcome == OUTCOME_FAIL ? TONE_BAD : TONE_WARNING;

    struct node *series =
        worst ? add_series_cell(row, worst->row, fields) : add_cell(row, "most of a job");

    if (stop->flag_count > 1)
        add_span(series, TONE_PLAIN, arena_printf(arena, " and %zu more", stop->flag_count - 1));
    add_cell(row, worst && isfinite(worst->finding.ratio) ? ratio_text(arena, worst->finding.ratio)
                                                          : status_name(status));
    add_cell(row, afterwards[worst ? worst->hindsight : HINDSIGHT_UNKNOWN]);
}

static void add_series(struct node *row, const struct replayed_series *series,
                       const struct label_fields *fields)
{
    struct arena *arena = row->document->arena;

    add_series_cell(row, series->row, fields);
    add_cell(row, arena_printf(arena, "%s%s", series->noise_assumed ? "assumed " : "",
                               percentage(arena, series->noise)));
    add_cell(row, percentage(arena, series->detectable - 1));
    add_cell(row, arena_printf(arena, "%zu", series->commits));
    add_cell(row, arena_printf(arena, "%zu", series->regressed));
    add_cell(row, arena_printf(arena, "%zu", series->suspect));
}

struct node *backtest_document(struct arena *arena, const struct backtest *backtest)
{
    static const struct table_column stop_columns[] = {
        { .heading = "commit" },        { .heading = "date" },
        { .heading = "verdict" },       { "series", .names_row = true },
        { "ratio", .is_number = true }, { .heading = "afterwards" },
    };
    static const struct table_column series_columns[] = {
        { "series", .names_row = true },       { "noise", .is_number = true },
        { "catches from", .is_number = true }, { "commits", .is_number = true },
        { "regressed", .is_number = true },    { "suspect", .is_number = true },
    };
    struct node *root = document_new(arena, "Backtest");
    struct label_fields fields = { 0 };

    add_summary(root, backtest);

    struct node *stops = add_table(root, stop_columns, COUNT_OF(stop_columns));
    struct node *series = add_table(root, series_columns, COUNT_OF(series_columns));

    for (size_t i = 0; i < backtest->series_count; i++)
        label_fields_add(&fields, backtest->series[i].row);
    for (size_t i = 0; i < backtest->stop_count; i++)
        add_stop(add_row(stops), &backtest->stops[i], &fields);
    for (size_t i = 0; i < backtest->series_count; i++)
        add_series(add_row(series), &backtest->series[i], &fields);
    return root;
}
