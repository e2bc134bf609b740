#include "report/gate/chart.h"

#include <math.h>

#include "base/escape.h"
#include "base/number.h"
#include "base/utf8.h"
#include "stats/descriptive.h"

enum { LINES = 11, LINES_PER_LABEL = 5, WIDEST_SPACING = 3, NARROWEST_PLOT = 20 };

struct extent {
    double low;
    double high;
};

/* At least a tenth of the values wide, so that a steady series looks steady. */
static struct extent extent_of(const double *values, size_t count)
{
    struct extent extent = { values[0], values[0] };

    for (size_t i = 1; i < count; i++) {
        extent.low = fmin(extent.low, values[i]);
        extent.high = fmax(extent.high, values[i]);
    }

    double lacking = fmax(0, fabs(extent.high) / 10 - (extent.high - extent.low));

    return (struct extent){ extent.low - lacking / 2, extent.high + lacking / 2 };
}

/* From 0 to `heights` - 1. */
static size_t height_of(double value, struct extent extent, size_t heights)
{
    double share = (value - extent.low) / (extent.high - extent.low);

    return isfinite(share) ? (size_t)lround(share * (double)(heights - 1)) : 0;
}

static void draw_cells(const bool *cells, size_t count, const char *set, const char *unset,
                       struct buf *out)
{
    for (size_t i = 0; i < count; i++)
        buf_add(out, cells[i] ? set : unset);
    buf_add_char(out, '\n');
}

void chart_draw(const struct chart *chart, size_t columns, struct buf *out)
{
    struct arena arena = { 0 };
    struct extent extent = extent_of(chart->values, chart->count);
    const char *labels[LINES];
    size_t margin = 0;

    for (size_t line = 0; line < LINES; line++) {
        double value = extent.low + (extent.high - extent.low) * (double)line / (LINES - 1);
        bool is_labelled = line % LINES_PER_LABEL == 0;

        labels[line] =
            is_labelled ? terminal_text(&arena, number_with_unit(&arena, value, chart->unit)) : "";
        if (utf8_width(labels[line]) > margin)
            margin = utf8_width(labels[line]);
    }

    size_t room = columns > margin + 2 + NARROWEST_PLOT ? columns - margin - 2 : NARROWEST_PLOT;
    size_t width = chart->count * WIDEST_SPACING < room ? chart->count * WIDEST_SPACING : room;
    bool *dots = ARENA_ARRAY(&arena, bool, LINES *width);
    bool *marks = ARENA_ARRAY(&arena, bool, width);
    size_t lengths[LINES] = { 0 };

    for (size_t i = 0; i < chart->count; i++) {
        size_t column = (2 * i + 1) * width / (2 * chart->count);
        size_t line = height_of(chart->values[i], extent, LINES);

        dots[line * width + column] = true;
        lengths[line] = column + 1;
        marks[column] |= chart->marked[i];
    }
    for (size_t line = LINES; line-- > 0;) {
        buf_add_repeated(out, " ", margin - utf8_width(labels[line]));
        buf_printf(out, "%s %s", labels[line], *labels[line] ? "┤" : "│");
        draw_cells(dots + line * width, lengths[line], "•", " ", out);
    }
    buf_add_repeated(out, " ", margin);
    buf_add(out, " └");
    draw_cells(marks, width, "▲", "─", out);
    arena_release(&arena);
}

const char *chart_sparkline(struct arena *arena, const struct chart *chart, size_t columns)
{
    static const char *const bars[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
    size_t width = chart->count < columns ? chart->count : columns;
    double *values = arena_copy(arena, chart->values, chart->count, sizeof *values);
    double *medians = ARENA_ARRAY(arena, double, width);
    struct buf line = { 0 };

    for (size_t i = 0; i < width; i++) {
        size_t start = i * chart->count / width;

        medians[i] = stats_select_median(values + start, (i + 1) * chart->count / width - start);
    }

    struct extent extent = extent_of(medians, width);

    for (size_t i = 0; i < width; i++)
        buf_add(&line, bars[height_of(medians[i], extent, COUNT_OF(bars))]);
    return buf_finish(&line, arena);
}
