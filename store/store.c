#include "store/store.h"

#include <string.h>

#include "base/number.h"
#include "base/retry.h"
#include "base/timestamp.h"
#include "base/watchdog.h"
#include "store/connection.h"

struct refusal {
    const char *sqlstate; /* or its first characters */
    enum error_kind kind;
    int retries; /* at most; the back-off has its own limit */
    const char *hint;
};

enum { UNTIL_TIME_IS_UP = 100 };

/* The first match decides. */
static const struct refusal refusals[] = {
    { SQLSTATE_BAD_INPUT, ERROR_INPUT, 0, NULL },
    { "08", ERROR_OUTAGE, UNTIL_TIME_IS_UP, NULL }, /* connection */
    { "22", ERROR_INPUT, 0, NULL },                 /* a value that the database cannot hold */
    { "25006", ERROR_SERVICE, 0, "the database is read-only; write to its primary" },
    { "40", ERROR_OUTAGE, UNTIL_TIME_IS_UP, NULL }, /* deadlock, serialization */
    { "42501", ERROR_SERVICE, 0,
      "check the role or key; the database's owner gives rights with \"benchgate db grant\": "
      "reader to gate, writer to upload, owner for the rest" },
    { "53100", ERROR_OUTAGE, 1, "the database's disk is full; \"benchgate prune\" makes room" },
    { "53400", ERROR_SERVICE, 0, NULL },             /* a configured limit */
    { "53", ERROR_OUTAGE, UNTIL_TIME_IS_UP, NULL },  /* memory, connections */
    { "54000", ERROR_INPUT, 0, NULL },               /* a value too long for an index */
    { "55P03", ERROR_OUTAGE, 1, NULL },              /* lock timeout */
    { "57014", ERROR_OUTAGE, 1, NULL },              /* statement timeout */
    { "57P", ERROR_OUTAGE, UNTIL_TIME_IS_UP, NULL }, /* shutting down, starting up */
    { "58", ERROR_OUTAGE, 1, NULL },                 /* the server's files */
    { "", ERROR_SERVICE, 0, NULL },
};

struct tries {
    struct retry retry;
    int failures;
    double began; /* the current try */
    const struct transport *transport;
    const char *subject;
    struct watchdog watchdog;
};

static void remind(void *data, int seconds)
{
    const struct tries *tries = data;

    if (tries->transport->note)
        tries->transport->note("still waiting for %s to answer %s (%d s)",
                               tries->transport->description, tries->subject, seconds);
}

/* End them with watchdog_stop. */
static void tries_start(struct tries *tries, const struct store *store, const char *subject)
{
    *tries = (struct tries){ .retry = retry_start(),
                             .began = monotonic_seconds(),
                             .transport = store->transport,
                             .subject = subject,
                             .watchdog = { .remind = remind, .data = tries } };

    /* A failure ends the transaction, so another try would go on without what came before. */
    if (store->postgres && postgres_in_transaction(store->postgres))
        tries->retry.seconds_left = 0;
    watchdog_start(&tries->watchdog);
}

/* Gives the error its kind and hint, and says how often such a fault is worth retrying. */
static int classify(const struct fault *fault, struct error *err)
{
    const struct refusal *refusal = refusals;

    if (!fault->sqlstate)
        return err->kind == ERROR_OUTAGE ? UNTIL_TIME_IS_UP : 0;
    while (!text_starts_with(fault->sqlstate, refusal->sqlstate))
        refusal++;
    err->kind = refusal->kind;
    if (refusal->hint && !err->hint)
        error_advise(err, "%s", refusal->hint);
    if (!text_equal(fault->sqlstate, SQLSTATE_BAD_INPUT))
        error_prefix(err, "the database %s", err->kind == ERROR_OUTAGE ? "failed" : "refused");
    return refusal->retries;
}

/* Waits and clears the error if another try is worth making. */
static bool try_again(struct tries *tries, const struct fault *fault, struct error *err)
{
    /* A try that timed out counts against the time too, or a few of them would add up to minutes.
     */
    tries->retry.seconds_left -= monotonic_seconds() - tries->began;
    if (classify(fault, err) <= tries->failures++ || !retry_wait(&tries->retry, fault->retry_after))
        return false;
    error_clear(err);
    tries->began = monotonic_seconds();
    return true;
}

bool store_try_call(struct store *store, struct arena *arena, const char *function,
                    const char *arguments, const char *confirmation, const cJSON **reply,
                    const char **sqlstate, struct error *err)
{
    struct transport *transport = store->transport;
    struct tries tries;
    struct fault fault;
    struct bytes text;
    bool ok;

    tries_start(&tries, store, arena_printf(arena, "the %s call", function));
    do {
        fault = (struct fault){ 0 };
        ok = transport->call(transport, arena, function, arguments, &text, &fault, err);
    } while (!ok && try_again(&tries, &fault, err));
    watchdog_stop(&tries.watchdog);
    *sqlstate = fault.sqlstate;
    if (!ok)
        return false;
    if (!json_parse(arena, text.data, text.size, reply, err)) {
        err->kind = ERROR_SERVICE;
        return error_wrap(err, "could not read the reply of %s", transport->description);
    }
    return json_member(*reply, confirmation) ||
           error_set(err, ERROR_SERVICE, "the reply of %s does not confirm the %s call",
                     transport->description, function);
}

bool store_call(struct store *store, struct arena *arena, const char *function,
                const char *arguments, const char *confirmation, const cJSON **reply,
                struct error *err)
{
    const char *sqlstate;

    return store_try_call(store, arena, function, arguments, confirmation, reply, &sqlstate, err);
}

/* A proxy in front of the database may take less than the transport assumes. */
size_t store_part_bytes(const struct store *store)
{
    int64_t bytes;
    bool is_set = integer_parse(text_or(env_text("BENCHGATE_PART_BYTES"), ""), &bytes) && bytes > 0;

    return is_set ? (size_t)bytes : store->transport->part_bytes;
}

bool store_need_postgres(const struct store *store, struct error *err)
{
    if (store->postgres)
        return true;
    error_record(err, ERROR_USAGE, "cannot run SQL through %s", store_description(store));
    return error_hint(err, "name the database by its postgres:// URL with --db");
}

bool store_run_sql(struct store *store, struct arena *arena, const char *sql,
                   const struct strings *parameters, struct sql_result *result, struct error *err)
{
    if (!store_need_postgres(store, err))
        return false;

    struct tries tries;
    struct fault fault;
    bool ok;

    tries_start(&tries, store, "a statement");
    do {
        fault = (struct fault){ 0 };
        ok = postgres_run(store->postgres, arena, sql, parameters, result, &fault, err);
    } while (!ok && try_again(&tries, &fault, err));
    watchdog_stop(&tries.watchdog);
    return ok;
}

const char *store_description(const struct store *store)
{
    return store->transport->description;
}

bool store_has_transactions(const struct store *store)
{
    return store->postgres;
}

static bool control(struct store *store, const char *command, struct error *err)
{
    struct arena scratch = { 0 };
    struct sql_result unused;
    bool ok = !store->postgres || store_run_sql(store, &scratch, command, NULL, &unused, err);

    arena_release(&scratch);
    return ok;
}

bool store_begin(struct store *store, enum transaction kind, struct error *err)
{
    return control(store,
                   kind == TRANSACTION_SNAPSHOT ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
                                                : "BEGIN ISOLATION LEVEL READ COMMITTED",
                   err);
}

bool store_end(struct store *store, struct error *err)
{
    return control(store, "COMMIT", err);
}
