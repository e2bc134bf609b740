/* A forge's REST interface: authentication, redirects, rate limits, retries and paging. */
#ifndef CI_API_H
#define CI_API_H

#include "base/http.h"
#include "base/json.h"
#include "base/retry.h"
#include "ci/environment.h"

struct api {
    struct arena *arena;
    const struct environment *environment;
    const char *name;  /* "GitHub" or "GitLab" */
    const char *root;  /* NULL when the environment gives no address: there is no default */
    const char *token; /* one that may write; NULL when there is none */
    const char *root_variable;
    const char *token_variable;
    struct strings headers;
    struct retry *retry; /* shared by all requests, so that an outage is waited for once */
    long status;         /* of the last answer; 0 when there was none */
};

struct api_request {
    const char *method;
    const char *url;
    const char *body;
    const char *accept; /* for an answer that is not JSON */
    /* Sending it twice would do it twice, so a fault that leaves its fate unknown is returned. */
    bool only_once;
};

struct api_reply {
    struct http_response response;
    const cJSON *json;
};

struct api api_open(struct arena *arena, const struct environment *environment);

/* The same for what a verdict can do without. All those share their waiting, apart from posts. */
struct api api_open_for_lookup(struct arena *arena, const struct environment *environment);

/* The URL of something in the repository. Pass users' text through api_escape. */
const char *api_url(const struct api *api, const char *format, ...) PRINTF_LIKE(2, 3);
const char *api_escape(const struct api *api, const char *text);

/* True for a 2xx answer. No error holds the token, and the token goes to no other origin. */
bool api_send(struct api *api, const struct api_request *request, struct api_reply *reply,
              struct error *err);
bool api_get(struct api *api, const char *url, const cJSON **out, struct error *err);

struct api_items {
    const cJSON **items;
    size_t count;
};

/* The items of a paged list, up to `limit`. */
bool api_list(struct api *api, const char *url, size_t limit, struct api_items *out,
              struct error *err);

#endif
