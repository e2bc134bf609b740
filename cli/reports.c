#include "cli/reports.h"

#include "base/json_writer.h"
#include "base/key.h"
#include "base/number.h"
#include "base/words.h"
#include "cli/console.h"

static const char *meta_with_artifact(struct arena *arena, const struct row *row,
                                      const char *artifact)
{
    struct arena scratch = { 0 };
    struct buf text = { 0 };
    struct json_writer json = { .out = &text };
    const cJSON *meta = row_meta(&scratch, row);
    /* GitLab keeps artifacts by job, and a run is a whole pipeline. */
    const char *job =
        text_equal(row->run->run_url, env_text("CI_PIPELINE_URL")) ? env_text("CI_JOB_ID") : NULL;

    json_open_object(&json, NULL);
    JSON_EACH (member, meta)
        if (!words_contain("artifact|artifact_job", member->string))
            json_put_item(&json, member->string, member);
    json_put_string(&json, "artifact", artifact);
    if (job)
        json_put_string(&json, "artifact_job", job);
    json_close_object(&json);
    arena_release(&scratch);
    return buf_finish(&text, arena);
}

void rows_name_artifact(struct arena *arena, struct rows *rows, const char *artifact)
{
    struct row previous = { 0 };

    for (size_t i = 0; i < rows->count; i++) {
        struct row *row = &rows->items[i];
        bool is_alike = i > 0 && row->run == previous.run && row->meta == previous.meta;

        previous = *row;
        row->meta = is_alike ? row[-1].meta : meta_with_artifact(arena, row, artifact);
    }
}

/* For each repository and checksum, the newest row. */
static struct rows rows_naming_reports(struct arena *arena, const struct rows *rows)
{
    struct rows newest = { 0 };
    struct map places = { 0 };

    for (const struct row *row = rows->items; row < rows->items + rows->count; row++) {
        if (!row->file || !row->file->sha256)
            continue;

        size_t place = KEY_INTERN(arena, &places, row->run->repo, row->file->sha256);

        if (place >= newest.count)
            rows_add(arena, &newest, row);
        else if (row->run->run_at > newest.items[place].run->run_at)
            newest.items[place] = *row;
    }
    return newest;
}

bool reports_pack(struct arena *arena, const struct ingested *input, struct packed_reports *out,
                  struct error *err)
{
    struct rows named = rows_naming_reports(arena, &input->rows);
    struct map places = { 0 };
    size_t place;

    for (size_t i = 0; i < input->report_count; i++)
        map_put(arena, &places, input->reports[i].sha256, i);
    for (size_t i = 0; i < named.count; i++)
        if (map_get(&places, named.items[i].file->sha256, &place) &&
            !report_pack(arena, &named.items[i], input->reports[place].content,
                         ARENA_PUSH(arena, out->items, out->count), err))
            return false;
    if (out->count < named.count)
        console_warning("%zu report%s cannot be kept: the input has only saved rows",
                        named.count - out->count, text_plural(named.count - out->count));
    return true;
}

bool reports_keep(struct context *context, const struct packed_reports *reports, struct error *err)
{
    size_t added = 0;
    size_t bytes = 0;

    for (size_t i = 0; i < reports->count; i++) {
        bool is_new;

        if (!store_keep_report(context->store, &reports->items[i], &is_new, err))
            return error_hint(err, "the rows are stored; repeating the command adds the rest");
        added += is_new;
        bytes += is_new ? reports->items[i].packed.size : 0;
    }
    if (added)
        buf_printf(&context->out, "kept %zu report%s (%s)\n", added, text_plural(added),
                   number_with_unit(context->arena, (double)bytes, "bytes"));
    return true;
}
