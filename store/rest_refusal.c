#include "store/rest_refusal.h"

#include <string.h>

#include "base/json.h"
#include "base/number.h"

#define SCHEMA_NOT_EXPOSED "PGRST106"
#define FUNCTION_NOT_FOUND "PGRST202"
#define NO_PRIVILEGE "42501"

enum {
    SQLSTATE_LENGTH = 5,
    STATUS_UNAUTHORISED = 401,
    STATUS_OVER_QUOTA = 402,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_TIMEOUT = 408,
    STATUS_TOO_LARGE = 413,
    STATUS_TOO_MANY = 429,
    STATUS_SERVER_FAULT = 500,
    STATUS_PAUSED = 540
};

/* A gateway may quote the credentials that it refuses. */
static const char *without_key(struct arena *arena, const char *text, const char *key)
{
    struct buf safe = { 0 };

    if (!text || !key)
        return text;
    for (const char *at; (at = strstr(text, key)); text = at + strlen(key)) {
        buf_add_bytes(&safe, text, (size_t)(at - text));
        buf_add(&safe, "***");
    }
    buf_add(&safe, text);
    return buf_finish(&safe, arena);
}

struct refusal refusal_read(struct arena *arena, const struct rest_endpoint *endpoint,
                            const struct http_response *response)
{
    struct refusal refusal = { .status = response->status };
    struct error not_json = { 0 };
    const cJSON *body = NULL;

    if (!json_parse(arena, response->body.data, response->body.size, &body, &not_json))
        error_clear(&not_json);
    refusal.code = text_or(json_string(body, "code"), "");
    refusal.message = without_key(
        arena, text_or(json_string(body, "message"), json_string(body, "error")), endpoint->key);
    refusal.hint = without_key(arena, json_string(body, "hint"), endpoint->key);
    if (!number_parse(text_or(http_header(response, "Retry-After"), ""), &refusal.retry_after))
        refusal.retry_after = 0;
    return refusal;
}

bool refusal_is_no_route(const struct refusal *refusal)
{
    return text_equal(refusal->code, SCHEMA_NOT_EXPOSED) ||
           text_equal(refusal->code, FUNCTION_NOT_FOUND);
}

static bool report_no_route(const struct rest_endpoint *endpoint, struct error *err)
{
    error_record(err, ERROR_SERVICE, "the API at %s does not offer benchgate's functions",
                 endpoint->origin);
    if (endpoint->is_supabase)
        return error_hint(err, "run \"benchgate db migrate --db URL\" with the session pooler's "
                               "connection string, or paste what \"benchgate db migrate --print\" "
                               "prints into the SQL editor; then the Data API must expose the "
                               "schema \"public\" or \"benchgate\"");
    return error_hint(err, "run \"benchgate db migrate --db URL\" with a Postgres connection "
                           "string, add \"benchgate\" to PostgREST's db-schemas, and reload it");
}

static bool report_no_privilege(const struct rest_endpoint *endpoint, const struct refusal *refusal,
                                struct error *err)
{
    error_record(err, ERROR_SERVICE, "the API at %s refused the role: %s", endpoint->origin,
                 refusal->message);
    if (endpoint->is_supabase && refusal->status == STATUS_UNAUTHORISED)
        return error_hint(err,
                          "the key in %s is a public one: it never writes, and reads only "
                          "after \"benchgate db grant anon --as reader --repo OWNER/NAME\"",
                          endpoint->key_variable);
    if (!endpoint->key)
        return error_hint(err, "set " TOKEN_VARIABLE " to a JWT that names a role with access");
    return refusal->hint ? error_hint(err, "%s", refusal->hint) : false;
}

static bool report_database(const struct refusal *refusal, struct fault *fault, struct error *err)
{
    fault->sqlstate = refusal->code;
    error_record(err, ERROR_SERVICE, "%s", refusal->message);
    return refusal->hint ? error_hint(err, "%s", refusal->hint) : false;
}

static bool report_gateway(const struct rest_endpoint *endpoint, const struct refusal *refusal,
                           struct error *err)
{
    long status = refusal->status;
    bool may_pass = status == STATUS_TIMEOUT || status == STATUS_TOO_MANY ||
                    (status >= STATUS_SERVER_FAULT && status != STATUS_PAUSED);

    error_record(err, may_pass ? ERROR_OUTAGE : ERROR_SERVICE, "the API at %s answered %ld%s%s",
                 endpoint->origin, status, refusal->message ? ": " : "",
                 text_or(refusal->message, ""));
    switch (status) {
    case STATUS_UNAUTHORISED:
    case STATUS_FORBIDDEN:
        return error_hint(err, "check that %s holds a current key for this server",
                          endpoint->key_variable);
    case STATUS_OVER_QUOTA:
        return error_hint(err, "the project is over its quota: see its billing page");
    case STATUS_PAUSED:
        return error_hint(err, "the project is paused: restore it in the Supabase dashboard");
    case STATUS_TOO_LARGE:
        return error_hint(err, "let the proxy in front of the API take larger requests");
    default:
        if (status > STATUS_NOT_FOUND)
            return false;
        return error_hint(err, "check the address: it must be the API's own, with no redirect");
    }
}

bool refusal_report(const struct rest_endpoint *endpoint, const struct refusal *refusal,
                    struct fault *fault, struct error *err)
{
    fault->retry_after = refusal->retry_after;
    if (refusal_is_no_route(refusal))
        return report_no_route(endpoint, err);
    if (strlen(refusal->code) != SQLSTATE_LENGTH || !refusal->message)
        return report_gateway(endpoint, refusal, err);
    if (text_equal(refusal->code, NO_PRIVILEGE))
        return report_no_privilege(endpoint, refusal, err);
    return report_database(refusal, fault, err);
}
