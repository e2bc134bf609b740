/* Storing rows: one transaction, which can be repeated safely. */
#ifndef STORE_UPLOAD_H
#define STORE_UPLOAD_H

#include "base/row.h"
#include "store/profiles.h"

/* Enough to link up with the last measured commit, so that shallow clones can be gated later. */
enum { RECORDED_ANCESTORS = 50 };

struct upload {
    /* Stamped: each has a repo, run id, attempt and host label. Any number of runs and hosts. */
    struct rows rows;
    struct commits commits;
    const char *repo;                /* of the commits; NULL for that of the first row */
    bool replace;                    /* overwrite stored keys that have other values */
    struct profile_uploads profiles; /* of those rows */
    /* Called after each part of an upload that is too large for one call. May be NULL. */
    void (*progress)(size_t rows_sent, size_t row_count);
};

/* The first three counts add up to the number of rows. */
struct upload_outcome {
    size_t stored;
    size_t unchanged;
    size_t replaced;
    size_t profiles; /* that are new or replaced */
    struct strings warnings;
};

/*
 * Stores everything or nothing. Other values for a stored key or profile, and a stored run id with
 * another commit, pull request or dirty flag, are an ERROR_INPUT. After an ERROR_OUTAGE the rows
 * may or may not be there, and uploading them again is right either way.
 */
bool store_upload(struct store *store, struct arena *arena, const struct upload *upload,
                  struct upload_outcome *outcome, struct error *err);

#endif
