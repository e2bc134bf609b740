#include "report/explanation.h"

#include "base/file.h"
#include "base/utf8.h"

/* The JSON has every insight of a kind. */
enum { INSIGHTS_LISTED = 8, FUNCTION_COLUMNS = 60 };

static void add_insights(struct node *parent, const struct insights *insights)
{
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
        add_fact(section, "try", type->advice);
    }
}

static const char *place_of(struct arena *arena, const struct frame *frame)
{
    const char *file = frame->file ? path_base_name(frame->file) : "";

    return frame->line ? arena_printf(arena, "%s:%d", file, frame->line) : text_or(file, "-");
}

static void add_targets(struct node *parent, const struct ranking *ranking)
{
    struct arena *arena = parent->document->arena;
    bool is_growth = ranking->base.ledger.profile != NULL;
    const char *sign = is_growth ? "+" : "";
    const struct table_column columns[] = {
        { "share", .is_number = true },
        { is_growth ? "growth" : "cost", .is_number = true },
        { is_growth ? "on the line" : "self", .is_number = true },
        { "function", .names_row = true },
        { .heading = "line" },
        { .heading = "theme" },
        { "path", .detail = DETAIL_FULL },
    };
    struct node *table = add_table(parent, columns, COUNT_OF(columns));

    for (size_t i = 0; i < ranking->count; i++) {
        const struct target *target = &ranking->targets[i];
        const double amounts[] = { target->head - target->base,
                                   is_growth ? target->line_growth : target->self };
        struct node *row = add_row(table);

        add_cell(row, arena_printf(arena, "%.0f%%", 100 * target->share));
        for (size_t k = 0; k < COUNT_OF(amounts); k++)
            add_cell(row,
                     arena_printf(arena, "%s%s", sign, ranking_amount(arena, ranking, amounts[k])));
        add_cell(row, utf8_shorten(arena, target->frame->function, FUNCTION_COLUMNS));
        add_cell(row, place_of(arena, target->frame));
        add_cell(row, theme_name(target->theme));
        add_cell(row, target_path_text(arena, target));
    }
}

static void add_study(struct node *parent, const struct study *study)
{
    struct arena *arena = parent->document->arena;
    const struct ranking *ranking = &study->ranking;
    struct node *section = add_section(parent, study_title(arena, study));

    add_fact(section, NULL, study_summary(arena, study));
    add_targets(section, ranking);
    for (size_t i = 0; i < ranking->notes.count; i++)
        add_fact(section, NULL, ranking->notes.items[i])->tone = TONE_WARNING;
    add_chart(section, ranking->base.ledger.profile ? "Differential flame graph" : "Flame graph",
              &(struct chart){ CHART_FLAME, .ranking = ranking });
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
    if (headline.target)
        add_fact(finding, "path", target_path_text(arena, headline.target));
    add_fact(finding, "try", headline.advice);
    if (explanation->insights.count > 1 || headline.target)
        add_insights(root, &explanation->insights);
    for (size_t i = 0; i < explanation->study_count; i++)
        add_study(root, &explanation->studies[i]);
    if (headline.target && explanation->base)
        add_sentence(root, "A line named here is a lead, not proof of cause.")->tone = TONE_MUTED;
    return root;
}
