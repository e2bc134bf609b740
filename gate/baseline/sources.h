/* What choosing a baseline needs from outside. cli/ fills it in; ci/ and store/ document each call.
 */
#ifndef GATE_BASELINE_SOURCES_H
#define GATE_BASELINE_SOURCES_H

#include "base/acceptance.h"
#include "base/error.h"
#include "gate/runs.h"

/* What the flags, the CI service and the checkout say about this invocation. */
struct invocation {
    struct provenance run;
    bool in_service;         /* a known CI service described the run */
    const char *base_sha;    /* where the service or a test merge settles it */
    const char *base_branch; /* the pull request's target, else the default branch */
    bool from_fork;
    bool untrusted_input; /* the results were handed over by another run */
    bool sha_is_named;    /* by --sha */
    const char *named_branch;
    int named_pr;
};

struct git_source {
    const char *(*resolve)(struct arena *arena, const char *revision);
    const char *(*branch_tip)(struct arena *arena, const char *branch);
    const char *(*merge_base)(struct arena *arena, const char *a, const char *b);
    const char *(*copy_of)(struct arena *arena, const char *sha, const char *tip);
    bool (*may_have_merged)(struct arena *arena, const char *sha, const struct strings *tips);
    const char *(*file_at)(struct arena *arena, const char *sha, const char *path);
    struct commits (*ancestors)(struct arena *arena, const char *sha, size_t limit);
    bool (*is_shallow)(void);
};

struct forge_source {
    bool (*ancestors)(void *data, const char *sha, size_t limit, struct commits *out,
                      struct error *err);
    bool (*merge_base)(void *data, const char *base, const char *head, const char **out,
                       struct error *err);
    bool (*file_at)(void *data, const char *ref, const char *path, const char **text,
                    struct error *err);
    bool (*merged_pr)(void *data, const char *sha, int *pr, struct error *err);
    /* Appends what a pull request's comments accept. May be NULL. */
    bool (*acceptances)(void *data, int pr, struct acceptances *out, struct error *err);
};

/*
 * Runs that may enter a baseline. With `ancestors`, those of these commits, nearest first. Without,
 * those of `branch` and of releases from before `before`, newest first, except of `except_sha`.
 */
struct run_range {
    struct strings ancestors;
    const char *branch; /* NULL for any */
    int64_t before;     /* 0 for no bound */
    const char *except_sha;
    size_t limit;
};

struct store_source {
    bool (*commit)(void *data, const char *sha, struct rows *out, struct error *err);
    bool (*pull_request)(void *data, int pr, struct rows *out, struct error *err);
    bool (*ancestors)(void *data, const char *sha, size_t limit, struct commits *out,
                      struct error *err);
    /* The past of each wanted series, and the whole of each workflow's RECENT_COMMITS. */
    bool (*baseline)(void *data, const struct run_range *range, const struct rows *wanted,
                     const struct strings *workflows, struct rows *out, struct error *err);
    /* `filter` is the caller's, and is only passed on. NULL keeps every row. */
    bool (*history)(void *data, const struct run_range *range, const void *filter, struct rows *out,
                    struct error *err);
    bool (*acceptances)(void *data, struct acceptances *out, struct error *err);
};

struct sources {
    struct arena *arena; /* owns every answer */
    struct invocation here;
    struct run_selection selection;
    const struct git_source *git;
    const struct forge_source *forge; /* NULL when none can be asked */
    const struct store_source *store; /* NULL with no database */
    void *data;                       /* for the forge's and the store's calls */
    /* For whoever runs the command; what the verdict's reader should know goes in its notes. */
    void (*note)(const char *format, ...) PRINTF_LIKE(1, 2);
    void (*warn)(const char *format, ...) PRINTF_LIKE(1, 2);
};

#endif
