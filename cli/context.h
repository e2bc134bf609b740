/* What every command is handed: the shared options, and the set-up that it asks for on demand. */
#ifndef CLI_CONTEXT_H
#define CLI_CONTEXT_H

#include "base/buf.h"
#include "ci/environment.h"
#include "gate/policy.h"
#include "ingester/ingester.h"
#include "store/store.h"

enum exit_status {
    EXIT_DONE = 0,
    EXIT_VERDICT_FAIL = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_SERVICE_FAILED = 3,
    EXIT_UNDECIDED = 4
};

struct shared_options {
    const char *db;
    const char *config;
    const char *source;
    const char *encoding;
    const char *runtime;
    const char *benchmark_version;
    const char *better;
    struct overrides overrides;
};

struct context {
    struct arena *arena; /* lives as long as the command */
    struct shared_options shared;
    struct strings operands;
    struct buf out; /* results, which main writes to stdout, also after an error */
    /* Set it for a verdict. EXIT_VERDICT_FAIL stands even if the command then returns an error. */
    enum exit_status status;
    bool status_is_pending; /* one that this job posted holds the change, so the exit need not */
    /* Filled on first use by the functions below. */
    struct environment *environment;
    struct config *config;
    struct store *store;
    /* Set once this pull request's comments were asked for, with what they failed to accept. */
    bool reads_comments;
    struct strings refused_acceptances;
    const struct policy *policy_in_force;
    struct strings policy_notes;
};

bool context_environment(struct context *context, struct environment **out, struct error *err);

/* --config, else benchgate.ini here or in a folder above within the repository, else empty. */
bool context_config(struct context *context, const struct config **out, struct error *err);

bool context_policy(struct context *context, struct policy *out, struct error *err);

/* Opens the database and says which it is. */
bool context_store(struct context *context, struct store **out, struct error *err);

/* The ingester's options as the shared flags and the configuration give them. */
bool context_ingest_options(struct context *context, struct ingest_options *out, struct error *err);

/* Reads harness output with those options, and prints its warnings. Nothing is stamped. */
bool context_read(struct context *context, const struct strings *paths, struct ingested *out,
                  struct error *err);

/* Writes and empties `out`, for results too large to hold. */
bool context_flush(struct context *context, struct error *err);

#endif
