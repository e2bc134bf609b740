#include "ci/api.h"
#include "ci/git.h"
#include "cli/command.h"
#include "cli/print.h"
#include "cli/sources.h"
#include "explain/ownership.h"
#include "ingester/naming_rules.h"
#include "store/grants.h"
#include "store/open.h"
#include "store/status.h"

enum health { HEALTH_OK, HEALTH_WARNING, HEALTH_PROBLEM };

struct checkup {
    struct context *context;
    struct arena *arena;
    struct node *table;
    struct policy policy;
    size_t problems;
    enum error_kind first_kind; /* decides the exit status */
};

static void record(struct checkup *checkup, enum health health, const char *subject,
                   const char *finding, const char *remedy)
{
    static const char *const words[] = { "ok", "warning", "problem" };
    static const enum tone tones[] = { TONE_GOOD, TONE_WARNING, TONE_BAD };
    struct node *row = add_row(checkup->table);

    add_cell(row, words[health])->tone = tones[health];
    add_cell(row, subject);
    add_cell(row, finding);
    add_fact(row, "to mend", remedy);
}

/* The error's own hint is more exact than the general remedy. */
static void record_error(struct checkup *checkup, const char *subject, struct error *err,
                         const char *remedy)
{
    record(checkup, HEALTH_PROBLEM, subject, err->message, text_or(err->hint, remedy));
    if (checkup->problems++ == 0)
        checkup->first_kind = err->kind == ERROR_USAGE ? ERROR_CONFIG : err->kind;
    error_clear(err);
}

static void check_configuration(struct checkup *checkup)
{
    struct arena *arena = checkup->arena;
    struct policy *policy = &checkup->policy;
    struct naming_rules naming;
    struct ownership ownership = { 0 };
    struct error err = { 0 };

    if (!context_policy(checkup->context, policy, &err) ||
        !naming_rules_read(arena, policy->config, &naming, &err) ||
        !ownership_configure(arena, policy->config, &ownership, &err))
        record_error(checkup, "configuration", &err, "correct the file");
    else
        record(checkup, HEALTH_OK, "configuration",
               text_or(policy->config->path, "no benchgate.ini, so the defaults apply"), NULL);
}

static void check_permissions(struct checkup *checkup, const struct store_status *status,
                              const struct powers *powers)
{
    struct arena *arena = checkup->arena;
    const char *repo = checkup->context->environment->run.repo;
    bool reads = status_covers(&status->reads, repo);
    bool writes = status_covers(&status->writes, repo);
    bool is_public = text_equal(status->role, ANONYMOUS_ROLE);
    const char *grant =
        arena_printf(arena, "as the owner, run: benchgate db grant %s --as %s --repo %s%s",
                     status->role, reads ? "writer" : "reader", repo,
                     reads || writes || is_public ? "" : ", and the same --as writer to upload");
    const char *may = !reads   ? (writes ? "upload but not gate" : "neither upload nor gate")
                      : writes ? "upload and gate"
                               : "gate but not upload";
    const char *finding =
        arena_printf(arena, "role \"%s\" may %s \"%s\"%s%s", status->role, may, repo,
                     powers->own.count ? "; it has " : "", strings_join(arena, &powers->own, ", "));
    struct error err = { 0 };

    if (!reads && !writes) {
        error_record(&err, ERROR_SERVICE, "%s", finding);
        record_error(checkup, "permissions", &err, grant);
    } else if (is_public) {
        record(checkup, writes ? HEALTH_WARNING : HEALTH_OK, "permissions", finding,
               writes ? "its key is public: take its grants away with \"benchgate db revoke\""
                      : NULL);
    } else if (reads && status->read_only) {
        record(checkup, HEALTH_WARNING, "permissions", "the database is read-only: gating works",
               "to upload, connect to the primary");
    } else {
        record(checkup, reads && writes ? HEALTH_OK : HEALTH_WARNING, "permissions", finding,
               reads && writes ? NULL : grant);
    }
}

static void check_database(struct checkup *checkup)
{
    const struct context *context = checkup->context;
    struct store_options where = { .db = context->shared.db, .in_ci = context->environment->in_ci };
    bool (*connect)(struct arena *, const struct store_options *, struct store **, struct error *) =
        store_chooses_local(&where) ? store_open : store_open_unchecked;
    struct store *store;
    struct store_status status;
    struct powers powers;
    struct error err = { 0 };

    if (!connect(checkup->arena, &where, &store, &err) ||
        !store_read_status(store, checkup->arena, &status, &err)) {
        record_error(checkup, "connection", &err,
                     "check --db or BENCHGATE_DB, and that the server is up");
        return;
    }
    record(checkup, HEALTH_OK, "connection", store_description(store), NULL);
    if (!store_check_schema(store, &status, &err) ||
        !store_read_powers(store, checkup->arena, &powers, &err)) {
        record_error(checkup, "schema", &err, NULL);
        return;
    }
    record(checkup, HEALTH_OK, "schema",
           arena_printf(checkup->arena, "version %zu, up to date", status.schema_version), NULL);
    if (status.view_warning)
        record(checkup, HEALTH_WARNING, "schema", status.view_warning, NULL);
    check_permissions(checkup, &status, &powers);
    for (size_t i = 0; i < powers.warnings.count; i++)
        record(checkup, HEALTH_WARNING, "powers", powers.warnings.items[i],
               "use a role made with plain CREATE ROLE, and change this one's password if others "
               "know it");
}

static void check_git(struct checkup *checkup)
{
    const struct environment *environment = checkup->context->environment;
    const char *branch = environment_base_branch(environment, &checkup->policy);

    if (!git_resolve(checkup->arena, "HEAD"))
        record(checkup, HEALTH_WARNING, "git",
               "no commit is checked out here, so baselines go by time",
               "run benchgate in a clone, with git installed, or pass --sha and --branch");
    else if (git_is_shallow())
        record(checkup, HEALTH_WARNING, "git",
               "the clone is shallow, so ancestors come from the store and the forge",
               "run \"git fetch --unshallow\", or check out with fetch-depth: 0");
    else if (!branch || !git_branch_tip(checkup->arena, branch))
        record(checkup, HEALTH_WARNING, "git", "this clone has no base branch to compare with",
               "fetch it, or name it with base_branch under [gate] in benchgate.ini");
    else
        record(checkup, HEALTH_OK, "git",
               arena_printf(checkup->arena, "full history; the base branch is %s", branch), NULL);
}

static void check_token(struct checkup *checkup)
{
    struct arena *arena = checkup->arena;
    const struct environment *environment = checkup->context->environment;
    struct api api = api_open(arena, environment);
    const char *remedy =
        arena_printf(arena, "set %s to a token that may write statuses and pull-request comments",
                     api.token_variable);
    const cJSON *repository;
    struct error err = { 0 };

    if (environment->forge == FORGE_NONE || !api.root)
        record(checkup, HEALTH_OK, "token", "not needed: there is no GitHub or GitLab to post to",
               NULL);
    else if (!api.token)
        record(checkup, HEALTH_WARNING, "token",
               arena_printf(arena, "%s is not set, so --post will not reach %s", api.token_variable,
                            api.name),
               remedy);
    else if (!api_get(&api, api_url(&api, "%s", ""), &repository, &err))
        record_error(checkup, "token", &err, remedy);
    else
        record(
            checkup, HEALTH_OK, "token",
            arena_printf(arena, "%s accepts it; only a post can show that it may write", api.name),
            NULL);
}

static bool run(struct context *context, const void *options, struct error *err)
{
    struct environment *environment;
    struct node *root = document_new(context->arena, NULL);
    struct checkup checkup = {
        .context = context,
        .arena = context->arena,
        .table = add_plain_table(root, 3),
    };

    (void)options;
    if (!context_environment(context, &environment, err))
        return false;
    check_configuration(&checkup);
    check_database(&checkup);
    check_git(&checkup);
    check_token(&checkup);
    print_document(root, "text", &context->out);
    return checkup.problems == 0 || error_set(err, checkup.first_kind, "found %zu problem%s",
                                              checkup.problems, text_plural(checkup.problems));
}

const struct command doctor_command = {
    .name = "doctor",
    .summary = "check the set-up, and say how to mend it",
    .usage = "[OPTION...]",
    .description = "Checks the configuration, the connection, the schema version, the role's\n"
                   "permissions, the depth of the git history and the forge's token. A problem\n"
                   "gives exit status 2 or 3; a warning does not.",
    .examples = "benchgate doctor\n"
                "benchgate doctor --db postgresql://ci@db.example.com/benchmarks",
    .takes = TAKES_DB | TAKES_CONFIG,
    .run = run,
};
