#include "report/runtimes.h"

#include "base/number.h"
#include "report/labels.h"

const char *better_runtime(const struct runtime_comparison *comparison,
                           const struct matchup *matchup)
{
    bool head_is_higher = matchup->finding.ci_low > 1;

    if (matchup->better == BETTER_NONE || !(head_is_higher || matchup->finding.ci_high < 1))
        return NULL;
    return head_is_higher == (matchup->better == BETTER_HIGHER) ? comparison->head
                                                                : comparison->base;
}

const char *runtimes_summary(struct arena *arena, const struct runtime_comparison *comparison)
{
    const struct matchup *mean = &comparison->mean;
    const char *winner = better_runtime(comparison, mean);

    if (comparison->averaged == 0)
        return arena_printf(arena, "%s over %s: no time or throughput to average", comparison->head,
                            comparison->base);
    return arena_printf(arena, "%s over %s: geometric mean %s (%s) of %zu series; %s is %s",
                        comparison->head, comparison->base, ratio_text(arena, mean->finding.ratio),
                        interval_text(arena, mean->finding.ci_low, mean->finding.ci_high, false),
                        comparison->averaged, text_or(winner, "neither"),
                        winner ? "better" : "clearly better");
}

static void add_matchup(struct node *row, const struct runtime_comparison *comparison,
                        const struct matchup *matchup, const struct label_fields *fields)
{
    struct arena *arena = row->document->arena;
    const struct finding *finding = &matchup->finding;
    const char *winner = better_runtime(comparison, matchup);

    add_series_cell(row, matchup->row, fields);
    add_cell(row, number_with_unit(arena, finding->base, matchup->row->unit));
    add_cell(row, number_with_unit(arena, finding->head, matchup->row->unit));
    add_cell(row, ratio_text(arena, finding->ratio));
    add_cell(row, interval_text(arena, finding->ci_low, finding->ci_high, false));
    add_cell(row, text_or(winner, "-"));
    /* Neither runtime is the one under test, so no result is bad news. */
    add_change_plot(row, (struct chart_ratio){ finding->ratio, finding->ci_low, finding->ci_high },
                    winner ? TONE_STRONG : TONE_MUTED, matchup->better);
}

void add_runtimes(struct node *parent, const struct runtime_comparison *comparison)
{
    const struct table_column columns[] = {
        { "benchmark", .names_row = true },
        { comparison->base, .is_number = true },
        { comparison->head, .is_number = true },
        { "ratio", .is_number = true },
        { "interval", .is_number = true },
        { .heading = "better" },
        { .detail = DETAIL_PAGE },
    };
    struct label_fields fields = { 0 };

    add_fact(parent, NULL, runtimes_summary(parent->document->arena, comparison))->tone =
        TONE_STRONG;

    struct node *table = add_table(parent, columns, COUNT_OF(columns));
    struct node *notes = add_list(parent);

    for (size_t i = 0; i < comparison->count; i++)
        label_fields_add(&fields, comparison->matchups[i].row);
    fields.host = false;
    for (size_t i = 0; i < comparison->count; i++)
        add_matchup(add_row(table), comparison, &comparison->matchups[i], &fields);
    for (size_t i = 0; i < comparison->leftover_count; i++)
        add_sentence(notes, "%s (%s)", comparison->leftovers[i].row->name,
                     comparison->leftovers[i].reason)
            ->label = "not compared";
    add_facts(notes, "note", &comparison->notes);
}
