/* What the gate and the history commands read. Each function is one round trip. */
#ifndef STORE_READ_ROWS_H
#define STORE_READ_ROWS_H

#include "base/row.h"
#include "store/store.h"

/*
 * Every row, with samples and meta, of the runs of a repository that measured `sha` or have it as
 * their head_sha. A prefix of a SHA will do. Runs that were set aside are left out.
 */
bool store_read_commit(struct store *store, struct arena *arena, const char *repo, const char *sha,
                       struct rows *out, struct error *err);

/* The same for the commit of a pull request's newest run. */
bool store_read_pull_request(struct store *store, struct arena *arena, const char *repo, int pr,
                             struct rows *out, struct error *err);

/* Up to `limit` commits that uploads recorded: `sha`, then its ancestors, breadth first. */
bool store_read_ancestors(struct store *store, struct arena *arena, const char *repo,
                          const char *sha, size_t limit, struct commits *out, struct error *err);

/*
 * Which runs are candidates for a baseline. Pull-request, dirty and set-aside runs never are.
 * With `ancestors`, the runs of those commits, nearest first. Without, the runs of `branch` and
 * of releases that are older than `before`, newest first, leaving out those of `except_sha`.
 */
struct run_candidates {
    const char *repo;
    struct strings ancestors;
    const char *branch; /* NULL for any */
    int64_t before;     /* 0 for no bound */
    const char *except_sha;
};

struct baseline_query {
    struct run_candidates candidates;
    /* Read for each: source, name, runtime, metric, benchmark_version and host. */
    const struct rows *wanted;
    struct strings workflows; /* of the runs under test; "" stands for no workflow */
    size_t run_limit;
};

/*
 * Gives, in no particular order and each once:
 * - for each wanted series, its rows in the nearest `run_limit` candidate runs on its host, and,
 *   besides, in as many on any host with its runner_label.
 *   Meta, file and samples come only in the nearest three runs. Each row has its own unit;
 * - every row, whole, of each workflow's three nearest commits (all attempts and jobs), which
 *   shows what is missing or was failing already.
 */
bool store_read_baseline(struct store *store, struct arena *arena,
                         const struct baseline_query *query, struct rows *out, struct error *err);

/*
 * Patterns as text_matches takes them; NULL matches all. `scenario` is tried on the name too, and
 * in any case if it has a wildcard.
 */
struct history_query {
    struct run_candidates candidates;
    const char *source;
    const char *scenario;
    const char *runtime;
    const char *metric;
    const char *host;
    bool directed_only; /* leave out metrics with no direction */
    bool with_meta;
    size_t run_limit; /* 0 for none */
};

/* The matching rows of the nearest `run_limit` candidate runs, without files or samples. */
bool store_read_history(struct store *store, struct arena *arena, const struct history_query *query,
                        struct rows *out, struct error *err);

#endif
