#include "cli/unsent.h"

#include <string.h>

#include "base/file.h"
#include "base/row_json.h"
#include "base/sha256.h"
#include "base/watchdog.h"
#include "cli/console.h"
#include "cli/retried_job.h"

/* Rows that an earlier call saved there stay. Any other content makes it the wrong place. */
static bool add_to_unsent(struct arena *arena, const char *path, const struct buf *text,
                          struct error *err)
{
    struct bytes earlier = { 0 };
    struct buf all = { 0 };

    if (path_is_file(path) && !file_read(arena, path, &earlier, err))
        return false;
    if (earlier.size == 0)
        return file_write(path, text->data, text->length, err);
    if (strstr(earlier.data, buf_text(text)))
        return true;
    if (!text_starts_with(earlier.data, "{\"run_id\"") || !text_ends_with(earlier.data, "}\n"))
        return error_set(err, ERROR_INPUT, "\"%s\" holds something else", path);
    buf_add_bytes(&all, earlier.data, earlier.size);
    buf_add_bytes(&all, text->data, text->length);

    bool ok = file_write(path, all.data, all.length, err);

    buf_release(&all);
    return ok;
}

/* The name comes from the content, so that failing again does not leave another file. */
static const char *write_unsent(struct arena *arena, const char *wanted, const struct buf *text,
                                struct error *err)
{
    const char *name = arena_printf(arena, "benchgate-unsent-%.12s.jsonl",
                                    sha256_text(arena, text->data, text->length));
    const char *places[] = { wanted, name,
                             path_join(arena, text_or(env_text("TMPDIR"), "/tmp"), name) };

    for (size_t i = 0; i < COUNT_OF(places); i++) {
        error_clear(err);
        if (places[i] && add_to_unsent(arena, places[i], text, err))
            return places[i];
    }
    return NULL;
}

struct unsent {
    const char *wanted;
    const struct upload *upload;
    bool may_be_retry; /* only the database could tell which attempt this is */
};

static void save_unsent(struct arena *arena, const struct unsent *unsent)
{
    const struct upload *upload = unsent->upload;
    const struct profile_uploads *profiles = &upload->profiles;
    struct buf text = { 0 };
    struct error err = { 0 };

    for (size_t i = 0; i < upload->rows.count; i++)
        row_json_add(&text, &upload->rows.items[i]);
    for (size_t i = 0; i < upload->commits.count; i++)
        commit_json_add(&text, &upload->commits.items[i]);
    for (size_t i = 0; i < profiles->count; i++)
        saved_profile_add(&text, profiles->items[i].row, profiles->items[i].content);

    const char *path = write_unsent(arena, unsent->wanted, &text, &err);

    if (path)
        console_note("saved the rows%s to \"%s\"; \"benchgate ingest%s\" takes that file later",
                     profiles->count ? " and profiles" : "", path,
                     upload->replace ? " --replace" : "");
    else
        console_warning("the rows are not saved: %s", err.message);
    if (path && unsent->may_be_retry)
        console_note("if an earlier try of this job has uploaded, add a --repeat N that this run "
                     "does not use yet; --replace would overwrite that try");
    error_clear(&err);
    buf_release(&text);
}

static void save_before_ending(void *data)
{
    const struct unsent *unsent = data;
    struct arena arena = { 0 };

    save_unsent(&arena, unsent);
    arena_release(&arena);
}

bool upload_or_save(struct context *context, const char *wanted, const struct upload *upload,
                    struct upload_outcome *outcome, struct error *err)
{
    struct unsent unsent = { wanted, upload, is_attempt_unknown(context) };
    struct watchdog watchdog = { .before_ending = save_before_ending, .data = &unsent };
    struct store *store;

    watchdog_start(&watchdog);

    bool ok = context_store(context, &store, err) &&
              number_retried_job(context, &upload->rows, err) &&
              store_upload(store, context->arena, upload, outcome, err);

    watchdog_stop(&watchdog);
    console_progress_done();
    console_warnings(&outcome->warnings);
    if (!ok && (err->kind == ERROR_OUTAGE || err->kind == ERROR_SERVICE))
        save_unsent(context->arena, &unsent);
    return ok;
}
