/* What a REST API's refusal means, and what mends it. */
#ifndef STORE_REST_REFUSAL_H
#define STORE_REST_REFUSAL_H

#include "base/http.h"
#include "store/rest_endpoint.h"
#include "store/transport.h"

struct refusal {
    long status;
    /* All but the code may be NULL, and none holds the key. */
    const char *code; /* a SQLSTATE, "PGRSTnnn", or "" where a gateway answered */
    const char *message;
    const char *hint;
    double retry_after;
};

struct refusal refusal_read(struct arena *arena, const struct rest_endpoint *endpoint,
                            const struct http_response *response);

/* Whether the API has no such schema or function. */
bool refusal_is_no_route(const struct refusal *refusal);

/* Fills in the fault and the error. Returns false. */
bool refusal_report(const struct rest_endpoint *endpoint, const struct refusal *refusal,
                    struct fault *fault, struct error *err);

#endif
