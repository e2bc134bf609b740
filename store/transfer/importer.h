/* What the three kinds of import share: an export, another tool's history, and js2il's table. */
#ifndef STORE_TRANSFER_IMPORTER_H
#define STORE_TRANSFER_IMPORTER_H

#include "base/row.h"
#include "store/store.h"
#include "store/transfer/records.h"

/* What an import needs of git, of this machine and of the terminal. */
struct import_services {
    struct commits (*ancestors)(struct arena *arena, const char *sha, size_t limit);
    const char *(*resolve_commit)(struct arena *arena, const char *name); /* NULL if unknown */
    /* Gives a described machine its label. */
    void (*settle_host)(struct arena *arena, struct host *host);
    void (*progress)(const char *format, ...) PRINTF_LIKE(1, 2);
    void (*note)(const char *format, ...) PRINTF_LIKE(1, 2);
    void (*warning)(const char *format, ...) PRINTF_LIKE(1, 2);
    void (*upload_progress)(size_t rows_sent, size_t row_count);
};

struct importer {
    struct arena *arena;
    const struct import_services *services;
    struct store *store; /* NULL to read and count without storing */
    /* Stands in where a history does not say what measured it: a class, and no facts. */
    const struct host *machine;
    /* The flags of those names; NULL where they are not given. */
    const char *repo;
    const char *host;
    const char *branch;
    bool replace;
    size_t seen[RECORD_KIND_COUNT];
    size_t added[RECORD_KIND_COUNT];
    /* Among the rows that were seen. */
    bool has_baseline_run;
    bool has_directed_baseline_row;
};

/* Uploads rows, and commits of `repo`, and counts the rows. */
bool importer_upload(struct importer *importer, const struct rows *rows, const char *repo,
                     struct commits commits, struct error *err);

/*
 * Records the ancestors of `sha` if this clone has them. Other tools keep no parents, without which
 * a shallow clone could not find its way back to the imported runs.
 */
bool importer_link_commits(struct importer *importer, const char *repo, const char *sha,
                           struct error *err);

void importer_note_assumed_host(const struct importer *importer, size_t row_count);

/* Warns if the gate can compare with none of the rows that were seen. */
void importer_warn_of_no_baseline(const struct importer *importer);

#endif
