#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/print.h"
#include "store/grants.h"
#include "store/local.h"
#include "store/migrate.h"
#include "store/open.h"
#include "store/status.h"

struct db_options {
    bool print;
    const char *level;
};

/* What an action is given. */
struct request {
    struct context *context;
    const struct db_options *options;
    struct store_options where;
};

static bool open_unchecked(const struct request *request, struct store **store, struct error *err)
{
    return store_open_unchecked(request->context->arena, &request->where, store, err);
}

static bool migrate(const struct request *request, struct error *err)
{
    struct context *context = request->context;
    struct store *store;
    struct store_status status;
    struct powers powers;
    enum migration_outcome outcome;
    static const char *const outcomes[] = { [MIGRATED_NOTHING] = "already at",
                                            [MIGRATED_FUNCTIONS] =
                                                "updated the functions and views of",
                                            [MIGRATED_TABLES] = "migrated to" };

    if (request->options->print) {
        migration_script(&context->out);
        return true;
    }
    if (!open_unchecked(request, &store, err))
        return false;
    console_note("using %s", store_description(store));
    if (!store_migrate(store, &outcome, err) ||
        !store_read_status(store, context->arena, &status, err) ||
        !store_read_powers(store, context->arena, &powers, err))
        return false;
    console_warnings(&powers.warnings);
    if (status.view_warning)
        console_warning("%s", status.view_warning);
    for (size_t i = 0; i < status.retired.count; i++)
        console_warning("%s is out of date, and stays only because another object depends on it; "
                        "rewrite that and migrate again",
                        status.retired.items[i]);
    buf_printf(&context->out, "%s schema version %zu\n", outcomes[outcome], status.schema_version);
    return true;
}

static bool distribute(const struct request *request, struct error *err)
{
    struct context *context = request->context;
    struct store *store;
    struct distribution nodes;

    if (!open_unchecked(request, &store, err))
        return false;
    console_note("using %s", store_description(store));
    if (!store_distribute(store, context->arena, &nodes, err))
        return false;
    if (!nodes.has_coordinator)
        console_warning(
            "every call also depends on the first worker, until you run SELECT "
            "citus_set_coordinator_host('HOST', PORT) and SELECT replicate_reference_tables()");
    buf_printf(&context->out, "distributed by repository over %s worker%s\n", nodes.worker_count,
               text_equal(nodes.worker_count, "1") ? "" : "s");
    return true;
}

static const char *repos_text(struct arena *arena, const struct strings *repos)
{
    if (strings_contain(repos, "*"))
        return "every repository";
    return repos->count ? strings_join(arena, repos, ", ") : "nothing";
}

static void describe_status(struct node *table, const struct store_status *status)
{
    static const char *const states[] = { [SCHEMA_CURRENT] = "up to date",
                                          [SCHEMA_BEHIND] = "needs \"benchgate db migrate\"",
                                          [SCHEMA_AHEAD] = "newer than this program" };
    struct arena *arena = table->document->arena;

    add_pair(
        table, "schema",
        arena_printf(arena, "version %zu, %s", status->schema_version, states[status->schema]));
    if (status->schema_version == 0)
        return;
    add_pair(table, "server",
             arena_printf(arena, "PostgreSQL %s%s", text_or(status->server_version, "?"),
                          status->read_only ? ", read-only" : ""));
    add_pair(table, "role", status->role);
    add_pair(table, "reads", repos_text(arena, &status->reads));
    add_pair(table, "uploads to", repos_text(arena, &status->writes));
    add_pair(table, "owns", repos_text(arena, &status->owns));
}

static bool show_status(const struct request *request, struct error *err)
{
    struct context *context = request->context;
    struct node *root = document_new(context->arena, NULL);
    struct node *table = add_plain_table(root, 2);
    struct local_server server;
    struct store *store;
    struct store_status status;
    struct powers powers = { 0 };

    if (store_chooses_local(&request->where)) {
        if (!local_locate(context->arena, &server, err))
            return false;
        if (!local_is_running(context->arena, &server)) {
            add_pair(table, "database", server.description);
            add_pair(table, "server", "not running; a command that needs it will start it");
            print_document(root, "text", &context->out);
            return true;
        }
    }
    if (!open_unchecked(request, &store, err) ||
        !store_read_status(store, context->arena, &status, err) ||
        (status.schema_version && !store_read_powers(store, context->arena, &powers, err)))
        return false;
    add_pair(table, "database", store_description(store));
    describe_status(table, &status);
    if (powers.own.count)
        add_pair(table, "powers", strings_join(context->arena, &powers.own, ", "));
    print_document(root, "text", &context->out);
    console_warnings(&powers.warnings);
    if (status.view_warning)
        console_warning("%s", status.view_warning);
    return status.schema != SCHEMA_AHEAD || store_check_schema(store, &status, err);
}

static bool stop(const struct request *request, struct error *err)
{
    struct context *context = request->context;
    struct local_server server;
    bool was_running;

    if (request->where.db && !store_chooses_local(&request->where))
        return error_set(err, ERROR_USAGE, "only the private database can be stopped");
    if (!local_locate(context->arena, &server, err) ||
        !local_stop(context->arena, &server, &was_running, err))
        return false;
    escape_terminal(&context->out, server.description);
    buf_add(&context->out, was_running ? " is stopped\n" : " was not running\n");
    return true;
}

/* The private database is made ready for use. Any other is left as it is, and not even reached. */
static bool find_address(const struct request *request, const struct address **address,
                         struct error *err)
{
    struct store *store;
    bool opened = store_chooses_local(&request->where)
                      ? store_open(request->context->arena, &request->where, &store, err)
                      : open_unchecked(request, &store, err);

    return opened && store_address(store, address, err);
}

static bool show_url(const struct request *request, struct error *err)
{
    const struct address *address;

    if (!find_address(request, &address, err))
        return false;
    if (address_value(address, "password"))
        console_note("the password is left out");
    buf_printf(&request->context->out, "%s\n", address->public_url);
    return true;
}

/* The password goes through the environment, where other users cannot see it. */
static bool run_psql(const struct request *request, struct error *err)
{
    struct context *context = request->context;
    const struct address *address;
    struct strings argv = { 0 };

    if (!find_address(request, &address, err))
        return false;
    if (address_value(address, "password"))
        setenv("PGPASSWORD", address_value(address, "password"), 1);
    strings_add(context->arena, &argv, "psql");
    strings_add(context->arena, &argv, "--dbname");
    strings_add(context->arena, &argv, address->public_url);
    for (size_t i = 1; i < context->operands.count; i++)
        strings_add(context->arena, &argv, context->operands.items[i]);
    strings_add(context->arena, &argv, NULL);
    execvp("psql", (char *const *)argv.items);
    error_record(err, ERROR_SERVICE, "could not run \"psql\": %s", strerror(errno));
    return error_hint(err, "install the package \"postgresql-client\"");
}

static bool list_grants(const struct request *request, struct error *err)
{
    struct context *context = request->context;
    struct node *root = document_new(context->arena, NULL);
    struct node *table = add_plain_table(root, 3);
    struct store *store;
    struct sql_result grants;

    if (!context_store(context, &store, err) ||
        !store_list_grants(store, context->arena, &grants, err))
        return false;
    for (size_t line = 0; line <= grants.row_count; line++) {
        struct node *row = add_row(table);

        for (size_t i = 0; i < grants.columns.count; i++)
            add_cell(row, line ? grants.cells[(line - 1) * grants.columns.count + i]
                               : grants.columns.items[i]);
    }
    print_document(root, "text", &context->out);
    return true;
}

static struct grant grant_in(const struct request *request)
{
    return (struct grant){ .role = request->context->operands.items[1],
                           .level = request->options->level,
                           .repo = request->context->shared.overrides.repo };
}

static bool grant(const struct request *request, struct error *err)
{
    struct grant wanted = grant_in(request);
    struct store *store;

    if (!wanted.level || !wanted.repo) {
        error_record(err, ERROR_USAGE, "\"db grant\" needs --as and --repo");
        return error_hint(err, "--repo '*' stands for every repository");
    }
    if (text_equal(wanted.role, ANONYMOUS_ROLE) && !text_equal(wanted.level, "reader")) {
        error_record(err, ERROR_USAGE, "role \"%s\" can only be a reader: its key is public",
                     wanted.role);
        return error_hint(err, "upload with SUPABASE_SERVICE_ROLE_KEY, or a role that logs in");
    }
    return context_store(request->context, &store, err) && store_grant(store, &wanted, err) &&
           list_grants(request, err);
}

static bool revoke_grant(const struct request *request, struct error *err)
{
    struct grant unwanted = grant_in(request);
    struct store *store;

    return context_store(request->context, &store, err) &&
           store_revoke_grant(store, &unwanted, err) && list_grants(request, err);
}

struct db_action {
    const char *name;
    size_t operands; /* after the name */
    bool (*run)(const struct request *request, struct error *err);
};

static const struct db_action actions[] = {
    { "migrate", 0, migrate },        { "status", 0, show_status }, { "stop", 0, stop },
    { "url", 0, show_url },           { "grant", 1, grant },        { "revoke", 1, revoke_grant },
    { "psql", ANY_NUMBER, run_psql }, { "grants", 0, list_grants }, { "distribute", 0, distribute },
};

static bool find_action(struct context *context, const struct db_action **out, struct error *err)
{
    const char *word = context->operands.items[0];
    struct strings names = { 0 };

    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        *out = &actions[i];
        if (text_equal(actions[i].name, word))
            return true;
        strings_add(context->arena, &names, actions[i].name);
    }

    const char *closest = text_closest(word, &names);

    /* A word that resembles no action may be a URL in the wrong place, and so is not repeated. */
    if (!closest)
        return error_set(err, ERROR_USAGE, "\"db\" needs one of: %s",
                         strings_join(context->arena, &names, ", "));
    error_record(err, ERROR_USAGE, "unknown action \"%s\"", word);
    return error_hint(err, "did you mean \"%s\"?", closest);
}

static bool check_usage(const struct request *request, const struct db_action *action,
                        struct error *err)
{
    size_t given = request->context->operands.count - 1;

    if (action->operands != ANY_NUMBER && given != action->operands)
        return error_set(err, ERROR_USAGE, "\"db %s\" takes %s", action->name,
                         action->operands ? "one role" : "no arguments");
    if (request->options->print && action->run != migrate)
        return error_set(err, ERROR_USAGE, "--print is only for \"db migrate\"");
    if (request->options->level && action->operands != 1)
        return error_set(err, ERROR_USAGE, "--as is only for \"db grant\" and \"db revoke\"");
    return true;
}

static bool run(struct context *context, const void *options, struct error *err)
{
    struct request request = { context, options, { .db = context->shared.db } };
    const struct db_action *action;
    struct environment *environment;

    if (!find_action(context, &action, err) || !check_usage(&request, action, err) ||
        !context_environment(context, &environment, err))
        return false;
    request.where.in_ci = environment->in_ci;
    return action->run(&request, err);
}

static const struct option options[] = {
    FLAG_OPTION("print", struct db_options, print, "print the migrations' SQL and run nothing"),
    CHOICE_OPTION("as", struct db_options, level, "reader|writer|owner", "what the role may do"),
    END_OF_OPTIONS,
};

static const struct db_options defaults = { 0 };

const struct command db_command = {
    .name = "db",
    .summary = "set up and look after the database",
    .usage = "migrate [--print]\n"
             "status|stop|url|distribute\n"
             "psql [-- ARGUMENT...]\n"
             "grant ROLE --as reader|writer|owner --repo OWNER/NAME\n"
             "revoke ROLE [--as reader|writer|owner] [--repo OWNER/NAME]\n"
             "grants",
    .description = "migrate     creates the schema or brings it up to date\n"
                   "status      shows the database, its schema version and this role's rights\n"
                   "stop        stops the private server, which keeps its data\n"
                   "url         prints the database's URL, without any password\n"
                   "psql        opens psql on it\n"
                   "grant       lets a role read, upload to or own a repository ('*' for all)\n"
                   "revoke      takes that back\n"
                   "grants      lists who may do what\n"
                   "distribute  spreads the data by repository over the workers of a Citus cluster",
    .examples = "benchgate db migrate --db postgres://owner@db.example.com/perf\n"
                "benchgate db grant ci --as writer --repo acme/parser\n"
                "benchgate db psql -- -c 'SELECT count(*) FROM perf_results'",
    .takes = TAKES_DB,
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
