#include "report/backfill.h"

#include "base/timestamp.h"
#include "report/json/json.h"

void backfill_json(const struct backfill *backfill, struct buf *out)
{
    struct json_writer json = json_open_report(out);
    struct arena scratch = { 0 };

    json_put_integer(&json, "stored", (int64_t)backfill_count(backfill, BACKFILL_STORED));
    json_put_integer(&json, "skipped", (int64_t)backfill_count(backfill, BACKFILL_SKIPPED));
    json_put_integer(&json, "broken", (int64_t)backfill_count(backfill, BACKFILL_BROKEN));
    json_open_array(&json, "commits");
    for (size_t i = 0; i < backfill->count; i++) {
        const struct backfilled_commit *done = &backfill->commits[i];

        json_open_object(&json, NULL);
        json_put_string(&json, "sha", done->commit.sha);
        json_put_string(&json, "subject", done->commit.subject);
        json_put_string(&json, "committed_at", timestamp_text(&scratch, done->commit.committed_at));
        json_put_string(&json, "status", backfill_status_name(done));
        json_put_integer(&json, "rows", (int64_t)done->rows);
        json_put_strings(&json, "reasons", &done->reasons);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_report(&json);
    arena_release(&scratch);
}
