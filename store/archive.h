/* All that is stored, out of one database and into another. */
#ifndef STORE_ARCHIVE_H
#define STORE_ARCHIVE_H

#include "store/store.h"

/* Each kind comes after those that it refers to. */
enum record_kind {
    RECORD_SERIES,
    RECORD_COMMIT,
    RECORD_RUN,
    RECORD_ROW,
    RECORD_ACCEPTANCE,
    RECORD_VERDICT,
    RECORD_PROFILE,
    RECORD_KIND_COUNT
};

/* Their names, in the database and in a file. */
extern const char *const record_kinds[RECORD_KIND_COUNT];

/*
 * Fixes what an export covers: `repo`, or with NULL every readable one. Each item of the array has
 * the "repo" and its "row_count". A direct connection also takes a snapshot, until store_end.
 */
bool store_export_begin(struct store *store, struct arena *arena, const char *repo,
                        const cJSON **bounds, struct error *err);

/*
 * One page of records. `after` is NULL before the first page, and again after the last. Among rows,
 * an item with a "context" holds the fields that the rows after it share.
 */
struct page {
    const cJSON *items;
    const char *after;
};

/* Replaces `page` with the next one. `bounds` is an item of store_export_begin's array. */
bool store_export_page(struct store *store, struct arena *arena, const cJSON *bounds,
                       enum record_kind kind, struct page *page, struct error *err);

/* Adds records other than rows, as an array in JSON, and counts those that were not there. */
bool store_import_records(struct store *store, struct arena *arena, const char *repo,
                          enum record_kind kind, const char *items, size_t *added,
                          struct error *err);

/* An object that gives the host of each of those runs that is stored and has only one. */
bool store_hosts_of_runs(struct store *store, struct arena *arena, const char *repo,
                         const struct strings *run_ids, const cJSON **hosts, struct error *err);

/* Whether the calls between store_begin and store_end are one transaction: not over REST. */
bool store_has_transactions(const struct store *store);
bool store_begin(struct store *store, struct arena *arena, struct error *err);
bool store_end(struct store *store, struct arena *arena, struct error *err);

#endif
