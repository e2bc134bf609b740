/* One HTTP exchange through libcurl. Whether to try again is the caller's decision. */
#ifndef BASE_HTTP_H
#define BASE_HTTP_H

#include "base/file.h"

struct http_request {
    const char *method;
    const char *url;
    struct strings headers; /* "Name: value"; never printed */
    const char *body;       /* JSON, or NULL */
    double timeout_seconds;
};

struct http_response {
    long status;
    struct strings headers;
    struct bytes body;
};

/*
 * True whenever the server answered, whatever the status. Redirects are not followed, because
 * libcurl would hand custom token headers to the new host. No answer is an ERROR_OUTAGE.
 */
bool http_send(struct arena *arena, const struct http_request *request,
               struct http_response *response, struct error *err);

/* A header's value, by its name in any case; NULL when absent. */
const char *http_header(const struct http_response *response, const char *name);

/* "scheme://host:port" with no credentials: safe to print, and to compare. NULL if malformed. */
const char *http_origin(struct arena *arena, const char *url);

#endif
