/* Charts made of characters. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "base/escape.h"
#include "base/number.h"
#include "base/utf8.h"
#include "report/document/writers.h"

enum { LINES = 11, LINES_PER_LABEL = 5, WIDEST_SPACING = 3, NARROWEST_PLOT = 20, MOST_BARS = 24 };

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

static double *values_of(struct arena *arena, const struct chart_runs *runs)
{
    double *values = ARENA_ARRAY(arena, double, runs->count);

    for (size_t i = 0; i < runs->count; i++)
        values[i] = runs->rows[i]->value;
    return values;
}

void text_history_chart(const struct chart *chart, size_t columns, struct buf *out)
{
    struct arena arena = { 0 };
    const struct chart_runs *runs = &chart->runs;
    const double *values = values_of(&arena, runs);
    struct extent extent = extent_of(values, runs->count);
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
    size_t width = runs->count * WIDEST_SPACING < room ? runs->count * WIDEST_SPACING : room;
    bool *dots = ARENA_ARRAY(&arena, bool, LINES *width);
    bool *marks = ARENA_ARRAY(&arena, bool, width);
    size_t lengths[LINES] = { 0 };

    for (size_t i = 0; i < runs->count; i++) {
        size_t column = (2 * i + 1) * width / (2 * runs->count);
        size_t line = height_of(values[i], extent, LINES);

        dots[line * width + column] = true;
        lengths[line] = column + 1;
    }
    for (size_t i = 0; i < runs->mark_count; i++)
        marks[(2 * runs->marks[i].run + 1) * width / (2 * runs->count)] = true;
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

/* Where the runs are many, a bar is the median of those that it covers. */
void text_sparkline(const struct chart_runs *runs, const char *gap, struct buf *out)
{
    static const char *const bars[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
    struct arena arena = { 0 };
    double *values = values_of(&arena, runs);
    double *heights = ARENA_ARRAY(&arena, double, runs->count + 1);
    size_t past = runs->count - runs->head_count;
    size_t past_bars = past < MOST_BARS ? past : MOST_BARS;
    size_t count = past_bars + runs->head_count;

    for (size_t i = 0; i < past_bars; i++) {
        size_t start = i * past / past_bars;

        heights[i] = gsl_stats_median(values + start, 1, (i + 1) * past / past_bars - start);
    }
    for (size_t i = 0; i < runs->head_count; i++)
        heights[past_bars + i] = values[past + i];

    struct extent extent = extent_of(heights, count);

    for (size_t i = 0; i < count; i++) {
        buf_add(out, i == past_bars ? gap : "");
        buf_add(out, bars[height_of(heights[i], extent, COUNT_OF(bars))]);
    }
    arena_release(&arena);
}
