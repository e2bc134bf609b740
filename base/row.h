/*
 * The row: one metric of one benchmark in one run. Every layer speaks in rows.
 * Rows share their provenance, host, file and samples by pointer, and none owns its memory.
 * An unknown text is NULL, an unknown count 0 and an unknown real number NaN.
 */
#ifndef BASE_ROW_H
#define BASE_ROW_H

#include <stdbool.h>
#include <stdint.h>

#include "base/text.h"

enum { ROW_NAME_LIMIT = 4096, ROW_SAMPLE_LIMIT = 10000, UPLOAD_ROW_LIMIT = 1000000 };

enum better { BETTER_NONE, BETTER_LOWER, BETTER_HIGHER };

/* Which run measured a row, and on which commit. */
struct provenance {
    const char *run_id; /* includes the suffix that --repeat adds */
    int run_attempt;
    const char *repo;
    const char *workflow;
    const char *event; /* in GitHub's words on every service: push, pull_request, release... */
    const char *branch;
    const char *sha;      /* the commit that was measured: on a pull request, often a test merge */
    const char *head_sha; /* the pull request's own tip, where that is another commit */
    bool dirty;
    int pr;
    const char *run_url;
    int64_t run_at;      /* microseconds since the epoch */
    const char *variant; /* the matrix job's label, which also ends its rows' runtime */
    int64_t serial;      /* rises in the order that runs were stored; 0 for one from a file */
};

struct host {
    const char *label; /* the comparison class: the row field "host" */
    /*
     * The wider class that a short history may borrow from: a hosted runner's kind, which covers
     * several CPU models. NULL for a machine of one's own and for a label given by --host.
     */
    const char *runner_label;
    const char *os_type;
    const char *os_platform;
    const char *os_release;
    const char *os_version;
    const char *os_arch;
    const char *cpu_model;
    int64_t cpu_logical_cores;
    int64_t total_memory_bytes;
    const char *runner_os;
    const char *runner_arch;
    const char *github_image_os;
    const char *github_image_version;
};

/* The report that a row was read from: "report_file" and "report_sha256" in the field "meta". */
struct report_file {
    const char *name;
    const char *sha256;
};

/* In the row's unit and, where the harness keeps it, in run order. */
struct samples {
    const double *values;
    size_t count;
    const size_t *launch_sizes; /* consecutive groups, one per process; they sum to count */
    size_t launch_count;        /* 0: all from one launch, or not known */
};

struct row {
    const struct provenance *run;   /* never NULL; partly filled until the rows are stamped */
    const struct host *host;        /* likewise */
    const struct report_file *file; /* may be NULL */
    const char *source;
    const char *name;
    const char *scenario;
    const char *runtime;
    const char *runtime_version;
    const char *benchmark_version;
    const char *metric;
    const char *unit;
    double value;
    enum better better;
    int64_t n;
    double stddev;
    struct samples samples;
    const char *meta; /* a JSON object as text; an "error" row has its message under "error" */
};

/* A zeroed struct is empty. */
struct rows {
    struct row *items;
    size_t count;
};

/* Appends a shallow copy and returns it; the address holds until the next addition. */
struct row *rows_add(struct arena *arena, struct rows *rows, const struct row *row);

/* The row's meta as a tree, or NULL when it has none. */
const struct cJSON *row_meta(struct arena *arena, const struct row *row);

/* meta.tick_ns in the row's unit; 0 when it is not given, or the row is not a time. */
double row_clock_resolution(const struct row *row);

#define META_ROUNDED_TO "rounded_to"

/*
 * The step between the values that the row could have had, in its unit: its clock's resolution, or
 * meta.rounded_to, which is what the last printed digit stood for. 0 where neither is given.
 */
double row_resolution(const struct row *row);

/* A row's meta, which may be NULL and must lack the key, with one more member, given as JSON. */
const char *meta_with(struct arena *arena, const char *meta, const char *key, const char *encoded);

/* Whether the row records a failed benchmark, and if so with what message (never NULL). */
bool row_is_failure(const struct row *row);
const char *row_failure_message(struct arena *arena, const struct row *row);

/* "lower", "higher" or NULL, and back. An empty or NULL text is BETTER_NONE. */
const char *better_name(enum better better);
bool better_parse(const char *text, enum better *out);

/* Whether a run may enter a baseline: it is neither a pull request's nor of a dirty tree. */
bool provenance_is_baseline(const struct provenance *run);

/* A commit as git or a forge knows it. Parents are stored so that shallow clones can be gated. */
struct commit {
    const char *sha;
    struct strings parents; /* first parent first */
    const char *tree;
    const char *subject;
    int64_t committed_at; /* microseconds since the epoch */
    int merged_pr;        /* the pull request that its message says it merges */
};

struct commits {
    struct commit *items;
    size_t count;
};

#endif
