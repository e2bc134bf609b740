#include "store/upload.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "base/key.h"
#include "store/connection.h"
#include "store/request.h"
#include "store/upload_part.h"

struct entry {
    const struct row *row;
    size_t run;
    size_t series;
};

struct series_use {
    const struct entry *latest; /* its entry in the latest run that had it */
    size_t part_number;         /* the latest part that lists it */
    size_t place;               /* and where */
};

struct sender {
    struct store *store;
    const struct upload *upload;
    const char *token;
    size_t part_bytes;
    struct arena part_arena;
    struct part *part; /* NULL before the first */
    const char *repo;  /* of that part */
    size_t part_number;
    size_t rows_sent;
};

/* Rows of one run lie together, in the parts and so on disk. */
static int by_repo_and_run(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;

    if (a->run == b->run)
        return (a->row > b->row) - (a->row < b->row);

    int order = text_compare(a->row->run->repo, b->row->run->repo);

    return order ? order : a->run > b->run ? 1 : -1;
}

static size_t number_run(struct arena *arena, struct map *runs, const struct provenance *run)
{
    const char *key[] = { run->repo, run->run_id, arena_printf(arena, "%d", run->run_attempt) };

    return key_intern(arena, runs, key, COUNT_OF(key));
}

static struct entry *number_rows(struct arena *arena, const struct rows *rows, size_t *series_count)
{
    struct entry *entries = ARENA_ARRAY(arena, struct entry, rows->count);
    struct map runs = { 0 };
    struct map series = { 0 };

    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];
        const char *key[] = { row->source, row->name, row->runtime, row->metric };
        bool follows_its_run = i > 0 && row->run == row[-1].run;

        entries[i] = (struct entry){
            .row = row,
            .run = follows_its_run ? entries[i - 1].run : number_run(arena, &runs, row->run),
            .series = key_intern(arena, &series, key, COUNT_OF(key)),
        };
    }
    if (runs.count > 1)
        qsort(entries, rows->count, sizeof *entries, by_repo_and_run);
    *series_count = series.count;
    return entries;
}

static bool check_row(const struct entry *entry, const struct series_use *use, struct error *err)
{
    const struct row *row = entry->row;

    if (!isfinite(row->value))
        return error_set(err, ERROR_INPUT, "%s of \"%s\" is not a finite number", row->metric,
                         row->name);
    if (!use->latest || use->latest->run != entry->run)
        return true;
    error_record(err, ERROR_INPUT, "the upload has %s of \"%s\" (%s, %s) twice in run \"%s\"",
                 row->metric, row->name, row->source, row->runtime, row->run->run_id);
    return error_hint(err, "upload them apart, with --variant NAME for another matrix job or "
                           "--repeat N for a second measurement");
}

static bool send_part(struct sender *sender, const char *function, const char *confirmation,
                      const cJSON **reply, struct error *err)
{
    struct json_writer *request = request_start(&sender->part_arena, sender->repo);

    json_put_string(request, "token", sender->token);
    json_put_integer(request, "number", (int64_t)sender->part_number);
    json_put_bool(request, "replace", sender->upload->replace);
    part_write(sender->part, request);
    return request_send(sender->store, &sender->part_arena, function, request, confirmation, reply,
                        err);
}

/* Stages the current part and starts another, if it is full or of another repository. */
static bool ensure_room(struct sender *sender, const char *repo, struct error *err)
{
    const cJSON *reply;

    if (sender->part) {
        if (text_equal(sender->repo, repo) && part_size(sender->part) < sender->part_bytes)
            return true;
        if (!send_part(sender, "stage", "staged", &reply, err))
            return false;
        if (sender->upload->progress)
            sender->upload->progress(sender->rows_sent, sender->upload->rows.count);
        arena_release(&sender->part_arena);
    }
    sender->part = part_start(&sender->part_arena);
    sender->repo = repo;
    sender->part_number++;
    return true;
}

static bool add_rows(struct sender *sender, struct arena *scratch, struct error *err)
{
    const struct rows *rows = &sender->upload->rows;
    size_t series_count;
    const struct entry *entries = number_rows(scratch, rows, &series_count);
    struct series_use *uses = ARENA_ARRAY(scratch, struct series_use, series_count);

    for (; sender->rows_sent < rows->count; sender->rows_sent++) {
        const struct entry *entry = &entries[sender->rows_sent];
        struct series_use *use = &uses[entry->series];

        if (!check_row(entry, use, err) || !ensure_room(sender, entry->row->run->repo, err))
            return false;
        if (use->part_number != sender->part_number)
            use->place = part_add_series(sender->part, entry->row);
        use->part_number = sender->part_number;
        use->latest = entry;
        part_add_row(sender->part, entry->row, use->place);
    }
    return true;
}

static bool add_commits(struct sender *sender, struct error *err)
{
    const struct upload *upload = sender->upload;
    const char *repo = upload->repo;

    if (!repo && upload->rows.count)
        repo = upload->rows.items[0].run->repo;
    for (size_t i = 0; i < upload->commits.count; i++) {
        if (!ensure_room(sender, repo, err))
            return false;
        part_add_commit(sender->part, &upload->commits.items[i]);
    }
    return true;
}

static bool add_profiles(struct sender *sender, struct error *err)
{
    const struct profile_uploads *profiles = &sender->upload->profiles;

    for (size_t i = 0; i < profiles->count; i++) {
        if (!ensure_room(sender, profiles->items[i].row->run->repo, err))
            return false;
        part_add_profile(sender->part, &profiles->items[i]);
    }
    return true;
}

static bool publish(struct sender *sender, struct upload_outcome *outcome, struct error *err)
{
    const cJSON *reply = NULL;

    if (sender->part && !send_part(sender, "upload", "stored", &reply, err))
        return false;
    outcome->profiles = (size_t)json_integer(reply, "profiles", 0);
    outcome->stored = (size_t)json_integer(reply, "stored", 0);
    outcome->replaced = (size_t)json_integer(reply, "replaced", 0);
    outcome->unchanged = sender->upload->rows.count - outcome->stored - outcome->replaced;
    return true;
}

static bool draw_token(struct arena *arena, const char **token, struct error *err)
{
    uint64_t bits[2];

    if (getentropy(bits, sizeof bits) != 0)
        return error_set(err, ERROR_SERVICE, "could not draw a random number: %s", strerror(errno));
    *token = arena_printf(arena, "%016" PRIx64 "%016" PRIx64, bits[0], bits[1]);
    return true;
}

bool store_upload(struct store *store, struct arena *arena, const struct upload *upload,
                  struct upload_outcome *outcome, struct error *err)
{
    struct arena scratch = { 0 };
    struct sender sender = { .store = store,
                             .upload = upload,
                             .part_bytes = store_part_bytes(store) };

    *outcome = (struct upload_outcome){ 0 };
    if (upload->rows.count > UPLOAD_ROW_LIMIT)
        return error_set(err, ERROR_INPUT, "%zu rows are more than the limit of %d in an upload",
                         upload->rows.count, UPLOAD_ROW_LIMIT);
    if (store->status.has_legacy_table)
        strings_add(arena, &outcome->warnings, store->status.view_warning);

    bool ok = draw_token(&scratch, &sender.token, err) && add_rows(&sender, &scratch, err) &&
              add_commits(&sender, err) && add_profiles(&sender, err) &&
              publish(&sender, outcome, err);

    arena_release(&sender.part_arena);
    arena_release(&scratch);
    return ok;
}
