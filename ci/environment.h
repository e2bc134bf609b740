/* Where this process runs: what CI variables, git and the machine say, under the user's flags. */
#ifndef CI_ENVIRONMENT_H
#define CI_ENVIRONMENT_H

#include "base/error.h"
#include "base/retry.h"
#include "base/row.h"

#define SERVICE_GITHUB_ACTIONS "GitHub Actions"

/* The flags, which override everything else. */
struct overrides {
    const char *repo;
    const char *run_id;
    int run_attempt;
    const char *sha;
    const char *branch;
    int pr;
    const char *host;
    const char *variant;
    int repeat;
};

enum forge_kind { FORGE_NONE, FORGE_GITHUB, FORGE_GITLAB };

struct environment {
    struct overrides overrides;
    const char *service; /* "GitHub Actions", ...; NULL outside a known CI service */
    bool in_ci;
    enum forge_kind forge;
    const char *forge_repo; /* its name for the repository, which --repo does not change */
    /* `repo` is always set. Outside CI there is no `run_id` yet, and outside git no `sha`. */
    struct provenance run;
    const char *status_sha;  /* the commit that receives the status */
    const char *base_sha;    /* the baseline commit, where the service or a test merge settles it */
    const char *base_branch; /* the pull request's target, else the default branch */
    bool from_fork;
    bool may_be_fork;      /* the event is about others' code and does not say whose it is */
    const char *head_repo; /* where the pull request comes from, if its number must be looked up */
    /* The input was made by another run, so nothing that it says of its identity is believed. */
    bool untrusted_input;
    /* Where a retry shows only in the job's new id, for the store to number; else the id is 0. */
    const char *job_name;
    int64_t job_id;
    /* The service names a pull request whenever one is open from the branch, even the base branch.
     */
    bool may_be_branch_build;
    struct retry *lookup_retry; /* see api_open_for_lookup */
    struct strings notes;
};

/* What `in_ci` will be, from the variables alone. */
bool environment_is_ci(void);

bool environment_detect(struct arena *arena, const struct overrides *overrides,
                        struct environment *out, struct error *err);

/* Takes a build of the base branch for the push that it is. `configured` may be NULL. */
void environment_settle_branch_build(struct environment *environment, const char *configured);

/*
 * Completes each row's provenance and host: flags first, then what the input itself states, then
 * the environment and this machine. A row that names another commit or a whole run of its own takes
 * nothing from the environment but a missing repository. `checksum` names a run that has no id.
 * May add to the environment's notes.
 */
bool environment_stamp(struct arena *arena, struct environment *environment, const char *checksum,
                       struct rows *rows, struct error *err);

/* Completes hosts only, for rows that are compared and not stored. `label` may be NULL. */
void environment_stamp_hosts(struct arena *arena, const char *label, struct rows *rows);

#endif
