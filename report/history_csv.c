#include <math.h>

#include "base/escape.h"
#include "base/number.h"
#include "base/timestamp.h"
#include "report/trends.h"

static void add_csv_line(struct arena *arena, const struct row *row, const struct change *change,
                         struct buf *out)
{
    const char *texts[] = {
        row->source,
        row->scenario,
        row->name,
        row->runtime,
        row->metric,
        row->unit,
        better_name(row->better),
        row->run->sha,
        row->run->run_id,
        arena_printf(arena, "%d", row->run->run_attempt ? row->run->run_attempt : 1),
        timestamp_text(arena, row->run->run_at),
        row->host->label,
        row->runtime_version,
    };

    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (texts[i])
            escape_csv(out, texts[i]);
        buf_add_char(out, ',');
    }
    number_add(out, row->value);
    buf_printf(out, ",%s,", change ? change_kind(change) : "");
    if (change && isfinite(change->ratio))
        number_add(out, change->ratio);
    buf_add_char(out, '\n');
}

void history_csv(const struct trends *trends, struct buf *out)
{
    buf_add(out, "source,scenario,name,runtime,metric,unit,better,sha,run_id,run_attempt,run_at,"
                 "host,runtime_version,value,change,change_ratio\n");
    for (size_t i = 0; i < trends->timelines.count; i++) {
        const struct timeline *timeline = &trends->timelines.items[i];
        struct arena arena = { 0 };

        for (size_t k = 0; k < timeline->count; k++)
            add_csv_line(&arena, timeline->points[k].row, trends_change_at(trends, i, k), out);
        arena_release(&arena);
    }
}
