#include "base/row_json.h"

#include "base/row_fields.h"
#include "base/timestamp.h"

void row_json_add(struct buf *out, const struct row *row)
{
    struct json_writer json = { .out = out };

    json_open_object(&json, NULL);
    for (size_t i = 0; i < ROW_FIELD_COUNT; i++)
        row_field_put(&json, row_fields[i].name, row, &row_fields[i]);
    json_close_object(&json);
    buf_add_char(out, '\n');
}

void commit_json_add(struct buf *out, const struct commit *commit)
{
    struct arena scratch = { 0 };
    struct json_writer json = { .out = out };

    json_open_object(&json, NULL);
    json_put_string(&json, "commit", commit->sha);
    json_put_strings(&json, "parents", &commit->parents);
    json_put_string(&json, "tree", commit->tree);
    json_put_string(&json, "subject", commit->subject);
    json_put_string(&json, "committed_at", timestamp_text(&scratch, commit->committed_at));
    if (commit->merged_pr)
        json_put_integer(&json, "merged_pr", commit->merged_pr);
    json_close_object(&json);
    buf_add_char(out, '\n');
    arena_release(&scratch);
}
