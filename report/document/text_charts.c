/* Charts made of characters. */
#include <math.h>

#include "base/escape.h"
#include "base/number.h"
#include "base/utf8.h"
#include "report/document/writers.h"
#include "report/labels.h"

enum { LINES = 11, LINES_PER_LABEL = 5, WIDEST_SPACING = 3, NARROWEST_PLOT = 20 };

/* From 0 to `heights` - 1. */
static size_t height_of(double share, size_t heights)
{
    return (size_t)lround(share * (double)(heights - 1));
}

static void draw_cells(const char *const *cells, size_t count, const char *blank, struct buf *out)
{
    for (size_t i = 0; i < count; i++)
        buf_add(out, text_or(cells[i], blank));
    buf_add_char(out, '\n');
}

static void draw_legend_line(struct arena *arena, const char *text, size_t indent, size_t room,
                             struct buf *out)
{
    buf_add_repeated(out, " ", indent);
    buf_printf(out, "%s\n", utf8_shorten(arena, terminal_text(arena, text), room));
}

static void draw_legend(struct arena *arena, const struct chart *chart, size_t off_scale,
                        size_t indent, size_t room, struct buf *out)
{
    const struct chart_runs *runs = &chart->runs;
    struct strings remarks = { 0 };

    if (chart->better != BETTER_NONE)
        strings_add(arena, &remarks,
                    chart->better == BETTER_LOWER ? "up is worse" : "down is worse");
    if (off_scale)
        strings_note(arena, &remarks, "%zu outlier%s off the scale", off_scale,
                     text_plural(off_scale));
    if (remarks.count)
        draw_legend_line(arena, strings_join(arena, &remarks, "; "), indent, room, out);
    for (size_t i = 0; i < runs->mark_count; i++) {
        const struct chart_mark *mark = &runs->marks[i];
        const char *subject = chart_subject(runs, mark->run);

        if (subject)
            draw_legend_line(arena,
                             arena_printf(arena, "▲ %s %s %s", mark->label,
                                          commit_label(arena, runs->rows[mark->run]->run), subject),
                             indent, room, out);
    }
}

void text_history_chart(const struct chart *chart, size_t columns, struct buf *out)
{
    struct arena arena = { 0 };
    const struct chart_runs *runs = &chart->runs;
    double *values = ARENA_ARRAY(&arena, double, runs->count);

    for (size_t i = 0; i < runs->count; i++)
        values[i] = runs->rows[i]->value;

    struct chart_extent extent = chart_extent_of(values, chart_outliers(&arena, runs), runs->count);
    const char *labels[LINES];
    size_t margin = 0;
    size_t off_scale = 0;

    for (size_t line = 0; line < LINES; line++) {
        double value = extent.low + (extent.high - extent.low) * (double)line / (LINES - 1);
        bool is_labelled = line % LINES_PER_LABEL == 0;

        labels[line] =
            is_labelled ? terminal_text(&arena, number_with_unit(&arena, value, chart->unit)) : "";
        if (utf8_width(labels[line]) > margin)
            margin = utf8_width(labels[line]);
    }

    size_t room = columns > margin + 2 + NARROWEST_PLOT ? columns - margin - 2 : NARROWEST_PLOT;
    size_t width = runs->count * WIDEST_SPACING < room ? runs->count * WIDEST_SPACING : room;
    const char **dots = ARENA_ARRAY(&arena, const char *, LINES *width);
    const char **marks = ARENA_ARRAY(&arena, const char *, width);
    size_t lengths[LINES] = { 0 };

    for (size_t i = 0; i < runs->count; i++) {
        size_t column = (2 * i + 1) * width / (2 * runs->count);
        size_t line = height_of(chart_share(values[i], extent), LINES);
        const char **dot = &dots[line * width + column];
        const char *arrow = values[i] > extent.high ? "↑" : values[i] < extent.low ? "↓" : NULL;

        *dot = text_or(arrow, text_or(*dot, "•"));
        off_scale += arrow != NULL;
        lengths[line] = column + 1;
    }
    for (size_t i = 0; i < runs->mark_count; i++)
        marks[(2 * runs->marks[i].run + 1) * width / (2 * runs->count)] = "▲";
    for (size_t line = LINES; line-- > 0;) {
        buf_add_repeated(out, " ", margin - utf8_width(labels[line]));
        buf_printf(out, "%s %s", labels[line], *labels[line] ? "┤" : "│");
        draw_cells(dots + line * width, lengths[line], " ", out);
    }
    buf_add_repeated(out, " ", margin);
    buf_add(out, " └");
    draw_cells(marks, width, "─", out);
    draw_legend(&arena, chart, off_scale, margin + 2, room, out);
    arena_release(&arena);
}

void text_sparkline(const struct chart *chart, const char *gap, struct buf *out)
{
    static const char *const bars[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
    struct arena arena = { 0 };
    size_t count;
    const double *heights = sparkline_heights(&arena, &chart->runs, &count);

    for (size_t i = 0; i < count; i++) {
        buf_add(out, i + chart->runs.head_count == count ? gap : "");
        buf_add(out, bars[height_of(heights[i], COUNT_OF(bars))]);
    }
    if (chart->better != BETTER_NONE)
        buf_add(out, chart->better == BETTER_LOWER ? " ↑ is worse" : " ↓ is worse");
    arena_release(&arena);
}
