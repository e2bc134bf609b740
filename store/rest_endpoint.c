#include "store/rest_endpoint.h"

#include <string.h>

#include "base/http.h"

#define SUPABASE_API_PATH "/rest/v1"

/* A value pasted into a CI service's secrets often brings a line break along. */
static const char *setting(struct arena *arena, const char *variable)
{
    const char *value = text_trim(arena, text_or(env_text(variable), ""));

    return *value ? value : NULL;
}

static char *without_final_slashes(struct arena *arena, const char *url)
{
    size_t length = strlen(url);

    while (length && url[length - 1] == '/')
        length--;
    return arena_strndup(arena, url, length);
}

static bool is_jwt(struct arena *arena, const char *key)
{
    return text_split(arena, key, '.').count == 3;
}

static bool use_supabase_key(struct arena *arena, struct rest_endpoint *endpoint, struct error *err)
{
    if (!text_ends_with(endpoint->root, SUPABASE_API_PATH))
        endpoint->root = arena_printf(arena, "%s" SUPABASE_API_PATH, endpoint->root);
    endpoint->key_variable =
        setting(arena, SECRET_KEY_VARIABLE) ? SECRET_KEY_VARIABLE : PUBLIC_KEY_VARIABLE;
    endpoint->key = setting(arena, endpoint->key_variable);
    if (!endpoint->key) {
        error_record(err, ERROR_CONFIG, "there is no key for Supabase at %s", endpoint->origin);
        return error_hint(err, "set " SECRET_KEY_VARIABLE ", or " PUBLIC_KEY_VARIABLE
                               " to read only; a fork's pull request gets no secrets");
    }
    strings_note(arena, &endpoint->headers, "apikey: %s", endpoint->key);
    /* The newer keys are not JWTs, and may be refused as bearer tokens. */
    if (is_jwt(arena, endpoint->key))
        strings_note(arena, &endpoint->headers, "Authorization: Bearer %s", endpoint->key);
    return true;
}

static bool is_the_project(struct arena *arena, const struct rest_endpoint *endpoint)
{
    const char *project = setting(arena, "SUPABASE_URL");

    if (project)
        return text_equal(http_origin(arena, project), endpoint->origin);
    return text_ends_with(endpoint->origin, ".supabase.co") ||
           (text_ends_with(endpoint->root, SUPABASE_API_PATH) && !env_text(TOKEN_VARIABLE));
}

static bool refuse_address(bool is_project_url, struct error *err)
{
    if (is_project_url) {
        error_record(err, ERROR_CONFIG, "SUPABASE_URL is not a project's http or https address");
        return error_hint(err, "it looks like https://REF.supabase.co; a Postgres connection "
                               "string goes in BENCHGATE_DB");
    }
    error_record(err, ERROR_CONFIG, "the database's address is not the root of a REST API");
    return error_hint(err, "give it with no password or query; a token goes in " TOKEN_VARIABLE);
}

bool rest_endpoint_find(struct arena *arena, const char *url, struct rest_endpoint *out,
                        struct error *err)
{
    const char *address = url ? url : text_or(setting(arena, "SUPABASE_URL"), "");

    *out = (struct rest_endpoint){
        .root = without_final_slashes(arena, address),
        .origin = http_origin(arena, address),
    };
    /* With an "@" anywhere, what passes for the host could be part of a password. */
    if (!rest_is_url(address) || !out->origin || strpbrk(address, "@?#"))
        return refuse_address(!url, err);
    out->is_supabase = is_the_project(arena, out);
    if (out->is_supabase)
        return use_supabase_key(arena, out, err);
    out->key_variable = TOKEN_VARIABLE;
    out->key = setting(arena, TOKEN_VARIABLE);
    if (out->key)
        strings_note(arena, &out->headers, "Authorization: Bearer %s", out->key);
    return true;
}

bool rest_is_url(const char *url)
{
    return text_starts_with(url, "https://") || text_starts_with(url, "http://");
}
