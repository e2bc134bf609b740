#include "store/transfer/legacy.h"

#include "store/transfer/legacy_table.h"

struct copier {
    struct importer *importer;
    struct legacy_page page;
    size_t assumed_count;
    struct provenance newest; /* of the runs that may enter a baseline */
};

static const struct host *settled_host(const struct copier *copier, struct arena *arena,
                                       const struct host *stated)
{
    struct host *host = arena_copy(arena, stated, 1, sizeof *stated);

    host->label = copier->importer->host;
    if (!host->label && !host->cpu_model && !host->os_type && !host->os_platform)
        return copier->importer->machine;
    copier->importer->services->settle_host(arena, host);
    return host;
}

static void complete_rows(struct copier *copier, struct arena *scratch)
{
    struct arena *lasting = copier->importer->arena;
    const struct rows *rows = &copier->page.rows;
    const struct host *stated = NULL;
    const struct host *settled = NULL;

    for (struct row *row = rows->items; row < rows->items + rows->count; row++) {
        const struct provenance *run = row->run;

        if (row->host != stated)
            settled = settled_host(copier, scratch, row->host);
        stated = row->host;
        row->host = settled;
        copier->assumed_count += settled == copier->importer->machine;
        if (provenance_is_baseline(run) && run->branch && run->run_at > copier->newest.run_at) {
            copier->newest.run_at = run->run_at;
            if (!text_equal(run->sha, copier->newest.sha)) {
                copier->newest.sha = arena_strdup(lasting, run->sha);
                copier->newest.repo = arena_strdup(lasting, run->repo);
            }
        }
    }
}

static bool copy_page(struct copier *copier, struct store *source, struct error *err)
{
    struct importer *importer = copier->importer;
    struct legacy_page *page = &copier->page;
    struct arena scratch = { 0 };
    bool ok = store_read_legacy(source, &scratch, importer->repo, page, err);

    if (ok) {
        complete_rows(copier, &scratch);
        page->after = arena_strdup(importer->arena, page->after);
        ok = importer_upload(importer, &page->rows, NULL, (struct commits){ 0 }, err);
    }
    arena_release(&scratch);
    importer->services->progress("read %zu rows",
                                 importer->seen[RECORD_ROW] + page->already_stored);
    return ok;
}

static void note_count(const struct importer *importer, size_t count, const char *what)
{
    if (count)
        importer->services->note("%zu row%s %s", count, text_plural(count), what);
}

static bool copy_table(struct importer *importer, struct store *source, struct error *err)
{
    struct copier copier = { .importer = importer };

    do {
        if (!copy_page(&copier, source, err))
            return error_wrap(err, "could not import js2il's table");
    } while (copier.page.after);
    importer->seen[RECORD_ROW] += copier.page.already_stored;
    note_count(importer, copier.page.zero_times,
               "left out: a time of zero is below the clock's resolution");
    note_count(importer, copier.page.without_value, "left out: no metric or no finite value");
    note_count(importer, copier.page.unscaled,
               "marked with meta.unscaled and the unit \"collections\": "
               "js2il did not scale GC counts to 1000 operations");
    importer_note_assumed_host(importer, copier.assumed_count);
    return importer_link_commits(importer, copier.newest.repo, copier.newest.sha, err);
}

bool legacy_import(struct importer *importer, struct store *source, bool rename, struct error *err)
{
    if (rename && !store_has_transactions(source)) {
        error_record(err, ERROR_USAGE, "cannot rename a table through %s",
                     store_description(source));
        return error_hint(err, "connect as the table's owner, with --db postgres://...");
    }
    if (!rename || !importer->store)
        return copy_table(importer, source, err);
    return store_lock_legacy(source, importer->arena, err) && copy_table(importer, source, err) &&
           store_retire_legacy(source, importer->arena, err);
}
