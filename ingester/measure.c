#include "ingester/measure.h"

#include <math.h>

#include "base/words.h"

struct measure measure_in(const char *metric, double value, const char *unit)
{
    struct unit known = unit_lookup(unit);

    return (struct measure){ metric, value * known.scale, known.base, known.better };
}

struct measure measure_custom(struct arena *arena, const char *name, double value, const char *unit)
{
    if (text_is_empty(name) || text_equal(name, METRIC_ERROR) || metric_central_rank(name) >= 0)
        name = arena_printf(arena, "custom_%s", name);
    return (struct measure){ name, value, unit, BETTER_NONE };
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
    reader_metric(reader, measure.metric, measure.value, measure.unit, measure.better);
}

void measure_time(struct reader *reader, const char *metric, double ns)
{
    reader_metric(reader, metric, ns, "ns", BETTER_LOWER);
}

void measure_count(struct reader *reader, const char *metric, double count)
{
    reader_metric(reader, metric, count, "count", BETTER_NONE);
}

bool measure_read(struct reader *reader, const char *name, const cJSON *object, const char *key,
                  double *out, struct error *err)
{
    const cJSON *member = json_member(object, key);

    if (!cJSON_IsNull(member) && !(cJSON_IsNumber(member) && !isfinite(member->valuedouble)))
        return json_need_number(object, key, out, err);
    reader_warn(reader, "benchmark \"%s\": \"%s\" is not a finite number, and is left out", name,
                key);
    *out = NAN;
    return true;
}

void measure_skip(struct reader *reader, const char *reason)
{
    json_put_string(reader->meta, "skipped", text_or(reason, "no reason given"));
    reader_metric(reader, "skipped", 1, "flag", BETTER_NONE);
}

struct summary summary_scaled(double *values, size_t count, double scale)
{
    for (size_t i = 0; i < count; i++)
        values[i] *= scale;
    return summary_of((struct samples){ .values = values, .count = count });
}

void summary_stated(struct summary *summary, const cJSON *object, const char *stddev_key,
                    double scale)
{
    summary->median = json_number(object, "median") * scale;
    summary->mean = json_number(object, "mean") * scale;
    summary->stddev = json_number(object, stddev_key) * scale;
    summary->min = json_number(object, "min") * scale;
    summary->max = json_number(object, "max") * scale;
}

bool time_unit_scale(const char *unit, double *scale, struct error *err)
{
    struct unit known = unit_lookup(unit);

    *scale = known.scale;
    return known.kind == UNIT_TIME ||
           error_set(err, ERROR_INPUT, "\"%s\" is not a unit of time", unit);
}

void meta_copy(struct reader *reader, const cJSON *object, const char *const *keys)
{
    for (; *keys; keys++) {
        const cJSON *member = json_member(object, *keys);

        if (member && !cJSON_IsNull(member))
            json_put_item(reader->meta, *keys, member);
    }
}

static const char *parameter_value(struct arena *arena, const cJSON *member)
{
    return cJSON_IsString(member) ? member->valuestring : json_text(arena, member);
}

void parameters_copy(struct reader *reader, const cJSON *object)
{
    JSON_EACH (member, object)
        reader_parameter(reader, member->string, parameter_value(reader->scratch, member));
}

const char *name_with_parameters(struct arena *arena, const char *name, const cJSON *parameters)
{
    struct strings pairs = { 0 };

    JSON_EACH (member, parameters) {
        strings_add(arena, &pairs,
                    arena_printf(arena, "/%s=%s", member->string, parameter_value(arena, member)));
    }
    strings_sort(&pairs);
    return arena_printf(arena, "%s%s", name, strings_join(arena, &pairs, ""));
}

const cJSON *peek_json(struct arena *arena, const char *path)
{
    struct error ignored = { 0 };
    struct input in = { 0 };
    struct bytes bytes;
    const cJSON *root = NULL;
    bool is_read = file_read(arena, path, &bytes, &ignored) &&
                   input_decode(arena, bytes, &in, &ignored) &&
                   json_parse(arena, in.text, in.size, &root, &ignored);

    error_clear(&ignored);
    return is_read ? root : NULL;
}

bool read_benchmarks(struct reader *reader, const cJSON *list, const char *name_key,
                     benchmark_reader *read, void *context, struct error *err)
{
    size_t position = 0;

    JSON_EACH (benchmark, list) {
        const char *name = NULL;

        position++;
        if (!json_need_string(benchmark, name_key, &name, err))
            return error_wrap(err, "benchmark %zu", position);
        if (!read(reader, benchmark, name, context, err))
            return error_wrap(err, "benchmark \"%s\"", name);
    }
    return true;
}
