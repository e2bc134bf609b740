#include "base/escape.h"
#include "report/explain/cells.h"

static void add_between(struct buf *out, const char *before, const char *text, const char *after)
{
    buf_add(out, before);
    escape_markdown(out, text);
    buf_add(out, after);
}

static void add_insights(struct arena *arena, const struct insights *insights, struct buf *out)
{
    for (size_t first = 0, end; first < insights->count; first = end) {
        const struct insight_type *type = insight_type(insights->items[first].kind);

        end = insights_group_end(insights, first);
        buf_printf(out, "\n### %s\n\n", type->title);
        for (size_t i = first; i < end && i < first + INSIGHTS_LISTED; i++) {
            add_between(out, "- **", benchmark_label(arena, insights->items[i].row), "**: ");
            add_between(out, "", insights->items[i].evidence, "\n");
        }
        if (end - first > INSIGHTS_LISTED)
            buf_printf(out, "- and %zu more\n", end - first - INSIGHTS_LISTED);
        buf_printf(out, "\nTry: %s\n", type->advice);
    }
}

static void add_row(struct buf *out, struct cells cells, const char *path)
{
    for (size_t column = 0; column < COLUMNS; column++)
        add_between(out, "| ", cells.texts[column], " ");
    add_between(out, "| ", path, " |\n");
}

static void add_study(struct arena *arena, const struct study *study, struct buf *out)
{
    const struct ranking *ranking = &study->ranking;

    add_between(out, "\n### ", study_title(arena, study), "\n\n");
    add_between(out, "", study_summary(arena, study), "\n");
    if (ranking->count) {
        buf_add_char(out, '\n');
        add_row(out, heading_cells(ranking), "path");
        buf_add(out, "|--:|--:|--:|---|---|---|---|\n");
    }
    for (size_t i = 0; i < ranking->count; i++)
        add_row(out, target_cells(arena, ranking, &ranking->targets[i]),
                target_path_text(arena, &ranking->targets[i]));
    for (size_t i = 0; i < ranking->notes.count; i++)
        add_between(out, "\n> ", ranking->notes.items[i], "\n");
}

void explanation_markdown(struct arena *arena, const struct explanation *explanation,
                          struct buf *out)
{
    struct headline headline = explanation_headline(arena, explanation);

    add_between(out, "## Where to look\n\n**", headline.sentence, "**\n");
    if (headline.target)
        add_between(out, "\nPath: ", target_path_text(arena, headline.target), "\n");
    if (headline.advice)
        buf_printf(out, "\nTry: %s\n", headline.advice);
    if (explanation->insights.count > 1 || headline.target)
        add_insights(arena, &explanation->insights, out);
    for (size_t i = 0; i < explanation->study_count; i++)
        add_study(arena, &explanation->studies[i], out);
    if (headline.target && explanation->base)
        buf_printf(out, "\n%s\n", lead_caveat);
}
