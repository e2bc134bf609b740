#include "base/tick.h"

#include <math.h>
#include <string.h>

#include "base/json.h"
#include "base/metric.h"

double row_tick(const struct row *row)
{
    if (!row->meta || !strstr(row->meta, "tick_ns"))
        return 0;
    struct arena scratch = { 0 };
    struct error err = { 0 };
    struct unit unit = unit_lookup(row->unit);
    const cJSON *meta;
    double tick = 0;

    if (unit.kind == UNIT_TIME && json_parse(&scratch, row->meta, strlen(row->meta), &meta, &err))
        tick = fmax(json_number(meta, "tick_ns"), 0) / unit.scale;
    error_clear(&err);
    arena_release(&scratch);
    return tick;
}
