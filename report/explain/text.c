#include "base/table.h"
#include "report/explain/cells.h"

struct page {
    struct arena *arena;
    bool coloured;
    struct buf *out;
};

static void add_line(const struct page *page, const char *label, enum colour colour,
                     const char *text)
{
    buf_add(page->out, label);
    colour_add(page->out, page->coloured, colour, text);
    buf_add_char(page->out, '\n');
}

static void add_insights(const struct page *page, const struct insights *insights)
{
    for (size_t first = 0, end; first < insights->count; first = end) {
        const struct insight_type *type = insight_type(insights->items[first].kind);

        end = insights_group_end(insights, first);
        add_line(page, "\n", type->casts_doubt ? COLOUR_YELLOW : COLOUR_BOLD, type->title);
        for (size_t i = first; i < end && i < first + INSIGHTS_LISTED; i++)
            add_line(page, "  ", COLOUR_NONE,
                     arena_printf(page->arena, "%s: %s",
                                  benchmark_label(page->arena, insights->items[i].row),
                                  insights->items[i].evidence));
        if (end - first > INSIGHTS_LISTED)
            buf_printf(page->out, "  and %zu more\n", end - first - INSIGHTS_LISTED);
        add_line(page, "  try: ", COLOUR_NONE, type->advice);
    }
}

static void add_study(const struct page *page, const struct study *study)
{
    const struct ranking *ranking = &study->ranking;
    struct cells headings = heading_cells(ranking);
    struct table table = { .arena = page->arena,
                           .columns = COLUMNS,
                           .alignment = "rrrlll",
                           .coloured = page->coloured,
                           .indent = "  " };

    add_line(page, "\n", COLOUR_BOLD, study_title(page->arena, study));
    add_line(page, "  ", COLOUR_NONE, study_summary(page->arena, study));
    for (size_t column = 0; ranking->count && column < COLUMNS; column++)
        table_add_coloured(&table, headings.texts[column], COLOUR_DIM);
    for (size_t i = 0; i < ranking->count; i++) {
        struct cells cells = target_cells(page->arena, ranking, &ranking->targets[i]);

        for (size_t column = 0; column < COLUMNS; column++)
            table_add(&table, cells.texts[column]);
    }
    table_render(&table, page->out);
    for (size_t i = 0; i < ranking->notes.count; i++)
        add_line(page, "  ", COLOUR_YELLOW, ranking->notes.items[i]);
}

void explanation_text(struct arena *arena, const struct explanation *explanation, bool coloured,
                      struct buf *out)
{
    struct page page = { arena, coloured, out };
    struct headline headline = explanation_headline(arena, explanation);

    add_line(&page, "", COLOUR_BOLD, headline.sentence);
    if (headline.target)
        add_line(&page, "  path: ", COLOUR_NONE, target_path_text(arena, headline.target));
    if (headline.advice)
        add_line(&page, "  try:  ", COLOUR_NONE, headline.advice);
    if (explanation->insights.count > 1 || headline.target)
        add_insights(&page, &explanation->insights);
    for (size_t i = 0; i < explanation->study_count; i++)
        add_study(&page, &explanation->studies[i]);
    if (headline.target && explanation->base)
        add_line(&page, "\n", COLOUR_DIM, lead_caveat);
}
