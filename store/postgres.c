#include "store/postgres.h"

#include <math.h>
#include <poll.h>
#include <string.h>

#include <libpq-fe.h>

#include "base/number.h"
#include "base/timestamp.h"

#define SQLSTATE_HAS_DEPENDENTS "2BP01"

/* A part is held several times over on the server, and jsonb ends at 256 MB. */
enum { PART_BYTES = 32 << 20, CONNECT_SECONDS = 10, DEFAULT_REPLY_SECONDS = 600 };

struct postgres {
    struct transport transport;
    struct address address;
    double reply_seconds;
    PGconn *connection; /* NULL until it is needed */
};

static void disconnect(void *handle)
{
    struct postgres *postgres = handle;

    PQfinish(postgres->connection);
    postgres->connection = NULL;
}

static void clear_result(void *result)
{
    PQclear(result);
}

static void receive_notice(void *handle, const PGresult *notice)
{
    const struct transport *transport = handle;

    if (transport->note &&
        text_equal(PQresultErrorField(notice, PG_DIAG_SQLSTATE), SQLSTATE_WAITING))
        transport->note("%s", PQresultErrorField(notice, PG_DIAG_MESSAGE_PRIMARY));
}

/*
 * libpq gives no SQLSTATE for a failed connection, so only its words tell a refusal from an outage.
 * In another language a refusal is retried in vain, which costs nothing but the wait.
 */
static enum error_kind kind_of_trouble(const char *trouble)
{
    static const char *const refusals[] = {
        "authentication",  "password",          "does not exist",    "pg_hba.conf",
        "certificate",     "permission denied", "Permission denied", "SSL required",
        "not support SSL", "not permitted",     "no such ",          "user not found"
    };

    if (text_starts_with(trouble, "invalid "))
        return ERROR_CONFIG;
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        if (strstr(trouble, refusals[i]))
            return ERROR_SERVICE;
    return ERROR_OUTAGE;
}

/* A line of libpq's, without its preamble of the address, which the caller words better. */
static const char *cause_in(struct arena *arena, const char *line, const char **address)
{
    const char *cause = strstr(line, " failed: ");

    *address = NULL;
    if (text_starts_with(line, "connection to server") && cause) {
        *address = arena_strndup(arena, line, (size_t)(cause - line));
        line = cause + strlen(" failed: ");
    }
    return text_trim(arena, text_or(text_after(line, "FATAL:"), line));
}

/*
 * libpq has a line for each address that it tried, and another where it tried again without TLS.
 * A server that refused says more than one that was not there.
 */
static const char *connection_trouble(struct arena *arena, const PGconn *connection)
{
    struct strings lines = text_split(arena, PQerrorMessage(connection), '\n');
    const char *previous;
    const char *trouble = cause_in(arena, lines.items[0], &previous);

    for (size_t i = 1; i < lines.count && kind_of_trouble(trouble) == ERROR_OUTAGE; i++) {
        const char *address;
        const char *cause = cause_in(arena, lines.items[i], &address);

        if (address && !text_equal(address, previous)) {
            /* Where nobody answered, libpq goes on to ask whether the server is running. */
            bool was_absent =
                i + 1 < lines.count && text_starts_with(lines.items[i + 1], "\tIs the server");

            if (!was_absent || kind_of_trouble(cause) != ERROR_OUTAGE)
                trouble = cause;
            previous = address;
        }
    }
    return trouble;
}

static bool refuse_connection(struct postgres *postgres, struct arena *arena, struct error *err)
{
    const char *trouble = connection_trouble(arena, postgres->connection);
    const char *host = text_or(address_value(&postgres->address, "host"), "");

    error_record(err, kind_of_trouble(trouble), "could not connect to %s: %s",
                 postgres->transport.description, trouble);
    if (err->kind == ERROR_OUTAGE && text_starts_with(host, "db.") &&
        text_ends_with(host, ".supabase.co"))
        error_advise(err, "this Supabase host has only IPv6, which GitHub's runners lack; use the "
                          "pooler's URL or SUPABASE_URL");
    if (strstr(trouble, "root certificate") || strstr(trouble, "certificate verify failed"))
        error_advise(err, "name the root certificate with sslrootcert=FILE in the URL, or with "
                          "PGSSLROOTCERT: your provider's, or for a public authority "
                          "/etc/ssl/certs/ca-certificates.crt");
    disconnect(postgres);
    return false;
}

static bool connect_to_server(struct postgres *postgres, struct arena *arena, struct error *err)
{
    const struct address *address = &postgres->address;
    const char *seconds =
        arena_printf(arena, "%.0f", ceil(fmin(postgres->reply_seconds, CONNECT_SECONDS)));
    struct strings keywords = { 0 };
    struct strings values = { 0 };

    /* Of two values for a keyword the later counts: the address overrides only the timeout. */
    strings_add(arena, &keywords, "connect_timeout");
    strings_add(arena, &values, text_or(env_text("PGCONNECT_TIMEOUT"), seconds));
    for (size_t i = 0; i < address->keywords.count; i++) {
        strings_add(arena, &keywords, address->keywords.items[i]);
        strings_add(arena, &values, address->values.items[i]);
    }
    strings_add(arena, &keywords, "fallback_application_name");
    strings_add(arena, &values, "benchgate");
    strings_add(arena, &keywords, "client_encoding");
    strings_add(arena, &values, "UTF8");
    strings_add(arena, &keywords, NULL);
    strings_add(arena, &values, NULL);

    postgres->connection = PQconnectdbParams(keywords.items, values.items, 0);
    if (PQstatus(postgres->connection) != CONNECTION_OK ||
        PQsetnonblocking(postgres->connection, 1) != 0)
        return refuse_connection(postgres, arena, err);
    PQsetNoticeReceiver(postgres->connection, receive_notice, &postgres->transport);
    return true;
}

/* Until a result can be taken without blocking, or the connection broke. False on the deadline. */
static bool await_result(PGconn *connection, double deadline)
{
    for (;;) {
        int unsent = PQflush(connection);
        struct pollfd watched = { PQsocket(connection), unsent > 0 ? POLLIN | POLLOUT : POLLIN, 0 };
        double left = deadline - monotonic_seconds();

        if (unsent < 0 || watched.fd < 0 || !PQisBusy(connection))
            return true;
        if (left <= 0)
            return false;
        if (poll(&watched, 1, (int)ceil(fmin(left, 60) * 1000)) > 0 && !PQconsumeInput(connection))
            return true;
    }
}

static bool succeeded(const PGresult *result)
{
    ExecStatusType status = PQresultStatus(result);

    return status == PGRES_TUPLES_OK || status == PGRES_COMMAND_OK || status == PGRES_EMPTY_QUERY;
}

/* Gives the first failed result, else the last one. False if the server kept silent too long. */
static bool exchange(struct postgres *postgres, struct arena *arena, const char *sql,
                     const struct strings *parameters, const PGresult **out)
{
    PGconn *connection = postgres->connection;
    double deadline = monotonic_seconds() + postgres->reply_seconds;
    bool sent = parameters ? PQsendQueryParams(connection, sql, (int)parameters->count, NULL,
                                               parameters->items, NULL, NULL, 0)
                           : PQsendQuery(connection, sql);

    *out = NULL;
    while (sent) {
        if (!await_result(connection, deadline))
            return false;

        PGresult *result = PQgetResult(connection);

        if (!result)
            break;
        arena_defer(arena, clear_result, result);
        *out = result;
        if (!succeeded(result))
            break;
    }
    return true;
}

/* Closing the connection ends any transaction, and leaves no result of it unread. */
static bool fail(struct postgres *postgres, struct arena *arena, const PGresult *result,
                 struct fault *fault, struct error *err)
{
    const char *hint = PQresultErrorField(result, PG_DIAG_MESSAGE_HINT);
    const char *dependents = PQresultErrorField(result, PG_DIAG_MESSAGE_DETAIL);

    fault->sqlstate = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (fault->sqlstate)
        error_record(err, ERROR_SERVICE, "%s", PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
    else
        error_record(err, ERROR_OUTAGE, "lost the connection to %s: %s",
                     postgres->transport.description,
                     connection_trouble(arena, postgres->connection));
    /* The server's own hints are sentences about its settings; the schema's are for the user. */
    if (hint && (hint[0] == '"' || (hint[0] >= 'a' && hint[0] <= 'z')))
        error_advise(err, "%s", hint);
    if (dependents && text_equal(fault->sqlstate, SQLSTATE_HAS_DEPENDENTS)) {
        struct strings lines = text_split(arena, dependents, '\n');

        error_advise(err, "%s; drop that, or rebuild it on the perf_ views, which are stable",
                     strings_join(arena, &lines, ", and "));
    }
    disconnect(postgres);
    return false;
}

static struct sql_result view_of(struct arena *arena, const PGresult *result)
{
    int columns = PQnfields(result);
    int rows = PQntuples(result);
    unsigned *types = ARENA_ARRAY(arena, unsigned, (size_t)columns);
    const char **cell = ARENA_ARRAY(arena, const char *, (size_t)rows *(size_t)columns);
    struct sql_result view = { .types = types, .row_count = (size_t)rows, .cells = cell };

    for (int column = 0; column < columns; column++) {
        strings_add(arena, &view.columns, PQfname(result, column));
        types[column] = PQftype(result, column);
    }
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            *cell++ = PQgetisnull(result, row, column) ? NULL : PQgetvalue(result, row, column);
    return view;
}

bool postgres_run(struct postgres *postgres, struct arena *arena, const char *sql,
                  const struct strings *parameters, struct sql_result *result, struct fault *fault,
                  struct error *err)
{
    const PGresult *reply;

    if (!postgres->connection && !connect_to_server(postgres, arena, err))
        return false;
    if (!exchange(postgres, arena, sql, parameters, &reply)) {
        disconnect(postgres);
        error_record(err, ERROR_OUTAGE, "%s did not answer within %g s",
                     postgres->transport.description, postgres->reply_seconds);
        return error_hint(err, "BENCHGATE_DB_TIMEOUT sets how many seconds to wait");
    }
    if (!succeeded(reply))
        return fail(postgres, arena, reply, fault, err);
    *result = view_of(arena, reply);
    return true;
}

static bool call_function(struct transport *transport, struct arena *arena, const char *function,
                          const char *arguments, struct bytes *reply, struct fault *fault,
                          struct error *err)
{
    const char *sql = arena_printf(arena, "SELECT benchgate.%s($1)", function);
    struct strings parameters = { &arguments, 1 };
    struct sql_result result;

    if (!postgres_run((struct postgres *)transport, arena, sql, &parameters, &result, fault, err))
        return false;

    const char *text = text_or(result.row_count ? result.cells[0] : NULL, "null");

    *reply = (struct bytes){ (char *)text, strlen(text) };
    return true;
}

struct postgres *postgres_open(struct arena *arena, const struct address *address)
{
    struct postgres *postgres = ARENA_NEW(arena, struct postgres);

    postgres->transport = (struct transport){ .description = address->description,
                                              .part_bytes = PART_BYTES,
                                              .call = call_function };
    postgres->address = *address;
    if (!number_parse(text_or(env_text("BENCHGATE_DB_TIMEOUT"), ""), &postgres->reply_seconds) ||
        postgres->reply_seconds <= 0)
        postgres->reply_seconds = DEFAULT_REPLY_SECONDS;
    arena_defer(arena, disconnect, postgres);
    return postgres;
}

struct transport *postgres_transport(struct postgres *postgres)
{
    return &postgres->transport;
}

const struct address *postgres_address(const struct postgres *postgres)
{
    return &postgres->address;
}

bool postgres_in_transaction(const struct postgres *postgres)
{
    return PQtransactionStatus(postgres->connection) == PQTRANS_INTRANS;
}
