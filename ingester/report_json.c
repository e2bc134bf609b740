#include "ingester/report_json.h"

#include <math.h>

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

void summary_stated(struct summary *summary, const cJSON *object, const char *stddev_key,
                    double scale)
{
    summary->median = json_number(object, "median") * scale;
    summary->mean = json_number(object, "mean") * scale;
    summary->stddev = json_number(object, stddev_key) * scale;
    summary->min = json_number(object, "min") * scale;
    summary->max = json_number(object, "max") * scale;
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
