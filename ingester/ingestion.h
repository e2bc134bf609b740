/* What the ingester's own files share while one call reads its input. Formats do not see it. */
#ifndef INGESTER_INGESTION_H
#define INGESTER_INGESTION_H

#include "base/map.h"
#include "ingester/format.h"
#include "ingester/ingester.h"

/* As reader_formerly was told; all zero for a benchmark that has always had its name. */
struct former {
    const char *name;
    const char *runtime;
    bool was_split;
};

/* One run of a harness within a file. */
struct report {
    size_t number;
    const char *program;
    const char *title;
};

/* Consecutive rows that came from one place. */
struct span {
    size_t first;
    size_t count;
    size_t document;
    bool is_benchmark; /* else they are whole rows, which have their final names */
    struct report report;
    struct former former;
};

struct spans {
    struct span *items;
    size_t count;
};

struct export_claim {
    const char *key;
    int rank;
    size_t document;
};

enum read_outcome {
    READ_DONE,
    READ_NOT_RESULTS, /* an error if the file was named, but not if it was found in a folder */
    READ_FAILED
};

struct ingestion {
    struct arena *arena; /* the caller's, for all that is returned */
    struct arena scratch;
    const struct ingest_options *options;
    struct ingested *out;
    struct row **row_block; /* where the heap block is that many rows are moved to, once they are */
    struct spans spans;
    struct export_claim *claims;
    size_t claim_count;
    size_t document_count;
    size_t report_count;
    struct strings checksums; /* of the files that were used */
    struct map contents_read; /* from a checksum to its place in `checksums` */
    struct map paths_read;
    size_t repeat_count; /* paths and contents that came again and were not read again */
    int depth;           /* of files that point to files */
    /* Reads a file that another points to. Formats lie below the code that chooses among them. */
    enum read_outcome (*read_file)(struct ingestion *, const char *path, struct error *);
};

/* The benchmark that a format is adding rows to. */
struct open_benchmark {
    const char *name; /* NULL between benchmarks */
    struct row pattern;
    size_t first_row;
    bool has_failed;
    struct former former;
    double *roundings; /* for each of its rows, once one is rounded */
    size_t rounding_count;
    struct buf meta;
    struct json_writer meta_writer;
    struct buf parameters;
    struct json_writer parameter_writer;
};

/* One format's work on one file or folder. */
struct parser {
    struct ingestion *ingestion;
    const struct format *format;
    struct reader reader;
    struct arena arena;
    const char *name; /* of the file or folder */
    struct input loaded;
    const struct report_file *file;
    size_t document;
    struct report report;
    struct open_benchmark benchmark;
    void *state;
    struct error fault; /* the first limit that was passed */
    bool has_declined;
};

/* Makes the reader ready for a document, a text or a folder. */
struct reader *parser_start(struct parser *parser, struct arena *scratch, const struct input *in);
/* Completes the open benchmark, given whether the format succeeded; false if either failed. */
bool parser_stop(struct parser *parser, bool ok, struct error *err);
void parser_end_benchmark(struct parser *parser);
void parser_release(struct parser *parser);

/* False if this file or folder was visited before, under any path. */
bool ingestion_visit(struct ingestion *ingestion, const char *path);
/* A file's checksum. Call it before decoding changes the bytes, which it keeps if that is wanted.
 */
const char *ingestion_checksum(struct ingestion *ingestion, struct arena *arena,
                               struct bytes bytes);
/* Adds a file's checksum to the input's. */
const struct report_file *ingestion_count_file(struct ingestion *ingestion, const char *name,
                                               const char *checksum);
bool ingestion_has_content(const struct ingestion *ingestion, const char *checksum);

/* Appends a shallow copy, unless it or the input is over a limit. */
bool ingestion_add_row(struct ingestion *ingestion, const struct row *row, struct error *err);

#endif
