/* github-action-benchmark's custom input: [ { name, unit, value, range, extra } ]. */
#include "base/number.h"
#include "ingester/format.h"
#include "ingester/formats/action.h"
#include "ingester/report_json.h"

/* Our own rows have these keys too, but with a metric. */
static bool recognises(const cJSON *document)
{
    const cJSON *first = cJSON_IsArray(document) ? json_first(document) : NULL;
    int known =
        !!json_member(first, "name") + !!json_member(first, "unit") + !!json_member(first, "value");
    const cJSON *value = json_member(first, "value");
    double number;
    bool is_figure = json_member(first, "unit") || cJSON_IsNumber(value) ||
                     number_parse(text_or(cJSON_GetStringValue(value), ""), &number);

    return known >= 2 && is_figure && !json_member(first, "metric") &&
           !json_member(first, "scenario");
}

bool action_value(struct reader *reader, const char *name, const cJSON *result, double *out,
                  struct error *err)
{
    const char *text = json_string(result, "value");

    return (text && number_parse(text, out)) ||
           measure_read(reader, name, result, "value", out, err);
}

void action_begin(struct reader *reader, const char *name, const cJSON *result)
{
    static const char *const kept[] = { "range", "extra", NULL };

    reader_begin(reader, name);
    meta_copy(reader, result, kept);
}

static bool read_result(struct reader *reader, const cJSON *result, const char *name, void *context,
                        struct error *err)
{
    double value = 0;

    (void)context;
    if (!action_value(reader, name, result, &value, err))
        return false;
    action_begin(reader, name, result);

    struct measure measure = measure_in("value", value, json_string(result, "unit"));

    measure_write(reader, measure_directed(reader, result, measure));
    return true;
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    return read_benchmarks(reader, document, "name", read_result, NULL, err);
}

const struct format action_custom_format = {
    .name = ACTION_SOURCE,
    .source = ACTION_SOURCE,
    .title = "github-action-benchmark custom JSON",
    .command = "any script written for customSmallerIsBetter or customBiggerIsBetter",
    .recognises_json = recognises,
    .parse_json = parse,
};
