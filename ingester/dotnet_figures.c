#include "ingester/dotnet_figures.h"

#include <math.h>
#include <string.h>

#include "base/words.h"
#include "ingester/measure.h"
#include "ingester/spelling.h"

#define COMPARISONS "Ratio|RatioSD|Scaled|ScaledSD|Scaled-SD|Alloc Ratio|Rank|Baseline|LogicalGroup"
#define NO_VALUE "NA|N/A|?|NaN"

/* "Mean [ns]" is the column "Mean", with a unit for all its cells. */
static const char *heading_name(struct arena *arena, const char *heading, const char **unit)
{
    const char *open = text_ends_with(heading, "]") ? strstr(heading, " [") : NULL;

    *unit = open ? arena_strndup(arena, open + 2, strlen(open) - 3) : NULL;
    return open ? arena_strndup(arena, heading, (size_t)(open - heading)) : heading;
}

size_t dotnet_figures_start(struct arena *arena, const struct strings *headings)
{
    size_t first = headings->count;

    for (size_t i = 0; i < headings->count; i++) {
        const char *unit;
        const char *name = heading_name(arena, headings->items[i], &unit);

        if (text_equal(name, "Mean") || (text_equal(name, "Median") && first == headings->count))
            first = i;
    }
    return first;
}

/* With either micro sign, also as Windows consoles garble them. */
#define MICROSECONDS "us|μs|µs|╬╝s|┬╡s|Î¼s|Âµs|?s"

/* Here "m" is minutes, and sizes go in steps of 1024. Gives 0 for a unit that is not known. */
static double scale_of(const char *unit, bool is_size)
{
    static const struct {
        const char *spellings;
        bool is_size;
        double scale;
    } units[] = {
        { "ns", false, 1 },      { MICROSECONDS, false, 1e3 },
        { "ms", false, 1e6 },    { "s", false, 1e9 },
        { "m", false, 60e9 },    { "h", false, 3600e9 },
        { "d", false, 86400e9 }, { "B", true, 1 },
        { "KB", true, 0x1p10 },  { "MB", true, 0x1p20 },
        { "GB", true, 0x1p30 },  { "TB", true, 0x1p40 },
    };

    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (units[i].is_size == is_size && words_contain(units[i].spellings, unit))
            return units[i].scale;
    return 0;
}

/* A culture may group digits with any mark, so the number is all up to its last digit. */
static const char *number_in(struct arena *arena, const char *cell)
{
    size_t length = strlen(cell);

    while (length && !strchr("0123456789", cell[length - 1]))
        length--;
    return arena_strndup(arena, cell, length);
}

unsigned dotnet_figures_conventions(struct arena *arena, const struct strings *headings,
                                    const struct strings *cells)
{
    unsigned conventions = 0;

    for (size_t i = dotnet_figures_start(arena, headings); i < cells->count; i++) {
        const char *unit;

        if (words_contain("Mean|Median|Error|StdDev",
                          heading_name(arena, headings->items[i], &unit)))
            conventions |= spelling_convention_of_number(number_in(arena, cells->items[i]));
    }
    return conventions;
}

/* `base` is the metric's unit. Gives NaN for a cell that has no value. */
static bool read_figure(struct arena *arena, const char *cell, unsigned convention,
                        const char *heading_unit, const char *base, struct measure *figure,
                        struct error *err)
{
    const char *number = number_in(arena, cell);
    const char *rest = text_or(text_after(cell + strlen(number), "\u00A0"), cell + strlen(number));
    const char *unit = rest + strspn(rest, " ");
    bool is_size = text_equal(base, "bytes");
    double scale = 1;
    double *out = &figure->value;

    *figure = (struct measure){ .value = text_equal(cell, "-") ? 0 : NAN, .unit = base };
    if (!*cell || words_contain("-|" NO_VALUE, cell))
        return true;
    unit = *unit ? unit : text_or(heading_unit, is_size ? "B" : "");
    if (is_size || text_equal(base, "ns"))
        scale = scale_of(unit, is_size);
    else if (*unit)
        scale = 0;
    if (scale == 0 || spelling_read_number(number, convention, out) != SPELLING_VALID)
        return error_set(err, ERROR_INPUT, "\"%s\" is not a %s", cell,
                         is_size                  ? "size"
                         : text_equal(base, "ns") ? "time"
                                                  : "number");
    figure->rounded_to = spelling_last_digit(number, *out) * scale;
    *out *= scale;
    return true;
}

static const struct dotnet_metric *statistic_headed(const char *name)
{
    static const struct dotnet_metric statistics[] = {
        { .headings = "Median", .metric = METRIC_MEDIAN_NS, .unit = "ns" },
        { .headings = "Mean", .metric = METRIC_MEAN_NS, .unit = "ns" },
        { .headings = "StdDev", .metric = "stddev_ns", .unit = "ns" },
        { .headings = "Error", .metric = "margin_ns", .unit = "ns" },
        { .headings = "Op/s", .metric = METRIC_RATE, .unit = "ops/s" },
    };

    for (size_t i = 0; i < COUNT_OF(statistics); i++)
        if (text_equal(statistics[i].headings, name))
            return &statistics[i];
    return dotnet_metric_known_as(name);
}

/* Other columns are kept where they hold a time or a number, and are the user's own otherwise. */
static void add_other_figure(struct reader *reader, const char *name, const char *cell,
                             unsigned convention, const char *heading_unit)
{
    const char *metric = dotnet_metric_name(reader->scratch, name);
    struct error ignored = { 0 };
    struct measure figure;

    if (read_figure(reader->scratch, cell, convention, NULL, "count", &figure, &ignored) &&
        !heading_unit) {
        figure.metric = metric;
        measure_write(reader, figure);
    } else if (read_figure(reader->scratch, cell, convention, heading_unit, "ns", &figure,
                           &ignored)) {
        figure.metric = arena_printf(reader->scratch, "%s_ns", metric);
        figure.better = BETTER_LOWER;
        measure_write(reader, figure);
    }
    error_clear(&ignored);
}

static bool add_figure(struct reader *reader, const char *heading, const char *cell,
                       unsigned convention, const struct summary *spread, struct error *err)
{
    const char *unit;
    const char *name = heading_name(reader->scratch, heading, &unit);
    const struct dotnet_metric *known = statistic_headed(name);
    struct measure figure;

    if (!known) {
        if (!words_contain(COMPARISONS, name))
            add_other_figure(reader, name, cell, convention, unit);
        return true;
    }
    if (!read_figure(reader->scratch, cell, convention, unit, known->unit, &figure, err))
        return false;
    reader->rounded_to = figure.rounded_to;
    if (words_contain("Mean|Median", name))
        reader_sampled(reader, known->metric, figure.value, "ns", BETTER_LOWER, spread);
    else
        reader_metric(reader, known->metric, figure.value, known->unit,
                      text_equal(known->metric, METRIC_RATE) ? BETTER_HIGHER : BETTER_LOWER);
    return true;
}

static struct summary spread_of(struct arena *arena, const struct strings *headings,
                                const struct strings *cells, unsigned convention)
{
    struct summary spread = summary_of((struct samples){ 0 });
    struct error reported_later = { 0 };

    for (size_t i = 0; i < cells->count; i++) {
        const char *unit;
        struct measure figure;

        if (text_equal(heading_name(arena, headings->items[i], &unit), "StdDev") &&
            read_figure(arena, cells->items[i], convention, unit, "ns", &figure, &reported_later))
            spread.stddev = figure.value;
    }
    error_clear(&reported_later);
    return spread;
}

bool dotnet_figures_add(struct reader *reader, const struct strings *headings,
                        const struct strings *cells, unsigned convention,
                        const struct dotnet_pairs *common_columns, struct error *err)
{
    size_t first = dotnet_figures_start(reader->scratch, headings);
    struct summary spread = spread_of(reader->scratch, headings, cells, convention);

    if (words_contain(NO_VALUE, cells->items[first]))
        reader_failure(reader, DOTNET_FAILURE);
    if (!*cells->items[first])
        return error_set(err, ERROR_INPUT, "column %zu: the time is missing", first + 1);
    for (size_t i = first; i < cells->count; i++)
        if (!add_figure(reader, headings->items[i], cells->items[i], convention, &spread, err))
            return error_wrap(err, "column %zu", i + 1);
    for (size_t i = 0; i < common_columns->count; i++) {
        const struct dotnet_pair *column = &common_columns->items[i];

        if (dotnet_metric_known_as(column->key) &&
            !add_figure(reader, column->key, column->value, DECIMAL_POINT, &spread, err))
            return error_wrap(err, "column \"%s\"", column->key);
    }
    return true;
}
