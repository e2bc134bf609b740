/* Where a REST API is, and the credentials that may be sent there. */
#ifndef STORE_REST_ENDPOINT_H
#define STORE_REST_ENDPOINT_H

#include "base/error.h"
#include "base/text.h"

#define SECRET_KEY_VARIABLE "SUPABASE_SERVICE_ROLE_KEY"
#define PUBLIC_KEY_VARIABLE "SUPABASE_PUBLISHABLE_KEY"
#define TOKEN_VARIABLE "BENCHGATE_DB_TOKEN"

struct rest_endpoint {
    const char *root;   /* with no final slash; never printed */
    const char *origin; /* safe to print */
    bool is_supabase;
    const char *key;          /* NULL for none; never printed */
    const char *key_variable; /* where it came from, or would */
    struct strings headers;   /* those that carry the key */
};

bool rest_is_url(const char *url);

/* `url` is NULL for SUPABASE_URL. A project's keys go to no other server than that one. */
bool rest_endpoint_find(struct arena *arena, const char *url, struct rest_endpoint *out,
                        struct error *err);

#endif
