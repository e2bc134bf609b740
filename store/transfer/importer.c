#include "store/transfer/importer.h"

#include "store/upload.h"

enum { LINKED_COMMITS = 2000 };

bool importer_upload(struct importer *importer, const struct rows *rows, const char *repo,
                     struct commits commits, struct error *err)
{
    /* Those who upload in batches, without commits, show their own progress. */
    struct upload upload = { .rows = *rows,
                             .commits = commits,
                             .repo = repo,
                             .replace = importer->replace,
                             .progress =
                                 commits.count ? importer->services->upload_progress : NULL };
    struct upload_outcome outcome;

    importer->seen[RECORD_ROW] += rows->count;
    for (size_t i = 0; i < rows->count; i++) {
        bool is_baseline = provenance_is_baseline(rows->items[i].run);

        importer->has_baseline_run |= is_baseline;
        importer->has_directed_baseline_row |= is_baseline && rows->items[i].better != BETTER_NONE;
    }
    if (!importer->store)
        return true;
    if (!store_upload(importer->store, importer->arena, &upload, &outcome, err)) {
        if (err->kind == ERROR_INPUT && text_starts_with(err->hint, "use --variant"))
            error_advise(err, "use --replace to overwrite the stored rows");
        return false;
    }
    importer->added[RECORD_ROW] += outcome.stored + outcome.replaced;
    return true;
}

bool importer_link_commits(struct importer *importer, const char *repo, const char *sha,
                           struct error *err)
{
    struct rows none = { 0 };

    return !sha || importer_upload(
                       importer, &none, repo,
                       importer->services->ancestors(importer->arena, sha, LINKED_COMMITS), err);
}

void importer_note_assumed_host(const struct importer *importer, size_t row_count)
{
    if (row_count)
        importer->services->note(
            "no machine is named for %zu row%s, so this one's class is assumed (%s); the "
            "gate compares within a class, so import on the CI runner, or give both the "
            "same --host",
            row_count, text_plural(row_count), importer->machine->label);
}

void importer_warn_of_no_baseline(const struct importer *importer)
{
    if (importer->seen[RECORD_ROW] && !importer->has_directed_baseline_row)
        importer->services->warning("none of these rows can enter a baseline: %s",
                                    importer->has_baseline_run
                                        ? "no metric has a direction, which --better gives"
                                        : "all are of pull requests or of uncommitted changes");
}
