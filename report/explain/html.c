#include "base/escape.h"
#include "base/page.h"
#include "report/explain/cells.h"
#include "report/explain/flame.h"

static void add_between(struct buf *out, const char *before, const char *text, const char *after)
{
    buf_add(out, before);
    escape_html(out, text);
    buf_add(out, after);
}

static void add_insights(struct arena *arena, const struct insights *insights, struct buf *out)
{
    for (size_t first = 0, end; first < insights->count; first = end) {
        const struct insight_type *type = insight_type(insights->items[first].kind);

        end = insights_group_end(insights, first);
        add_between(out, type->casts_doubt ? "<h2 class=\"doubt\">" : "<h2>", type->title,
                    "</h2>\n<div class=\"card\"><ul>\n");
        for (size_t i = first; i < end && i < first + INSIGHTS_LISTED; i++) {
            add_between(out, "<li><b>", benchmark_label(arena, insights->items[i].row), "</b>: ");
            add_between(out, "", insights->items[i].evidence, "</li>\n");
        }
        if (end - first > INSIGHTS_LISTED)
            buf_printf(out, "<li>and %zu more</li>\n", end - first - INSIGHTS_LISTED);
        add_between(out, "</ul><p class=\"muted\">Try: ", type->advice, "</p></div>\n");
    }
}

static void add_row(struct buf *out, const char *tag, struct cells cells, const char *path)
{
    buf_add(out, "<tr>");
    for (size_t column = 0; column < COLUMNS; column++) {
        buf_printf(out, "<%s%s>", tag, column < COLUMN_FUNCTION ? " class=\"number\"" : "");
        escape_html(out, cells.texts[column]);
        if (path && column == COLUMN_FUNCTION)
            add_between(out, "<div class=\"path\">", path, "</div>");
        buf_printf(out, "</%s>", tag);
    }
    buf_add(out, "</tr>\n");
}

static void add_flame_graph(const struct ranking *ranking, struct buf *out)
{
    buf_add(out, "<h3>");
    if (ranking->base.ledger.profile)
        buf_add(out, "Differential flame graph <span class=\"key grew much\">grew</span> "
                     "<span class=\"key shrank much\">shrank</span> "
                     "<span class=\"key same\">within noise</span>");
    else
        buf_add(out, "Flame graph <span class=\"key own\">own code</span> "
                     "<span class=\"key library\">library</span>");
    buf_add(out, "</h3>\n<p class=\"muted\">Callers are above and the heaviest on the left. "
                 "Click a box to zoom in, and again to zoom out.</p>\n");
    flame_graph(ranking, out);
}

static void add_study(struct arena *arena, const struct study *study, struct buf *out)
{
    const struct ranking *ranking = &study->ranking;

    add_between(out, "<h2>", study_title(arena, study), "</h2>\n<div class=\"card\">\n");
    add_between(out, "<p>", study_summary(arena, study), "</p>\n");
    for (size_t i = 0; i < ranking->notes.count; i++)
        add_between(out, "<p class=\"doubt\">", ranking->notes.items[i], "</p>\n");
    if (ranking->count) {
        buf_add(out, "<div class=\"scrolls\"><table class=\"targets\">\n");
        add_row(out, "th", heading_cells(ranking), NULL);
        for (size_t i = 0; i < ranking->count; i++)
            add_row(out, "td", target_cells(arena, ranking, &ranking->targets[i]),
                    target_path_text(arena, &ranking->targets[i]));
        buf_add(out, "</table></div>\n");
    }
    add_flame_graph(ranking, out);
    buf_add(out, "</div>\n");
}

void explanation_html(struct arena *arena, const struct explanation *explanation, struct buf *out)
{
    struct headline headline = explanation_headline(arena, explanation);

    page_open(out, "Where to look", "report/explain/insights.css");
    add_between(out, "<h1>Where to look</h1>\n<p class=\"muted\">", explanation->head, "");
    if (explanation->base)
        add_between(out, " against ", explanation->base, "");
    add_between(out, "</p>\n<div class=\"card headline\"><p><b>", headline.sentence, "</b></p>\n");
    if (headline.target)
        add_between(out, "<p class=\"path\">", target_path_text(arena, headline.target), "</p>\n");
    if (headline.advice)
        add_between(out, "<p>Try: ", headline.advice, "</p>\n");
    if (headline.target && explanation->base)
        add_between(out, "<p class=\"muted\">", lead_caveat, "</p>\n");
    buf_add(out, "</div>\n");
    add_insights(arena, &explanation->insights, out);
    for (size_t i = 0; i < explanation->study_count; i++)
        add_study(arena, &explanation->studies[i], out);
    page_add_script(out, "report/explain/flame.js");
    page_close(out);
}
