#include "report/json/json.h"

enum { SCHEMA_VERSION = 1 };

struct json_writer json_open_report(struct buf *out)
{
    struct json_writer json = { .out = out, .indented = true };

    json_open_object(&json, NULL);
    json_put_integer(&json, "schema_version", SCHEMA_VERSION);
    return json;
}

void json_close_report(struct json_writer *json)
{
    json_close_object(json);
    buf_add_char(json->out, '\n');
}

void json_put_series(struct json_writer *json, const struct row *row)
{
    json_put_string(json, "source", row->source);
    json_put_string(json, "scenario", row->scenario);
    json_put_string(json, "name", row->name);
    json_put_string(json, "runtime", row->runtime);
    json_put_string(json, "metric", row->metric);
    json_put_string(json, "unit", row->unit);
    json_put_string(json, "host", row->host->label);
}
