/* Harness output to rows. */
#ifndef INGESTER_INGESTER_H
#define INGESTER_INGESTER_H

#include "base/buf.h"
#include "base/config.h"
#include "base/file.h"
#include "base/row.h"

struct ingest_options {
    const char *source;   /* the harness that the input must be from; NULL to go by content */
    const char *encoding; /* of files that have no byte-order mark; NULL for UTF-8 */
    const char *runtime;
    const char *benchmark_version;
    const char *variant;         /* appended to each runtime, after "@" */
    enum better better;          /* for free-form metrics whose input states none */
    const struct config *config; /* for its [naming] sections; may be NULL */
    bool keep_going;             /* a bad file becomes an entry of `skipped` */
    bool keeps_reports;
};

/* A profile that was saved among rows. */
struct saved_profile {
    const char *benchmark; /* private */
    size_t row;            /* the index of a row of its benchmark and run */
    const char *content;   /* a JSON object, not yet checked */
};

/* A file as it was read, whether or not it gave rows. */
struct raw_report {
    const char *sha256;
    struct bytes content;
};

/* A zeroed struct is empty; successive calls add to it. */
struct ingested {
    struct rows rows;       /* with the provenance and host that the input itself states */
    struct commits commits; /* those that the input describes */
    struct saved_profile *profiles;
    size_t profile_count;
    struct raw_report *reports; /* with `keeps_reports` */
    size_t report_count;
    struct strings warnings;
    struct strings skipped;     /* one error message for each bad file */
    struct strings passed_over; /* files in folders that are not results */
    size_t file_count;
    bool is_not_results;  /* the failure was that no format knew the input */
    const char *checksum; /* of all the input's contents, whatever the files' names and order */
};

/*
 * Reads files, folders and "-". Names are final and keys unique on return.
 * Input with no results is an error that says what was expected.
 */
bool ingest_paths(struct arena *arena, const struct strings *paths,
                  const struct ingest_options *options, struct ingested *out, struct error *err);

/* The same for one input in memory, which errors call `name`. */
bool ingest_bytes(struct arena *arena, const char *name, const char *data, size_t size,
                  const struct ingest_options *options, struct ingested *out, struct error *err);

/* A line for a file of rows, which reads back as a saved profile of the row's benchmark. */
void saved_profile_add(struct buf *out, const struct row *row, const char *content);

/* Where js2il's ingester looks for a source's results when given no path; else NULL. */
const char *ingest_default_input(const char *source);

#endif
