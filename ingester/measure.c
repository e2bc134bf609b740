#include "ingester/measure.h"

#include "base/words.h"

struct measure measure_in(const char *metric, double value, const char *unit)
{
    struct unit known = unit_lookup(unit);

    return (struct measure){ metric, value * known.scale, known.base, known.better, 0 };
}

struct measure measure_printed(const char *metric, double value, double last_digit,
                               const char *unit)
{
    struct measure measure = measure_in(metric, value, unit);

    measure.rounded_to = last_digit * unit_lookup(unit).scale;
    return measure;
}

struct measure measure_custom(struct arena *arena, const char *name, double value, const char *unit)
{
    enum better better = metric_is_rate(name, unit) ? BETTER_HIGHER : BETTER_NONE;

    if (text_is_empty(name) || text_equal(name, METRIC_ERROR) || metric_central_rank(name) >= 0)
        name = arena_printf(arena, "custom_%s", name);
    return (struct measure){ name, value, unit, better, 0 };
}

struct measure measure_counter(struct arena *arena, const char *name, double value,
                               const char *unit)
{
    static const char taken[] = "stddev_ns|min_ns|max_ns|cpu_ns|score_error|skipped|allocations|"
                                "bytes_per_second|" METRIC_ALLOCATED_BYTES;

    if (words_contain(taken, name))
        name = arena_printf(arena, "custom_%s", name);
    return measure_custom(arena, name, value, unit);
}

struct measure measure_directed(struct reader *reader, const cJSON *entry, struct measure measure)
{
    const char *stated = json_string(entry, "better");
    enum better better = BETTER_NONE;

    if (!stated || !better_parse(stated, &better))
        better = reader_given_direction(reader);
    if (better != BETTER_NONE)
        measure.better = better;
    return measure;
}

void measure_write(struct reader *reader, struct measure measure)
{
    reader->rounded_to = measure.rounded_to;
    reader_metric(reader, measure.metric, measure.value, measure.unit, measure.better);
    reader->rounded_to = 0;
}

void measure_time(struct reader *reader, const char *metric, double ns)
{
    reader_metric(reader, metric, ns, "ns", BETTER_LOWER);
}

void measure_count(struct reader *reader, const char *metric, double count)
{
    reader_metric(reader, metric, count, "count", BETTER_NONE);
}

void measure_skip(struct reader *reader, const char *reason)
{
    json_put_string(reader->meta, "skipped", text_or(reason, "no reason given"));
    reader_metric(reader, "skipped", 1, "flag", BETTER_NONE);
}

bool time_unit_scale(const char *unit, double *scale, struct error *err)
{
    struct unit known = unit_lookup(unit);

    *scale = known.scale;
    return known.kind == UNIT_TIME ||
           error_set(err, ERROR_INPUT, "\"%s\" is not a unit of time", unit);
}
