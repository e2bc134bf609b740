#include "cli/transfer/importer.h"

#include "ci/git.h"
#include "cli/console.h"
#include "store/upload.h"

enum { LINKED_COMMITS = 2000 };

static void show_progress(size_t rows_sent, size_t row_count)
{
    console_progress("sent %zu of %zu rows", rows_sent, row_count);
}

bool importer_upload(struct importer *importer, const struct rows *rows, const char *repo,
                     struct commits commits, struct error *err)
{
    /* Those who upload in batches, without commits, show their own progress. */
    struct upload upload = { *rows, commits, repo, importer->replace,
                             commits.count ? show_progress : NULL };
    struct upload_outcome outcome;

    importer->seen[RECORD_ROW] += rows->count;
    if (!importer->store)
        return true;
    if (!store_upload(importer->store, importer->context->arena, &upload, &outcome, err)) {
        if (err->kind == ERROR_INPUT && text_starts_with(err->hint, "use --variant"))
            error_advise(err, "use --replace to overwrite the stored rows");
        return false;
    }
    importer->added[RECORD_ROW] += outcome.stored + outcome.replaced;
    return true;
}

bool importer_finish(struct importer *importer, struct error *err)
{
    return !importer->store || store_end(importer->store, importer->context->arena, err);
}

bool importer_link_commits(struct importer *importer, const char *repo, const char *sha,
                           struct error *err)
{
    struct rows none = { 0 };

    return !sha ||
           importer_upload(importer, &none, repo,
                           git_ancestors(importer->context->arena, sha, LINKED_COMMITS), err);
}

const struct host *importer_assumed_host(const struct importer *importer)
{
    static const struct host unknown;
    struct row row = { .host = &unknown };
    struct rows rows = { &row, 1 };

    environment_stamp_hosts(importer->context->arena, importer->context->shared.overrides.host,
                            &rows);
    return row.host;
}

void importer_note_assumed_host(const struct host *host, size_t row_count)
{
    if (row_count)
        console_note("no machine is named for %zu row%s, so this one's class is assumed (%s); the "
                     "gate compares within a class, so import on the CI runner, or give both the "
                     "same --host",
                     row_count, text_plural(row_count), host->label);
}
