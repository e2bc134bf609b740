/* What the three kinds of import share: an export, another tool's history, and js2il's table. */
#ifndef CLI_TRANSFER_IMPORTER_H
#define CLI_TRANSFER_IMPORTER_H

#include "base/line_file.h"
#include "cli/context.h"
#include "cli/transfer/records.h"

struct importer {
    struct context *context;
    struct store *store; /* NULL to read and count without storing */
    const char *branch;  /* --branch */
    bool replace;
    size_t seen[RECORD_KIND_COUNT];
    size_t added[RECORD_KIND_COUNT];
};

/* Ends the transaction, if anything was to be stored. */
bool importer_finish(struct importer *importer, struct error *err);

/* Uploads rows, and commits of `repo`, and counts the rows. */
bool importer_upload(struct importer *importer, const struct rows *rows, const char *repo,
                     struct commits commits, struct error *err);

/*
 * Records the ancestors of `sha` if this clone has them. Other tools keep no parents, without which
 * a shallow clone could not find its way back to the imported runs.
 */
bool importer_link_commits(struct importer *importer, const char *repo, const char *sha,
                           struct error *err);

/* This machine, which stands in where a history does not say what measured it. */
const struct host *importer_assumed_host(const struct importer *importer);
void importer_note_assumed_host(const struct host *host, size_t row_count);

/* Whether the file is what `export` writes. */
bool restore_recognises(struct line_file *file);
bool restore_file(struct importer *importer, struct line_file *file, struct error *err);

/* Stores what the ingester read from a file that names its own commits or runs. */
bool history_import(struct importer *importer, struct ingested *history, struct error *err);

/* Copies js2il's table, which `source` holds. */
bool legacy_import(struct importer *importer, struct store *source, struct error *err);

#endif
