#include "report/explanation.h"

/* The JSON has every insight of a kind. */
enum { INSIGHTS_LISTED = 8 };

static void add_insights(struct node *parent, const struct explanation *explanation)
{
    const struct insights *insights = &explanation->insights;
    struct arena *arena = parent->document->arena;

    for (size_t first = 0, end; first < insights->count; first = end) {
        const struct insight_type *type = insight_type(insights->items[first].kind);
        struct node *section = add_section(parent, type->title);
        struct node *list = add_list(section);

        section->tone = type->casts_doubt ? TONE_WARNING : TONE_PLAIN;
        end = insights_group_end(insights, first);
        for (size_t i = first; i < end && i < first + INSIGHTS_LISTED; i++) {
            struct node *item = add_fact(list, NULL, "");

            add_span(item, TONE_STRONG, benchmark_label(arena, insights->items[i].row));
            add_span(item, TONE_PLAIN, arena_printf(arena, ": %s", insights->items[i].evidence));
        }
        if (end - first > INSIGHTS_LISTED)
            add_sentence(list, "and %zu more", end - first - INSIGHTS_LISTED);
        add_fact(section, "try", insight_advice(explanation, insights->items[first].kind));
    }
}

static void add_targets(struct node *parent, const struct ranking *ranking)
{
    struct arena *arena = parent->document->arena;
    bool is_growth = ranking->sides[BASE].profile != NULL;
    const struct table_column columns[] = {
        { "share", .is_number = true },
        { is_growth ? "growth" : "cost", .is_number = true },
        { is_growth ? "was" : "self", .is_number = true },
        { "function", .names_row = true },
        { .heading = "line" },
        { .heading = "kind of work" },
        { "path", .detail = DETAIL_FULL },
    };
    struct node *table = add_table(parent, columns, COUNT_OF(columns));

    for (size_t i = 0; i < ranking->count; i++) {
        const struct target *target = &ranking->targets[i];
        double amount = target->head - target->base;
        struct node *row = add_row(table);

        add_cell(row, arena_printf(arena, "%.0f%%", 100 * ranking_share(ranking, amount)));
        add_cell(row, arena_printf(arena, "%s%s", is_growth ? "+" : "",
                                   ranking_amount(arena, ranking, amount)));
        add_cell(row, ranking_amount(arena, ranking, is_growth ? target->base : target->self));
        add_cell(row, site_name(arena, target->site))->is_name = true;
        add_cell(row, text_or(site_place(arena, target->site), "-"))->tone =
            target->site->is_changed ? TONE_WARNING : TONE_PLAIN;
        add_cell(row, text_or(target->category, PLAIN_CATEGORY));
        add_cell(row, target_path_text(arena, ranking, target));
    }
}

static void add_analysis(struct node *parent, const struct analysis *analysis)
{
    struct arena *arena = parent->document->arena;
    const struct ranking *ranking = &analysis->ranking;
    struct node *section = add_section(parent, analysis_title(arena, analysis));

    add_fact(section, NULL, analysis_summary(arena, analysis));
    for (size_t i = 0; i < ranking->notes.count; i++)
        add_fact(section, NULL, ranking->notes.items[i])->tone = TONE_WARNING;
    add_chart(section, ranking->sides[BASE].profile ? "Differential flame graph" : "Flame graph",
              &(struct chart){ CHART_FLAME, .ranking = ranking });
    add_targets(section, ranking);
}

struct node *explanation_document(struct arena *arena, const struct explanation *explanation)
{
    struct node *root = document_new(arena, "Where to look");
    struct headline headline = explanation_headline(arena, explanation);

    add_title(root, "Where to look")->detail = DETAIL_FULL;

    struct node *sides =
        add_sentence(root, "%s%s%s", text_or(explanation->head, ""),
                     explanation->base ? " against " : "", text_or(explanation->base, ""));
    struct node *finding = add_headline(root, NULL, TONE_PLAIN, headline.sentence);

    sides->tone = TONE_MUTED;
    sides->detail = DETAIL_PAGE;
    if (headline.ranking)
        add_fact(finding, "path",
                 target_path_text(arena, headline.ranking, headline.ranking->targets));
    add_fact(finding, "try", headline.advice);
    /* What the headline is drawn from comes next. */
    if (!headline.ranking && (explanation->insights.count > 1 || explanation->analysis_count))
        add_insights(root, explanation);
    for (size_t i = 0; i < explanation->analysis_count; i++)
        add_analysis(root, &explanation->analyses[i]);
    if (headline.ranking)
        add_insights(root, explanation);
    if (headline.ranking && explanation->base)
        add_sentence(root, "A line named here is a lead, not proof of cause.")->tone = TONE_MUTED;
    return root;
}
