#include "ci/api.h"

#include <math.h>
#include <string.h>

#include "base/escape.h"
#include "base/json_writer.h"
#include "base/number.h"
#include "base/timestamp.h"
#include "base/utf8.h"

/* GitHub gives up on a request after 10 s, and asks for a minute's pause where it names none. */
enum { TIMEOUT_SECONDS = 15, RATE_LIMIT_SECONDS = 60 };
enum { REDIRECT_LIMIT = 3, PAGE_SIZE = 100, PAGE_LIMIT = 200, COMPLAINT_LIMIT = 300 };

static const char *secret(struct arena *arena, const char *variable)
{
    return text_or(text_trim(arena, text_or(env_text(variable), "")), NULL);
}

static void add_header(struct api *api, const char *start, const char *value)
{
    if (value)
        strings_add(api->arena, &api->headers, arena_printf(api->arena, "%s%s", start, value));
}

struct api api_open(struct arena *arena, const struct environment *environment)
{
    struct api api = { .arena = arena,
                       .environment = environment,
                       .retry = ARENA_NEW(arena, struct retry) };

    if (environment->forge == FORGE_GITLAB) {
        api.name = "GitLab";
        api.root_variable = "CI_API_V4_URL";
        api.token_variable = "GITLAB_TOKEN";
        api.token = secret(arena, api.token_variable);
        add_header(&api, "PRIVATE-TOKEN: ", api.token);
        add_header(&api, "JOB-TOKEN: ", api.token ? NULL : secret(arena, "CI_JOB_TOKEN"));
    } else {
        api.name = "GitHub";
        api.root_variable = "GITHUB_API_URL";
        api.token_variable = "GITHUB_TOKEN";
        api.token = text_or(secret(arena, api.token_variable), secret(arena, "GH_TOKEN"));
        add_header(&api, "Authorization: Bearer ", api.token);
        add_header(&api, "X-GitHub-Api-Version: ", "2022-11-28");
    }

    char *root = arena_strdup(arena, env_text(api.root_variable));

    while (text_ends_with(root, "/"))
        root[strlen(root) - 1] = '\0';
    api.root = root;
    *api.retry = retry_start();
    if (!env_text("BENCHGATE_RETRY_SECONDS"))
        api.retry->seconds_left += RATE_LIMIT_SECONDS;
    return api;
}

struct api api_open_for_lookup(struct arena *arena, const struct environment *environment)
{
    struct api api = api_open(arena, environment);

    api.retry = environment->lookup_retry;
    return api;
}

const char *api_escape(const struct api *api, const char *text)
{
    struct buf escaped = { 0 };

    escape_url(&escaped, text);
    return buf_finish(&escaped, api->arena);
}

const char *api_url(const struct api *api, const char *format, ...)
{
    const char *repo = text_or(api->environment->forge_repo, "");
    struct buf url = { 0 };
    va_list args;

    buf_add(&url, text_or(api->root, ""));
    if (api->environment->forge == FORGE_GITLAB) {
        buf_add(&url, "/projects/");
        escape_url(&url, text_or(env_text("CI_MERGE_REQUEST_PROJECT_ID"),
                                 text_or(env_text("CI_PROJECT_ID"), repo)));
    } else {
        struct strings parts = text_split(api->arena, repo, '/');

        buf_add(&url, "/repos");
        for (size_t i = 0; i < parts.count; i++)
            buf_printf(&url, "/%s", api_escape(api, parts.items[i]));
    }
    va_start(args, format);
    buf_vprintf(&url, format, args);
    va_end(args);
    return buf_finish(&url, api->arena);
}

/* An address that the server named, which gets the token only if it is the server's own. */
static bool follow(const struct api *api, const char *target, const char **url, struct error *err)
{
    const char *origin = http_origin(api->arena, api->root);

    *url = target[0] == '/' ? arena_printf(api->arena, "%s%s", origin, target) : target;
    if (!text_equal_fold(http_origin(api->arena, *url), origin))
        return error_set(err, ERROR_SERVICE, "%s pointed to another server, which is not followed",
                         api->name);
    return true;
}

static bool exchange(struct api *api, const struct api_request *request,
                     struct http_response *response, struct error *err)
{
    const char *json = api->environment->forge == FORGE_GITLAB ? "application/json"
                                                               : "application/vnd.github+json";
    struct http_request http = { .method = request->method,
                                 .url = request->url,
                                 .body = request->body,
                                 .timeout_seconds = TIMEOUT_SECONDS };

    for (size_t i = 0; i < api->headers.count; i++)
        strings_add(api->arena, &http.headers, api->headers.items[i]);
    strings_add(api->arena, &http.headers,
                arena_printf(api->arena, "Accept: %s", text_or(request->accept, json)));
    for (int hops = 0; hops <= REDIRECT_LIMIT; hops++) {
        if (!http_send(api->arena, &http, response, err))
            return false;

        const char *target = http_header(response, "Location");

        if (response->status / 100 != 3 || !target)
            return true;
        if (!follow(api, target, &http.url, err))
            return false;
    }
    return error_set(err, ERROR_SERVICE, "%s redirected more than %d times", api->name,
                     REDIRECT_LIMIT);
}

static const cJSON *parse_body(struct arena *arena, const struct http_response *response)
{
    struct error ignored = { 0 };
    const cJSON *json = NULL;
    bool parsed = json_parse(arena, response->body.data, response->body.size, &json, &ignored);

    error_clear(&ignored);
    return parsed ? json : NULL;
}

static const char *describe(struct arena *arena, const cJSON *item)
{
    const char *field = json_string(item, "field");
    const char *code = json_string(item, "code");

    if (cJSON_IsString(item))
        return item->valuestring;
    return text_or(json_string(item, "message"), field && code
                                                     ? arena_printf(arena, "%s is %s", field, code)
                                                     : json_text(arena, item));
}

/* What the server said was wrong, as ": TEXT", or nothing. A proxy may echo the token in it. */
static const char *complaint(const struct api *api, const cJSON *json)
{
    const cJSON *message = json_member(json, json_member(json, "message") ? "message" : "error");
    struct buf text = { 0 };

    if (message)
        buf_printf(&text, ": %s", describe(api->arena, message));
    JSON_EACH (item, json_array(json, "errors"))
        buf_printf(&text, "; %s", describe(api->arena, item));

    char *said = buf_finish(&text, api->arena);
    const char *token = text_or(api->token, secret(api->arena, "CI_JOB_TOKEN"));

    for (char *found = said; token && (found = strstr(found, token)); found += strlen(token))
        memset(found, '*', strlen(token));
    said[utf8_prefix(said, COMPLAINT_LIMIT)] = '\0';
    return said;
}

static double header_number(const struct http_response *response, const char *name)
{
    double number;

    return number_parse(text_or(http_header(response, name), ""), &number) ? number : NAN;
}

/* The seconds that a rate limit asks for; NaN when the answer is not one. */
static double rate_limit_wait(struct arena *arena, const struct api_reply *reply)
{
    const struct http_response *response = &reply->response;
    const char *message = text_lower(arena, text_or(json_string(reply->json, "message"), ""));
    double asked = header_number(response, "Retry-After");
    double until_reset = header_number(response, "X-RateLimit-Reset") -
                         (double)timestamp_now() / (double)MICROSECONDS_PER_SECOND;

    if (response->status != 403 && response->status != 429)
        return NAN;
    if (!isnan(asked))
        return asked;
    if (header_number(response, "X-RateLimit-Remaining") == 0)
        return isnan(until_reset) ? RATE_LIMIT_SECONDS : fmax(until_reset, 0);
    return response->status == 429 || strstr(message, "rate limit") ? RATE_LIMIT_SECONDS : NAN;
}

static bool refuse(const struct api *api, const struct api_reply *reply, double limited_for,
                   struct error *err)
{
    const char *needed = http_header(&reply->response, "X-Accepted-GitHub-Permissions");
    bool may_pass = !isnan(limited_for) || api->status >= 500 || api->status == 408 ||
                    (api->status == 409 && api->environment->forge == FORGE_GITLAB);

    error_record(err, may_pass ? ERROR_OUTAGE : ERROR_SERVICE, "%s answered %ld%s", api->name,
                 api->status, complaint(api, reply->json));
    if (!isnan(limited_for))
        return error_hint(err, "this is a rate limit; try again in %.0f s", ceil(limited_for));
    if (api->status == 403 && !text_is_empty(needed))
        return error_hint(err, "give the job the permission %s", needed);
    if (api->status == 401 || api->status == 403 || api->status == 404)
        return error_hint(err, "check that %s is valid and has access to \"%s\"",
                          api->token_variable, text_or(api->environment->forge_repo, ""));
    return false;
}

/* `limited_for` is the pause that a rate limit asks for, else NaN. */
static bool try_once(struct api *api, const struct api_request *request, struct api_reply *reply,
                     double *limited_for, struct error *err)
{
    double start = monotonic_seconds();

    *reply = (struct api_reply){ 0 };
    *limited_for = NAN;
    api->status = 0;
    if (!exchange(api, request, &reply->response, err)) {
        api->retry->seconds_left -= floor(monotonic_seconds() - start);
        return false;
    }
    api->status = reply->response.status;
    if (api->status / 100 == 2 && request->accept)
        return true;
    reply->json = parse_body(api->arena, &reply->response);
    if (api->status / 100 != 2) {
        *limited_for = rate_limit_wait(api->arena, reply);
        return refuse(api, reply, *limited_for, err);
    }
    /* A sign-in page in front of the server answers 200 to anything. */
    return reply->json || error_set(err, ERROR_SERVICE, "%s's answer is not JSON", api->name);
}

bool api_send(struct api *api, const struct api_request *request, struct api_reply *reply,
              struct error *err)
{
    double limited_for;

    if (!api->root)
        return error_set(err, ERROR_CONFIG, "%s is not set", api->root_variable);
    while (!try_once(api, request, reply, &limited_for, err)) {
        double asked = fmax(limited_for, header_number(&reply->response, "Retry-After"));

        if (err->kind != ERROR_OUTAGE || (request->only_once && isnan(limited_for)) ||
            !retry_wait(api->retry, fmax(asked, 0)))
            return false;
        error_clear(err);
    }
    return true;
}

bool api_get(struct api *api, const char *url, const cJSON **out, struct error *err)
{
    struct api_reply reply;

    if (!api_send(api, &(struct api_request){ .method = "GET", .url = url }, &reply, err))
        return false;
    *out = reply.json;
    return true;
}

/* From a header such as: <URL>; rel="prev", <URL>; rel="next" */
static const char *next_link(struct arena *arena, const char *header)
{
    struct strings links = text_split(arena, text_or(header, ""), '<');

    for (size_t i = 1; i < links.count; i++) {
        const char *end = strchr(links.items[i], '>');

        if (end && strstr(end, "rel=\"next\""))
            return arena_strndup(arena, links.items[i], (size_t)(end - links.items[i]));
    }
    return NULL;
}

bool api_list(struct api *api, const char *url, size_t limit, struct api_items *out,
              struct error *err)
{
    const char *first =
        arena_printf(api->arena, "%s%cper_page=%d", url, strchr(url, '?') ? '&' : '?', PAGE_SIZE);
    struct api_request request = { .method = "GET", .url = first };
    struct api_reply reply;

    *out = (struct api_items){ 0 };
    for (int page = 0; page < PAGE_LIMIT; page++) {
        if (!api_send(api, &request, &reply, err))
            return false;
        if (!cJSON_IsArray(reply.json))
            return error_set(err, ERROR_SERVICE, "%s's answer is not a list", api->name);
        JSON_EACH (item, reply.json)
            if (out->count < limit)
                *ARENA_PUSH(api->arena, out->items, out->count) = item;

        /* GitLab's links name its public address, which may not be the one that runners use. */
        const char *number = text_or(http_header(&reply.response, "X-Next-Page"), NULL);
        const char *next =
            number ? arena_printf(api->arena, "%s&page=%s", first, api_escape(api, number))
                   : next_link(api->arena, http_header(&reply.response, "Link"));

        if (!next || out->count == limit || !json_first(reply.json))
            return true;
        if (!follow(api, next, &request.url, err))
            return false;
    }
    return error_set(err, ERROR_SERVICE, "%s's list has more than %d pages", api->name, PAGE_LIMIT);
}
